"""What a mapping finder and a transfer method have to work with in one replicate."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import field
from typing import Any

import numpy as np

from headstart.approximators.base import Approximator, ValueFunction
from headstart.core.errors import SettingError
from headstart.core.fingerprint import is_ours
from headstart.core.mapping import Mapping
from headstart.core.model import Model, has_model
from headstart.core.random import Random
from headstart.core.records import Array, Record, Table, stack
from headstart.core.task import Task
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, Experience, Learner, in_words
from headstart.learners.loop import interact


class Source(Record):
    """A source task. It is learned, or read from the store, when `experience` is first used.

    `steps` is its cost: 0 while it is unused, and None (unknown) once its task's model is read.
    """

    task: Task
    learner: Learner
    approximator: Approximator
    learn: Callable[[], Experience]
    budget: Budget = field(default_factory=Budget)
    method: Record | None = None  # the transfer method by which it is itself learned
    origin: dict[str, Any] = field(default_factory=dict)  # describes the file that it came from
    steps: int | None = field(init=False, default=0)
    diverged: bool = field(init=False, default=False)
    learned: Experience | None = field(init=False, default=None)
    played: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        original, self.task = self.task, copy(self.task)

        def blank_state() -> Array:  # playing a task begins with this
            self.played = True
            return original.blank_state()

        vars(self.task)["blank_state"] = blank_state
        if has_model(original):
            real = original.model  # type: ignore[attr-defined]

            def model() -> Model:
                self.steps = None
                return real()

            vars(self.task)["model"] = model

    @property
    def cost(self) -> int | None:
        """`steps`, or unknown if a method played the task itself and counted none."""
        return None if self.played and not self.steps else self.steps

    @property  # in Python 3.11 a cached_property would let only one thread at a time learn
    def experience(self) -> Experience:
        if self.learned is None:
            self.learned = self.learn()
            self.diverged = self.learned.diverged
            self.steps = None if self.steps is None else self.learned.steps
        return self.learned

    @property
    def values(self) -> ValueFunction:
        """The action values that it learned."""
        if not isinstance(solution := self.experience.solution, ValueFunction):
            problem = f"the solution of {type(self.learner).__name__} must be a ValueFunction"
            raise SettingError("source.learner", f"{problem}, not {type(solution).__name__}")
        return solution

    def require(self, needs: Iterable[str], user: str) -> None:
        """Refuse a source that will not offer what the method called `user` needs."""
        for need in needs:
            wanted, learner = f"{user} needs {in_words([need])} from its sources", self.learner
            if need == "model":
                if not has_model(self.task):
                    problem = f"{wanted}, but {type(self.task).__name__} defines no `model()`"
                    raise SettingError("source.domain", problem)
            elif need not in learner.offers:
                problem = f"{wanted}, which {type(learner).__name__} does not offer"
                if not is_ours(type(learner).__module__):
                    problem += f". If it does, add '{need}' to the `offers` of its class"
                raise SettingError("source.learner", problem)
            elif need in getattr(self.method, "withholds", ()):
                problem = (
                    f"{wanted}, and a source learned with {type(self.method).__name__} has none"
                )
                raise SettingError("source.transfer_method", f"{problem}. Set it to none")
            elif need == "transitions" and not self.budget.transitions:
                raise SettingError("source.transitions", f"{wanted}. Set it above 0, such as 20000")


class MappingFinder(Record):
    """An option of the `mapping` group. A subclass defines `find`; its fields are its settings.

    >>> from headstart import View
    >>> class AlongX(MappingFinder):
    ...     def find(self, context):
    ...         view = View(variables={"x": "x"}, actions={"east": "right", "west": "left"})
    ...         return [Mapping.from_views(context.task, s.task, view) for s in context.sources]
    """

    def check(self, context: "Context") -> None:
        """Refuse, before any work, tasks that this cannot map."""

    def find(self, context: "Context") -> list[Mapping]:
        """A mapping for each source. Scaling one sets that source's share, which starts equal."""
        raise NotImplementedError


class Context(Record):
    """What a mapping finder or a transfer method gets in one replicate.

    task, learner, approximator: the target's.
    sources: each is learned when its `experience` is first used.
    finder: finds `mappings`, one for each source, when they are first used.
    rng: the replicate's random stream. Spawn one from it for each purpose.

    >>> from headstart.approximators.table import Table
    >>> from headstart.domains.gridworld import Gridworld
    >>> from headstart.learners.td import Sarsa
    >>> context = Context(
    ...     task=Gridworld(), learner=Sarsa(), approximator=Table(), sources=[],
    ...     finder=MappingFinder(), rng=Random(seed=0),
    ... )
    >>> context.report("shares", source_task=[0, 1], share=0.5)
    >>> context.tables["shares"]["share"]
    array([0.5, 0.5])
    """

    task: Task
    learner: Learner
    approximator: Approximator
    sources: list[Source]
    finder: MappingFinder
    rng: Random
    source_tasks: int = 1  # how many consecutive sources come from one domain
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

    def used_sources(self) -> list[tuple[Source, Mapping]]:
        """Each source with its mapping, without those to which the mapping gives no weight."""
        pairs = zip(self.sources, self.mappings, strict=True)
        return [(source, mapping) for source, mapping in pairs if mapping.actions.any()]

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
