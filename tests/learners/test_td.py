from dataclasses import field

import numpy as np
import pytest

from headstart.approximators.mapped import tabulate
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.core.random import Random
from headstart.core.task import Task, Variable
from headstart.domains.gridworld import Gridworld
from headstart.domains.mountain_car import MountainCar
from headstart.learners import loop
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import ExpectedSarsa, QLearning, Sarsa

TILES = Tiles(tilings=14)


def dense_reference(learner, task, features, weights, moves, clear):
    """Sutton and Barto's algorithm, with a full vector of replacing traces."""

    def on(state):
        features.encode(state, indices := np.zeros(features.active, int))
        return indices

    traces = np.zeros_like(weights)
    for t, action in enumerate(moves.actions):
        here, decay, value = on(moves.states[t]), 0.0, 0.0
        traces[here] *= not clear
        traces[here, action] = 1
        if not moves.terminated[t]:
            q, chosen = weights[on(moves.next_states[t])].sum(0), moves.actions[t + 1]
            mixed = (1 - learner.epsilon) * q.max() + learner.epsilon * q.mean()
            value = {Sarsa: q[chosen], QLearning: q.max(), ExpectedSarsa: mixed}[type(learner)]
            cut = isinstance(learner, QLearning) and chosen != q.argmax()
            decay = 0.0 if cut else task.discount * learner.trace_decay
        error = moves.rewards[t] + task.discount * value - weights[here, action].sum()
        weights += learner.step_size / features.active * error * traces
        traces *= decay
    return weights


@pytest.mark.parametrize(
    ("rule", "clear"), [(Sarsa, False), (Sarsa, True), (QLearning, False), (ExpectedSarsa, False)]
)
def test_weights_meet_a_dense_reference_on_a_replayed_trajectory(rule, clear):
    task = MountainCar(discount=0.999, max_steps=None)
    learner = rule(step_size=0.4, epsilon=0.2, trace_decay=0.9)
    agent = learner.agent(task, Tiles(tilings=14, clear_traces=clear), Prior(), Random())
    agent.function.cutoff = 0.0
    # Random weights leave no ties, which rounding could break differently in the replay.
    start = np.random.default_rng(0).normal(0, 0.01, agent.function.weights[0].shape)
    agent.function.weights[0] = start
    moves = loop.interact(task, agent, Budget(episodes=4, transitions=10**5), Random()).transitions
    expected = dense_reference(learner, task, agent.function.features, start, moves, clear)
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(agent.function.frozen().weights[0], expected, rtol=0, atol=1e-9)


def learn_car(budget, chunk=None):
    task = MountainCar(start_spread=0.1, max_steps=400)
    agent = Sarsa(step_size=0.5, trace_decay=0.9).agent(task, TILES, Prior(), Random())
    run = loop.prepare(task, agent, budget, Random(seed=5))
    loop.complete(run, chunk)
    return loop.experience(task, run), agent.function.frozen().weights


@pytest.mark.parametrize("chunk", [1, 7, 10**6])
def test_results_are_identical_for_any_chunk_size(chunk):
    budget = Budget(steps=4000, evaluate_every=2)
    (usual, usual_weights), (other, weights) = learn_car(budget), learn_car(budget, chunk)
    np.testing.assert_array_equal(weights, usual_weights)
    np.testing.assert_equal(
        [other.episodes, other.evaluations], [usual.episodes, usual.evaluations]
    )
    assert len(other.evaluations["steps"]) == len(other.episodes["steps"]) // 2 > 0


def test_greedy_evaluation_leaves_learning_untouched():
    _, evaluated = learn_car(Budget(episodes=20, evaluate_every=1))
    _, plain = learn_car(Budget(episodes=20, transitions=1))
    np.testing.assert_array_equal(evaluated, plain)


class UncompiledGrid(Gridworld):
    compiles = False


def learn(task, learner, **budget):
    return learner.learn(task, Table(), Prior(), Budget(**budget), Random())


def test_compiled_and_uncompiled_runs_are_identical():
    fast, slow = (learn(grid(), QLearning(), steps=2000) for grid in (Gridworld, UncompiledGrid))
    np.testing.assert_array_equal(fast.solution.weights, slow.solution.weights)


