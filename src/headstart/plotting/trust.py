"""Guarded transfer: the share of decisions that each prior made, over time."""

import textwrap

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting import style

TABLE = "trust"


def draw(results: Results) -> Figure | None:
    arms = list(results.tables[TABLE].groupby("arm", sort=False, observed=True))
    shown = arms[: style.MAX_PANELS]
    if not shown:
        return None
    figure, panels = style.grid(len(shown), width=3.9 if len(shown) > 1 else 5.2, height=2.9)
    for axes, (label, rows) in zip(panels, shown, strict=True):
        # Replicates with a budget in steps end in different episodes. Draw what all have.
        shares = rows.pivot(index="episode", columns=["prior", "replicate"], values="trust")
        shares = shares.dropna().T.groupby("prior").mean()
        edges, floor, handles = [1, *shares.columns + 1], 0 * shares.iloc[0], {}
        for prior in [*shares.index[1:], 0]:
            colour = style.COLOURS[(prior - 1) % len(style.COLOURS)] if prior else "#CCCCCC"
            top = floor + shares.loc[prior]
            name = f"prior {prior}" if prior else "scratch"
            handles[name] = axes.stairs(top, edges, baseline=floor, fill=True, color=colour)
            floor = top
        axes.set(xscale="log", xlim=(1, max(edges[-1], 2)), ylim=(0, 1))
        axes.set(xlabel="Episode", ylabel="Share of decisions", title=textwrap.fill(str(label), 45))
        style.plain_numbers(axes.xaxis)
        style.legend(axes, handles)
    counts = [rows.replicate.nunique() for _, rows in shown]
    note = f"Who chose the actions in learning episodes. Means of {style.replicate_count(counts)}."
    if len(shown) < len(arms):
        note += f" The first {len(shown)} of {len(arms)} arms are shown."
    style.caption(figure, note)
    return figure
