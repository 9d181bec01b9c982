"""What shaping adds to a report. `headstart.analysis.features` describes these dictionaries."""

HOME = "headstart.transfer.potentials"

FIGURES = {
    "potentials": (f"{HOME}.figures.potentials:draw", "potential"),
    "best_target": (f"{HOME}.figures.best_target:draw", "potential"),
    "features": (f"{HOME}.figures.features:draw", "features"),
    "source_tasks": (f"{HOME}.figures.source_tasks:draw", "features"),
    "k_relevance": (f"{HOME}.figures.k_relevance:draw", "k_relevance"),
}
TABLES = {"features": f"{HOME}.kept_features:summary"}
PRINTED = {"features": f"{HOME}.kept_features:printed"}
