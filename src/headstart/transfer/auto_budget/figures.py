"""Total time against the time spent in the source, with the automatic budget among the swept."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.analysis.statistics import interval
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet


def draw(results: Results, within: float = 1.25) -> Figure | None:
    """A dotted line marks `within` times the best swept total."""
    paid = set(results.summary.query("source_time > 0 and total_time > 0").arm)
    tasks = [task for task in wording.tasks(results) if paid & task.names.keys()]
    if not (shown := tasks[:MAX_PANELS]):
        return None
    sheet = Sheet(len(shown), 3 if len(shown) > 1 else 4.2, 2.5)
    for axes, task in zip(sheet.panels, shown, strict=True):
        sheet.key |= _panel(axes, results, task.arms, within)
        sheet.title(axes, task.title)
    return sheet.finish(
        "Total time is the source's time plus the target's time to threshold.",
        "Both axes are logarithmic.",
        f"Means of {wording.replicates(results.summary.replicates)}, with 95% bootstrap intervals.",
        wording.first(shown, tasks, "tasks"),
    )


def _panel(axes: Axes, results: Results, arms: list[ArmInfo], within: float) -> Handles:
    scoring, handles = arms[0].scoring, Handles()
    rows = []
    for arm in arms:
        times = results.metrics_of(arm.label)[["source_time", "total_time"]] * scoring.time_scale
        if arm.baseline == arm.label:
            handles["scratch"] = axes.axhline(times.total_time.mean(), color=style.INK, lw=1)
        else:
            auto = arm.config["source"]["episodes"] == "auto"
            rows.append((auto, times.source_time.mean(), *interval(times.total_time.to_numpy())))
    points = pd.DataFrame(rows, columns=["auto", "source", "total", "low", "high"])
    for auto, each in points.sort_values("source").groupby("auto"):
        name, shape, colour = ("automatic budget", "D", 1) if auto else ("fixed budgets", "o-", 0)
        axes.vlines(each.source, each.low, each.high, color=style.COLOURS[colour], lw=1)
        (handles[name],) = axes.plot(
            each.source, each.total, shape, color=style.COLOURS[colour], ms=7 if auto else 4
        )
        if not auto:
            limit = axes.axhline(within * each.total.min(), color=style.GREY, ls=":")
            handles[f"{within:g} times the best"] = limit
    axes.set(xscale="log", yscale="log")
    axes.set_xlabel(f"Source time ({scoring.time_unit})")
    axes.set_ylabel(f"Total time ({scoring.time_unit})")
    style.number_ticks(axes.xaxis)
    style.number_ticks(axes.yaxis)
    return handles
