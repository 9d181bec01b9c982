"""Guarded transfer: the share of decisions that each prior made, over time."""

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Sheet


def draw(results: Results, sheet: Sheet) -> None:
    guarded = [(a, rows) for a in sheet.arms if len(rows := results.table_of(a.label, "trust"))]
    if not (shown := guarded[:MAX_PANELS]):
        return
    panels = sheet.panels(len(shown), 1.1 if len(shown) > 2 else 1.5)
    for axes, (arm, rows) in zip(panels, shown, strict=True):
        # Replicates with a budget in steps end in different episodes. Draw what all have.
        shares = rows.pivot(index="episode", columns=["prior", "replicate"], values="trust")
        shares = shares.dropna().T.groupby("prior").mean()
        edges, floor = [1, *shares.columns + 1], 0 * shares.iloc[0]
        for prior in [*shares.index[1:], 0]:
            colour = style.colour(prior - 1) if prior else style.pale(style.GREY)
            top = floor + shares.loc[prior]
            name = sheet.titles.phrase(f"prior {prior}" if prior else "scratch")
            sheet.key[name] = axes.stairs(top, edges, baseline=floor, fill=True, color=colour)
            floor = top
        axes.set(xscale="log", xlim=(1, max(edges[-1], 2)), ylim=(0, 1), yticks=[0, 0.5, 1])
        axes.set(xlabel="Episode (log scale)", ylabel="Share of decisions")
        style.number_ticks(axes.xaxis, 5)
        sheet.title(axes, sheet.titles.arm(arm))
    scratch = sheet.titles.phrase("scratch")
    sheet.key = {scratch: sheet.key[scratch]} | sheet.key
    counts = wording.replicates(rows.replicate.nunique() for _, rows in shown)
    sheet.caption(
        f"The share of actions in learning episodes that each prior chose, and that scratch did."
        f" Means of {counts}.",
        wording.first(shown, guarded, "arms"),
    )
