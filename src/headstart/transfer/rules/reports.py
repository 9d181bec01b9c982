"""What rule transfer adds to a report: see `headstart.analysis.features`."""

FILES = {"rules": ("headstart.transfer.rules.figures:save", "rules")}
