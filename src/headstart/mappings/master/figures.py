"""The model errors from which MASTER chose its mapping."""

import numpy as np

from headstart.analysis.markup import length, wrap
from headstart.analysis.results import Results
from headstart.plotting import style
from headstart.plotting.mappings import MAX_PANELS, caption, matrices, parts_of, pivot
from headstart.plotting.sheet import Sheet

MAX_MAPPINGS = 16


def state_errors(results: Results, sheet: Sheet) -> None:
    """MASTER's state mappings, ranked by the model's error."""
    if not (parts := parts_of(results, sheet, "state_errors")):
        return
    most = max(rows.source.nunique() for rows in parts.values())
    longest = max(length(name) for rows in parts.values() for name in rows.source.unique())
    long = longest > style.letters(2.3)
    height = max(1.6, 0.135 * min(most, MAX_MAPPINGS))
    panels = sheet.panels(min(len(parts), MAX_PANELS), height, 1 if long else 2, wide=long)
    letters = style.letters(0.72 * sheet.room)
    for axes, (title, rows) in zip(panels, parts.items(), strict=False):
        errors = rows.groupby("source").error.agg(["median", "min", "max"])
        errors = errors.nsmallest(MAX_MAPPINGS, "median")
        y = range(len(errors))
        axes.hlines(y, errors["min"], errors["max"], color=style.GREY, lw=0.8)
        axes.plot(errors["median"], y, "o", color=style.colour(0))
        names = [wrap(sheet.titles.word(name), letters) for name in errors.index]
        style.named_ticks(axes.yaxis, y, names)
        axes.set(xlabel="Mean squared error", xlim=(0, None))
        targets = wrap(sheet.titles.word(rows.target.iloc[0]), style.letters(height, "medium"))
        axes.set_ylabel(f"Source variables for\n{targets}")
        style.number_ticks(axes.xaxis, 5 if long else 3)
        axes.invert_yaxis()
        sheet.title(axes, title, 0.5)
    which = f"The best {MAX_MAPPINGS}" if most > MAX_MAPPINGS else "The"
    caption(sheet, parts, f"{which} state mappings, by the model's error. Medians and ranges")


def action_errors(results: Results, sheet: Sheet) -> None:
    """The error of pairing each target action with each source action."""
    parts, errors, factors = parts_of(results, sheet, "action_errors"), {}, []
    for title, rows in parts.items():
        typical = np.median(cells := pivot(rows, "error", "mean"))
        factors.append(1000 ** -int(np.log10(typical) // 3) if 0 < typical < 0.01 else 1)
        errors[title] = cells * factors[-1]
    matrices(sheet, errors, "action", text=_rounded, errors=True)
    for axes, factor in zip(sheet.axes, factors, strict=False):
        if factor > 1:
            axes.set_xlabel(f"Source action (errors \N{MULTIPLICATION SIGN} {factor:,})")
    caption(
        sheet,
        parts,
        "The error of pairing two actions, so darker is a better match. It is the model's mean "
        "squared error under the best state mapping, or the matching cost if the search was by "
        "annealing. Means",
    )


def _rounded(error: float) -> str:
    return f"{error:,.0f}" if error >= 10 else f"{error:.2g}"
