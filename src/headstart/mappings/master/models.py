"""One-step models of a task: from a state and an action to the next state."""

import math
import warnings
from collections.abc import Callable

import numpy as np

from headstart.core.compile.compiler import check_stop
from headstart.core.random import Random
from headstart.core.records import Array, Count, Positive, Record
from headstart.mappings.samples import Sample

# From states (rows, variables) to the next under each action (actions, variables, rows).
Predictor = Callable[[Array], Array]

MOST_TERMS = 200


class DynamicsModel(Record):
    """A way to fit one. Scikit-learn takes a second to import, so each does that when it fits."""

    def fit(self, sample: Sample, rng: Random) -> Predictor:
        raise NotImplementedError


class Polynomial(DynamicsModel):
    """Ridge regression of the change on products of the variables, for each action.

    The degree is lowered where the terms would be too many.
    """

    degree: Count = 3
    penalty: Positive = 1e-3

    def fit(self, sample: Sample, rng: Random) -> Predictor:
        from sklearn.linear_model import Ridge
        from sklearn.preprocessing import PolynomialFeatures

        n, degree = len(sample.variables), self.degree
        most = min(MOST_TERMS, np.bincount(sample.taken).min() // 2)
        while degree > 1 and math.comb(n + degree, n) > most:
            degree -= 1
        terms = PolynomialFeatures(degree, include_bias=False, order="F")
        inputs, change = terms.fit_transform(sample.before), sample.after - sample.before
        fits = [Ridge(self.penalty).fit(inputs[rows], change[rows]) for rows in sample.by_action()]
        slopes = np.vstack([fit.coef_ for fit in fits])
        offsets = np.hstack([fit.intercept_ for fit in fits])[:, None]

        def predict(states: Array) -> Array:
            changes = slopes @ terms.transform(states).T + offsets
            return changes.reshape(len(fits), n, len(states)) + states.T

        return predict


class NetworkModel(DynamicsModel):
    """The paper's: for each action and variable, a sigmoid network predicts the next value.

    The paper ran 5,000 epochs of Weka's backpropagation. L-BFGS takes its place here.
    """

    hidden: Count = 8
    iterations: Count = 200

    def fit(self, sample: Sample, rng: Random) -> Predictor:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        # Stopping at `iterations` is meant. The filter stays: catch_warnings is not thread-safe.
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module=".*neural_network")

        def train(states: Array, values: Array) -> MLPRegressor:
            check_stop()
            network = MLPRegressor(
                hidden_layer_sizes=(self.hidden,),
                activation="logistic",
                solver="lbfgs",
                max_iter=self.iterations,
                tol=1e-7,
                random_state=rng.integer(2**31),
            )
            return network.fit(states, values)

        networks = [
            [train(sample.before[rows], values) for values in sample.after[rows].T]
            for rows in sample.by_action()
        ]
        return lambda states: np.array([[one.predict(states) for one in row] for row in networks])
