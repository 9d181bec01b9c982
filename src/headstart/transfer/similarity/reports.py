"""What task similarity adds to a report: see `headstart.analysis.features`."""

FILES = {"similarity": ("headstart.transfer.similarity.figures:save", "pilot")}
MEASURES = {"rank_correlation": "headstart.transfer.similarity.prediction:rank_correlation"}
