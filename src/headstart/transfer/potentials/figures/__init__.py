"""Figures of potentials and of feature selection."""
