"""What the figures of learned mappings share: a panel for each arm and source, and matrices."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style

MOST_PANELS = 6
MOST_NUMBERS = 64  # a larger matrix shows colours alone

Part = tuple[str, pd.DataFrame]


def parts(results: Results, table: str, arms: Sequence[str] | None) -> list[Part]:
    """Titles and rows. Arms that learned the very same are shown once."""
    found: list[Part] = []
    for label in results.outcomes:
        rows = results.table_of(label, table)
        if len(rows) and (arms is None or label in arms):
            sources, about = rows.groupby("source_task"), results.table_of(label, "sources")
            for index, part in sources:
                if len(found) < MOST_PANELS and not any(part.equals(seen) for _, seen in found):
                    title = label if len(sources) == 1 else f"{label}: source {index}"
                    if len(sources) > 1 and "task" in about:
                        title += f", {about.task[about.source_task == index].iloc[0]}"
                    found.append((textwrap.fill(title, 45), part))
    return found


def caption(figure: Figure, shown: list[Part], text: str) -> None:
    counts = style.replicate_count([rows.replicate.nunique() for _, rows in shown])
    more = f" At most {MOST_PANELS} panels are shown." * (len(shown) == MOST_PANELS)
    style.caption(figure, f"{text}, over {counts}.{more}")


def pivot(rows: pd.DataFrame, column: str, how: str) -> pd.DataFrame:
    """In alphabetical order, since a shuffled target has no order of its own."""
    return rows.pivot_table(column, "target", "source", aggfunc=how, fill_value=0)


def matrices(shown: list[Part], kind: str, gamma: float = 1.0) -> Figure:
    """Matrices with the target's names down and the source's across. Darker is larger."""
    height, width = (max(cells.shape[axis] for _, cells in shown) for axis in (0, 1))
    figure, panels = style.grid(
        len(shown), max(4.2, 2 + 0.22 * width), max(3.4, 2.2 + 0.17 * height)
    )
    for axes, (title, cells) in zip(panels, shown, strict=True):
        _matrix(axes, cells, gamma)
        axes.set(title=title, xlabel=f"Source {kind}", ylabel=f"Target {kind}")
    return figure


def _matrix(axes: Axes, cells: pd.DataFrame, gamma: float) -> None:
    values = cells.to_numpy(float)
    top = np.nanmax(values) or 1.0
    norm = PowerNorm(gamma, 0, top)
    image = axes.imshow(values, cmap="Blues", norm=norm, aspect="auto")
    if values.size <= MOST_NUMBERS:
        for (row, column), value in np.ndenumerate(values):
            colour = "white" if norm(value) > 0.6 else style.INK
            text = f"{value:.1e}" if 0 < value < 0.001 else f"{value:.2g}"
            axes.text(column, row, text, ha="center", va="center", color=colour, size=8)
    else:
        axes.figure.colorbar(image, ax=axes, shrink=0.6)
    turned: dict[str, Any] = {"rotation": 60, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(cells.shape[1]), cells.columns, **(turned if cells.shape[1] > 4 else {}))
    axes.set_yticks(range(cells.shape[0]), cells.index)
    axes.tick_params(length=0, labelsize=8)
    axes.grid(False)
