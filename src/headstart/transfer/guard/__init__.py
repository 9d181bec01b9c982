"""Guarded transfer: follow a prior only as far as it helps."""
