from dataclasses import replace

import numpy as np
import pytest

from headstart.core.mapping import Mapping, View
from headstart.domains.gridworld import EAST, NORTH, Gridworld
from headstart.learners.base import Experience, Transitions, no_transitions
from headstart.transfer.similarity.agreement import agreement

TASK = Gridworld()
STATES = np.repeat(np.random.default_rng(0).integers(1, 9, (50, 2)), 20, axis=0).astype(float)
ACTIONS = np.tile(np.repeat(np.arange(4), 5), 50)  # so each state has five copies of each action
MOVES = np.transpose([EAST, NORTH])[ACTIONS]
SEEN = Transitions(
    states=STATES,
    actions=ACTIONS,
    rewards=STATES[:, 0] - ACTIONS,
    next_states=STATES + MOVES,
    terminated=np.zeros(1000, bool),
)


def compare(seen, variables="xy", actions=TASK.actions, known=SEEN):
    view = View(
        dict(zip("xy", variables, strict=False)), dict(zip(TASK.actions, actions, strict=True))
    )
    source = Experience(task=TASK, solution=None, steps=0, transitions=known)
    return agreement(seen, source, Mapping.from_views(TASK, TASK, view))


@pytest.mark.parametrize(("factor", "expected"), [(1, 1), (-1, -1), (2, 0.8), (0, 0)])
def test_rewards_and_dynamics_are_judged_apart(factor, expected):
    assert compare(replace(SEEN, rewards=factor * SEEN.rewards)) == pytest.approx((expected, 1))
    faster = replace(SEEN, next_states=STATES + factor * MOVES)
    assert compare(faster) == pytest.approx((1, expected))


def test_the_mapping_is_applied():
    mirrored = replace(SEEN, states=STATES[:, ::-1], next_states=SEEN.next_states[:, ::-1])
    assert compare(mirrored, variables="yx") == pytest.approx((1, 1))
    assert compare(mirrored)[1] == pytest.approx(0)
    assert compare(SEEN, actions=("south", "west", "north", "east"))[1] == pytest.approx(-1)


def test_an_unmapped_variable_and_a_terminal_state_are_ignored():
    assert compare(replace(SEEN, next_states=STATES + MOVES * [1, -1]), "x")[1] == pytest.approx(1)
    ended = np.arange(1000) % 3 == 0
    after = np.where(ended[:, None], 0, SEEN.next_states)
    assert compare(replace(SEEN, next_states=after, terminated=ended))[1] == pytest.approx(1)


def test_a_source_without_transitions_gives_no_opinion():
    assert np.isnan(compare(SEEN, known=no_transitions(2))).all()
