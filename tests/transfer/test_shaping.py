from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.learners import loop
from headstart.learners.base import Budget
from headstart.learners.td import QLearning, Sarsa
from headstart.pipeline import Arm, no_cache
from headstart.transfer.potentials.shaping import Shaping


class Grid(Gridworld):
    compiles = False  # the same code, and quicker than compiling for so few steps


TASK = Grid(size=4, discount=0.9)
STATES = np.indices((4, 4)).reshape(2, -1).T


class Planted(Shaping):
    """Shapes with a random function, so that there are no ties for rounding to break."""

    def potential(self, context, on_states):
        function = Table().build(context.task, False, Random()).frozen()
        function.weights[0] = PHI
        return function


PHI = np.random.default_rng(0).normal(size=(16, 4))


@pytest.fixture(autouse=True)
def no_diagnostics(monkeypatch):
    monkeypatch.setattr("headstart.transfer.potentials.shaping.report_potential", lambda *_: None)


def learn(form, learner, task=TASK):
    """The weights that were learned, and every transition."""
    budget = Budget(episodes=60, transitions=10_000)
    arm = Arm(domain=task, learner=learner, approximator=Table(), budget=budget)
    prior = Planted(form=form).prior(replace(arm, sources=(arm,)).context(task, Random(), no_cache))
    agent = learner.agent(task, Table(), prior, Random())
    moves = loop.interact(task, agent, budget, Random(seed=1)).transitions
    return tabulate(agent.function.frozen(), STATES, 4), moves


@pytest.mark.parametrize("max_steps", [None, 6])
@pytest.mark.parametrize("learner", [Sarsa(trace_decay=0.5), QLearning()])
def test_look_ahead_advice_equals_initialisation(learner, max_steps):
    task = replace(TASK, max_steps=max_steps)
    shaped, advised = learn("look_ahead", learner, task)
    initialised, plain = learn("initialisation", learner, task)
    np.testing.assert_array_equal(advised.actions, plain.actions)
    np.testing.assert_allclose(shaped + PHI, initialised, atol=1e-10)
    assert np.abs(shaped).max() > 0.5


@pytest.mark.parametrize("form", ["state", "look_ahead", "look_back"])
def test_each_form_is_plain_sarsa_on_its_published_reward(form):
    learned, moves = learn(form, Sarsa(step_size=0.3))
    phi = PHI.max(axis=1, keepdims=True).repeat(4, axis=1) if form == "state" else PHI
    pairs = list(zip((moves.states @ [4, 1]).astype(int), moves.actions, strict=True))
    q, previous = np.zeros((16, 4)), 0.0
    for t, (pair, ended) in enumerate(zip(pairs, moves.terminated, strict=True)):
        next_q, next_phi = (0, 0) if ended else (q[pairs[t + 1]], phi[pairs[t + 1]])
        extra = 0.9 * next_phi - phi[pair]
        if form == "look_back":  # the last potential is given back when the episode ends
            extra = phi[pair] * (not ended) - previous / 0.9
            previous = phi[pair] * (not ended)
        q[pair] += 0.3 * (-1 + extra + 0.9 * next_q - q[pair])
    np.testing.assert_allclose(learned, q, atol=1e-10)


def test_a_state_potential_leaves_the_optimal_values_alone():
    task = Grid(size=4, discount=0.9, slip=0, max_steps=200)
    shaped, _ = learn("state", QLearning(step_size=1, epsilon=1), task)
    optimal = -(1 - 0.9 ** (3 - STATES).sum(axis=1)) / 0.1
    np.testing.assert_allclose((shaped.max(axis=1) + PHI.max(axis=1))[:-1], optimal[:-1], atol=1e-9)
