"""The error of pairing each target action with each source action."""

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting.mapping_panels import caption, matrices, parts, pivot

TABLE = "action_errors"


def draw(results: Results, arms: list[str] | None = None) -> Figure | None:
    if not (shown := parts(results, TABLE, arms)):
        return None
    cells = [(title, pivot(rows, "error", "mean")) for title, rows in shown]
    figure = matrices(cells, "action", gamma=0.5)
    text = "Lighter is a better match. After enumeration, the model's mean squared error under the "
    caption(figure, shown, text + "best state mapping; after annealing, the matching cost. Means")
    return figure
