import math

import numpy as np
import pytest

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.ringworld import Ringworld

STAY, NEAR, FAR = range(3)


def placed(*places, **settings):
    """Player, near target, far target and opponent."""
    task = Ringworld(**settings)
    task.places[:] = places
    return task, task.blank_state()


def test_the_variables_by_hand():
    task, state = placed(5, 5j, -5, 0, radius=5)
    task.look(state)
    assert state == pytest.approx([5, 5 * math.sqrt(2), 10, 5, 5, 45, 0], abs=0.001)


def test_staying_keeps_the_targets_and_lets_the_opponent_near():
    task, state = placed(5, 5j, -5, 0, radius=5, falloff=0.01)
    assert task.step(state, STAY, Random()) == (1, False)
    assert task.places == pytest.approx([5, 5j, -5, 0.5])


def test_a_run_lasts_until_arrival_and_brings_new_targets():
    task, state = placed(5, 5j, -5, -5j, radius=5, falloff=0.01)
    assert task.step(state, NEAR, Random()) == (8, False)  # 7.07 m at 1 m a step
    assert (task.duration(), task.places[0]) == (8, 5j)
    assert abs(task.places[1:3]) == pytest.approx([5, 5])
    assert 0 < state[1] <= state[2] and -5 not in task.places


def test_running_through_the_opponent_ends_the_episode():
    task, state = placed(5, 5j, -5, 0, radius=5, reach=0.5, falloff=0.01)
    assert task.step(state, FAR, Random()) == (2, True)  # the gap goes 3.5, 2, 0.5


def test_capture_has_the_stated_probability():
    rng, caught = Random(), 0
    task, state = placed(5, 5j, -5, 0, radius=5, reach=0.5, falloff=2)
    for _ in range(4000):
        task.places[3] = 2
        caught += task.step(state, STAY, rng)[1]
    assert caught / 4000 == pytest.approx(math.exp(-1), abs=0.025)


def test_the_mapping_to_keepaway_is_the_papers():
    source, target = Ringworld(), Keepaway()
    table = source.hand_coded_to(target)["hand_coded"].table(target, source)
    assert dict(zip(table["target"], table["source"], strict=True)) == {
        "dist_k1_t1": "dist_opponent",
        "dist_k1_k2": "dist_near",
        "dist_k1_k3": "dist_far",
        "min_dist_k2_t": "dist_near_opponent",
        "min_dist_k3_t": "dist_far_opponent",
        "min_angle_k2": "angle_near",
        "min_angle_k3": "angle_far",
        "hold": "stay",
        "pass_k2": "run_near",
        "pass_k3": "run_far",
    }


@pytest.mark.parametrize("keepers", [2, 5])
def test_every_action_of_any_keepaway_has_one_counterpart(keepers):
    mapping = Ringworld().hand_coded_to(Keepaway(keepers=keepers, takers=1))["hand_coded"]
    assert np.allclose(mapping.actions.sum(axis=(0, 2)), 1)


def test_a_run_without_end_is_refused():
    with pytest.raises(SettingError, match="speed"):
        Ringworld(speed=1e-9)