def test_q_learning_finds_the_exact_values_of_a_grid_without_slip():
    task = Gridworld(size=4, slip=0, discount=0.9)
    solution = learn(task, QLearning(step_size=1, epsilon=1), episodes=300).solution
    states = solution.features.states()[:-1]
    distance = (3 - states).sum(axis=1)
    np.testing.assert_allclose(tabulate(solution, states, 4).max(1), -(1 - 0.9**distance) / 0.1)


def test_more_episodes_than_one_log_holds_are_all_kept():
    experience = learn(Gridworld(size=2, slip=0), QLearning(), episodes=3 * loop.LOG_SIZE)
    assert len(experience.episodes["steps"]) == 3 * loop.LOG_SIZE
    assert experience.episodes["steps"].sum() == experience.steps


def test_a_budget_in_steps_is_exact_and_its_unfinished_episode_is_not_scored():
    experience = learn(Gridworld(max_steps=10), QLearning(), steps=35)
    assert (experience.steps, experience.episodes["steps"].tolist()) == (35, [10, 10, 10])


class Treadmill(Task):
    """One state that pays 1 for ever, unless it `ends`."""

    ends: bool = False
    takes: int = 1
    resets: int = field(init=False, default=0)
    compiles = False
    variables = (Variable("s", 0, 0, discrete=True),)
    actions = ("stay",)

    def reset(self, state, rng):
        self.resets += 1

    def step(self, state, action, rng):
        return 1.0, self.ends

    def duration(self):
        return self.takes


@pytest.mark.parametrize(
    ("settings", "value"), [({"ends": True}, 1), ({}, 2), ({"takes": 2}, 1 / (1 - 0.25))]
)
def test_truncation_bootstraps_termination_does_not_and_time_discounts(settings, value):
    task = Treadmill(discount=0.5, max_steps=1, **settings)
    assert learn(task, Sarsa(step_size=1), episodes=60).solution.weights.item() == pytest.approx(
        value
    )


def test_a_continuing_task_is_reported_in_blocks_that_do_not_affect_learning():
    class Endless(Treadmill):
        continuing = True

        def step(self, state, action, rng):
            assert self.resets == 1
            return rng.random(), False

    learner = Sarsa(trace_decay=0.8)
    short, long = (learn(Endless(discount=0.9, max_steps=n), learner, steps=30) for n in (5, 30))
    assert short.episodes["steps"].tolist() == [5] * 6
    assert short.solution.weights.item() == long.solution.weights.item()


def test_each_agent_is_paid_all_that_follows_its_own_decision():
    class Relay(Treadmill):
        variables = (Variable("leg", 0, 3, discrete=True),)

        def __post_init__(self):
            self.agents, self.leg = 2, 0

        def reset(self, state, rng):
            state[0] = self.leg = 0

        def actor(self):
            return self.leg % 2

        def step(self, state, action, rng):
            state[0] = self.leg = self.leg + 1
            return 10.0 ** (self.leg - 1), self.leg == 3

    weights = learn(Relay(discount=0.5), Sarsa(step_size=1), episodes=3).solution.weights[..., 0]
    assert weights.tolist() == [[1 + 5 + 25, 0, 100, 0], [0, 10 + 50, 0, 0]]


@pytest.mark.parametrize("epsilon", [0, 1])
def test_ties_and_exploration_are_uniform_over_the_allowed_actions(epsilon):
    class Doors(Treadmill):
        actions = ("a", "locked", "b", "c")

        def allowed(self, state, action):
            return action != 1

        def step(self, state, action, rng):
            return 0.0, True

    moves = learn(
        Doors(), ExpectedSarsa(epsilon=epsilon), episodes=1500, transitions=1500
    ).transitions
    counts = np.bincount(moves.actions)
    assert counts[1] == 0
    np.testing.assert_allclose(counts[[0, 2, 3]], 500, atol=60)


def test_divergence_is_reported():
    assert learn(Gridworld(), QLearning(step_size=50), steps=20_000).diverged
    assert not learn(Gridworld(), QLearning(), steps=20_000).diverged
