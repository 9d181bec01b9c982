import numpy as np
import pytest

from headstart.approximators.network import Network
from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.mountain_car import MountainCar
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa

TASK = Keepaway(keepers=2, takers=1)
HIGH = np.array([variable.high for variable in TASK.variables])
STATES = np.random.default_rng(0).uniform(0, HIGH, (12, len(HIGH)))


def network():
    function = Network(hidden=4).build(TASK, True, Random())
    function.store[:] = np.random.default_rng(1).normal(size=function.store.shape)
    return function


def formula(function, agent, state):
    u, c, v, b = (layer[agent] for layer in function.layers)
    return b + (v / (1 + np.exp(-c - (2 * state / HIGH - 1) @ u))).sum(axis=1)


def numerical_gradient(function, agent, state, action):
    gradient = np.zeros_like(function.store)
    for k, weight in enumerate(function.store.copy()):
        for sign in (1, -1):
            function.store[k] = weight + sign * 1e-6
            gradient[k] += sign * formula(function, agent, state)[action] / 2e-6
        function.store[k] = weight
    return gradient


def test_values_follow_the_formula():
    function, q = network().frozen(), np.zeros(2)
    for agent, state in enumerate(STATES[:2]):
        function.values(agent, state, q)
        assert q == pytest.approx(formula(network(), agent, state))


@pytest.mark.parametrize("decay", [0.0, 0.8])
def test_updates_follow_numerical_gradients(decay):
    function, reference, q = network(), network(), np.zeros(2)
    traces, draws = np.zeros((2, function.store.size)), np.random.default_rng(2)
    for state in STATES:
        agent, action, step = draws.integers(2), draws.integers(2), draws.normal()
        function.values(agent, state, q)
        assert function.mark(agent, action) == pytest.approx(q[action])
        function.update(agent, step, decay)
        g = numerical_gradient(reference, agent, state, action)
        traces[agent] += (1 - traces[agent] @ g) * g / (g @ g)
        reference.store += step * traces[agent]
        traces[agent] *= decay
    assert function.store == pytest.approx(reference.store, abs=1e-6)


def test_it_learns_mountain_car():
    learner, budget = Sarsa(step_size=0.1, trace_decay=0.95), Budget(episodes=40)
    runs = [
        learner.learn(MountainCar(), Network(), Prior(), budget, Random(seed=s)) for s in range(5)
    ]
    # Acting at random nearly always lasts the full 5,000 steps.
    assert np.median([run.episodes["return"][-10:].mean() for run in runs]) > -500
