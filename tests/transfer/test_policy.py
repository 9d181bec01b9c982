from dataclasses import replace

import numpy as np
import pytest

from headstart.approximators.tiles import Tiles
from headstart.core.errors import SettingError
from headstart.domains.job_scheduling import JobScheduling
from headstart.learners.base import Budget
from headstart.learners.neat.learner import Neat
from headstart.learners.neat.policy_transfer import PolicyTransfer, translate
from headstart.learners.neat.population import Population
from headstart.learners.td import Sarsa
from headstart.mappings.given import Identity
from headstart.pipeline import Arm

SOURCE, TARGET = JobScheduling(types=(1, 3)), JobScheduling()
LIKE = np.array([0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7])  # each target cell's source cell
rng = np.random.default_rng(0)
NETWORKS = Population(
    weights=rng.normal(size=(3, 10, 10)),
    biases=rng.normal(size=(3, 10)),
    nodes=np.array([[0, 1], [1, 4], [2, 0]]),
)


def translated(mapping, inputs):
    return translate(NETWORKS, mapping, inputs, 1.0, np.random.default_rng(1))


def test_the_identity_changes_no_output():
    states, same = rng.uniform(0, 30, (20, 8)), translated(Identity().between(SOURCE, SOURCE), 8)
    for n in range(3):
        assert (same.evaluate(SOURCE, states, n) == NETWORKS.evaluate(SOURCE, states, n)).all()


def test_duplicated_links_read_the_sum_of_the_counts_that_share_a_source():
    states = rng.uniform(0, 30, (20, 16))
    merged = np.array([np.bincount(LIKE, state) for state in states])
    full = translated(TARGET.hand_coded(SOURCE)["hand_coded"], 16)
    expected = NETWORKS.evaluate(SOURCE, merged, 1)[:, LIKE]
    assert full.evaluate(TARGET, states, 1) == pytest.approx(expected)


def test_what_is_unmapped_gets_random_direct_links_and_no_others():
    weights = translated(TARGET.hand_coded(SOURCE)["partial"], 16).weights
    old, new = np.r_[0:4, 8:12, 16:18], np.r_[4:8, 12:16]
    assert (weights[:, old][:, :, old] == NETWORKS.weights).all()
    assert not weights[:, new, 16:].any() and not weights[:, 16:, new].any()
    for direct in (weights[:, new, :16], weights[:, :16, new]):
        assert direct.all() and direct.std() == pytest.approx(1, abs=0.15)


def arms():
    source = Arm(
        domain=SOURCE,
        learner=Neat(population=15),
        approximator=Tiles(),
        budget=Budget(episodes=450),
    )
    scratch = replace(
        source, domain=TARGET, learner=Neat(population=21), budget=Budget(episodes=42)
    )
    return scratch, replace(scratch, method=PolicyTransfer(), sources=(source,))


@pytest.mark.parametrize("tasks", [1, 2])
def test_transfer_starts_far_ahead_of_scratch(tasks):
    scratch, transfer = (replace(arm, source_tasks=tasks).replicate(0, 0) for arm in arms())
    assert transfer["episodes"]["return"].mean() > scratch["episodes"]["return"].mean() + 2000
    assert transfer["run"]["source_steps"] == tasks * 450 * 200


def test_a_td_source_is_refused():
    _, transfer = arms()
    source = replace(transfer.sources[0], learner=Sarsa(), approximator=Tiles(joint=False))
    with pytest.raises(SettingError, match=r"source\.learner"):
        replace(transfer, sources=(source,)).check()
