"""A figure as a grid of panels above a key and a caption, and how it is saved.

Panels have a fixed size and the figure grows around their labels. So no label can squeeze a
panel, and one measurement lays it out, where matplotlib's constrained layout takes several.
"""

import math
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from headstart.core.records import Array

Handles = dict[str, Any]  # what a legend shows, by name

MAX_PANELS = 12
GAP = 0.12  # lengths are in inches
MIN_WIDTH = 4.5
LETTERS_PER_INCH = 17  # of a legend or a caption

RC: dict[Any, Any] = {
    # STIX goes with a paper's Times, and takes a fraction of DejaVu's time to embed in a PDF.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10.5,
    "axes.titlesize": 11.5,
    "axes.titley": 1.0,  # or else each drawing measures the panel again to place its title
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "figure.dpi": 160,
    "grid.color": "#EBEBEB",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "legend.columnspacing": 1.4,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
}


def house_style() -> AbstractContextManager[None]:
    return rc_context(RC)


class Sheet:
    """Draw on `panels`, put what they share in `key`, and `finish`."""

    def __init__(
        self, n: int, width: float = 4.2, height: float | Sequence[float] = 2.7, columns: int = 3
    ) -> None:
        """`width` and `height` are a panel's without its labels. Each row may have a height."""
        self.columns = 2 if n == 4 and columns > 2 else min(n, columns)
        self.width, self.heights = width, np.broadcast_to(height, math.ceil(n / self.columns))
        # Until it is finished the figure is one inch square, so its coordinates are inches.
        self.figure = Figure((1, 1))
        FigureCanvasAgg(self.figure)
        self.panels = [
            self.figure.add_axes((0, 0, width, self.heights[i // self.columns])) for i in range(n)
        ]
        self.key: Handles = {}

    def title(self, axes: Axes, text: str) -> None:
        axes.set_title(textwrap.fill(text, int(14 * self.width) + 4))

    def legend(self, axes: Axes, handles: Handles) -> None:
        """One panel's own, below it, where it hides no data."""
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 3.6}
        _legend(axes, handles, self.width + 0.4, place)

    def finish(self, *sentences: str) -> Figure:
        """Lay the panels out, above the key and a caption of the sentences that are not empty."""
        margins = np.zeros((len(self.heights), self.columns, 4))
        for i, axes in enumerate(self.panels):
            margins[divmod(i, self.columns)] = _margins(axes) + GAP / 2
        left, right = (margins[..., side].max(axis=0) for side in (0, 2))
        below, above = (margins[..., side].max(axis=1) for side in (1, 3))
        rights = np.cumsum(left + self.width + right)
        bottoms = np.cumsum(above + self.heights + below)  # from the top
        width = max(rights[-1] + GAP, MIN_WIDTH)

        text = textwrap.fill(" ".join(filter(None, sentences)), int(width * LETTERS_PER_INCH))
        inches = self.figure.dpi_scale_trans
        look: dict[str, Any] = {"ha": "center", "va": "bottom", "size": 9, "color": "#444444"}
        footer: Any = self.figure.text(width / 2, GAP / 2, text, transform=inches, **look)
        if self.key:
            anchor = (width / 2, footer.get_window_extent().y1 / self.figure.dpi)
            place = {"loc": "lower center", "bbox_to_anchor": anchor, "bbox_transform": inches}
            footer = _legend(self.figure, self.key, width - 2 * GAP, place)
        height = footer.get_window_extent().y1 / self.figure.dpi + bottoms[-1] + GAP

        self.figure.set_size_inches(width, height)
        xs = (width - rights[-1]) / 2 + rights - right - self.width
        ys = height - GAP / 2 - bottoms + below
        for i, axes in enumerate(self.panels):
            row, column = divmod(i, self.columns)
            x, y = xs[column] / width, ys[row] / height
            axes.set_position((x, y, self.width / width, self.heights[row] / height))
        return self.figure


def save(figure: Figure, folder: Path, name: str) -> list[Path]:
    figure.savefig(png := folder / f"{name}.png")
    figure.savefig(pdf := folder / f"{name}.pdf", metadata={"CreationDate": None})
    return [png, pdf]


def _margins(axes: Axes) -> Array:
    """How far a panel's labels reach to its left, below it, to its right and above it."""
    outer = axes.get_tightbbox() or axes.bbox
    for axis in (axes.xaxis, axes.yaxis):  # pinned, so that drawing need not place them again
        to_panel = axis.label.get_transform() + axes.transAxes.inverted()
        axis.set_label_coords(*to_panel.transform(axis.label.get_position()))
    return np.abs(np.subtract(outer.extents, axes.bbox.extents)) / axes.figure.dpi


def _legend(owner: Axes | Figure, handles: Handles, room: float, place: dict[str, Any]) -> Legend:
    letters = int(room * LETTERS_PER_INCH)
    fitting = max(1, letters // (max(map(len, handles), default=0) + 8))
    columns = math.ceil(len(handles) / math.ceil(len(handles) / fitting)) if handles else 1
    # The names are set afterwards, since matplotlib leaves out those that begin with _.
    made = owner.legend(list(handles.values()), ["-"] * len(handles), ncols=columns, **place)
    for text, name in zip(made.get_texts(), handles, strict=True):
        text.set_text(textwrap.fill(name, letters - 8))
    return made
