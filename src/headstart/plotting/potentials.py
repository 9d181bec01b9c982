"""The first replicate's potential in each arm, as a heat map with its greedy actions."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from headstart.analysis.results import Results
from headstart.plotting import style

TABLE = "potential"
ARROWS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
ARROWS |= {"left": (-1, 0), "right": (1, 0), "forward": (0, 1)}
MARKS = "osD^vPX*"  # for actions that point nowhere


def draw(results: Results, arms: list[str] | None = None) -> Figure | None:
    labels = [label for label in arms or results.outcomes if label in results.outcomes]
    mapped = [label for label in labels if TABLE in next(iter(results.outcomes[label].values()))]
    if not mapped:
        return None
    shown = mapped[: style.MAX_PANELS]
    figure, panels = style.grid(len(shown), width=4.0, height=3.7)
    for axes, label in zip(panels, shown, strict=True):
        rows = results.table_of(label, TABLE)
        _map(axes, rows[rows.replicate == rows.replicate.min()])
        axes.set_title(textwrap.fill(label, 42))
    note = (
        "The potential of the best action, in the first replicate's target. Arrows and marks are "
    )
    note += "the best actions, unless all tie. Blank cells are never occupied. Off a grid, the "
    note += "other variables are at their middle."
    if len(shown) < len(mapped):
        note += f" The first {len(shown)} of {len(mapped)} arms are shown."
    style.caption(figure, note)
    return figure


def _map(axes: Axes, rows: pd.DataFrame) -> None:
    values = rows.pivot(index="y", columns="x", values="value")
    x, y = values.columns.to_numpy(), values.index.to_numpy()
    mesh = axes.pcolormesh(x, y, values, cmap="viridis", shading="nearest")
    axes.get_figure().colorbar(mesh, ax=axes, label="Φ")  # type: ignore[union-attr]
    cell = [np.diff(ticks).min() if len(ticks) > 1 else 1.0 for ticks in (x, y)]
    best = rows.assign(action=rows.greedy.str.split("|")).explode("action")
    marks: dict[str, Any] = {}
    for action, at in best[best.action != ""].groupby("action"):
        look: dict[str, Any] = {"color": "white", "edgecolor": style.INK, "linewidth": 0.4}
        if action in ARROWS:
            dx, dy = (np.full(len(at), 0.45 * d) for d in np.multiply(ARROWS[action], cell))
            scale: dict[str, Any] = {
                "angles": "xy",
                "scale_units": "xy",
                "scale": 1,
                "width": 0.06 / max(len(x), 5),
            }
            axes.quiver(at.x, at.y, dx, dy, **look, **scale)
        else:
            marker = MARKS[len(marks) % len(MARKS)]
            marks[action] = axes.scatter(at.x, at.y, min(200 / len(x), 100), marker=marker, **look)
    for axis, ticks in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_major_locator(MaxNLocator(5, integer=bool((ticks % 1 == 0).all())))
    axes.set(xlabel=rows.across.iloc[0], ylabel=rows.up.iloc[0])
    axes.grid(visible=False)
    if marks:
        axes.legend(marks.values(), marks, loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3)
