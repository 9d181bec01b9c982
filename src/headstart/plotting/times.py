"""Time to threshold, beside what the sources cost."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from headstart.analysis.manifest import Scoring
from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet
from headstart.plotting.style import Looks
from headstart.plotting.wording import Panel

MAX_ROWS, SLOWEST = 24, 6
NAME_WIDTH = 56
WIDE = 20  # the ratio of the longest time to the shortest beyond which an axis is logarithmic
UNKNOWN = "†"
BOUNDS = {">": "later than this: most runs never arrived", "<": "at most this: the first window"}

Timed = list[tuple[Panel, pd.DataFrame]]


def time_to_threshold(results: Results) -> Figure | None:
    """For each task, the arms' mean times on the left and the share that has arrived on the right."""
    scored = _scored(results)
    reached = [(task, rows) for task, rows in scored if rows.reached.any()]
    if not (shown := reached[:MAX_PANELS]):
        return None
    heights = [max(1.9, min(len(rows), MAX_ROWS) * 0.21 * _lines(task)) for task, rows in shown]
    sheet = Sheet(2 * len(shown), 3.7, heights, columns=2)
    for left, right, (task, rows) in zip(sheet.panels[::2], sheet.panels[1::2], shown, strict=True):
        if len(rows) > MAX_ROWS:
            left.set_ylabel(f"Fastest {MAX_ROWS - SLOWEST} and slowest {SLOWEST} of {len(rows)}")
            rows = rows.sort_values("target", na_position="last").iloc[
                np.r_[: MAX_ROWS - SLOWEST, -SLOWEST:0]
            ]
        looks = style.lines(results, [arm for arm in task.arms if arm.label in rows.index])
        sheet.key |= _means(left, rows, task)
        _names(left, rows, task, looks)
        _shares(right, results, task, looks)
        scoring = task.arms[0].scoring
        sheet.title(left, task.title)
        sheet.title(right, f"Threshold: {_threshold(scoring)} over {wording.window(scoring)}")
    never = "; ".join(task.title for task, rows in scored if not rows.reached.any())
    return sheet.finish(
        *_caption(results, shown),
        "On the right, each arm has the line that stands beside its name.",
        f"No run reached the threshold in {never}." * bool(never),
        wording.first(shown, reached, "tasks"),
    )


def stacked_times(
    results: Results,
    published: dict[str, float] | None = None,
    labels: dict[str, str | float] | None = None,
    xlabel: str = "",
    note: str = "",
) -> Figure | None:
    """As in Taylor's thesis. `published` has target times by arm, and `labels` shorter names."""
    scored = _scored(results)
    if not (shown := scored[:MAX_PANELS]):
        return None
    sheet = Sheet(len(shown), max(2.2, 0.75 * max(len(rows) for _, rows in shown)))
    for axes, (task, rows) in zip(sheet.panels, shown, strict=True):
        scoring = task.arms[0].scoring
        sheet.key |= _bars(axes, rows, published or {})
        names = [str((labels or {}).get(label, task.names[label])) for label in rows.index]
        axes.set_xticks(range(len(names)), [textwrap.fill(name, 12) for name in names], size=9.5)
        axes.set(xlabel=xlabel, ylabel=f"Time to reach {_threshold(scoring)} ({scoring.time_unit})")
        sheet.title(axes, task.title)
    top = max(axes.get_ylim()[1] for axes in sheet.panels)
    for axes in sheet.panels:
        if len({task.arms[0].scoring.time_unit for task, _ in shown}) == 1:
            axes.set_ylim(0, top)
        style.number_ticks(axes.yaxis)
    return sheet.finish(*_caption(results, shown), note, wording.first(shown, scored, "tasks"))


def _scored(results: Results) -> Timed:
    tasks = [task for task in wording.tasks(results) if task.arms[0].scoring.threshold is not None]
    return [(task, _times(results, task)) for task in tasks]


def _times(results: Results, task: Panel) -> pd.DataFrame:
    """A row for each arm, in the unit that is drawn. `remark` is what the times hide."""
    labels = [arm.label for group in style.by_baseline(task.arms) for arm in group]
    rows = results.summary.set_index("arm").loc[labels]
    times = pd.DataFrame(
        {
            "target": rows.time_to_threshold,
            "low": rows.time_to_threshold_low,
            "high": rows.time_to_threshold_high,
            "exploring": rows.exploration_time,
            "source": rows.source_time.fillna(0),
        }
    ).where(rows.reached > 0)  # an arm in which no run arrived has no time to draw
    remarks = [
        f"{row.reached}/{row.replicates} " * (row.reached < row.replicates)
        + UNKNOWN * bool(np.isnan(row.source_time))
        for row in rows.itertuples()
    ]
    return (times * task.arms[0].scoring.time_scale).assign(
        reached=rows.reached,
        missed=rows.reached < rows.replicates,
        bound=rows.time_to_threshold_bound,
        remark=remarks,
    )


