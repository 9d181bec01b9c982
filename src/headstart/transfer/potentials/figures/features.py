"""The share of replicates in which each arm kept each feature."""

from headstart.analysis.markup import length, wrap
from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.mappings import CELL
from headstart.plotting.sheet import COLUMN, Sheet
from headstart.transfer.potentials import kept_features as features

MAX_ARMS, MAX_PANELS = 24, 6


def draw(results: Results, sheet: Sheet) -> None:
    """Drawn if a selector scored the features and dropped any."""
    summary = features.summary(results)
    if summary.score.isna().all() or (summary.kept == 1).all():
        return
    tables = []
    for task in sheet.tasks:
        if len(rows := summary[summary.arm.isin(task.names)]):
            shares = rows.pivot(index="arm", columns="feature", values="kept")
            shares = shares.loc[rows.arm.unique(), rows.feature.unique()]
            shares = shares.rename(index=task.names, columns=sheet.titles.word)
            some = f" (first {MAX_ARMS} arms)" * (len(shares) > MAX_ARMS)
            tables.append((task.title + some, shares[:MAX_ARMS]))
    if not (shown := tables[:MAX_PANELS]):
        return
    longest = max(length(name) for _, shares in shown for name in shares.index)
    names, cells = longest / style.letters(1), CELL[0] * max(s.shape[1] for _, s in shown)
    wide = names + max(cells, 1.3) > COLUMN
    letters = style.letters(names := min(names + 0.2, sheet.width(wide or len(shown) > 1) / 2))
    heights = [0.05 + (0.15 if longest <= letters else 0.25) * len(s) for _, s in shown]
    panels = sheet.panels(len(shown), heights, 1 if wide else 2, wide)
    for axes, (title, shares), height in zip(panels, shown, heights, strict=True):
        shares.index = [wrap(name, letters) for name in shares.index]
        style.matrix(axes, shares, (sheet.room - names, height))
        sheet.title(axes, title, 0.5)
    sheet.caption(
        f"The share of {wording.replicates(results.summary.replicates)} that kept each feature.",
        wording.first(shown, tables, "tasks"),
    )
