import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import headstart
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled

IDS = headstart.register_environments()


def test_every_domain_is_registered():
    assert len(IDS) == len(Composer().options("domain")) - 1
    assert {"headstart/cliff-v0", "headstart/keepaway_3v2-v0"} <= set(IDS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [n for n in IDS if "keepaway" not in n or "3v2-" in n])
def test_check_env(name):
    with uncompiled():
        check_env(gym.make(name).unwrapped)


def test_mountain_car_moves_as_gymnasiums_own():
    ours, theirs = gym.make("headstart/mountain_car-v0"), gym.make("MountainCar-v0").unwrapped
    state, _ = ours.reset(seed=0)
    theirs.reset(seed=0)
    theirs.state, terminated = state.copy(), False
    while not terminated:
        action = 2 if state[1] >= 0 else 0
        state, reward, terminated, truncated, _ = ours.step(action)
        expected = theirs.step(action)
        assert state == pytest.approx(expected[0], abs=1e-6)
        assert (reward, terminated, truncated) == expected[1:4]
    with pytest.raises(gym.error.ResetNeeded):
        ours.step(0)
    with pytest.raises(gym.error.InvalidAction):
        ours.step(3)


def test_keyword_arguments_are_the_domains_settings():
    env = gym.make("headstart/cliff_continuing-v0", size=7, max_steps=3)
    assert env.observation_space.nvec.tolist() == [7, 7, 5]
    with uncompiled():
        env.reset(seed=0)
        assert [env.step(0)[2:4] for _ in range(3)] == [(False, False)] * 2 + [(False, True)]
    edges = {gym.make("headstart/cliff-v0", task=n).unwrapped.task.edge for n in range(6)}
    assert len(edges) > 1
    with pytest.raises(headstart.HeadstartError, match=r"domain\.sise"):
        gym.make("headstart/cliff-v0", sise=7)


def test_one_keeper_decides_and_is_paid_for_its_teammates_time_too():
    env = gym.make("headstart/keepaway_3v2-v0", teammates="random")
    episode_of, total, ended = env.unwrapped, 0.0, False
    with uncompiled():
        env.reset(seed=0)
        while not ended:
            assert episode_of.episode.loop.task.actor() == 0
            _, reward, ended, _, info = env.step(1)
            assert reward == info["duration"]
            total += reward
    assert total == episode_of.episode.loop.task.match.cycle > 0


def test_a_masked_action_is_replaced():
    env = gym.make("headstart/job_scheduling_2_types-v0")
    with uncompiled():
        state, info = env.reset(seed=0)
        for _ in range(20):
            assert info["action_mask"].tolist() == (state > 0).tolist()  # a cell that holds a job
            state, *_, info = env.step(int(np.argmin(info["action_mask"])))
            assert env.unwrapped.episode.loop.state.min() >= 0
