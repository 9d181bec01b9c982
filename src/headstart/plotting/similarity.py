"""The benefit that pilots predicted, against the benefit that the runs then had."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from headstart.analysis import similarity
from headstart.analysis.results import Results
from headstart.analysis.tables import write_csv
from headstart.plotting import style

TABLE = "pilot"
MARKERS = "os^DvP"


def save(results: Results, folder: Path) -> list[Path]:
    pairs = similarity.pairs(results)
    if pairs.empty:
        return []
    figure = scatter(results, pairs)
    figure.savefig(png := folder / "similarity.png")
    figure.savefig(pdf := folder / "similarity.pdf", metadata={"CreationDate": None})
    return [png, pdf, write_csv(pairs, folder / "similarity.csv")]


def scatter(results: Results, pairs: pd.DataFrame) -> Figure:
    def named(name: str, count: int, domain: str | None = None) -> str:
        if count < 3:
            return name
        correlation = similarity.rank_correlation(results, pd.Series.mean, domain)
        return f"{name}: {count} pairs, rank correlation {correlation:.2f}"

    figure, (axes,) = style.grid(1, width=5.8, height=5.6)
    predictions = {arm.label: frame.predicted for arm, frame in similarity.piloted(results)}
    handles = {}
    for i, (domain, rows) in enumerate(pairs.groupby("domain", sort=False)):
        colour = style.COLOURS[i % len(style.COLOURS)]
        low, high = np.transpose([predictions[arm].quantile([0.25, 0.75]) for arm in rows.arm])
        axes.hlines(rows.measured, low, high, color=colour, lw=1, alpha=0.5)
        (handles[named(str(domain), len(rows), str(domain))],) = axes.plot(
            rows.predicted, rows.measured, MARKERS[i % len(MARKERS)], color=colour, mec="white"
        )
    axes.axhline(0, color=style.GREY, lw=1)
    axes.axvline(0, color=style.GREY, lw=1)
    axes.set(xlabel="Predicted benefit", xlim=(-1.05, 1.05), title=named("All", len(pairs)))
    axes.set_ylabel("Measured benefit\n(share of scratch's time to threshold saved)")
    style.legend(axes, handles)
    style.caption(
        figure,
        f"Means of {style.replicate_count(list(results.summary.replicates))}. Lines span the "
        "middle half of single pilots' predictions, and correlations are those of single pilots.",
    )
    return figure
