"""Agents that train themselves on a Gymnasium environment, and Stable-Baselines3 as one."""
