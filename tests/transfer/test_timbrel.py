from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.tiles import Tiles
from headstart.core.errors import SettingError
from headstart.core.mapping import Mapping, View
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget, Transitions, no_transitions
from headstart.learners.fitted_rmax.grid import Grid
from headstart.learners.fitted_rmax.instances import CHANGE, DISCOUNT, REWARD, WEIGHT, InstanceModel
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.fitted_rmax.timbrel import SourceInstances, Timbrel
from headstart.learners.td import Sarsa
from headstart.mappings.given import HandCoded
from headstart.pipeline import Arm

SOURCE, TARGET = MountainCar(), MountainCar3D()
PER_PLANE = TARGET.hand_coded(SOURCE)["per_plane"]
GRID = Grid(variables=TARGET.variables, points=4, breadth=0.15)
POINT, WEST = 105, 1  # x = -0.6, y = 0, and both cars are moving


def step(task, state, action):
    after = np.array(state)
    reward, terminated = task.step(after, action, None)
    return after, reward, terminated


def source_data(shift=0.0):
    """Every action of the source, from each point of a grid like the target's."""
    points = Grid(variables=SOURCE.variables, points=4, breadth=0.15).states + np.array([shift, 0])
    states, actions = points.repeat(3, axis=0), np.tile(range(3), len(points))
    rows = [step(SOURCE, s, a) for s, a in zip(states, actions.tolist(), strict=True)]
    after, rewards, terminated = map(np.array, zip(*rows, strict=True))
    return Transitions(
        states=states, actions=actions, rewards=rewards, next_states=after, terminated=terminated
    )


def lender(*transitions, mapping=PER_PLANE):
    mappings = (mapping,) * len(transitions)
    prior = SourceInstances(
        transitions=transitions, mappings=mappings, discount=0.9, most_borrowed=4
    )
    return prior.lender(GRID)


def lent(translator, point, action, rank=0):
    instance = np.zeros(CHANGE + 4)
    return instance if translator.lend(5 * point + action, rank, instance) else None


def test_instances_translated_plane_by_plane_are_the_targets_own_transitions():
    translator = lender(source_data())
    for point, state in enumerate(GRID.states):
        for action in range(5):
            after, reward, terminated = step(TARGET, state, action)
            expected = [1, reward, 0 if terminated else 0.9, *(after - state)]
            assert lent(translator, point, action) == pytest.approx(expected)


def test_variables_outside_the_view_stay_still_and_unmapped_actions_borrow_nothing():
    view = View({"x": "x", "x_velocity": "x_velocity"}, {"west": "left"})
    translator = lender(source_data(), mapping=Mapping.from_views(TARGET, SOURCE, view))
    change = step(TARGET, GRID.states[POINT], WEST)[0] - GRID.states[POINT]
    assert lent(translator, POINT, WEST)[CHANGE:] == pytest.approx(change * [1, 0, 1, 0])
    assert lent(translator, POINT, 0) is None


def test_sources_compete_by_nearness():
    translator = lender(source_data(shift=0.09), no_transitions(2), source_data())
    weights = [lent(translator, POINT, WEST, rank)[WEIGHT] for rank in range(2)]
    assert weights == pytest.approx([1, np.exp(-2 * (0.09 / 1.8 / 0.15) ** 2)])


def test_real_instances_displace_borrowed_ones():
    model = InstanceModel(
        grid=GRID, actions=5, neighbours=4, threshold=1, lender=lender(source_data())
    )
    pair, real, rewards = 5 * POINT + WEST, np.zeros(CHANGE + 4), []
    real[REWARD], real[DISCOUNT] = -4, 0.9
    for _ in range(3):
        model.fit(pair)
        rewards.append(model.rewards[pair] if model.known[pair] else None)
        model.offer(pair, 0.5, real)
    assert rewards == pytest.approx([-1, (0.5 * -4 - 1) / 1.5, -4])


def test_any_learners_transitions_give_a_head_start_and_none_give_scratch():
    source = Arm(
        domain=SOURCE,
        learner=Sarsa(step_size=0.5, trace_decay=0.9),
        approximator=Tiles(),
        budget=Budget(episodes=30, transitions=20_000),
    )
    scratch = replace(source, domain=TARGET, learner=FittedRmax(), budget=Budget(episodes=3))
    transfer = replace(
        scratch, method=Timbrel(), mapping=HandCoded(which="per_plane"), sources=(source,)
    )
    empty = replace(transfer, sources=(replace(source, budget=Budget(episodes=0, transitions=1)),))
    alone, helped, unhelped = (
        arm.replicate(0, 0)["episodes"]["steps"] for arm in (scratch, transfer, empty)
    )
    assert helped.sum() < 0.7 * alone.sum()
    assert (unhelped == alone).all()


def test_a_source_that_records_nothing_is_refused_before_it_learns():
    source = Arm(domain=SOURCE, learner=Sarsa(), approximator=Tiles(), budget=Budget())
    arm = replace(source, domain=TARGET, learner=FittedRmax(), method=Timbrel(), sources=(source,))
    with pytest.raises(SettingError, match=r"source\.transitions"):
        arm.check()
