"""Metrics, comparisons and claims, computed from stored tables."""
