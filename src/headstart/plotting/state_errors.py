"""MASTER's state mappings, ranked by the model's error."""

import textwrap

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style
from headstart.plotting.mapping_panels import caption, parts

TABLE = "state_errors"
MOST_MAPPINGS = 16


def draw(results: Results, arms: list[str] | None = None) -> Figure | None:
    if not (shown := parts(results, TABLE, arms)):
        return None
    figure, panels = style.grid(len(shown), 5.6, 4.2, columns=2)
    for axes, (title, rows) in zip(panels, shown, strict=True):
        errors = rows.groupby("source").error
        median = errors.median().nsmallest(MOST_MAPPINGS)
        low, high = (errors.quantile(q)[median.index] for q in (0.0, 1.0))
        y = range(len(median))
        axes.hlines(y, low, high, color=style.GREY, lw=1)
        axes.scatter(median, y, s=18, color=style.COLOURS[0], zorder=3)
        axes.set_yticks(y, median.index, fontsize=7.5)
        axes.set(title=title, xlabel="Model error", xlim=(0, None))
        axes.locator_params(axis="x", nbins=4)
        axes.set_ylabel(textwrap.fill(f"Counterparts of {rows.target.iloc[0]}", 55))
        axes.invert_yaxis()
    caption(figure, shown, f"The best {MOST_MAPPINGS} state mappings at most: median and range")
    return figure
