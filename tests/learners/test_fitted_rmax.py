import itertools

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from headstart.approximators.tiles import Tiles
from headstart.core.compile.compiler import uncompiled
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.task import Task, Variable
from headstart.domains.gridworld import EAST, NORTH, Gridworld
from headstart.domains.job_scheduling import JobScheduling
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.fitted_rmax.grid import Grid
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.loop import interact
from headstart.learners.prior import Prior


class Walled(Gridworld):
    """Steps pay nothing but the last, and a move into a wall is not allowed."""

    def step(self, state, action, rng):
        state[0] += EAST[action]
        state[1] += NORTH[action]
        done = state[0] + state[1] == 2 * self.size - 2
        return 1.0 * done, done

    def allowed(self, state, action):
        x, y = state[0] + EAST[action], state[1] + NORTH[action]
        return 0 <= x < self.size and 0 <= y < self.size


def converged(learner, task, episodes):
    agent = learner.agent(task, Prior())
    experience = interact(task, agent, Budget(episodes=episodes, transitions=10**5), Random())
    agent.planner.plan(10**6)
    assert agent.planner.length == 0
    return agent.planner, experience


def test_it_finds_the_optimal_values_of_a_small_task_with_forbidden_actions():
    task = Walled(size=5, discount=0.9)
    planner, experience = converged(FittedRmax(max_value=1, tolerance=1e-9), task, 100)
    distance = 8 - planner.model.grid.states.sum(axis=1)
    assert planner.v[:-1] == pytest.approx(0.9 ** (distance[:-1] - 1))
    assert experience.episodes["steps"][-1] == 8


def test_incremental_planning_meets_value_iteration_on_a_model_built_by_scanning():
    task = MountainCar(discount=0.98, start_spread=0.3)
    learner = FittedRmax(points=7, breadth=0.1, neighbours=5, tolerance=1e-9)
    planner, experience = converged(learner, task, 10)
    data, low, high = experience.transitions, np.array([-1.2, -0.07]), np.array([0.6, 0.07])
    axes = np.linspace(low, high, 7).T
    interpolation = RegularGridInterpolator(axes, np.eye(49).reshape(7, 7, 49))
    rewards, chances = np.zeros((49, 3)), np.zeros((49, 3, 49))  # an unknown pair is worth 0
    for (i, point), a in itertools.product(enumerate(itertools.product(*axes)), range(3)):
        weights = np.exp(-((((data.states - point) / (high - low)) / 0.1) ** 2).sum(axis=1))
        weights[(data.actions != a) | (weights < 0.01)] = 0
        if weights.sum() >= 1:
            rows = np.argsort(-weights)[:5]
            shares = weights[rows] / weights[rows].sum()
            outcomes = np.clip(point + data.next_states[rows] - data.states[rows], low, high)
            rewards[i, a] = shares @ data.rewards[rows]
            chances[i, a] = (shares * ~data.terminated[rows]) @ interpolation(outcomes)
    q = np.zeros((49, 3))
    for _ in range(2000):
        q = rewards + 0.98 * chances @ q.max(axis=1)
    assert 0 < (rewards == 0).sum() < 100 and q.min() < -20
    assert planner.q == pytest.approx(q, abs=1e-5)


def test_near_finds_what_a_scan_of_the_grid_finds():
    grid = Grid(variables=MountainCar3D().variables, points=6, breadth=0.15)
    low, high = grid.states[0], grid.states[-1]
    for state in np.random.default_rng(0).uniform(low, high, (20, 4)):
        expected = np.exp(-((((grid.states - state) / (high - low)) / 0.15) ** 2).sum(axis=1))
        n, weights = grid.near(state), np.zeros(grid.size)
        np.add.at(weights, grid.found[:n], grid.weights[:n])
        assert weights == pytest.approx(np.where(expected < 0.01, 0, expected))


def test_it_solves_mountain_car_within_a_few_episodes():
    budget = Budget(episodes=10, transitions=1)
    experience = FittedRmax().learn(MountainCar(), Tiles(), Prior(), budget, Random())
    assert experience.episodes["steps"][5:].max() < 200


@pytest.mark.parametrize(
    ("learner", "task", "key"),
    [
        (FittedRmax(), JobScheduling(), "learner.points"),
        (FittedRmax(breadth=0.02), MountainCar(), "learner.breadth"),
    ],
)
def test_a_grid_that_cannot_work_is_refused(learner, task, key):
    with pytest.raises(SettingError, match=key):
        learner.check(task, Tiles())


def test_by_default_it_explores_although_a_nearer_action_pays():
    class Lure(Task):
        variables = (Variable("x", 0, 3, discrete=True),)
        actions = ("stay", "go")

        def reset(self, state, rng):
            state[0] = 0

        def step(self, state, action, rng):
            state[0] = min(state[0] + action, 3)
            return (1.0 if state[0] == 3 else 0.1 * (1 - action)), False

    def worst_final_return(learner):
        task, budget = Lure(discount=0.9, max_steps=20), Budget(episodes=5)
        with uncompiled():
            runs = [learner.learn(task, None, Prior(), budget, Random(seed=s)) for s in range(5)]
        return min(run.episodes["return"][-1] for run in runs)

    assert worst_final_return(FittedRmax()) == 18  # two steps without reward, and then 1 a step
    assert worst_final_return(FittedRmax(max_value=0)) < 3
