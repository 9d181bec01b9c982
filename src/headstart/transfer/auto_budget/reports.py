"""What the automatic budget adds to a report: see `headstart.analysis.features`."""

FIGURES = {"source_budget": ("headstart.transfer.auto_budget.figures:draw", None)}
