"""Each selector's accuracy, and the reward that it earns, against the number of source tasks."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.analysis.statistics import interval, share_interval
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet

Lines = dict[str, dict[int, ArmInfo]]  # by selector, and then by the number of source tasks
Interval = tuple[float, float, float]


def draw(results: Results, sheet: Sheet) -> None:
    """Drawn if a sweep varies `source.tasks`."""
    shown = [(task.title, lines) for task in sheet.tasks if (lines := _lines(task.arms, sheet))]
    shown = shown[: MAX_PANELS // 2]
    if not shown:
        return
    names = list(dict.fromkeys(name for _, lines in shown for name in lines))
    known = "selection" in results.table_names
    measures = [("Share with the right features", _accuracy)] * known
    measures += [("Gain in total reward", _gain)]
    panels = sheet.panels(len(measures) * len(shown), 1.6, columns=2)
    each = ((title, lines, *measure) for title, lines in shown for measure in measures)
    for axes, (title, lines, label, measure) in zip(panels, each, strict=True):
        points = {
            name: {tasks: measure(results, arm) for tasks, arm in sorted(arms.items())}
            for name, arms in lines.items()
        }
        if all(np.isnan(mean) for line in points.values() for mean, *_ in line.values()):
            axes.set_axis_off()  # this domain does not say which features are right
            continue
        sheet.key |= _plot(axes, points, names)
        axes.set(xlabel="Source tasks", ylabel=label)
        sheet.title(axes, title)
    sheet.caption(
        "The share of replicates that kept exactly the right features, where these are known, and "
        "the gain in total reward over scratch.",
        f"Means of {wording.replicates(results.summary.replicates)}, with 95% intervals.",
    )


def _lines(panel: list[ArmInfo], sheet: Sheet) -> Lines:
    arms = [arm for arm in panel if arm.columns.get("feature_selector", "none") != "none"]
    placebos = {arm.placebo for arm in panel}
    arms = [arm for arm in arms if arm.label not in placebos]
    keys = [k for k in panel[0].columns if len({repr(arm.columns[k]) for arm in arms}) > 1]
    lines: Lines = defaultdict(dict)
    for arm in arms:
        others = [k for k in keys if k not in ("source.tasks", "feature_selector")]
        parts = [arm.columns["feature_selector"]]
        for key in others:
            if (value := arm.columns[key]) is not None:
                parts.append(value if isinstance(value, str) else f"{key}={value}")
        lines[sheet.titles.phrase(", ".join(parts), arm)][arm.config["source"]["tasks"]] = arm
    several = [(name, line) for name, line in lines.items() if len(line) > 1]
    return dict(several[: len(style.COLOURS)])


def _accuracy(results: Results, arm: ArmInfo) -> Interval:
    rows = results.table_of(arm.label, "selection")
    if not len(rows):
        return np.nan, np.nan, np.nan
    share = rows.right.mean()
    return share, *share_interval(share, len(rows))


def _gain(results: Results, arm: ArmInfo) -> Interval:
    own, baseline = (results.metrics_of(name).total_reward for name in (arm.label, arm.baseline))
    return interval((own - baseline).to_numpy(float))


def _plot(axes: Axes, points: dict[str, dict[int, Interval]], names: list[str]) -> Handles:
    handles = {}
    for name, line in points.items():
        i = names.index(name)
        mean, low, high = np.transpose(list(line.values()))
        x = np.array(list(line)) * 1.025 ** (i - len(names) / 2)  # apart, so that the bars show
        axes.vlines(x, low, high, color=style.line(i)["color"], lw=0.8)
        (handles[name],) = axes.plot(x, mean, marker="o", ms=3, **style.line(i))
    counts = sorted({tasks for line in points.values() for tasks in line})
    axes.set_xscale("log")
    style.named_ticks(axes.xaxis, counts, map(str, counts))
    style.number_ticks(axes.yaxis)
    return handles
