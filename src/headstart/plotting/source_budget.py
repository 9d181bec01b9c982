"""Total time against the time spent in the source, with the automatic budget among the swept."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.analysis.statistics import interval
from headstart.plotting import style


def draw(results: Results, within: float = 1.25) -> Figure | None:
    """A dotted line marks `within` times the best swept total."""
    panels = [
        arms
        for arms in results.panels
        if any(results.metrics_of(a.label).query("source_time > 0").total_time.any() for a in arms)
    ][: style.MAX_PANELS]
    if not panels:
        return None
    figure, grid = style.grid(len(panels), width=3.9 if len(panels) > 1 else 5.6)
    handles: dict[str, Any] = {}
    for axes, arms in zip(grid, panels, strict=True):
        handles |= _panel(axes, results, arms, within)
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=len(handles))
    style.caption(
        figure,
        "Total time is the source's time plus the target's time to threshold. Means of "
        f"{style.replicate_count(list(results.summary.replicates))}, with 95% bootstrap intervals.",
    )
    return figure


def _panel(axes: Axes, results: Results, arms: list[ArmInfo], within: float) -> dict[str, Any]:
    scoring, handles = arms[0].scoring, dict[str, Any]()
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
        name, shape, colour = ("auto", "D", 1) if auto else ("fixed budgets", "o-", 0)
        axes.vlines(each.source, each.low, each.high, color=style.COLOURS[colour], lw=1)
        (handles[name],) = axes.plot(
            each.source, each.total, shape, color=style.COLOURS[colour], ms=7 if auto else 4
        )
        if not auto:
            limit = axes.axhline(within * each.total.min(), color=style.GREY, ls=":")
            handles[f"{within:g} times the best"] = limit
    axes.set(xscale="log", yscale="log", title=arms[0].columns["domain"])
    axes.set_xlabel(f"Source time ({scoring.time_unit})")
    axes.set_ylabel(f"Total time ({scoring.time_unit})")
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        subs = (
            (1, 3) if high > 20 * low else (1, 2, 5) if high > 5 * low else (1, 1.5, 2, 3, 4, 5, 7)
        )
        axis.set_major_locator(LogLocator(subs=subs))
        axis.set_minor_formatter(NullFormatter())
        style.plain_numbers(axis)
    return handles
