"""What figures share: the looks of arms, the ticks of axes, and matrices."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.plotting.wording import signed

# Okabe and Ito's palette and then Tol's, which survive colour blindness. Dashes help in print.
COLOURS: tuple[str, ...] = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
COLOURS += ("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733")
DASHES = ("-", (0, (5, 1.5)), (0, (4, 1, 1, 1)), (0, (1.5, 1)))
INK, GREY = "#222222", "#999999"
SAMPLE = 7  # the arms that stand for a crowd
MAX_NUMBERS = 300  # a larger matrix shows colours alone

Looks = dict[str, dict[str, Any]]  # by label


def line(i: int) -> dict[str, Any]:
    return {"color": COLOURS[i % len(COLOURS)], "linestyle": DASHES[i % len(DASHES)]}


def lines(results: Results, arms: Sequence[ArmInfo]) -> Looks:
    """Baselines are black. Of a crowd, only some from the best to the worst get one."""

    def spread(labels: list[str], room: int, n: int) -> list[str]:
        if len(labels) <= room:
            return labels
        ranked = results.summary.set_index("arm").area[labels].sort_values().index
        chosen = ranked[np.linspace(0, len(labels) - 1, n).round().astype(int)]
        return [label for label in labels if label in chosen]

    baselines = {arm.baseline for arm in results.arms if arm.baseline != arm.label}
    dark = spread([a.label for a in arms if a.label in baselines], len(DASHES), len(DASHES))
    rest = spread([a.label for a in arms if a.label not in baselines], len(COLOURS), SAMPLE)
    looks = {label: line(i) | {"color": INK} for i, label in enumerate(dark)}
    looks |= {label: line(i) for i, label in enumerate(rest)}
    return {arm.label: looks[arm.label] for arm in arms if arm.label in looks}


def by_baseline(arms: Sequence[ArmInfo]) -> list[list[ArmInfo]]:
    baselines = dict.fromkeys(arm.baseline for arm in arms)
    return [[arm for arm in arms if arm.baseline == baseline] for baseline in baselines]


def number_ticks(axis: Axis) -> None:
    """Round numbers, such as 250k, with no exponent hidden in a corner. Call it after plotting."""
    low, high = sorted(axis.get_view_interval())
    largest = max(-low, high)
    logarithmic = axis.get_scale() != "linear"

    def short(value: float, _: Any) -> str:
        scale = abs(value) if logarithmic else largest / 2
        size, suffix = (1e6, "M") if scale >= 1e6 else (1e3, "k")
        if largest < 2e4 or scale < 1e3 or value == 0:
            size, suffix = 1, ""
        return signed(f"{value / size:,.10g}{suffix}")

    ticks = _log_ticks(axis, low, high) if logarithmic else []
    even = MaxNLocator(7, steps=[1, 2, 5, 10])
    axis.set_major_locator(FixedLocator(ticks) if len(ticks) > 2 else even)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(short))


def _log_ticks(axis: Axis, low: float, high: float) -> list[float]:
    """The finest of the usual series that does not crowd the axis."""
    least = getattr(axis.get_transform(), "linthresh", low)  # where a symmetric one turns linear
    powers = 10.0 ** np.arange(np.floor(np.log10(least)), np.log10(max(-low, high)) + 1)
    for multiples in ((1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
        sizes = [size for size in np.outer(powers, multiples).flat if size >= least]
        ticks = [tick for tick in (*np.negative(sizes), 0, *sizes) if low <= tick <= high]
        # Side by side, 2,000 and 3,000 would touch on any but a short stretch of the axis.
        touching = axis is axis.axes.xaxis and {2, 3} <= {*multiples} and high > 10 * least
        if len(ticks) <= 7 and not touching:
            break
    return sorted(ticks)


def matrix(
    axes: Axes,
    cells: pd.DataFrame,
    text: Callable[[float], str] = "{:.0%}".format,
    norm: Normalize | None = None,
    colours: str = "Blues",
) -> None:
    """A table as shaded cells, by default of shares."""
    values = cells.to_numpy(float)
    mesh = axes.pcolormesh(values, cmap=colours, norm=norm or Normalize(0, 1))
    if values.size <= MAX_NUMBERS:
        dark = mesh.to_rgba(values)[..., 1] < 0.6
        look: dict[str, Any] = {"ha": "center", "va": "center", "size": 9, "in_layout": False}
        sparse = values.size > 64 and (values == 0).mean() > 0.5  # its zeros would hide the rest
        for row, column in np.argwhere(np.isfinite(values)):
            if values[row, column] or not sparse:
                ink = "white" if dark[row, column] else INK
                axes.text(column + 0.5, row + 0.5, text(values[row, column]), color=ink, **look)
    else:
        colour_bar(axes, mesh).set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    letters = 14 * axes.bbox.width / axes.figure.dpi / cells.shape[1]
    turned: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    turned = turned if max(map(len, cells.columns)) > letters else {}
    axes.set_xticks(np.arange(cells.shape[1]) + 0.5, cells.columns, **turned)
    axes.set_yticks(np.arange(cells.shape[0]) + 0.5, cells.index)
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=9.5)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)


def colour_bar(axes: Axes, colours: ScalarMappable, title: str = "") -> Axis:
    bar = axes.inset_axes((1.04, 0, 0.05, 1), title=title)
    axes.figure.colorbar(colours, cax=bar, ticks=MaxNLocator(5))
    return bar.yaxis
