"""Figures, drawn from stored tables."""
