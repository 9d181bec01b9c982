"""What a kind of figure draws on: a grid of panels at a paper's width, or the user's own axes."""

import math
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.markup import latex, latex_label, with_math, wrap
from headstart.analysis.results import Results
from headstart.analysis.titles import Task, Titles
from headstart.core.errors import HeadstartError
from headstart.plotting import style
from headstart.plotting.options import Options

Handles = dict[str, Any]  # what a legend shows, by name

MAX_PANELS = 12
# Lengths are in inches. These widths are ICML's, and within 4% of most two-column styles'.
COLUMN, PAGE, TALLEST = 3.25, 6.75, 8.5


class PaperFigure(Figure):
    """A figure with its caption as LaTeX, which a notebook shows without pyplot."""

    caption = ""

    def savefig(self, *args: Any, **options: Any) -> None:
        with style.house_style():  # for the resolution, and the kind of fonts in a PDF
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png", dpi=150)
        return image.getvalue()


class Sheet:
    """A kind of figure asks for `panels`, draws on them, and fills in `key` and `caption`."""

    def __init__(
        self, results: Results | None = None, options: Options | None = None, ax: Any = None
    ) -> None:
        self.options = options or Options()
        self.titles = Titles(results, self.options.labels)
        self.arms: list[ArmInfo] = results.arms if results else []
        if self.options.arms is not None:
            known = {arm.label: arm for arm in self.arms}
            self.arms = [known[a] for a in dict.fromkeys(self.options.arms) if a in known]
        self.given: list[Axes] = [] if ax is None else list(np.ravel(ax))
        self.axes: list[Axes] = []
        self.key: Handles = {}  # the legend that the panels share
        self.sentences: list[str] = []
        self._hers = {(id(text), text.get_text()) for text in _texts(self.given)}

    @property
    def tasks(self) -> list[Task]:
        """The chosen arms, grouped so that those in a group learn one task and are scored alike."""
        panels = dict.fromkeys(arm.panel for arm in self.arms)
        return [self.titles.task([a for a in self.arms if a.panel == panel]) for panel in panels]

    def width(self, wide: bool) -> float:
        """The figure's. Unless the user chose one, it is a page's if `wide`, or else a column's."""
        if self.given:
            return sum(a.bbox.width for a in self.given) / self.given[0].figure.dpi * 1.2
        usual = rcParams["figure.figsize"][0] if style.is_hers("figure.figsize") else COLUMN
        chosen = self.options.width or (max(PAGE, usual) if wide else usual)
        return {"column": COLUMN, "page": PAGE}[chosen] if isinstance(chosen, str) else chosen

    def panels(
        self,
        n: int,
        height: float | Sequence[float] = 1.75,
        columns: int = 3,
        wide: bool = False,
        ratios: Sequence[float] | None = None,
    ) -> list[Axes]:
        """Make the panels, and return them row by row.

        Args:
            n: How many.
            height: Of a panel without its labels, or of each panel.
            columns: The most that fit side by side on a page.
            wide: Whether a single panel needs a page's width.
            ratios: The widths of panels that stand in one row.
        """
        width = self.width(wide or n > 1)
        self.columns = min(n, max(1, round(columns * width / PAGE)))
        rows = math.ceil(n / self.columns)
        self.columns = math.ceil(n / rows)
        self.room = width / self.columns  # for one panel with its labels
        each = np.broadcast_to(height, n)
        self._heights = [each[i : i + self.columns].max() for i in range(0, n, self.columns)]
        shape = {"height_ratios": self._heights, "width_ratios": ratios if rows == 1 else None}
        if len(self.given) >= n:
            self.axes = self.given[:n]
            self.room = self.axes[0].bbox.width / self.axes[0].figure.dpi * 1.2
            return self.axes
        if not self.given:
            figure: Any = PaperFigure((width, sum(self._heights) + rows), layout="constrained")
            FigureCanvasAgg(figure)
            grid: Any = figure.add_gridspec(rows, self.columns, **shape)
        elif len(self.given) == 1 and (place := self.given[0].get_subplotspec()):
            figure, grid = self.given[0].figure, place.subgridspec(rows, self.columns, **shape)
            self.given[0].set_visible(False)
        else:
            raise HeadstartError(
                f"this figure has {n} panels, and ax has {len(self.given)}. Give {n} axes, or "
                "choose fewer arms with arms=[...]"
            )
        self.axes = [figure.add_subplot(grid[i]) for i in range(n)]
        return self.axes

    def title(self, axes: Axes, text: str, share: float = 0.9) -> None:
        """`share` is about how much of the panel's room its axes take."""
        axes.set_title(wrap(text, style.letters(share * self.room, rcParams["axes.titlesize"])))

    def ylabel(self, axes: Axes, text: str) -> None:
        """Set a label that may be longer than its panel is high."""
        axes.set_ylabel(wrap(text, style.letters(min(self._heights) + 0.3, "medium")))

    def legend(self, axes: Axes, handles: Handles) -> None:
        """Give one panel a legend of its own, below it, where it hides no data.

        The user's own figure may have no room there, so in her axes a short one goes inside.
        """
        if self.given and len(handles) <= 6:
            _legend(axes, handles, self.room, {"loc": "best", "ncols": 1})
            return
        sizes = (rcParams["xtick.labelsize"], rcParams["axes.labelsize"])
        below = (1.2 * sum(map(style.points, sizes)) + 7) / style.points(
            rcParams["legend.fontsize"]
        )
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": below}
        _legend(axes, handles, self.room - 0.45, place)

    def legends(self, each: Sequence[Handles]) -> None:
        """One for each panel. They become one key if no name or look has two meanings."""
        looks = {(name, _look(line)) for handles in each for name, line in handles.items()}
        if len(looks) == len(dict(looks)) == len({look for _, look in looks}):
            self.key = {name: line for handles in each for name, line in handles.items()}
        else:
            for axes, handles in zip(self.axes, each, strict=True):
                self.legend(axes, handles)

    def caption(self, *sentences: str) -> None:
        """Add the sentences that are not empty."""
        self.sentences += filter(None, sentences)

    def finish(self) -> Any:
        """Add the key and the user's own words, and return the figure."""
        figure: Any = self.axes[0].get_figure(root=True)
        for name in ("title", "xlabel", "ylabel"):
            if (words := getattr(self.options, name)) is None:
                continue
            if name == "title" and words and len(self.axes) > 1 and not self.given:
                figure.suptitle(with_math(words))
            else:
                for axes in self.axes:
                    axes.set(**{name: with_math(words)})
        if not self.given:
            self._drop_repeated_labels()
        if self.key and self.given:
            self.legend(self.axes[-1], self.key)
        elif self.key:
            _legend(figure, self.key, figure.get_figwidth() - 0.1, {"loc": "outside lower center"})
        ours = [] if self.given else figure.texts + [t for k in figure.legends for t in k.texts]
        for text in (*ours, *_texts(self.axes)):
            if (id(text), text.get_text()) not in self._hers:
                text.set_text(style.typeset(text.get_text()))
                if "\n" in text.get_text():
                    text.set_linespacing(style.LEADING)
        figure.caption = latex(" ".join([*self.sentences, with_math(self.options.note)]).strip())
        if not self.given:
            figure.set_figheight(self.options.height or self._height(figure))
            figure.get_layout_engine().execute(figure)
        return figure

    def _drop_repeated_labels(self) -> None:
        """Leave out a label that the panel to the left, or the one below, has too."""
        labels = [(axes.get_xlabel(), axes.get_ylabel()) for axes in self.axes]
        for i, (axes, (x, y)) in enumerate(zip(self.axes, labels, strict=True)):
            if i % self.columns and y == labels[i - 1][1]:
                axes.set_ylabel("")
            if i + self.columns < len(labels) and x == labels[i + self.columns][0]:
                axes.set_xlabel("")

    def _height(self, figure: Figure) -> float:
        """Enough for the panels and what stands above and below them, but at most a page."""
        line = 1.25 * rcParams["font.size"] / 72

        def around(axes: Axes) -> float:
            lines = 1.6 + sum(len(t.splitlines()) for t in (axes.get_title(), axes.get_xlabel()))
            ticks = (
                axes.get_xticklabels()
                if isinstance(axes.xaxis.get_major_locator(), FixedLocator)
                else []
            )
            names = max(
                map(tall, (t for t in ticks if t.get_rotation() or "\n" in t.get_text())),
                default=line,
            )
            return (lines - 1) * line + names + tall(axes.get_legend())

        def tall(part: Any) -> float:
            return part.get_window_extent().height / figure.dpi + 0.05 if part else 0.0

        rows = [self.axes[i : i + self.columns] for i in range(0, len(self.axes), self.columns)]
        labels = sum(max(map(around, row)) for row in rows)
        labels += sum(map(tall, (*figure.legends, *figure.texts)))
        panels = sum(self._heights)
        return labels + max(min(panels, TALLEST - labels), 0.6 * panels)