def _caption(results: Results, shown: Timed) -> list[str]:
    rows = pd.concat(times for _, times in shown)
    return [
        f"Means of {wording.replicates(results.summary.replicates)}, with 95% intervals "
        "of the time in the target.",
        "A fraction counts the runs that reached the threshold, if some did not. The others "
        "count as the slowest of their arm." * bool(rows.missed.any()),
        f"{UNKNOWN} The sources' cost in steps is unknown."
        * bool(rows.remark.str.contains(UNKNOWN).any()),
    ]


def _threshold(scoring: Scoring) -> str:
    unit = (" s" if scoring.seconds_per_step else " steps") * scoring.by_duration
    return wording.signed(f"{scoring.threshold:,g}{unit}")


def _lines(task: Panel) -> int:
    return max(len(textwrap.wrap(name, NAME_WIDTH)) for name in task.names.values())


def _means(axes: Axes, rows: pd.DataFrame, task: Panel) -> Handles:
    """Dots and not bars, whose lengths would mean nothing on a logarithmic axis."""
    y, total = np.arange(len(rows)), rows.target + rows.exploring + rows.source
    axes.hlines(y, rows.target, total, color=style.GREY, lw=0.6, zorder=1)
    axes.hlines(y, rows.low, rows.high, color=style.INK, lw=1.5, zorder=4)
    handles: Handles = {}
    for name, cost, x, marker, colour, size in (
        ("learning the target", rows.target, rows.target, "o", 5, 6.5),
        ("plus exploring it", rows.exploring, rows.target + rows.exploring, "s", 2, 5),
        ("plus the sources", rows.source, total, "D", 4, 5),
    ):
        if cost.any():
            (handles[name],) = axes.plot(
                x.where(cost > 0), y, marker, color=style.COLOURS[colour], ms=size, zorder=9 / size
            )
    for mark, name in BOUNDS.items():
        if (bounded := (rows.bound == mark) & (rows.reached > 0)).any():
            (handles[name],) = axes.plot(
                rows.target.where(bounded), y, mark, color=style.INK, mfc="white", ms=9, zorder=5
            )
    _time_axis(axes, "Mean time to threshold", task)
    return handles


def _names(axes: Axes, rows: pd.DataFrame, task: Panel, looks: Looks) -> None:
    """Each row's name and line to its left, and its remark to its right."""
    names = [textwrap.fill(task.names[label], NAME_WIDTH) for label in rows.index]
    axes.set_yticks(range(len(rows)), names, size=9.5)
    axes.tick_params("y", length=0, pad=31)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    beside = axes.get_yaxis_transform()
    for y, (label, remark) in enumerate(rows.remark.items()):
        axes.text(1.01, y, remark, transform=beside, va="center", size=9)
        if label in looks:
            line = Line2D([-0.1, -0.02], [y, y], transform=beside, clip_on=False, **looks[label])
            axes.add_artist(line)


def _shares(axes: Axes, results: Results, task: Panel, looks: Looks) -> None:
    earliest = min(
        results.metrics_of(label)[["first_reached", "steps"]].min(axis=None) for label in task.names
    )
    for label, look in looks.items():
        runs = results.metrics_of(label)
        arrivals = np.sort(runs.first_reached.dropna())
        x = np.r_[earliest, arrivals, runs.steps.max()] * task.arms[0].scoring.time_scale
        counts = np.r_[: len(arrivals) + 1, len(arrivals)]
        axes.step(x, counts / len(runs), where="post", **look)
    axes.set(ylabel="Share of runs that reached it", ylim=(-0.02, 1.02), yticks=[0, 0.5, 1])
    _time_axis(axes, "Time in the target", task)


def _time_axis(axes: Axes, name: str, task: Panel) -> None:
    unit = task.arms[0].scoring.time_unit
    if axes.dataLim.x1 > WIDE * axes.dataLim.x0 > 0:
        axes.set(xscale="log", xlabel=f"{name} ({unit}, log scale)")
    else:
        axes.set(xlim=(0, 1.05 * axes.dataLim.x1), xlabel=f"{name} ({unit})")
    style.number_ticks(axes.xaxis)


def _bars(axes: Axes, rows: pd.DataFrame, published: dict[str, float]) -> Handles:
    x, top, handles = np.arange(len(rows)), 0 * rows.target, Handles()
    for name, times, colour in (
        ("learning the target", rows.target, 5),
        ("exploring it", rows.exploring, 2),
        ("learning the sources", rows.source, 4),
    ):
        if times.any():
            handles[name] = axes.bar(x, times, 0.55, bottom=top, color=style.COLOURS[colour])
            top = top + times
    axes.vlines(x, rows.low, rows.high, color=style.INK, lw=1)
    if (known := np.flatnonzero(rows.index.isin(list(published)))).size:
        theirs = [published[label] for label in rows.index[known]]
        (handles["published time in the target"],) = axes.plot(
            x[known] + 0.37, theirs, "<", color=style.COLOURS[6], ms=7
        )
    look: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "size": 9}
    heights, remarks = np.fmax(top, rows.high).fillna(0), rows.bound + " " + rows.remark
    for place, height, remark in zip(x, heights, remarks, strict=True):
        axes.annotate(remark, (place, height), (0, 3), **look)
    axes.margins(y=0.08)
    axes.set_xlim(-0.5, len(rows) - 0.45)
    axes.grid(axis="x", visible=False)
    return handles
