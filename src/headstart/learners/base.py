"""What every learner takes and returns."""

from collections.abc import Callable, Iterator
from dataclasses import field
from functools import cache
from typing import Any

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.random import Random
from headstart.core.records import Array, Count, Natural, Record, Table
from headstart.core.task import Task
from headstart.learners.prior import Prior

FOREVER = 2**62


class Budget(Record):
    """How long to learn, and what to record meanwhile."""

    episodes: Natural = 100
    steps: Natural | None = None  # when given, it replaces `episodes`
    evaluate_every: Count | None = None  # a greedy episode after every so many learning episodes
    transitions: Natural = 0  # keep up to this many, sampled uniformly from the run
    keep_solution: bool = True  # False spares the copy, where only the curve is wanted
    film: bool = False  # if the task can be filmed, keep the frames of one episode after the last

    def stages(self, log: Callable[[], Table]) -> Iterator[int]:
        """The numbers of episodes to learn up to, in turn. `log` gives the episodes so far."""
        yield self.episodes if self.steps is None else FOREVER


class Transitions(Record):
    states: Array
    actions: Array
    rewards: Array
    next_states: Array
    terminated: Array


@cache
def no_transitions(dimensions: int) -> Transitions:
    states = np.empty((0, dimensions))
    return Transitions(
        states=states,
        actions=np.empty(0, np.int64),
        rewards=np.empty(0),
        next_states=states,
        terminated=np.empty(0, bool),
    )


def no_episodes() -> Table:
    return {"steps": np.empty(0, np.int64), "return": np.empty(0)}


class Experience(Record):
    """What came of learning one task, be it a source or the target."""

    task: Task
    solution: Any  # a ValueFunction from a TD learner; other learners say what theirs is
    steps: int | None  # the cost; None for a task that was solved from its model
    episodes: Table = field(default_factory=no_episodes)  # `steps` and unshaped `return`
    evaluations: Table = field(default_factory=no_episodes)  # the same, for greedy episodes
    transitions: Transitions
    diverged: bool = False
    tables: dict[str, Table] = field(default_factory=dict)  # diagnostics, by name


class Learner(Record):
    def check(self, task: Task, approximator: Approximator) -> None:
        """Refuse, before any work, a task or an approximator that this cannot use."""

    def learn(
        self, task: Task, approximator: Approximator, prior: Prior, budget: Budget, rng: Random
    ) -> Experience:
        raise NotImplementedError
