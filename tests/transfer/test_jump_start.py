from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.base import ValueFunction
from headstart.approximators.trees import indexed
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.core.random import Random
from headstart.pipeline import no_cache
from headstart.transfer.jump_start import Guide, Persistent
from headstart.transfer.placebo import Placebo

COMPOSER = Composer()


class Last(ValueFunction):
    def values(self, agent, state, q):
        q[0], q[1], q[2] = 0.0, 1.0, 2.0


@pytest.fixture(autouse=True)
def in_python():
    with uncompiled():
        yield


def guided_steps(returns, q=(0.0, 0.0, 0.0), **settings):
    settings = {"horizon": 8, "stages": 4, "at_random": False, "window": 2} | settings
    guide = Guide(
        library=indexed([Last()]), guides=1, actions=3, tolerance=0.1, rng=Random(), **settings
    )
    episodes = []
    for total in returns:
        episodes.append([guide.advise(0, np.zeros(1), np.array(q), 0, Random()) for _ in range(9)])
        guide.score(total)
    return np.array(episodes)


def test_the_guide_steps_back_only_while_the_first_stages_return_is_kept():
    # The first window sets the threshold at -11. The second falls short, and the rest do not.
    taken = guided_steps([-10, -10, -12, -11, -12, -10, 0, 0, 0, 0, 0, 0, 0])
    assert (taken == 2).sum(axis=1).tolist() == [8, 8, 6, 6, 6, 6, 4, 4, 2, 2, 0, 0, 0]
    assert taken[2].tolist() == [2] * 6 + [0] * 3


def test_the_random_schedule_draws_every_stage_and_a_mask_is_obeyed():
    taken = guided_steps([0] * 500, q=(0.0, 0.0, -np.inf), at_random=True, window=1)
    lengths, counts = np.unique(taken.sum(axis=1), return_counts=True)
    assert lengths.tolist() == [0, 2, 4, 6, 8] and counts.min() > 70 and taken.max() == 1


def arm(**overrides):
    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    return plan_arm(COMPOSER, {"transfer_method": "jump_start"} | overrides).built.arm


@pytest.mark.parametrize("learner", ["sarsa", "fitted_rmax", "neat"])
def test_every_learner_follows_the_guide_and_its_placebo_knows_nothing(learner):
    small = (
        {"learner__population": 5, "learner__episodes_per_network": 1} if learner == "neat" else {}
    )
    guided = arm(
        domain="gridworld",
        domain__size=4,
        domain__max_steps=60,
        learner=learner,
        source__learner="q_learning",
        source__episodes=150,
        domain__slip=0.0,
        source__settings__learner__initial_value=0.0,
        target__episodes=3,
        threshold__window=1,
        **small,
    )
    arms = guided, replace(guided, method=Placebo(method=guided.method))
    real, placebo = ([a.replicate(0, r)["episodes"]["steps"] for r in range(3)] for a in arms)
    assert np.max(real) == 6 and np.mean(placebo) > 10  # the shortest path has 6 steps


def test_the_placebo_holds_its_actions_as_long_as_the_guide_does():
    guided = arm(domain="mountain_car", approximator__tilings=2, source__episodes=10)
    context = guided.context(guided.domain, Random(), no_cache)
    placebo = guided.method.placebo(context).library.part
    assert isinstance(placebo, Persistent)
    source, q = context.sources[0], np.zeros(3)

    def choices(function, states):
        return np.array([function.values(0, state, q) or q.argmax() for state in states])

    seen = source.experience.transitions
    real = choices(source.values, seen.states) == choices(source.values, seen.next_states)
    fake = choices(placebo, seen.states)
    assert np.mean(fake[1:] == fake[:-1]) == pytest.approx(real.mean(), abs=0.05)
    assert real.mean() > 0.6
