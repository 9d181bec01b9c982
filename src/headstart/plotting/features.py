"""The share of replicates in which each arm kept each feature."""

import numpy as np
from matplotlib.figure import Figure

from headstart.analysis import features
from headstart.analysis.results import Results
from headstart.plotting import style

TABLE = "features"
MAX_ARMS = 24


def draw(results: Results) -> Figure | None:
    summary = features.summary(results)
    if summary.score.isna().all():  # nothing was selected, only named
        return None
    tables = []
    for panel in results.panels:
        rows = summary[summary.arm.isin([arm.label for arm in panel])]
        if len(rows):
            shares = rows.pivot(index="arm", columns="feature", values="kept")
            tables.append((panel[0].title, shares.loc[rows.arm.unique(), rows.feature.unique()]))
    tables = tables[: style.MAX_PANELS]
    arms, names = np.max([shares.shape for _, shares in tables], axis=0)
    size = {"width": 3 + 0.45 * names, "height": 1.7 + 0.25 * min(arms, MAX_ARMS)}
    figure, panels = style.grid(len(tables), **size, columns=2)
    for axes, (title, shares) in zip(panels, tables, strict=True):
        shown = shares[:MAX_ARMS]
        axes.imshow(shown, cmap="Blues", vmin=0, vmax=1.15, aspect="auto")
        for (row, column), share in np.ndenumerate(shown):
            if not np.isnan(share):
                ink = "white" if share > 0.6 else style.INK
                axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink, size=7)
        axes.set_xticks(range(shown.shape[1]), shown.columns, rotation=35, ha="right")
        axes.set_yticks(range(len(shown)), shown.index, size=8)
        axes.set_title(title + f" (first {MAX_ARMS} arms)" * (len(shares) > MAX_ARMS))
        axes.grid(visible=False)
    style.caption(figure, "The share of replicates that kept each feature. features.csv says why.")
    return figure
