"""What task similarity adds to a report: see `headstart.analysis.features`."""

FIGURES = {"similarity": ("headstart.transfer.similarity.figures:draw", "pilot")}
TABLES = {"similarity": "headstart.transfer.similarity.prediction:pairs"}
MEASURES = {"rank_correlation": "headstart.transfer.similarity.prediction:rank_correlation"}
