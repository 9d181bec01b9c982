"""The share of replicates in which each arm kept each feature."""

import numpy as np
from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Sheet
from headstart.transfer.potentials import kept_features as features

MAX_ARMS = 24


def draw(results: Results) -> Figure | None:
    summary = features.summary(results)
    if summary.score.isna().all() or (summary.kept == 1).all():  # only named, or none dropped
        return None
    tables = []
    for task in wording.tasks(results):
        if len(rows := summary[summary.arm.isin(task.names)]):
            shares = rows.pivot(index="arm", columns="feature", values="kept")
            shares = shares.loc[rows.arm.unique(), rows.feature.unique()].rename(index=task.names)
            some = f" (first {MAX_ARMS} arms)" * (len(shares) > MAX_ARMS)
            tables.append((task.title + some, shares[:MAX_ARMS]))
    shown = tables[:MAX_PANELS]
    arms, names = np.max([shares.shape for _, shares in shown], axis=0)
    sheet = Sheet(len(shown), np.clip(0.48 * names, 2, 12), 0.15 + 0.23 * arms, columns=2)
    for axes, (title, shares) in zip(sheet.panels, shown, strict=True):
        style.matrix(axes, shares)
        sheet.title(axes, title)
    return sheet.finish(
        f"The share of {wording.replicates(results.summary.replicates)} that kept each feature.",
        wording.first(shown, tables, "tasks"),
    )
