from functools import cache
from itertools import product

import numpy as np
import pytest

from headstart.core.random import Random
from headstart.domains.gridworld import Gridworld
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.knight_joust import KnightJoust


@cache
def best(x, y, ox, oy):
    """The optimal value and action, by dynamic programming over the rules."""
    options = []
    for action, landing in enumerate((x, x - 2, x + 2)):
        if not 0 <= landing <= 25:
            continue
        value = 0.0
        if y + 1 == 25:
            value = 20.0
        elif (landing, y + 1) != (ox, oy):
            columns = [(ox + (ox < landing) - (ox > landing), 0.9), (ox, 0.1)]
            rows = [(oy + 1, 0.8), (oy, 0.2)] if oy < y + 1 else [(max(oy - 1, y + 1), 1.0)]
            for (column, p), (row, q) in product(columns, rows):
                if (column, row) != (landing, y + 1):
                    value += p * q * (20 * (action == 0) + best(landing, y + 1, column, row)[0])
        options.append((value, action))
    return max(options)


def test_optimal_play_earns_what_dynamic_programming_says():
    optimum = np.mean([best(12, 0, column, 25)[0] for column in range(7, 17)])
    assert optimum == pytest.approx(433.0, abs=0.05)

    task, rng, returns = KnightJoust(), Random(seed=1), []
    state = task.blank_state()
    for _ in range(1500):
        task.reset(state, rng)
        total, over = 0.0, False
        while not over:
            _, action = best(task.x, task.y, task.opponent_x, task.opponent_y)
            reward, over = task.step(state, action, rng)
            total += reward
        returns.append(total)
    assert np.mean(returns) == pytest.approx(optimum, abs=3 * np.std(returns) / 1500**0.5)


@pytest.mark.parametrize(
    ("opponent", "seen"),
    [
        ((7, 13), (18**0.5, 45, 135)),
        ((10, 15), (5, 90, 90)),
        ((12, 10), (2, 180, 0)),
        ((7, 6), (5, 0, 180)),
    ],
)
def test_what_the_player_sees(opponent, seen):
    task, state = KnightJoust(), np.zeros(3)
    task.x, task.y, (task.opponent_x, task.opponent_y) = 10, 10, opponent
    task.look(state)
    assert state == pytest.approx(seen)


@pytest.mark.parametrize(("x", "allowed"), [(1, [0, 2]), (2, [0, 1, 2]), (24, [0, 1])])
def test_jumps_off_the_board_are_masked(x, allowed):
    task = KnightJoust()
    task.x = x
    assert [a for a in range(3) if task.allowed(np.zeros(3), a)] == allowed


def links(target, which):
    table = KnightJoust().hand_coded_to(target)[which].table(target, KnightJoust())
    return set(zip(table["target"], table["source"], strict=True))


def test_mappings_to_keepaway():
    published = {
        ("dist_k1_t1", "distance"),
        ("min_angle_k2", "angle_west"),
        ("min_angle_k3", "angle_east"),
        ("hold", "forward"),
        ("pass_k2", "jump_west"),
        ("pass_k3", "jump_east"),
    }
    larger = Keepaway(keepers=4, takers=3)
    assert links(Keepaway(), "hand_coded") == links(larger, "partial") == published
    added = links(larger, "hand_coded") - published
    assert added == {("min_angle_k4", "angle_east"), ("pass_k4", "jump_east")}
    assert len(links(Keepaway(keepers=2, takers=1), "hand_coded")) == 4
    assert KnightJoust().hand_coded_to(Gridworld()) == {}
