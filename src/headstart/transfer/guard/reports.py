"""What the guard adds to a report: see `headstart.analysis.features`."""

FIGURES = {"trust": ("headstart.transfer.guard.figures:draw", "trust")}
