"""Guarded transfer: the share of decisions that each prior made, over time."""

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style, wording
from headstart.plotting.sheet import MAX_PANELS, Sheet


def draw(results: Results) -> Figure | None:
    tables = {label: results.table_of(label, "trust") for label in results.outcomes}
    guarded = [(label, rows) for label, rows in tables.items() if len(rows)]
    if not (shown := guarded[:MAX_PANELS]):
        return None
    sheet = Sheet(len(shown), *((2.9, 1.5) if len(shown) > 1 else (4.2, 2.4)))
    for axes, (label, rows) in zip(sheet.panels, shown, strict=True):
        # Replicates with a budget in steps end in different episodes. Draw what all have.
        shares = rows.pivot(index="episode", columns=["prior", "replicate"], values="trust")
        shares = shares.dropna().T.groupby("prior").mean()
        edges, floor = [1, *shares.columns + 1], 0 * shares.iloc[0]
        for prior in [*shares.index[1:], 0]:
            colour = style.line(prior - 1)["color"] if prior else "#CCCCCC"
            top = floor + shares.loc[prior]
            name = f"prior {prior}" if prior else "scratch"
            sheet.key[name] = axes.stairs(top, edges, baseline=floor, fill=True, color=colour)
            floor = top
        axes.set(xscale="log", xlim=(1, max(edges[-1], 2)), ylim=(0, 1), yticks=[0, 0.5, 1])
        axes.set(xlabel="Episode (log scale)", ylabel="Share of decisions")
        style.number_ticks(axes.xaxis)
        sheet.title(axes, wording.readable(label))
    sheet.key = {"scratch": sheet.key["scratch"]} | sheet.key
    counts = wording.replicates(rows.replicate.nunique() for _, rows in shown)
    return sheet.finish(
        f"Who chose the actions in learning episodes. Means of {counts}.",
        wording.first(shown, guarded, "arms"),
    )
