"""Performance over learning, for every arm."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from headstart.analysis.curves import Band, mean_curve
from headstart.analysis.manifest import Scoring
from headstart.analysis.results import Results
from headstart.analysis.titles import Task
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet

FLATTENING = 10  # if the worst return is this many times the best in size, it flattens the rest


def draw(results: Results, sheet: Sheet, linear: bool = False) -> None:
    """`linear` forbids the logarithmic axes that curves get where they would look flat."""
    every = split_crowded(sheet)
    if not (shown := every[:MAX_PANELS]):
        return
    legends = []
    for axes, task in zip(sheet.panels(len(shown), height(shown)), shown, strict=True):
        legends.append(_curves(axes, results, sheet, task, linear))
        sheet.title(axes, task.title)
    sheet.legends(legends)

    rows = [results.row(arm.label) for task in shown for arm in task.arms]
    counts = wording.replicates(row["replicates"] - row["diverged"] for row in rows)
    windows = dict.fromkeys(wording.window(task.arms[0].scoring) for task in shown)
    diverged = sum(row["diverged"] for row in rows)
    sheet.caption(
        f"Learning curves: means of {counts}, with pointwise 95% confidence intervals.",
        f"Each point averages the last {' or '.join(windows)}.",
        "A curve over time begins when all of its runs have finished an episode."
        * any(task.arms[0].scoring.in_steps for task in shown),
        placebo_note(shown),
        sample_note(results, shown),
        f"{diverged} diverged runs are left out." * bool(diverged),
        wording.first(shown, every, "panels"),
    )


def height(tasks: list[Task]) -> float:
    return 1.75 if len(tasks) in (1, 2, 4) else 1.3


def split_crowded(sheet: Sheet, most: int = MAX_PANELS) -> list[Task]:
    """A panel for each task. A crowded task is split by baseline, if `most` panels allow it."""
    found, tasks = list[Task](), sheet.tasks
    for task in tasks:
        groups = style.by_baseline(task.arms)
        crowded = len(task.arms) > 6 and 1 < len(groups) <= most // len(tasks)
        split = crowded and min(map(len, groups)) > 1
        found += map(sheet.titles.task, groups) if split else [task]
    return found


def arm_key(task: Task, drawn: dict[str, Line2D]) -> Handles:
    """The legend of lines that are given by label. Several placebos share one entry."""
    placebos = {arm.placebo for arm in task.arms} & drawn.keys()
    if len(placebos) < 2:
        return {task.names[label]: line for label, line in drawn.items()}
    key = {task.names[label]: line for label, line in drawn.items() if label not in placebos}
    return key | {"Placebos": Line2D([], [], color=style.GREY, **style.PLACEBO)}


def placebo_note(tasks: list[Task]) -> str:
    return (
        "A dotted line is the placebo of the arm of its colour: the same method with the source's "
        "knowledge taken out."
    ) * any(arm.placebo in task.names for task in tasks for arm in task.arms)


def sample_note(results: Results, tasks: list[Task], most: int = style.MAX_LINES) -> str:
    crowded = any(len(task.arms) > len(style.lines(results, task.arms, most)) for task in tasks)
    return "The named arms are a sample, from the best to the worst by area." * crowded


def _curves(axes: Axes, results: Results, sheet: Sheet, task: Task, linear: bool) -> Handles:
    scoring, looks = task.arms[0].scoring, style.lines(results, task.arms)
    bands = {label: mean_curve(results.curves[label].values(), scoring) for label in task.names}
    placebos = {arm.placebo for arm in task.arms}
    scale, drawn = scoring.time_scale if scoring.in_steps else 1, {}
    for label, look in looks.items():
        x, mean, low, high, _ = bands[label]
        (drawn[label],) = axes.plot(x * scale, mean, marker="o" * (len(x) == 1), **look)
        shade = 0.07 if label in placebos else 0.15
        axes.fill_between(x * scale, low, high, color=look["color"], alpha=shade, lw=0)
    key = arm_key(task, drawn)
    for band in (band for label, band in bands.items() if label not in {*looks, *placebos}):
        (key["Other arms"],) = axes.plot(
            band.x * scale, band.mean, color=style.pale(style.GREY, 0.6), lw=0.4, zorder=1
        )
    if scoring.threshold is not None:
        key["Threshold"] = axes.axhline(scoring.threshold, color=style.GREY, lw=0.7, ls="--")
    _fit_height(axes, list(bands.values()), scoring.threshold, linear)
    if not linear and all(_settles_early(axes, band) for band in bands.values()):
        axes.set_xscale("log")
    axes.margins(x=0.01)
    if axes.get_xscale() == "linear":
        axes.set_xlim(left=min(axes.get_xlim()[0], 0))
    axes.set_xlabel(_time(scoring) + ", log scale" * (axes.get_xscale() != "linear"))
    sheet.ylabel(axes, scoring.performance_name + ", log scale" * (axes.get_yscale() != "linear"))
    style.number_ticks(axes.xaxis, 5)
    style.number_ticks(axes.yaxis)
    return key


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
    style.fit_height(axes, low, high)


def _settles_early(axes: Axes, band: Band) -> bool:
    """Whether a long curve would look flat after its first quarter."""
    if len(band.x) < 100:
        return False
    scale = axes.yaxis.get_transform()
    later = scale.transform(band.mean[len(band.x) // 4 :])
    return bool(np.ptp(later) < 0.02 * np.ptp(scale.transform(axes.get_ylim())))


def _time(scoring: Scoring) -> str:
    if scoring.in_steps:
        return scoring.time_unit.capitalize()
    return f"Blocks of {scoring.block:,} steps" if scoring.block else "Learning episodes"
