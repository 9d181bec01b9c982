"""What all figures share: type, colours, panels and legends."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results

# Okabe and Ito's palette, which survives colour blindness. Dashes tell lines apart in print too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255", "#999933")
DASHES = ("-", (0, (5, 1.5)), (0, (4, 1, 1, 1)), (0, (1.5, 1)))
INK, GREY = "#222222", "#999999"
MAX_PANELS = 12

RC: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#EBEBEB",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "savefig.dpi": 160,
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
}


def grid(
    n: int, width: float = 5.2, height: float = 3.6, columns: int = 3
) -> tuple[Figure, list[Axes]]:
    """A figure with n panels, each of the size given in inches."""
    columns = 2 if n == 4 and columns > 2 else min(n, columns)
    rows = math.ceil(n / columns)
    figure = Figure((width * columns, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(n)]


def caption(figure: Figure, text: str) -> None:
    """A note under the figure on what it shows."""
    wrapped = textwrap.fill(text, int(figure.get_figwidth() * 17))
    figure.supxlabel(wrapped, fontsize=7.5, color="#555555")


def legend(axes: Axes, handles: dict[str, Any], **options: Any) -> None:
    """Below the axes, where it hides no data. Unlike matplotlib's own, it keeps `_labels`."""
    room = axes.get_figure(root=True).get_figwidth() / axes.get_gridspec().ncols  # type: ignore[union-attr]
    longest = max(map(len, handles), default=1)
    columns = max(1, min(4, int(room * 14 // (longest + 8))))
    placement: dict[str, Any] = {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, 0),
        "borderaxespad": 4.2,
        "ncols": columns,
    }
    made = axes.legend(list(handles.values()), ["-"] * len(handles), **placement | options)
    for text, label in zip(made.get_texts(), handles, strict=True):
        text.set_text(textwrap.fill(label, 70))


def plain_numbers(axis: Any) -> None:
    """Ticks as 250k or 1.5M, with no exponent hidden in a corner."""

    def short(value: float, _: Any) -> str:
        largest = max(map(abs, axis.get_view_interval()))
        size, suffix = (1e6, "M") if largest >= 2e6 else (1e3, "k") if largest >= 2e4 else (1, "")
        suffix *= bool(value)
        return f"{value / size:,g}{suffix}".replace("-", "\N{MINUS SIGN}")

    axis.set_major_formatter(FuncFormatter(short))


def line_styles(results: Results, arms: Sequence[ArmInfo]) -> dict[str, dict[str, Any]]:
    """Baselines are black. Of too many arms, only those with the largest area get a colour."""
    baselines = {arm.baseline for arm in arms if arm.baseline != arm.label}
    dark = [arm.label for arm in arms if arm.label in baselines][: len(DASHES)]
    rest = [arm.label for arm in arms if arm.label not in dark]
    if len(rest) > len(COLOURS):
        best = set(results.summary.set_index("arm").area[rest].nlargest(len(COLOURS)).index)
        rest = [label for label in rest if label in best]
    styles: dict[str, dict[str, Any]] = {
        label: {"color": INK, "linestyle": DASHES[i]} for i, label in enumerate(dark)
    }
    for i, label in enumerate(rest):
        styles[label] = {"color": COLOURS[i], "linestyle": DASHES[i % len(DASHES)]}
    return styles


def facets(results: Results) -> list[tuple[str, list[ArmInfo]]]:
    """Titles and arms for panels. A crowded task is split by baseline where that thins it out."""
    found = []
    for panel in results.panels:
        groups: dict[str, list[ArmInfo]] = {}
        for arm in panel:
            groups.setdefault(arm.baseline, []).append(arm)
        crowded = len(panel) > 6 and 1 < len(groups) <= MAX_PANELS // len(results.panels)
        if crowded and min(map(len, groups.values())) > 1:
            found += [(f"{panel[0].title}, against {name}", arms) for name, arms in groups.items()]
        else:
            found.append((panel[0].title, panel))
    return found


def remarks(row: Any, space: str = " ") -> list[str]:
    """What an arm's bar of time does not show: runs that never arrived, or an unknown cost."""
    found = [f"{row.reached}/{row.replicates}"] * (row.reached < row.replicates)
    return found + [f"source cost{space}unknown"] * math.isnan(row.source_time)


def replicate_count(counts: Sequence[int]) -> str:
    low, high = min(counts), max(counts)
    return (f"{low}" if low == high else f"{low} to {high}") + " replicate" + "s" * (high != 1)
