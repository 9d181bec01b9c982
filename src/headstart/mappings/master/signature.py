"""A task's transitions as a graph, whose nodes are its variables and then its actions.

Each edge carries a few statistics that have no units, where Δ is the sign of s′ - s, so that a
rare large jump does not drown the small steps:

    variables i, k        the correlations of s_i and Δ_i with s_k and Δ_k
    action a, variable i  given a: the mean and spread of Δ_i, the mean of s_i, and the
                          correlations of s_i with s′_i, the reward and the episode's end

The correlations are all that a linear one-step model knows. Unlike that model's error, they do
not shrink for a variable that moves slowly. Nodes are compared by their distributions in raw
units, because transfer feeds a target's values to the source's function unscaled.
"""

import numpy as np

from headstart.core.records import Array, Record
from headstart.mappings.samples import Sample

QUANTILES = np.linspace(0.05, 0.95, 10)
STATISTICS = 6  # on an edge


class Signature(Record):
    variables: int
    edges: Array  # (nodes, nodes, STATISTICS)
    values: Array  # (variables, QUANTILES)
    own: Array  # (variables, 3): correlations with its own change, the reward and the end
    outcomes: Array  # (actions, 3): the reward's mean and spread, and the chance of the end


def standard(columns: Array) -> Array:
    """Columns with mean 0 and variance 1. A constant one becomes 0, and so correlates with none."""
    centred = columns - columns.mean(axis=0)
    spread = np.sqrt((centred**2).mean(axis=0))
    return centred / np.where(spread > 1e-12, spread, np.inf)


def correlations(first: Array, second: Array) -> Array:
    return standard(first).T @ standard(second) / len(first)


def signature(sample: Sample) -> Signature:
    n, actions = len(sample.variables), len(sample.actions)
    # A terminal state need not be a state at all, so such a step counts as no change.
    after = np.where(sample.terminated[:, None], sample.before, sample.after)
    state, change = standard(sample.before), standard(np.sign(after - sample.before))
    outcome = np.column_stack([standard(sample.rewards), sample.terminated])

    edges = np.zeros((n + actions, n + actions, STATISTICS))
    both = np.hstack([state, change])
    blocks = (both.T @ both / len(both)).reshape(2, n, 2, n)
    edges[:n, :n, :4] = blocks.transpose(1, 3, 0, 2).reshape(n, n, 4)
    outcomes = np.zeros((actions, 3))
    for a, rows in enumerate(sample.by_action()):
        s, delta, (reward, ended) = state[rows], change[rows], outcome[rows].T
        persistence = (standard(s) * standard(after[rows])).mean(axis=0)
        effects = [delta.mean(axis=0), delta.std(axis=0), s.mean(axis=0), persistence]
        edges[n + a, :n] = edges[:n, n + a] = np.column_stack(
            [*effects, correlations(s, outcome[rows])]
        )
        outcomes[a] = reward.mean(), reward.std(), ended.mean()
    return Signature(
        variables=n,
        edges=edges,
        values=np.quantile(sample.before, QUANTILES, axis=0).T,
        own=np.column_stack([(state * change).mean(axis=0), correlations(state, outcome)]),
        outcomes=outcomes,
    )


def node_costs(target: Signature, source: Signature) -> Array:
    """How unlike each source node is to each target node. A variable is never an action."""
    m, n = source.variables, target.variables
    spread = source.values.var(axis=1)[:, None] + target.values.var(axis=1)
    apart = distances(source.values, target.values) / len(QUANTILES) / (spread + 1e-12)
    costs = np.full((len(source.edges), len(target.edges)), np.inf)
    costs[:m, :n] = np.log1p(apart) + distances(source.own, target.own)
    costs[m:, n:] = distances(source.outcomes, target.outcomes)
    return costs


def distances(first: Array, second: Array) -> Array:
    return ((first[:, None] - second) ** 2).sum(axis=2)
