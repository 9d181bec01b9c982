"""What saved sources add to a report: see `headstart.analysis.features`."""

PRINTED = {"saved_sources": "headstart.solutions.verdict:rows"}
