"""The benefit that pilots predicted, against the benefit that the runs then had."""

import numpy as np
import pandas as pd

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import Sheet
from headstart.transfer.similarity import prediction as similarity

MARKERS = "os^DvP"


def draw(results: Results, sheet: Sheet) -> None:
    """A point for each pair of source and target. Correlations are always those of all arms."""

    def named(name: str, count: int, domain: str | None = None) -> str:
        if count < 3:
            return name
        correlation = similarity.rank_correlation(results, pd.Series.mean, domain)
        return f"{name}: {count} pairs, rank correlation {wording.signed(f'{correlation:.2f}')}"

    pairs, chosen = similarity.pairs(results), [arm.label for arm in sheet.arms]
    if pairs.empty or not pairs.arm.isin(chosen).any():
        return
    (axes,) = sheet.panels(1, 2.3)
    predictions = {arm.label: frame.predicted for arm, frame in similarity.piloted(results)}
    for i, (domain, every) in enumerate(pairs.groupby("domain", sort=False)):
        if (rows := every[every.arm.isin(chosen)]).empty:
            continue
        low, high = np.transpose([predictions[arm].quantile([0.25, 0.75]) for arm in rows.arm])
        axes.hlines(rows.measured, low, high, color=style.colour(i), lw=0.8, alpha=0.5)
        look = {"color": style.colour(i), "mec": style.paper(), "mew": 0.4, "ms": 5}
        name = named(sheet.titles.phrase(str(domain)), len(every), str(domain))
        (sheet.key[name],) = axes.plot(rows.predicted, rows.measured, MARKERS[i % 6], **look)
    axes.axhline(0, color=style.GREY, lw=0.7)
    axes.axvline(0, color=style.GREY, lw=0.7)
    axes.set(xlabel="Predicted benefit", xlim=(-1.05, 1.05), title=named("All", len(pairs)))
    axes.set_ylabel("Measured benefit")
    sheet.caption(
        "The benefit that short pilots predicted, against the share of scratch's time to threshold "
        f"that was saved. Means of {wording.replicates(results.summary.replicates)}. Lines span "
        "the middle half of single pilots' predictions, and correlations are those of single "
        "pilots."
    )
