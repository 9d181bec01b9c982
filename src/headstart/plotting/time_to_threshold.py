"""Time to threshold: its mean beside what the source cost, and its Kaplan-Meier curve."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.analysis.statistics import kaplan_meier
from headstart.plotting import style

TABLE = "episodes"
MAX_BARS = 24
LABEL_WIDTH = 38


def draw(results: Results) -> Figure | None:
    scored = [panel for panel in results.panels if panel[0].scoring.threshold is not None]
    shown = scored[: style.MAX_PANELS]
    if not shown:
        return None
    bars = min(max(map(len, shown)), MAX_BARS)
    lines = max(len(textwrap.wrap(arm.label, LABEL_WIDTH)) for arms in shown for arm in arms)
    height = max(3.2, 1.8 + 0.14 * min(bars, 12) + (0.06 + 0.14 * lines) * bars)
    figure, panels = style.grid(2 * len(shown), height=height, columns=2)
    for left, right, arms in zip(panels[::2], panels[1::2], shown, strict=True):
        _bars(left, results, arms)
        _shares(right, results, arms)
    note = (
        f"Means of {style.replicate_count(list(results.summary.replicates))}, with 95% bootstrap "
    )
    note += (
        "intervals of the target time. Where some runs never reach the threshold, the count that "
    )
    note += "did is given, and all times are capped where the shortest such run ends."
    if len(shown) < len(scored):
        note += f" The first {len(shown)} of {len(scored)} tasks are shown."
    style.caption(figure, note)
    return figure


def _bars(axes: Axes, results: Results, arms: list[ArmInfo]) -> None:
    scoring, scale = arms[0].scoring, arms[0].scoring.time_scale
    rows = results.summary.set_index("arm").loc[[arm.label for arm in arms]]
    title = f"{arms[0].title}: to {scoring.threshold:g} in {scoring.episode_kind}"
    if len(rows) > MAX_BARS:
        rows = rows.sort_values("time_to_threshold")
        rows = rows.iloc[np.r_[: MAX_BARS - 6, -6:0]]
        title += f" (fastest {MAX_BARS - 6} and slowest 6 of {len(arms)})"
    y, start, handles = np.arange(len(rows)), np.zeros(len(rows)), {}
    for column, label, colour in (
        ("source_time", "source", style.COLOURS[4]),
        ("exploration_time", "exploring", style.COLOURS[2]),
        ("time_to_threshold", "learning the target", style.COLOURS[0]),
    ):
        widths = rows[column].fillna(0).to_numpy() * scale
        if widths.any():
            handles[label] = axes.barh(y, widths, 0.65, left=start, color=colour)
        start = start + widths
    below = (rows.time_to_threshold - rows.time_to_threshold_low).clip(lower=0).fillna(0) * scale
    above = (rows.time_to_threshold_high - rows.time_to_threshold).clip(lower=0).fillna(0) * scale
    axes.errorbar(start, y, xerr=[below, above], fmt="none", ecolor=style.INK, lw=1, capsize=2)
    for position, end, row in zip(y, start + above, rows.itertuples(), strict=True):
        axes.annotate(
            ", ".join(style.remarks(row)),
            (end, position),
            (4, 0),
            textcoords="offset points",
            va="center",
            fontsize=7,
        )
    axes.set_yticks(y, [textwrap.fill(label, LABEL_WIDTH) for label in rows.index], fontsize=8)
    axes.set(xlabel=f"Time to threshold ({scoring.time_unit})", title=textwrap.fill(title, 55))
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.grid(axis="y", visible=False)
    axes.locator_params(axis="x", nbins=6)
    style.plain_numbers(axes.xaxis)
    style.legend(axes, handles)


def _shares(axes: Axes, results: Results, arms: list[ArmInfo]) -> None:
    scoring, handles = arms[0].scoring, {}
    for label, line in style.line_styles(results, arms).items():
        runs = results.metrics_of(label)
        ends = runs.steps.where(~runs.diverged, runs.steps.max())
        x, share = kaplan_meier(runs.first_reached.fillna(ends).to_numpy(), runs.reached.to_numpy())
        x, share = np.r_[0, x] * scoring.time_scale, np.r_[0, share]
        (handles[label],) = axes.step(x, share, where="post", **line)
    axes.set(xlabel=f"Learning time in the target ({scoring.time_unit})", ylim=(-0.02, 1.02))
    some = f"\n(baselines and largest areas: {len(handles)} of {len(arms)})" * (
        len(handles) < len(arms)
    )
    axes.set(ylabel="Share of runs that reached it", title=f"Kaplan-Meier estimate{some}")
    style.plain_numbers(axes.xaxis)
    style.legend(axes, handles)
