"""What MASTER adds to a report: see `headstart.analysis.features`."""

FIGURES = {
    "state_errors": ("headstart.mappings.master.figures:state_errors", "state_errors"),
    "action_errors": ("headstart.mappings.master.figures:action_errors", "action_errors"),
}
