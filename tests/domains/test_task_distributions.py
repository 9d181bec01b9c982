"""The five domains that potentials are learned on."""

import math
from dataclasses import replace

import numpy as np
import pytest

from headstart import HeadstartError
from headstart.core.random import Random
from headstart.domains.beacon import Beacon
from headstart.domains.cliff import Cliff, ContinuingCliff
from headstart.domains.heat import Heat
from headstart.domains.stock_trading import StockTrading
from headstart.learners.planning import Planner

NORTH, EAST = 0, 1


def optimal(task):
    model = task.model()
    return model, Planner([model]).optimal()[0].values


def test_cliff_by_hand():
    task, rng = Cliff(edge=2), Random()
    state = task.blank_state()
    task.reset(state, rng)
    assert state.tolist() == [0, 0, EAST]
    assert task.step(state, EAST, rng) == (-100, False) and state.tolist() == [0, 0, EAST]
    walk = [(*task.step(state, a, rng), state[2]) for a in (NORTH, EAST, EAST, EAST, EAST, 2)]
    assert [sensor for _, _, sensor in walk[:5]] == [4, 2, 2, 2, 4]
    assert [step[:2] for step in walk] == [(-1, False)] * 5 + [(-1, True)]


def test_all_eight_cliffs_are_drawn_and_are_six_steps_long():
    rng = Random()
    drawn = {(t.edge, t.reverse) for t in (Cliff().sample(rng) for _ in range(100))}
    assert len(drawn) == 8
    worth = {Cliff: -(1 - 0.95**6) / 0.05, ContinuingCliff: 10 * 0.95**5 / (1 - 0.95**6)}
    for edge, reverse in drawn:
        for domain, expected in worth.items():
            model, q = optimal(domain(edge=edge, reverse=reverse))
            assert model.start @ q.max(axis=1) == pytest.approx(expected)
            assert model.reachable().sum() == 25 - 3 - 1


def test_the_beacon_compass_points_along_every_shortest_way():
    task = Beacon().sample(Random())
    model, q = optimal(task)
    states, q = model.states[model.reachable()], q[model.reachable()]
    offsets = abs(states[:, :2] - divmod(task.goal, 7))
    distance = np.minimum(offsets, 7 - offsets).sum(axis=1)
    assert q.max(axis=1) == pytest.approx(-(1 - 0.95**distance) / 0.05)
    pointed = states[:, [3, 2, 3, 2]] == [1, 1, -1, -1]
    assert (np.isclose(q, q.max(axis=1, keepdims=True)) == pointed).all()


def test_a_beacon_with_the_same_goal_is_held_out():
    tasks = [Beacon(layout=layout) for layout in range(100)]
    assert [tasks[0].same_as(t) for t in tasks] == [t.goal == tasks[0].goal for t in tasks]
    assert sum(map(tasks[0].same_as, tasks)) > 1


def test_the_stock_model_predicts_the_simulator():
    task, rng, n = StockTrading(sectors=2, stocks=1, noise=0, market=3), Random(), 3000
    model = task.model()
    for s, action in [(0b00101, 0), (0b11010, 1), (0b10111, 2)]:
        visits, reward = np.zeros(32), 0.0
        for _ in range(n):
            state = model.states[s].copy()
            reward += task.step(state, action, rng)[0] / n
            visits[state @ 2 ** np.arange(5)[::-1]] += 1 / n
        assert reward == pytest.approx(model.rewards[s, action], abs=0.07)
        assert visits == pytest.approx(model.transitions().toarray()[3 * s + action], abs=0.03)


def test_a_factor_matters_in_a_market_and_cancels_with_its_mirror():
    task = StockTrading(stocks=1, noise=0, market=1)
    mirror = replace(task)
    mirror.loadings = -task.loadings
    q, mirrored = (optimal(each)[1].reshape(-1, 2, 3) for each in (task, mirror))
    assert abs(q[:, 0] - q[:, 1]).max() > 0.5
    assert (q + mirrored)[:, 0] == pytest.approx((q + mirrored)[:, 1])


def test_impossible_markets_are_refused():
    with pytest.raises(HeadstartError, match="too large to solve"):
        StockTrading(sectors=4, stocks=4).model()
    with pytest.raises(HeadstartError, match=r"at most 0\.5"):
        StockTrading(influence=0.4)


def test_following_the_gradient_finds_the_heat():
    rng = Random()
    for _ in range(20):
        task = Heat(noise=0).sample(rng)
        state, done, steps = task.blank_state(), False, 0
        task.reset(state, rng)
        while not done and steps < 40:
            action = 1 if abs(state[4]) < 0.3 else 0 if state[4] > 0 else 2
            done, steps = task.step(state, action, rng)[1], steps + 1
            assert all(v.low <= x <= v.high for v, x in zip(task.variables, state, strict=True))
        distance = math.dist(state[:2], (task.source_x, task.source_y))
        assert done and distance < 0.1 and state[3] == pytest.approx(math.exp(-2 * distance))
