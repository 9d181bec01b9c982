"""Shaping with potential functions that are learned across tasks (Snel & Whiteson 2014)."""
