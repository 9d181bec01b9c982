from dataclasses import replace

import pytest

from headstart import Task, Variable
from headstart.approximators.table import Table
from headstart.core.random import Random
from headstart.domains.cliff import Cliff
from headstart.domains.gridworld import Gridworld
from headstart.domains.moved_goal import MovedGoal
from headstart.domains.shuffled import ShuffledTask
from headstart.learners.base import Budget
from headstart.learners.td import Sarsa
from headstart.pipeline import Arm


class Doors(Task):
    door: int = 0
    rare: float = 0.5  # the chance of door 1
    patience: int = 10
    spawns: bool = False

    variables = (Variable("x", 0, 1, discrete=True),)
    actions = ("a",)

    def sample(self, rng):
        rng = rng.spawn("door") if self.spawns else rng
        return replace(self, door=int(rng.random() < self.rare))


class Hurried(Doors):
    def sample(self, rng):
        return replace(self, max_steps=1 + rng.integer(2))


def arm(domain, *sources, tasks=4):
    parts = {"learner": Sarsa(), "approximator": Table(), "budget": Budget()}
    return Arm(domain=domain, sources=sources, source_tasks=tasks, **parts)


def pairs(top, replicates=12):
    """Each replicate's target, beside each task in its chains of sources."""
    for replicate in range(replicates):
        rng = Random(path=(replicate,))
        target = top.domain.sample(rng.spawn("target"))
        for source in top.chain(target, rng, target):
            yield target.unshuffled(), source.unshuffled()


@pytest.mark.parametrize(
    "top",
    [
        arm(Cliff(), arm(Cliff(max_steps=200))),
        arm(Cliff(), arm(Cliff(discount=0.5))),
        arm(ShuffledTask(task=Cliff()), arm(Cliff(max_steps=200))),
        arm(Cliff(), arm(ShuffledTask(task=Cliff()))),
        arm(Cliff(), arm(Cliff(), arm(Cliff()), tasks=2), tasks=2),
    ],
)
def test_no_source_has_the_targets_cliff(top):
    assert all((t.edge, t.reverse) != (s.edge, s.reverse) for t, s in pairs(top))


def test_a_cliff_of_another_size_is_another_task():
    top = arm(Cliff(), arm(Cliff(size=4)))
    assert any((t.edge, t.reverse) == (s.edge, s.reverse) for t, s in pairs(top))


@pytest.mark.parametrize(
    "top",
    [
        arm(Doors(), arm(Doors(patience=99))),
        arm(Doors(rare=0.02), arm(Doors(rare=0.02))),
        arm(Doors(spawns=True), arm(Doors(spawns=True), tasks=1), tasks=1),
    ],
)
def test_no_source_has_the_targets_door(top):
    assert all(target.door != source.door for target, source in pairs(top))


def test_a_chain_with_only_two_tasks_repeats_a_source_and_not_the_target():
    top = arm(Doors(), arm(Doors(), arm(Doors()), tasks=1), tasks=1)
    assert all(target.door != source.door for target, source in pairs(top, 2))


def test_tasks_that_differ_only_in_a_drawn_limit_are_told_apart():
    assert all(t.max_steps != s.max_steps for t, s in pairs(arm(Hurried(), arm(Hurried()))))


@pytest.mark.parametrize("domain", [Gridworld(), MovedGoal(goal=(0, 0)), Doors(rare=0.0)])
def test_a_domain_with_one_task_is_its_own_source(domain):
    assert all(target.same_as(source) for target, source in pairs(arm(domain, arm(domain)), 1))


def test_a_chained_source_is_stored_apart_when_its_own_sources_differ():
    link, keys = arm(Gridworld(), arm(Doors())), set()
    for door in (0, 1):
        context = arm(Doors(), link, tasks=1).context(Doors(door=door), Random(), lambda k, _: k)
        keys.add(context.sources[0].learn())
    assert len(keys) == 2
