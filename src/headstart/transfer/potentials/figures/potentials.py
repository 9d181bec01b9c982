"""The first replicate's potential in each arm, as a heat map with its greedy actions."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Handles, Sheet

COMPASS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
POINTERS = {"north": "^", "east": ">", "south": "v", "west": "<"}
POINTERS |= {"forward": "^", "right": ">", "left": "<"}
MARKS = "osDPX*ph"  # for actions that point nowhere
SIDE = 1.55  # inches


def draw(results: Results, sheet: Sheet) -> None:
    """Arms with equal potentials are shown once, unless `arms` names them."""
    maps: dict[str, pd.DataFrame] = {}
    mapped = 0
    for label in (arm.label for arm in sheet.arms):
        if table := next(iter(results.outcomes[label].values())).get("potential"):
            rows = pd.DataFrame(table)[["across", "up", "x", "y", "value", "greedy"]]
            mapped += 1
            if sheet.options.arms or not any(rows.equals(seen) for seen in maps.values()):
                maps[label] = rows
    if not (shown := list(maps)[:MAX_PANELS]):
        return
    panels, word = (
        sheet.panels(len(shown), 1.45 * SIDE if len(shown) in (1, 2, 4) else SIDE),
        sheet.titles.word,
    )
    for axes, label in zip(panels, shown, strict=True):
        _heat(axes, rows := maps[label])
        axes.set(xlabel=word(rows.across.iloc[0]), ylabel=word(rows.up.iloc[0]))
        if marks := _actions(axes, rows):
            sheet.legend(axes, {word(action): mark for action, mark in marks.items()})
        sheet.title(axes, sheet.titles.arm(results.arm(label)), 0.68)
    sheet.caption(
        "The potential Φ of the best action, in the first replicate's target.",
        "Arrows and marks are the best actions, unless all tie.",
        "Blank cells are never occupied."
        * any(len(rows) < rows.x.nunique() * rows.y.nunique() for rows in maps.values()),
        "Any other variables are at the middle of their ranges."
        * (not all(map(_is_map, maps.values()))),
        "A potential that arms share is shown once." * (len(maps) < mapped),
        wording.first(shown, [*maps], "potentials"),
    )


def _is_map(rows: pd.DataFrame) -> bool:
    """Whether north is up the page."""
    return (rows.across.iloc[0], rows.up.iloc[0]) == ("x", "y")


def _heat(axes: Axes, rows: pd.DataFrame) -> None:
    values = rows.pivot(index="y", columns="x", values="value")
    x, y = values.columns.to_numpy(), values.index.to_numpy()
    if np.allclose(rows.value, rows.value.iloc[0], rtol=1e-9, atol=0):
        # A colour bar would invent a range.
        axes.pcolormesh(x, y, 0 * values, cmap="Greys", vmin=-1, vmax=4, shading="nearest")
        text = f"Φ = {wording.signed(f'{rows.value.iloc[0]:.3g}')} throughout"
        axes.text(
            0.5, 0.1, text, transform=axes.transAxes, ha="center", backgroundcolor=style.paper()
        )
    else:
        style.colour_bar(axes, axes.pcolormesh(x, y, values, shading="nearest"), "Φ")
    for axis, ticks in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_major_locator(MaxNLocator(5, integer=bool((ticks % 1 == 0).all())))
    axes.grid(visible=False)


def _actions(axes: Axes, rows: pd.DataFrame) -> Handles:
    """Draw the best actions: as arrows where north is up, and otherwise as marks with a key."""
    ticks = [np.unique(rows[name]) for name in ("x", "y")]
    cell = [np.diff(each).min() if len(each) > 1 else 1.0 for each in ticks]
    best = rows.assign(action=rows.greedy.str.split("|")).explode("action").query("action != ''")
    ties = best.groupby(level=0).action
    count = ties.transform("size")
    best["beside"] = best.x + cell[0] * 0.7 * (ties.cumcount() - (count - 1) / 2) / count
    points = min(0.33 * 72 * SIDE / max(map(len, ticks)), 6)
    look: dict[str, Any] = {"color": "white", "edgecolor": "black", "linewidth": 0.4}
    marks: Handles = {}
    for i, (action, at) in enumerate(best.groupby("action")):
        if action in COMPASS and _is_map(rows):
            dx, dy = (np.full(len(at), 0.45 * d) for d in np.multiply(COMPASS[action], cell))
            width = 0.06 / max(len(ticks[0]), 5)
            axes.quiver(
                at.x, at.y, dx, dy, angles="xy", scale_units="xy", scale=1, width=width, **look
            )
        else:
            marker = POINTERS.get(action, MARKS[i % len(MARKS)])
            marks[action] = axes.scatter(at.beside, at.y, points**2, marker=marker, **look)
    return marks
