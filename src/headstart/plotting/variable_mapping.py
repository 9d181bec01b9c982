"""How often each target variable was found to stand for each source variable."""

from matplotlib.figure import Figure

from headstart.analysis.results import Results
from headstart.plotting.mapping_panels import caption, matrices, parts, pivot

TABLE = "mapping_file"


def draw(results: Results, arms: list[str] | None = None) -> Figure | None:
    if not (shown := parts(results, TABLE, arms)):
        return None
    cells = []
    for title, rows in shown:
        found = pivot(rows[rows.kind == "variable"], "replicate", "nunique")
        cells.append((title, found / rows.replicate.nunique()))
    figure = matrices(cells, "variable")
    caption(figure, shown, "The share of learned mappings that pair the two variables")
    return figure
