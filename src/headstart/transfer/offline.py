"""Fitting a value function to a demonstration."""

import numpy as np

from headstart.approximators.base import Trainable, ValueFunction
from headstart.approximators.linear import Linear
from headstart.approximators.mapped import tabulate
from headstart.core.compile.compiler import kernel
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.transfer.demonstration import CHUNK, Demonstration

FIRST_STEP, LAST_STEP = 0.5, 0.05  # of gradient descent, falling by one factor with each epoch


def values_in(shown: Demonstration, function: ValueFunction, actions: int) -> Array:
    """Q(s, ·) at each decision, for the agent that made it."""
    q = np.empty((len(shown.states), actions))
    for agent in np.unique(shown.agents).tolist():
        rows = shown.agents == agent
        q[rows] = tabulate(function, shown.states[rows], actions, agent)
    return q


def values_from_returns(shown: Demonstration, actions: int, margin: float) -> Array:
    """The return for the chosen action, and `margin` standard deviations less for the others.

    Decisions in the last episode, which the record cuts short, take the mean return.
    """
    known = shown.returns[: shown.ended or None]
    returns = np.append(known, np.full(len(shown.returns) - len(known), known.mean()))
    others = np.arange(actions) != shown.choices[:, None]
    return returns[:, None] - margin * (known.std() or 1.0) * others


def regress(
    function: Trainable, shown: Demonstration, targets: Array, epochs: int, rng: Random
) -> None:
    """Stochastic gradient descent on the squared error, by the function's own updates."""
    draws, q = rng.numpy(), np.empty(targets.shape[1])
    if isinstance(function, Linear):
        # States that were never shown start at the mean. Zero could be far above or below it.
        function.weights[:] = 1
        function.weights[:] = targets.mean() / tabulate(function, shown.states[:1], len(q))[0, 0]
    for step in np.geomspace(FIRST_STEP, LAST_STEP, epochs):
        order = draws.permutation(len(targets))
        for start in range(0, len(order), CHUNK):
            rows = order[start : start + CHUNK]
            descend(function, shown.states, shown.agents, targets, rows, step, q)


@kernel
def descend(
    function: Trainable,
    states: Array,
    agents: Array,
    targets: Array,
    rows: Array,
    step: float,
    q: Array,
) -> None:
    for row in rows:
        agent = agents[row]
        function.values(agent, states[row], q)
        for action in range(len(q)):
            error = targets[row, action] - function.mark(agent, action)
            function.update(agent, step * error, 0.0)
