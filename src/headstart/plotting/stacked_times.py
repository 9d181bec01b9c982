"""Target and source time as stacked bars, as in Taylor's thesis, with published times beside."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.plotting import style


def draw(
    results: Results,
    published: dict[str, float] | None = None,
    labels: dict[str, str] | None = None,
    xlabel: str = "",
    note: str = "",
) -> Figure | None:
    """`published` has target times by arm, and `labels` shorter names for arms."""
    panels = [panel for panel in results.panels if panel[0].scoring.threshold is not None]
    if not (panels := panels[: style.MAX_PANELS]):
        return None
    width = max(3.6, 1.2 + 0.75 * max(map(len, panels)))
    figure, grid = style.grid(len(panels), width=max(width, 6 / len(panels)), height=4)
    handles: dict[str, Any] = {}
    for axes, arms in zip(grid, panels, strict=True):
        handles |= _bars(axes, results, arms, published or {})
        ticks = [str((labels or {}).get(arm.label, arm.label)) for arm in arms]
        axes.set_xticks(range(len(arms)), [textwrap.fill(tick, 12) for tick in ticks], size=8)
        axes.set_xlabel(xlabel)
    if len({arms[0].scoring.time_unit for arms in panels}) == 1:
        top = max(axes.get_ylim()[1] for axes in grid)
        for axes in grid:
            axes.set_ylim(0, top)
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=len(handles))
    style.caption(
        figure,
        f"Means of {style.replicate_count(list(results.summary.replicates))}, with 95% bootstrap "
        "intervals of the target time. Where some runs never reach the threshold, the count that "
        f"did is given, and the others count as the whole budget. {note}",
    )
    return figure


def _bars(
    axes: Axes, results: Results, arms: list[ArmInfo], published: dict[str, float]
) -> dict[str, Any]:
    scoring = arms[0].scoring
    rows = results.summary.set_index("arm").loc[[arm.label for arm in arms]]
    target, low, high, total = (
        rows[column].to_numpy() * scoring.time_scale
        for column in (*(f"time_to_threshold{end}" for end in ("", "_low", "_high")), "total_time")
    )
    x, spent = np.arange(len(arms)), np.nan_to_num(total - target)
    handles: dict[str, Any] = {
        "target time": axes.bar(x, target, 0.6, color=style.COLOURS[5]),
        "source time": axes.bar(x, spent, 0.6, bottom=target, color=style.COLOURS[4]),
    }
    axes.vlines(x, low, high, color=style.INK, lw=1)
    if known := [i for i, label in enumerate(rows.index) if label in published]:
        times = [published[label] for label in rows.index[known]]
        (handles["published target time"],) = axes.plot(
            x[known] + 0.18, times, "D", color=style.COLOURS[6], mec="white", ms=7
        )
    for place, top, row in zip(x, np.fmax(target + spent, high), rows.itertuples(), strict=True):
        axes.annotate(
            "\n".join(style.remarks(row, "\n")),
            (place, top),
            (0, 3),
            textcoords="offset points",
            ha="center",
            size=7,
        )
    unit = " s" * bool(scoring.by_duration and scoring.seconds_per_step)
    axes.set_title(f"{arms[0].columns['domain']}, to {scoring.threshold:g}{unit}")
    axes.set_ylabel(f"Time to threshold ({scoring.time_unit})")
    axes.margins(y=0.08)
    axes.grid(axis="x", visible=False)
    style.plain_numbers(axes.yaxis)
    return handles
