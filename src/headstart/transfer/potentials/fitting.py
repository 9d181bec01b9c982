"""Fitting one linear function of binary features to the values of several tasks.

The aim is the least squared error Σ_m Pr(m) Σ_x Pr(x | m) [Q_m(x) - w·f(x)]². Appendix 3 of
Snel & Whiteson (2014) averages the tasks' own weights,

    w_i = Σ_m Pr(m | f_i = 1) w_{m,i},

which is the diagonal of the normal equations (Σ Pr(m) A_m) w = Σ Pr(m) A_m w_m, where
A_m = Σ_x Pr(x | m) f fᵀ. The two agree for a table, or if all tasks share A_m.
"""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse.linalg import lsqr

from headstart.approximators.base import Approximator, check_size
from headstart.approximators.linear import Features
from headstart.approximators.table import Cells, Table
from headstart.approximators.tiles import Tiles
from headstart.core.compile.compiler import check_stop, kernel
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.mappings.task_values import ValueSample

MAX_JOINT = 4  # variables that are tiled together, when the source brings no tiles of its own
# The normal equations are solved directly if they are small and a ridge keeps them well-posed.
MAX_DIRECT, MIN_RIDGE = 1500, 1e-3


def representation(task: Task, approximator: Approximator, kept: Collection[str]) -> Features:
    """Features of the task's state that ignore all variables but `kept`.

    A dropped variable keeps its place, with a single value, so that every selection runs on
    the same compiled code.
    """
    variables = tuple(
        v if v.name in kept else v._replace(low=0, high=0, discrete=True) for v in task.variables
    )
    features: Features
    if isinstance(approximator, Table) or all(v.discrete for v in task.variables):
        features = Cells(variables=variables)
    elif isinstance(approximator, Tiles):
        features = approximator.features(variables)
    else:
        features = Tiles(joint=len(kept) <= MAX_JOINT).features(variables)
    check_size(
        features.size * len(task.actions) * task.agents,
        "Keep fewer, with feature_selector=fixed feature_selector.features=[...]",
    )
    return features


def design(features: Features, states: Array) -> sparse.csr_array:
    """A row of zeros and ones for each state."""
    on = np.empty((len(states), features.active), np.int64)
    _encode(features, np.ascontiguousarray(states, float), on)
    starts = np.arange(len(states) + 1) * features.active
    return sparse.csr_array((np.ones(on.size), on.ravel(), starts), (len(states), features.size))


@kernel
def _encode(features: Features, states: Array, on: Array) -> None:
    for i in range(len(states)):
        features.encode(states[i], on[i])


def average(
    designs: Sequence[sparse.csr_array],
    samples: Sequence[ValueSample],
    own: Sequence[Array],
    default: Array,
) -> Array:
    """Appendix 3's average of each task's `own` weights. Those that no task set take `default`."""
    total, mass = np.zeros_like(default), np.zeros((len(default), 1))
    for x, sample, weights in zip(designs, samples, own, strict=True):
        # A feature that a task learned but its sample missed still counts, if no other saw it.
        learned = weights.any(axis=1) & (weights != default).any(axis=1)
        chance = (sample.weights @ x + 1e-12 * learned)[:, None]
        total += chance * weights
        mass += chance
    return np.divide(total, mass, out=default.copy(), where=mass > 0)


def least_squares(
    designs: Sequence[sparse.csr_array],
    samples: Sequence[ValueSample],
    start: Array,
    ridge: float = 0.0,
) -> Array:
    """The weights with the least squared error; of several, the nearest to `start`.

    `ridge` holds each weight to its start as firmly as that many sampled states would.
    """
    x = sparse.vstack(designs, format="csr")
    chances = np.concatenate([sample.weights for sample in samples])
    errors = np.concatenate([sample.values for sample in samples]) - x @ start
    mass = chances @ x
    seen, weights = np.flatnonzero(mass), start.copy()
    if x.nnz == x.shape[0]:  # a table, in which each weight is a mean
        weights[seen] += (x.T @ (chances[:, None] * errors))[seen] / mass[seen, None]
        return weights
    root = np.sqrt(chances / chances.mean())
    x = sparse.diags_array(root) @ x[:, seen]
    if len(seen) <= MAX_DIRECT and ridge >= MIN_RIDGE:
        normal = (x.T @ x).toarray() + ridge * np.eye(len(seen))
        weights[seen] += cho_solve(cho_factor(normal), x.T @ (root[:, None] * errors))
        return weights
    for column, error in enumerate(errors.T):
        check_stop()
        weights[seen, column] += lsqr(x, root * error, ridge**0.5, atol=1e-10, btol=1e-10)[0]
    return weights
