"""What a mapping finder and a transfer method have to work with in one replicate."""

from collections.abc import Callable
from dataclasses import field
from functools import cached_property
from typing import Any

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Record, Table, stack
from headstart.core.task import Task
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import interact


class Source(Record):
    """A source task. It is learned, or read from the store, when `experience` is first used."""

    task: Task
    learner: Learner
    approximator: Approximator
    learn: Callable[[], Experience]
    budget: Budget = field(default_factory=Budget)
    method: Record | None = None  # the transfer method by which it is itself learned
    steps: int | None = field(init=False, default=None)  # unknown if only its model was used
    diverged: bool = field(init=False, default=False)

    @cached_property
    def experience(self) -> Experience:
        experience = self.learn()
        self.steps, self.diverged = experience.steps, experience.diverged
        return experience


class MappingFinder(Record):
    """An option of the `mapping` group."""

    def check(self, context: "Context") -> None:
        """Refuse, before any work, tasks that this cannot map."""

    def find(self, context: "Context") -> list[Mapping]:
        """A mapping for each source. Scaling one sets that source's share, which starts equal."""
        raise NotImplementedError


class Context(Record):
    task: Task  # the target
    learner: Learner
    approximator: Approximator
    sources: list[Source]
    finder: MappingFinder
    rng: Random  # spawn a stream from it for each purpose
    steps: int = field(init=False, default=0)  # spent in the target before learning starts
    tables: dict[str, Table] = field(init=False, default_factory=dict)

    @cached_property
    def mappings(self) -> list[Mapping]:
        mappings = self.finder.find(self)
        for index, (mapping, source) in enumerate(zip(mappings, self.sources, strict=True)):
            mapping.check(self.task, source.task)
            self.report("mapping", source_task=index, **mapping.table(self.task, source.task))
        return mappings

    def explore(self, budget: Budget, rng: Random) -> Experience:
        """Act at random in the target. The steps count towards total time."""
        experience = interact(self.task, RandomAgent(actions=len(self.task.actions)), budget, rng)
        self.steps += experience.steps or 0
        return experience

    def report(self, name: str, /, **columns: Any) -> None:
        """Add rows to a table of diagnostics, `results.tables[name]`. Scalars are repeated."""
        arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
        table = dict(zip(columns, arrays, strict=True))
        self.tables[name] = stack([self.tables[name], table]) if name in self.tables else table
