from itertools import product

import numpy as np
import pytest

from headstart.approximators.mapped import tabulate
from headstart.approximators.rbf import Rbf
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.mountain_car import MountainCar
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa

CAR = MountainCar()
LOW, HIGH = np.array([[v.low, v.high] for v in CAR.variables]).T


def states(n):
    return np.random.default_rng(0).uniform(LOW, HIGH, (n, 2))


def dense(rbf, state):
    """Every φ, straight from the formula."""
    bells = []
    for variable, value in zip(CAR.variables, state, strict=True):
        centres = (np.arange(rbf.count(variable)) - rbf.window / 2 + 1) / rbf.centres
        distances = np.abs((value - variable.low) / (variable.high - variable.low) * 8 - centres)
        bell = np.exp(-(distances**2) / 2 / rbf.sigma**2)
        bell[np.argsort(distances)[rbf.window :]] = 0
        bells.append(bell / bell.sum())
    return np.outer(bells[1], bells[0]).ravel() if rbf.joint else np.concatenate(bells)


@pytest.mark.parametrize(("joint", "sigma"), list(product([True, False], [0.25, 0.33, 1.5])))
def test_values_are_sums_of_gaussians(joint, sigma):
    rbf = Rbf(joint=joint, sigma=sigma)
    function, q = rbf.build(CAR, False, Random()), np.zeros(3)
    function.weights[:] = np.random.default_rng(1).normal(size=function.weights.shape)
    for state in states(10):
        function.values(0, state, q)
        assert q == pytest.approx(dense(rbf, state) @ function.weights[0])


@pytest.mark.parametrize("decay", [0.0, 0.7])
def test_updates_match_dense_traces(decay):
    rbf, draws, q = Rbf(), np.random.default_rng(2), np.zeros(3)
    function = rbf.build(CAR, decay > 0, Random())
    function.cutoff = 0.0
    weights, traces = np.zeros((2, *function.weights[0].shape))
    for state in states(80) / 4:  # close together, so that traces overlap
        action, step, phi = draws.integers(3), draws.normal(), dense(rbf, state)
        function.values(0, state, q)
        assert function.mark(0, action) == pytest.approx(phi @ weights[:, action])
        function.update(0, step, decay)
        traces[:, action] = np.maximum(traces[:, action], phi / (phi @ phi))
        weights += step * traces
        traces *= decay
    assert function.frozen().weights[0] == pytest.approx(weights, abs=1e-9)


def test_it_learns_mountain_car_and_the_frozen_function_is_the_formula():
    learner = Sarsa(step_size=0.2, epsilon=0.01, trace_decay=0.9)
    experience = learner.learn(CAR, Rbf(), Prior(), Budget(episodes=60), Random())
    assert experience.episodes["return"][-20:].mean() > -160

    points = np.vstack([states(5), LOW - 1, HIGH + 1])
    inside = points.clip(LOW + 1e-12, HIGH + 1e-12)
    expected = [dense(Rbf(), state) @ experience.solution.weights[0] for state in inside]
    assert tabulate(experience.solution, points, 3) == pytest.approx(np.array(expected), abs=1e-6)


def test_a_joint_grid_over_many_variables_is_refused():
    with pytest.raises(SettingError, match="joint=false"):
        Rbf().check(Keepaway())
