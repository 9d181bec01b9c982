"""How figures look: type, colours, the lines of arms, ticks and matrices.

A setting that the user has changed in matplotlib's rcParams wins over the one here.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, PowerNorm, to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.rcsetup import cycler
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from headstart.analysis import markup
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.plotting.wording import signed

# Okabe and Ito's palette and then Tol's, which survive colour blindness. Dashes help in print.
COLOURS: tuple[str, ...] = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
COLOURS += ("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733")
DASHES = ("-", (0, (5, 1.5)), (0, (4, 1, 1, 1)), (0, (2.5, 1)))
GREY = "#7F7F7F"
PLACEBO: dict[str, Any] = {"linestyle": (0, (1, 1.2)), "linewidth": 0.9}  # in its arm's colour
MAX_LINES, SAMPLE = 12, 6  # of more than 12 arms, 6 stand for the crowd
LEADING = 1.0  # between lines of text

RC: dict[Any, Any] = {
    # STIX goes with a paper's Times, and takes a fraction of DejaVu's time to embed in a PDF.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 9,  # so "small", which is the least that is used, is 7.5 points
    "axes.titlesize": "medium",
    "axes.titley": 1.0,  # or else each drawing measures the panel again to place its title
    "axes.titlepad": 4,
    "axes.labelpad": 2.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.alpha": 0.25,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": "small",
    "legend.borderpad": 0.1,
    "legend.columnspacing": 1.1,
    "legend.handlelength": 1.7,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "hatch.linewidth": 0.5,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "ps.fonttype": 42,
}
for tick in ("xtick", "ytick"):
    RC |= {f"{tick}.labelsize": "small", f"{tick}.major.size": 2.5, f"{tick}.major.pad": 2}
    RC |= {f"{tick}.major.width": 0.6}

Looks = dict[str, dict[str, Any]]  # the arguments of `plot`, by label


def is_hers(*keys: Any) -> bool:
    """Whether the user has changed any of these rcParams."""
    return any(rcParams[key] != rcParamsDefault[key] for key in keys)


def house_style(in_her_axes: bool = False) -> AbstractContextManager[None]:
    """In the user's own axes the type stays her figure's, but for a smaller legend."""
    ours = {key: value for key, value in RC.items() if not is_hers(key)}
    if is_hers("font.family", "font.serif", "font.sans-serif", "text.usetex"):
        ours = {k: v for k, v in ours.items() if k not in ("font.family", "mathtext.fontset")}
    if in_her_axes:
        ours = {
            key: value
            for key, value in ours.items()
            if key in ("axes.prop_cycle", "legend.fontsize")
        }
    return rc_context(ours | {"text.parse_math": True})


def typeset(text: str) -> str:
    return markup.latex(text) if rcParams["text.usetex"] else markup.mathtext(text)


def points(size: str | float = "small") -> float:
    return FontProperties(size=size).get_size_in_points()


def letters(inches: float, size: str | float = "small") -> int:
    """About how many letters of the current font fit into a length."""
    sample = "Shaping, 3,000 source episodes"
    return int(0.95 * len(sample) * inches / width(sample, size))


def width(text: str, size: str | float = "small") -> float:
    """About how many inches a line of text takes in the current font."""
    return _width(text, FontProperties(size=size)) * markup.length(text) / max(len(text), 1)


@cache
def _width(text: str, font: FontProperties) -> float:
    known = text.encode("ascii", "replace").decode()  # to measure a glyph that is missing warns
    return text_to_path.get_text_width_height_descent(known, font, ismath=False)[0] / 72


def ink() -> Any:
    return rcParams["text.color"]


def paper() -> Any:
    return "white" if rcParams["axes.facecolor"] == "none" else rcParams["axes.facecolor"]


def colour(i: int) -> Any:
    colours = rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    return colours[i % len(colours)]


def pale(full: Any, strength: float = 0.35) -> tuple[float, ...]:
    return tuple(strength * np.array(to_rgb(full)) + (1 - strength) * np.array(to_rgb(paper())))


def line(i: int) -> dict[str, Any]:
    return {"color": colour(i), "linestyle": DASHES[i % len(DASHES)]}


def lines(results: Results, arms: Sequence[ArmInfo], most: int = MAX_LINES) -> Looks:
    """Baselines are black, and a placebo is dotted in its arm's colour.

    Of more than `most` arms, only a sample from the best to the worst gets a line.
    """

    def spread(labels: list[str], room: int, n: int) -> list[str]:
        if len(labels) <= room:
            return labels
        ranked = sorted(labels, key=lambda label: np.nan_to_num(results.row(label)["area"]))
        chosen = {ranked[i] for i in np.linspace(0, len(labels) - 1, n).round().astype(int)}
        return [label for label in labels if label in chosen]

    baselines = {arm.baseline for arm in results.arms if arm.baseline != arm.label}
    tied = {arm.placebo: arm.label for arm in arms}
    own = [arm.label for arm in arms if arm.label not in tied]
    dark = spread([label for label in own if label in baselines], len(DASHES), len(DASHES))
    rest = spread([label for label in own if label not in baselines], MAX_LINES, SAMPLE)
    looks = {label: line(i) | {"color": ink()} for i, label in enumerate(dark)}
    looks |= {label: line(rest.index(label)) for label in spread(rest, most, most)}
    looks |= {str(p): looks[label] | PLACEBO for p, label in tied.items() if label in looks}
    return {arm.label: looks[arm.label] for arm in arms if arm.label in looks}


def by_baseline(arms: Sequence[ArmInfo]) -> list[list[ArmInfo]]:
    baselines = dict.fromkeys(arm.baseline for arm in arms)
    return [[arm for arm in arms if arm.baseline == baseline] for baseline in baselines]


def fit_height(axes: Axes, low: float, high: float) -> None:
    """Show these values with a small margin, on any scale."""
    scale = axes.yaxis.get_transform()
    ends = scale.transform([low, high])
    axes.set_ylim(*scale.inverted().transform(ends + (np.ptp(ends) or 1) * np.array([-0.04, 0.04])))


def named_ticks(axis: Axis, places: Iterable[float], names: Iterable[str], **look: Any) -> None:
    texts = list(map(typeset, names))
    if any("\n" in text for text in texts):
        look["linespacing"] = LEADING
    axis.set_ticks(list(places), texts, **look)
    axis.set_minor_locator(NullLocator())


def number_ticks(axis: Axis, most: int = 6) -> None:
    """Round numbers, such as 250k, with no exponent hidden in a corner. Call it after plotting."""
    low, high = sorted(axis.get_view_interval())
    largest, usetex = max(-low, high), rcParams["text.usetex"]
    logarithmic = axis.get_scale() != "linear"

    def short(value: float, _: Any) -> str:
        scale = abs(value) if logarithmic else largest / 2
        size, suffix = (1e6, "M") if scale >= 1e6 else (1e3, "k")
        if largest < 1e4 or scale < 1e3 or value == 0:
            size, suffix = 1, ""
        text = signed(f"{value / size:,.10g}{suffix}")
        return markup.latex(text) if usetex else text

    ticks = _log_ticks(axis, low, high, most + 1) if logarithmic else []
    even = MaxNLocator(most, steps=[1, 2, 5, 10])
    axis.set_major_locator(FixedLocator(ticks) if len(ticks) > 1 else even)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(short))


def _log_ticks(axis: Axis, low: float, high: float, most: int) -> list[float]:
    """The finest of the usual series that does not crowd the axis."""
    scale = axis.get_transform()  # one that holds zero is linear near it
    least = getattr(scale, "linthresh", getattr(scale, "linear_width", low))
    powers = 10.0 ** np.arange(np.floor(np.log10(least)), np.log10(max(-low, high)) + 1)
    for multiples in (
        (1, 1.2, 1.5, 2, 3, 4, 5, 6, 8),
        (1, 1.5, 2, 3, 5, 7),
        (1, 2, 5),
        (1, 3),
        (1,),
    ):
        sizes = [size for size in np.outer(powers, multiples).flat if size >= least]
        ticks = sorted(tick for tick in (*np.negative(sizes), 0, *sizes) if low <= tick <= high)
        gaps = np.diff(scale.transform(ticks)) / np.ptp(scale.transform([low, high]))
        if len(ticks) <= most and gaps.min(initial=1) > 0.8 / most:
            break
    return ticks[:: -(-len(ticks) // most) or 1]


def matrix(
    axes: Axes,
    cells: pd.DataFrame,
    size: tuple[float, float],
    text: Callable[[float], str] = "{:.0%}".format,
    errors: bool = False,
) -> None:
    """A table as shaded cells, by default of shares. `size` is about that of the axes, in inches.

    Cells that are too small for their numbers get a colour bar. Of `errors`, the least are darkest.
    """
    values = cells.to_numpy(float)
    colours, norm = ("Blues_r", PowerNorm(0.4)) if errors else ("Blues", Normalize(0, 1))
    mesh = axes.pcolormesh(values, cmap=colours, norm=norm)
    across, up = np.divide(size, cells.shape[::-1])
    known = np.argwhere(np.isfinite(values))
    if max((len(text(values[*at])) for at in known), default=0) < letters(across) and up > 0.1:
        dark = mesh.to_rgba(values)[..., 1] < 0.6
        look: dict[str, Any] = {"ha": "center", "va": "center", "size": "small", "in_layout": False}
        sparse = values.size > 64 and (values == 0).mean() > 0.5  # its zeros would hide the rest
        for row, column in known:
            if values[row, column] or not sparse:
                shade = "white" if dark[row, column] else "black"
                axes.text(column + 0.5, row + 0.5, text(values[row, column]), color=shade, **look)
    else:
        colour_bar(axes, mesh).set_major_formatter(FuncFormatter(lambda v, _: typeset(text(v))))
    turned: dict[str, Any] = {}
    if max(map(markup.length, cells.columns)) >= letters(across):
        turned = {"rotation": 45 if across > 0.18 else 90, "ha": "right", "va": "center"}
        turned |= {"rotation_mode": "anchor"}
    named_ticks(axes.xaxis, np.arange(cells.shape[1]) + 0.5, cells.columns, **turned)
    named_ticks(axes.yaxis, np.arange(cells.shape[0]) + 0.5, cells.index)
    axes.invert_yaxis()
    axes.tick_params(length=0, pad=4)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)


def colour_bar(axes: Axes, colours: ScalarMappable, title: str = "") -> Axis:
    bar = axes.inset_axes((1.03, 0, 0.05, 1), title=typeset(title))
    axes.figure.colorbar(colours, cax=bar, ticks=MaxNLocator(5))
    return bar.yaxis
