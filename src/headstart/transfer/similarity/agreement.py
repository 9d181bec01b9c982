"""How well a source's transitions predict a target's rewards and dynamics, through a mapping.

Each target transition is predicted by the mean of the nearest source transitions with the mapped
action. The agreement of predictions p with observations x is

    2 Σ p x / (Σ p² + Σ x²),

which is 1 if they are equal, about 0 if they are unrelated and -1 if they are opposite. Noise
lowers it even between equal tasks, so it serves to compare sources of one target.
"""

import numpy as np
from scipy.spatial import KDTree

from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array
from headstart.learners.base import Experience, Transitions

NEIGHBOURS = 5
QUERIES = 1000  # more target transitions change little, and searches in many dimensions are slow


def agreement(seen: Transitions, source: Experience, mapping: Mapping) -> tuple[float, float]:
    """That of rewards, and the mean of that of each variable's change. NaN: nothing to compare."""
    known = source.transitions  # a prior may have added variables after the task's own
    spans = np.array([v.high - v.low or 1 for v in source.task.variables])
    states, after = known.states[:, : len(spans)], known.next_states[:, : len(spans)]
    chosen = np.arange(len(seen.actions))[:: len(seen.actions) // QUERIES + 1]
    rewards, changes = np.zeros(2), np.zeros((2, len(spans)))
    for reads, weights in zip(mapping.variables, mapping.actions, strict=True):
        theirs = np.flatnonzero(reads != UNMAPPED)
        ours = reads[theirs]
        for action in np.flatnonzero(weights.any(axis=1)):
            rows = chosen[seen.actions[chosen] == action]
            pool = np.flatnonzero(known.actions == weights[action].argmax())
            if len(pool) < NEIGHBOURS or not (len(rows) and len(theirs)):
                continue
            tree = KDTree((states[pool] / spans)[:, theirs])
            near = pool[tree.query(seen.states[rows][:, ours] / spans[theirs], NEIGHBOURS)[1]]
            rewards += sums(known.rewards[near].mean(axis=1), seen.rewards[rows])
            predicted = (after[near] - states[near]).mean(axis=1)[:, theirs]
            observed = (seen.next_states[rows] - seen.states[rows])[:, ours]
            going = ~seen.terminated[rows]  # a terminal state need not mean anything
            changes[:, theirs] += sums(predicted[going], observed[going])
    moving = changes[:, changes[1] > 0]
    return (
        rewards[0] / rewards[1] if rewards[1] else np.nan,
        (moving[0] / moving[1]).mean() if moving.size else np.nan,
    )


def sums(predicted: Array, observed: Array) -> Array:
    """The numerator and the denominator of the agreement, for each column."""
    return np.array([2 * predicted * observed, predicted**2 + observed**2]).sum(axis=1)
