from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.domains.shuffled import ShuffledTask
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget
from headstart.learners.loop import interact
from headstart.mappings.master.search import Matching, cover
from headstart.mappings.master.signature import node_costs, signature
from headstart.mappings.samples import usable


def shuffled_keepaway(seed):
    rng = Random(seed=seed)
    task = ShuffledTask(task=Keepaway()).sample(rng)
    seen = interact(task, RandomAgent(actions=3), Budget(episodes=400, transitions=5000), rng)
    return usable(task, seen.transitions, "target", "", skip=False)


def only(sample, columns):
    parts = {name: getattr(sample, name)[..., columns] for name in ("variables", "before", "after")}
    return replace(sample, **parts)


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_shuffle_of_keepaway_is_recovered(seed):
    target, source = shuffled_keepaway(seed), shuffled_keepaway(100 + seed)
    anything = np.ones((13, 13), bool)
    views, errors, _ = cover(signature(target), signature(source), anything, 10, Random(seed=seed))
    assert (target.names != source.names).any()
    assert target.names[views].tolist() == [source.names.tolist()]
    assert (source.action_names[errors[0].argmin(axis=1)] == target.action_names).all()


@pytest.mark.parametrize("seed", range(5))
def test_annealing_finds_the_optimum_of_enumeration(seed):
    """The shuffles differ, so some of the source's five variables have no twin among the nine."""
    target = signature(only(shuffled_keepaway(seed), np.arange(9)))
    source = signature(only(shuffled_keepaway(100 + seed), np.arange(5)))
    nodes, fresh = node_costs(target, source), (np.arange(12) < 9).astype(np.int64)
    matching = Matching(nodes=nodes, source=source.edges, target=target.edges, fresh=fresh)
    matching.solve(10, Random(seed=seed))

    views = np.array([v + a for v in permutations(range(9), 5) for a in permutations((9, 10, 11))])
    costs = nodes[np.arange(8), views].sum(axis=1)
    for j, k in zip(*np.triu_indices(8, 1), strict=True):
        unlike = ((source.edges[j, k] - target.edges) ** 2).sum(axis=2)
        costs += matching.weight * unlike[views[:, j], views[:, k]]
    assert (matching.reads == views[costs.argmin()]).all()
    assert matching.cost() == pytest.approx(costs.min())


def test_views_cover_the_target_and_agree_on_each_variables_part():
    target, source = shuffled_keepaway(0), only(shuffled_keepaway(1), np.arange(4))
    allowed = np.ones((4, 13), bool)
    allowed[0, 1:] = False
    views = cover(signature(target), signature(source), allowed, 3, Random()).views
    pairs = {(i, j) for view in views for j, i in enumerate(view)}
    assert sorted(i for i, _ in pairs) == list(range(13))
    assert (views[:, 0] == 0).all()
