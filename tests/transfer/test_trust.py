from itertools import groupby

import numpy as np
import pytest

from headstart.core.random import Random
from headstart.domains.heat import Heat
from headstart.domains.mountain_car import MountainCar
from headstart.domains.moved_goal import MovedGoal
from headstart.transfer.guard.trust import Trust, first_turn_for


def bandit(learners=2, **settings):
    usual = {"first_turn": 10, "forgetting": 1.0, "exploration": 0.0}
    return Trust(learners=learners, rng=Random(seed=1), **usual | settings)


def play(trust, length, reward=-1.0):
    """One episode. Returns its turns, as (learner, decisions)."""
    actors = []
    for _ in range(length):
        actors.append(trust.choose())
        trust.observe(reward)
    trust.score(length * reward)
    return [(k, len(list(turn))) for k, turn in groupby(actors)]


def pull(trust, payoff):
    """An episode of one decision, which pays `payoff(learner)`."""
    k = trust.choose()
    trust.observe(reward := payoff(k))
    trust.score(reward)
    return k


def test_the_first_episode_goes_round_with_doubling_limits():
    turns = play(bandit(3), 560)
    assert turns == [(1, 10), (0, 160), (2, 20), (0, 320), (1, 40), (0, 10)]


def test_the_first_turn_follows_the_size_of_a_grid_or_else_the_discount():
    assert [first_turn_for(MovedGoal(size=size)) for size in (5, 21)] == [16, 80]
    assert first_turn_for(Heat(discount=0.98)) == 50
    assert first_turn_for(MountainCar(discount=1.0)) == 200


def test_whoever_ends_the_first_episode_leads():
    trust = bandit()
    assert play(trust, 15) == [(1, 10), (0, 5)]
    assert (trust.leader, *trust.mean) == (0, -5, -15)


def test_a_challenger_is_cut_off_at_the_leaders_usual_length():
    trust = bandit()
    assert [play(trust, 6) for _ in range(5)] == [[(1, 6)]] * 5  # scratch waits for five episodes
    assert play(trust, 20) == [(0, 7), (1, 13)]  # after 6 it is level, not yet behind
    assert (trust.leader, *trust.mean) == (1, -20, -6)


def test_a_leading_prior_that_stalls_gives_way_to_scratch():
    trust = bandit()
    play(trust, 6)
    assert play(trust, 120) == [(1, 18), (0, 96), (1, 6)]
    assert trust.wasted.tolist() == [0, 18]


def test_a_long_turn_that_earns_more_is_never_cut_off():
    trust = bandit()
    for _ in range(5):
        play(trust, 6, reward=1.0)
    assert play(trust, 500, reward=1.0) == [(0, 500)]


def test_a_prior_that_was_cut_off_sits_out_until_that_is_a_small_share():
    trust = bandit(exploration=1000.0)
    play(trust, 15)  # wastes 10 decisions, which is 5% of 200
    noise = np.random.default_rng(0)
    actors = [pull(trust, lambda _: noise.normal()) for _ in range(250)]
    assert 185 <= actors.index(1) < 200


@pytest.mark.parametrize("power", [0.0, 1.0, 2.5])
def test_returns_are_weighted_by_a_power_of_their_episode(power):
    trust, noise = bandit(exploration=5.0, forgetting=power), np.random.default_rng(0)
    returns = noise.normal(size=60)
    actors = np.array([pull(trust, lambda _, r=r: r) for r in returns])
    weights = (np.arange(2, 62) / 61) ** power
    for k in range(2):
        r, w = returns[actors == k], weights[actors == k]
        mean = np.average(r, weights=w)
        assert len(r) > 2
        assert (trust.count[k], trust.mean[k]) == pytest.approx((w.sum(), mean))
        assert trust.variance[k] == pytest.approx(np.average((r - mean) ** 2, weights=w))


def test_it_finds_the_best_of_noisy_learners_and_follows_a_change():
    trust, noise = bandit(3, exploration=1.0), np.random.default_rng(0)
    before = [pull(trust, lambda k: (0, -1, 1)[k] + noise.normal()) for _ in range(300)]
    after = [pull(trust, lambda k: (2, -1, -1)[k] + noise.normal()) for _ in range(900)]
    assert before[100:].count(2) > 180
    assert after[-200:].count(0) > 180


def test_scratch_wins_a_tie():
    trust = bandit(3)
    assert [pull(trust, lambda _: 0.0) for _ in range(8)] == [1, 2, 1, 1, 1, 0, 0, 0]


def test_the_log_holds_every_decision_even_of_an_unfinished_episode():
    trust = bandit()
    for _ in range(10):
        play(trust, 3)
    trust.choose()
    log = trust.log()
    assert log["episode"][::2].tolist() == [1, 2, 3, 4, 6, 8, 11]
    assert log["decisions"].reshape(-1, 2).sum(axis=1).tolist() == [3, 3, 3, 3, 6, 6, 7]
    assert log["trust"][:4].tolist() == [0, 1, 0, 1]
