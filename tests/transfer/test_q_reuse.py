from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.mapped import mapped
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.td import QLearning, Sarsa
from headstart.mappings.given import Shuffled
from headstart.pipeline import Arm, no_cache
from headstart.transfer.q_reuse import QReuse

SCRATCH = Arm(domain=Gridworld(), learner=QLearning(), approximator=Table(), budget=Budget())


def with_source(episodes, source=SCRATCH):
    return replace(
        SCRATCH, method=QReuse(), sources=(replace(source, budget=Budget(episodes=episodes)),)
    )


def test_a_zero_prior_reproduces_scratch_exactly():
    np.testing.assert_equal(
        with_source(0).replicate(1, 2)["episodes"], SCRATCH.replicate(1, 2)["episodes"]
    )


def test_a_trained_source_gives_a_head_start_and_is_charged():
    scratch, reuse = SCRATCH.replicate(1, 2), with_source(1000).replicate(1, 2)
    assert reuse["episodes"]["steps"][:10].mean() < 35 < scratch["episodes"]["steps"][:10].mean()
    assert reuse["run"]["source_steps"][0] > 18 * 1000
    assert scratch["run"]["source_steps"][0] == 0


def test_a_chain_is_charged_for_every_link():
    chain = with_source(0, source=with_source(50))
    assert chain.replicate(1, 2)["run"]["source_steps"][0] > 18 * 50


def values(function, state, actions):
    function.values(0, np.array(state), q := np.zeros(actions))
    return q


@pytest.mark.parametrize(
    ("which", "along_x", "along_y"),
    [
        ("hand_coded", [1, 0, 2, 0, 2], [1, 0, 2, 0, 2]),
        ("per_plane", [1, 0, 2, 1, 1], [1, 1, 1, 0, 2]),
    ],
)
def test_the_3d_car_sums_the_source_over_both_planes(which, along_x, along_y):
    source = Tiles().build(MountainCar(), False, Random())
    source.weights[:] = np.random.default_rng(0).normal(size=source.weights.shape)
    function = mapped(source, MountainCar(), MountainCar3D().hand_coded(MountainCar())[which])
    expected = values(source, [-1, 0.02], 3)[along_x] + values(source, [0.3, -0.05], 3)[along_y]
    np.testing.assert_allclose(values(function, [-1, 0.3, 0.02, -0.05], 5), expected)


def test_a_shuffled_mapping_is_never_the_hand_coded_one_and_keeps_its_weights():
    plain = Arm(domain=MountainCar(), learner=Sarsa(), approximator=Tiles(), budget=Budget())
    arm = replace(plain, domain=MountainCar3D(), mapping=Shuffled(), sources=(plain,))
    right = MountainCar3D().hand_coded(MountainCar())["hand_coded"]
    for seed in range(20):
        (mapping,) = arm.context(arm.domain, Random(seed=seed), no_cache).mappings
        assert (mapping.variables != right.variables).any()
        assert sorted(mapping.variables.flat) == [0, 1, 2, 3]
        np.testing.assert_array_equal(mapping.actions.sum(1), right.actions.sum(1))


def test_a_shuffle_can_keep_each_variables_tile_width():
    target = Keepaway(keepers=4, takers=3)
    source = replace(SCRATCH, domain=Keepaway())
    arm = replace(source, mapping=Shuffled(keep_widths=True), sources=(source,))
    (mapping,) = arm.context(target, Random(), no_cache).mappings
    assert (mapping.variables != target.hand_coded(Keepaway())["hand_coded"].variables).any()
    for view in mapping.variables:
        assert [target.variables[i].width for i in view] == [v.width for v in Keepaway().variables]
