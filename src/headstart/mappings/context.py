"""What a mapping finder and a transfer method have to work with in one replicate."""

from collections.abc import Callable
from dataclasses import field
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
    learned: Experience | None = field(init=False, default=None)

    @property  # in Python 3.11 a cached_property would let only one thread at a time learn
    def experience(self) -> Experience:
        if self.learned is None:
            self.learned = self.learn()
            self.steps, self.diverged = self.learned.steps, self.learned.diverged
        return self.learned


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
    found: list[Mapping] | None = field(init=False, default=None)

    @property
    def mappings(self) -> list[Mapping]:
        if self.found is None:
            self.found = self.finder.find(self)
            for index, (mapping, source) in enumerate(zip(self.found, self.sources, strict=True)):
                mapping.check(self.task, source.task)
                self.report("mapping", source_task=index, **mapping.table(self.task, source.task))
        return self.found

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
