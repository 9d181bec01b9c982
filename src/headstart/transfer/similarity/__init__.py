"""Predicting a source's benefit from a short pilot run in the target."""
