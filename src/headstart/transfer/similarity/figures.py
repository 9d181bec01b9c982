"""The benefit that pilots predicted, against the benefit that the runs then had."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.analysis.tables import write_csv
from headstart.plotting import sheet, style, wording
from headstart.transfer.similarity import prediction as similarity

MARKERS = "os^DvP"


def save(results: Results, folder: Path) -> list[Path]:
    pairs = similarity.pairs(results)
    if pairs.empty:
        return []
    paths = sheet.save(scatter(results, pairs), folder, "similarity")
    return [*paths, write_csv(pairs, folder / "similarity.csv")]


def scatter(results: Results, pairs: pd.DataFrame) -> Figure:
    def named(name: str, count: int, domain: str | None = None) -> str:
        if count < 3:
            return name
        correlation = similarity.rank_correlation(results, pd.Series.mean, domain)
        return f"{name}: {count} pairs, rank correlation {correlation:.2f}"

    page = sheet.Sheet(1, 4.6, 3.8)
    (axes,) = page.panels
    predictions = {arm.label: frame.predicted for arm, frame in similarity.piloted(results)}
    for i, (domain, rows) in enumerate(pairs.groupby("domain", sort=False)):
        colour = style.line(i)["color"]
        low, high = np.transpose([predictions[arm].quantile([0.25, 0.75]) for arm in rows.arm])
        axes.hlines(rows.measured, low, high, color=colour, lw=1, alpha=0.5)
        (page.key[named(str(domain), len(rows), str(domain))],) = axes.plot(
            rows.predicted, rows.measured, MARKERS[i % len(MARKERS)], color=colour, mec="white"
        )
    axes.axhline(0, color=style.GREY, lw=1)
    axes.axvline(0, color=style.GREY, lw=1)
    axes.set(xlabel="Predicted benefit", xlim=(-1.05, 1.05), title=named("All", len(pairs)))
    axes.set_ylabel("Measured benefit\n(share of scratch's time to threshold saved)")
    return page.finish(
        f"Means of {wording.replicates(results.summary.replicates)}. Lines span the middle half "
        "of single pilots' predictions, and correlations are those of single pilots."
    )
