"""Performance over learning, for every arm."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from headstart.analysis.curves import Band, mean_curve
from headstart.analysis.manifest import Scoring
from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet
from headstart.plotting.wording import Panel

FLATTENING = 10  # how many times the best return the worst must be, in size, to hide the rest


def draw(results: Results, linear: bool = False) -> Figure:
    """`linear` forbids the logarithmic axes that curves get where they would look flat."""
    every = _panels(results)
    shown = every[:MAX_PANELS]
    sheet = Sheet(len(shown), *((3.5, 2.3) if len(shown) > 4 else (4.2, 2.8)))
    legends = []
    for axes, panel in zip(sheet.panels, shown, strict=True):
        legends.append(_curves(axes, results, panel, linear))
        sheet.title(axes, panel.title)
    looks = [[(name, line.get_color()) for name, line in each.items()] for each in legends]
    if all(look == looks[0] for look in looks):
        sheet.key = legends[0]
    else:
        for axes, handles in zip(sheet.panels, legends, strict=True):
            sheet.legend(axes, handles)

    diverged = results.summary.diverged
    return sheet.finish(
        f"Means of {wording.replicates(results.summary.replicates - diverged)}.",
        "Bands are pointwise 95% confidence intervals.",
        "A curve over time begins when all of its runs have finished an episode."
        * any(panel.arms[0].scoring.in_steps for panel in shown),
        "A logarithmic axis keeps the lowest returns from flattening the rest."
        * any(axes.get_yscale() != "linear" for axes in sheet.panels),
        "Named arms are spread from the best to the worst by area."
        * any(len(panel.arms) > len(style.lines(results, panel.arms)) for panel in shown),
        f"{diverged.sum()} diverged runs are left out." * bool(diverged.any()),
        wording.first(shown, every, "tasks"),
    )


def _panels(results: Results) -> list[Panel]:
    """One for each task. A crowded task is split by baseline where that thins it out."""
    found = []
    for task in wording.tasks(results):
        groups = style.by_baseline(task.arms)
        crowded = len(task.arms) > 6 and 1 < len(groups) <= MAX_PANELS // len(results.panels)
        if crowded and min(map(len, groups)) > 1:
            found += [wording.panel(task.title, arms) for arms in groups]
        else:
            found.append(task)
    return found


def _curves(axes: Axes, results: Results, panel: Panel, linear: bool) -> Handles:
    scoring, looks = panel.arms[0].scoring, style.lines(results, panel.arms)
    bands = {label: mean_curve(results.curves[label].values(), scoring) for label in panel.names}
    scale, handles = scoring.time_scale if scoring.in_steps else 1, {}
    for label, look in looks.items():
        x, mean, low, high, _ = bands[label]
        (handles[panel.names[label]],) = axes.plot(x * scale, mean, **look)
        axes.fill_between(x * scale, low, high, color=look["color"], alpha=0.13, lw=0)
    others = [band for label, band in bands.items() if label not in looks]
    for band in others:
        (handles[f"{len(others)} others"],) = axes.plot(
            band.x * scale, band.mean, color=style.GREY, lw=0.5, zorder=1
        )
    if scoring.threshold is not None:
        handles["threshold"] = axes.axhline(scoring.threshold, color=style.INK, lw=0.8, ls=":")
    _fit_height(axes, list(bands.values()), scoring.threshold, linear)
    if not linear and all(_settles_early(axes, band) for band in bands.values()):
        axes.set_xscale("log")
    axes.margins(x=0.01)
    axes.set_xlabel(_time(scoring) + ", log scale" * (axes.get_xscale() != "linear"))
    axes.set_ylabel(_performance(scoring, axes.get_yscale() != "linear"))
    style.number_ticks(axes.xaxis)
    style.number_ticks(axes.yaxis)
    return handles


def _fit_height(axes: Axes, bands: list[Band], threshold: float | None, linear: bool) -> None:
    """Show every mean and the threshold, but not the widest moments of the bands."""
    means = np.concatenate([band.mean for band in bands])
    means = np.r_[means[np.isfinite(means)], [] if threshold is None else threshold]
    if not len(means) or (low := means.min()) == (high := means.max()):
        return
    if not linear and -low > FLATTENING * abs(high) > 0:
        axes.set_yscale("symlog", linthresh=max(abs(high) / 2, -low / 1e3), linscale=0.5)
    else:
        edges = np.concatenate([edge for band in bands for edge in (band.low, band.high)])
        if np.isfinite(edges).any():
            bottom, top = np.nanquantile(edges, [0.005, 0.995])
            low, high = min(low, bottom), max(high, top)
    scale = axes.yaxis.get_transform()
    ends = scale.transform([low, high])
    axes.set_ylim(*scale.inverted().transform(ends + np.ptp(ends) * np.array([-0.04, 0.04])))


def _settles_early(axes: Axes, band: Band) -> bool:
    """Whether a long curve would look flat after its first quarter."""
    if len(band.x) < 100:
        return False
    scale = axes.yaxis.get_transform()
    later = scale.transform(band.mean[len(band.x) // 4 :])
    return bool(np.ptp(later) < 0.02 * np.ptp(scale.transform(axes.get_ylim())))


def _time(scoring: Scoring) -> str:
    if scoring.in_steps:
        return f"Learning time ({scoring.time_unit})"
    return (
        f"Learning time (blocks of {scoring.block:,} steps)"
        if scoring.block
        else "Learning episodes"
    )


def _performance(scoring: Scoring, logarithmic: bool) -> str:
    name = scoring.performance_name + ", log scale" * logarithmic
    return f"{name}\n(last {wording.window(scoring)})"
