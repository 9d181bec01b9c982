"""A policy network that imitates recorded choices."""

import numpy as np

from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.neat.evolution import LARGEST_WEIGHT
from headstart.learners.neat.population import Population, input_scale


def imitate(task: Task, states: Array, choices: Array) -> Population:
    """One network without hidden nodes: the logistic regression of the choices on the state."""
    from sklearn.linear_model import LogisticRegression  # it takes a second to import

    inputs = states * input_scale(task)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[spread < 1e-9] = 1
    chosen = np.unique(choices)
    slopes, biases = np.zeros((len(chosen), len(mean))), np.zeros(len(chosen))
    if len(chosen) > 1:
        fit = LogisticRegression(C=0.1, max_iter=1000).fit((inputs - mean) / spread, choices)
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
