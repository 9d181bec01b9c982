"""The model errors from which MASTER chose its mapping."""

import textwrap

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style
from headstart.plotting.mappings import (
    MAX_PANELS,
    finish,
    matrix_panels,
    matrix_sheet,
    parts_of,
    pivot,
)
from headstart.plotting.sheet import Sheet

MAX_MAPPINGS = 16


def state_errors(results: Results, arms: list[str] | None = None) -> Figure | None:
    """MASTER's state mappings, ranked by the model's error."""
    if not (parts := parts_of(results, "state_errors", arms)):
        return None
    most = max(rows.source.nunique() for rows in parts.values())
    height = max(2.4, 0.18 * min(most, MAX_MAPPINGS))
    sheet = Sheet(min(len(parts), MAX_PANELS), 2.8, height, columns=2)
    for axes, (title, rows) in zip(sheet.panels, parts.items(), strict=False):
        errors = rows.groupby("source").error.agg(["median", "min", "max"])
        errors = errors.nsmallest(MAX_MAPPINGS, "median")
        y = range(len(errors))
        axes.hlines(y, errors["min"], errors["max"], color=style.GREY, lw=1)
        axes.plot(errors["median"], y, "o", color=style.COLOURS[0], ms=4.5)
        axes.set_yticks(y, errors.index, size=9)
        axes.set(xlabel="Mean squared error of the model", xlim=(0, None))
        axes.set_ylabel(
            f"Source variables that stand for\n{textwrap.fill(rows.target.iloc[0], 44)}"
        )
        axes.locator_params(axis="x", nbins=4)
        axes.invert_yaxis()
        sheet.title(axes, title)
    which = f"The best {MAX_MAPPINGS}" if most > MAX_MAPPINGS else "The"
    return finish(sheet, parts, f"{which} state mappings, by their error. Medians and ranges")


def action_errors(results: Results, arms: list[str] | None = None) -> Figure | None:
    """The error of pairing each target action with each source action."""
    if not (parts := parts_of(results, "action_errors", arms)):
        return None
    errors = {title: pivot(rows, "error", "mean") for title, rows in parts.items()}
    sheet = matrix_sheet(errors)
    for axes, cells in matrix_panels(sheet, errors, "action"):
        typical = np.median(cells)
        factor = 1000 ** -int(np.log10(typical) // 3) if 0 < typical < 0.01 else 1
        style.matrix(axes, cells * factor, _rounded, PowerNorm(0.4), "Blues_r")
        if factor > 1:
            axes.set_xlabel(f"Source action (errors \N{MULTIPLICATION SIGN} {factor:,})")
    return finish(
        sheet,
        parts,
        "Darker is a better match. The error is the model's mean squared error under the best "
        "state mapping, or the matching cost if the search was by annealing. Means",
    )


def _rounded(error: float) -> str:
    return f"{error:,.0f}" if error >= 10 else f"{error:.2g}"
