"""Fitting a value function or a policy network to a demonstration."""

import numpy as np

from headstart.approximators.base import Trainable, ValueFunction
from headstart.approximators.linear import Linear
from headstart.approximators.mapped import tabulate
from headstart.core.compile.compiler import kernel
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.neat.evolution import LARGEST_WEIGHT
from headstart.learners.neat.population import Population, input_scale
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


def imitate(task: Task, shown: Demonstration) -> Population:
    """One network without hidden nodes: the logistic regression of the choices on the state."""
    from sklearn.linear_model import LogisticRegression  # it takes a second to import

    inputs = shown.states * input_scale(task)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[spread < 1e-9] = 1
    chosen = np.unique(shown.choices)
    slopes, biases = np.zeros((len(chosen), len(mean))), np.zeros(len(chosen))
    if len(chosen) > 1:
        fit = LogisticRegression(C=0.1, max_iter=1000).fit((inputs - mean) / spread, shown.choices)
        rows = slice(-len(fit.coef_), None)  # of two actions, the first is the fit's zero
        slopes[rows] = fit.coef_ / spread
        biases[rows] = fit.intercept_ - slopes[rows] @ mean

    network = Population.blank(1, len(task.variables), len(task.actions))
    # An action that was never chosen stays just below the mean of those that were.
    network.weights[0], network.biases[0] = slopes.mean(axis=0)[:, None], biases.mean() - 1
    network.weights[0][:, chosen], network.biases[0, chosen] = slopes.T, biases
    # Scaling all weights changes no choice, whereas evolution would clip the largest.
    largest = max(abs(network.weights).max(), abs(network.biases).max())
    for part in (network.weights, network.biases):
        part *= min(1, LARGEST_WEIGHT / 2 / largest)
    return network
