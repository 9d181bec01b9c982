"""Representations of an action-value function."""
