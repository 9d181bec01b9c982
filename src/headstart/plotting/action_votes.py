"""The votes that a classifier gave each source action, for each target action."""

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting.mapping_panels import caption, matrices, parts, pivot

TABLE = "action_votes"


def draw(results: Results, arms: list[str] | None = None) -> Figure | None:
    if not (shown := parts(results, TABLE, arms)):
        return None
    votes = [(title, pivot(rows, "votes", "sum")) for title, rows in shown]
    figure = matrices([(title, v.div(v.sum(axis=1), axis=0)) for title, v in votes], "action")
    caption(figure, shown, "Shares of each target action's votes")
    return figure
