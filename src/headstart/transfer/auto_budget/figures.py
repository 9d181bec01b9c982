"""Total time against the time spent in the source, with the automatic budget among the swept."""

import pandas as pd
from matplotlib.axes import Axes

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet


def draw(results: Results, sheet: Sheet, within: float = 1.25) -> None:
    """A dotted line marks `within` times the best swept total."""
    paid = set(results.summary.query("source_time > 0 and total_time > 0 and reached > 0").arm)
    tasks = [task for task in sheet.tasks if paid & task.names.keys()]
    if not (shown := tasks[:MAX_PANELS]):
        return
    for axes, task in zip(sheet.panels(len(shown), 1.6), shown, strict=True):
        sheet.key |= _panel(axes, results, task.arms, within)
        sheet.title(axes, task.title)
    sheet.caption(
        "Total time is the source's time plus the target's time to threshold.",
        "Both axes are logarithmic. An arm in which no run arrived has no point.",
        f"Means of {wording.replicates(results.summary.replicates)}, with 95% intervals.",
        wording.first(shown, tasks, "tasks"),
    )


def _panel(axes: Axes, results: Results, arms: list[ArmInfo], within: float) -> Handles:
    scoring, handles = arms[0].scoring, Handles()
    rows, placebos = [], {arm.placebo for arm in arms}
    for arm in arms:
        row = results.row(arm.label)
        if arm.label in placebos or not row["reached"]:
            continue
        names = ("source_time", "total_time", "total_time_low", "total_time_high")
        times = [row[name] * scoring.time_scale for name in names]
        if arm.baseline == arm.label:
            handles["Scratch"] = axes.axhline(times[1], color=style.ink(), lw=1)
        else:
            rows.append((arm.config["source"]["episodes"] == "auto", *times))
    points = pd.DataFrame(rows, columns=["auto", "source", "total", "low", "high"])
    for auto, each in points.sort_values("source").groupby("auto"):
        name, shape, colour = ("Automatic budget", "D", 1) if auto else ("Fixed budgets", "o-", 0)
        axes.vlines(each.source, each.low, each.high, color=style.colour(colour), lw=1)
        (handles[name],) = axes.plot(
            each.source, each.total, shape, color=style.colour(colour), ms=5 if auto else 3
        )
        if not auto:
            limit = axes.axhline(within * each.total.min(), color=style.GREY, ls=":")
            handles[f"{within:g} times the best"] = limit
    axes.set(xscale="log", yscale="log")
    unit = scoring.time_unit.split()[-1]
    axes.set(xlabel=f"Source time ({unit})", ylabel=f"Total time ({unit})")
    style.number_ticks(axes.xaxis, 5)
    style.number_ticks(axes.yaxis)
    return handles