def save(figure: PaperFigure, folder: Path, name: str, experiment: str) -> list[Path]:
    """Write the figure as PNG and PDF, and its caption and label as LaTeX."""
    # It is laid out already, so the layout is switched off, and each file is drawn only once.
    with rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    for axes in figure.axes:  # fixed, so that drawing does not measure the ticks again
        for axis in (axes.xaxis, axes.yaxis):
            if axis.label.get_text():
                axis.get_tightbbox()  # this moves the label to its place
            to_axes = axis.label.get_transform() + axes.transAxes.inverted()
            axis.set_label_coords(*to_axes.transform(axis.label.get_position()))
    png, pdf, tex = (folder / f"{name}{end}" for end in (".png", ".pdf", "_caption.tex"))
    figure.savefig(png)
    figure.savefig(pdf, metadata={"CreationDate": None})
    label = latex_label("fig", experiment, name)
    tex.write_text(f"\\caption{{{figure.caption}}}\n\\label{{{label}}}\n", encoding="utf-8")
    return [png, pdf, tex]


def _texts(panels: Sequence[Axes]) -> list[Text]:
    """All but the ticks' labels, which `style` typesets as they are drawn."""
    found: list[Text] = []
    for axes in panels:
        titles = [child for child in axes.get_children() if isinstance(child, Text)]
        legend = axes.get_legend()
        found += [*titles, axes.xaxis.label, axes.yaxis.label, *(legend.texts if legend else ())]
    return found


def _look(line: Any) -> str:
    return repr((line.get_color(), line.get_linestyle(), line.get_linewidth(), line.get_marker()))


def _legend(owner: Axes | Figure, handles: Handles, room: float, place: dict[str, Any]) -> Legend:
    """With as many columns as fit into `room` inches."""
    size = rcParams["legend.fontsize"]
    gaps = ("legend.handlelength", "legend.handletextpad", "legend.columnspacing")
    extra = sum(rcParams[gap] for gap in gaps) * style.points(size) / 72  # type: ignore[index]
    widths = [1.03 * style.width(name, size) + extra for name in handles]
    columns = max(
        (
            n
            for n in range(1, len(handles) + 1)
            if sum(column.max() for column in np.array_split(widths, n)) <= room
        ),
        default=1,
    )
    # The names are set afterwards, since matplotlib leaves out those that begin with _.
    made = owner.legend(list(handles.values()), ["-"] * len(handles), **{"ncols": columns} | place)
    for text, name in zip(made.get_texts(), handles, strict=True):
        text.set_text(wrap(name, style.letters(room - extra, size)))
    return made
