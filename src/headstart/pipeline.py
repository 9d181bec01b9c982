"""One replicate of one arm, with no input or output:

sample tasks → learn the sources → find a mapping → build a prior → learn the target.
"""

from collections.abc import Callable
from dataclasses import field, replace
from functools import partial

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Count, Outcome, Record, identity
from headstart.core.task import Task
from headstart.learners.base import Budget, Experience, Learner, no_transitions
from headstart.mappings.context import Context, MappingFinder, Source
from headstart.mappings.given import HandCoded
from headstart.transfer.base import Scratch, TransferMethod

# Given a key and a way to learn, it returns the experience, learning only if the key is new.
Cache = Callable[[str, Callable[[], Experience]], Experience]

REDRAWS = 50  # a domain that repeats the target this often in a row holds no other task


def no_cache(key: str, learn: Callable[[], Experience]) -> Experience:
    return learn()


class Arm(Record):
    """Every setting that affects a result. A source is an arm too, so transfer can be chained."""

    domain: Task
    learner: Learner
    approximator: Approximator
    budget: Budget
    method: TransferMethod = field(default_factory=Scratch)
    mapping: MappingFinder = field(default_factory=HandCoded)
    sources: tuple["Arm", ...] = ()
    source_tasks: Count = 1  # drawn from each source's domain

    def check(self) -> None:
        """Refuse a combination that cannot work, without learning anything."""
        rng = Random()
        context = self.context(self.domain.sample(rng), rng, no_cache)
        self.learner.check(context.task, self.approximator)
        if not (self.sources or isinstance(self.method, Scratch)):
            raise SettingError("source.domain", "transfer needs a source")
        for source in self.sources:
            try:
                source.check()
            except SettingError as error:
                raise SettingError(f"source.{error.key}", error.problem) from None
        self.method.check(context)
        self.mapping.check(context)

    def replicate(self, seed: int, replicate: int, cache: Cache = no_cache) -> Outcome:
        """The tables `run` (one row), `episodes` and `evaluations`, and any diagnostics."""
        rng = Random(seed=seed, path=(replicate,))
        context = self.context(self.domain.sample(rng.spawn("target")), rng, cache)
        experience = self.learn(context, film=replicate == 0)
        spent = source_steps(context)
        run = {
            "steps": experience.steps or 0,
            "source_steps": np.nan if spent is None else float(spent),
            "exploration_steps": context.steps,
            "diverged": experience.diverged or any(s.diverged for s in context.sources),
        }
        return (
            context.tables
            | experience.tables
            | {
                "run": {name: np.array([value]) for name, value in run.items()},
                "episodes": experience.episodes,
                "evaluations": experience.evaluations,
            }
        )

    def context(self, task: Task, rng: Random, cache: Cache) -> Context:
        sources = [
            arm.as_source(task, rng.spawn("source", position, index), cache)
            for position, arm in enumerate(self.sources)
            for index in range(self.source_tasks)
        ]
        return Context(
            task=task,
            learner=self.learner,
            approximator=self.approximator,
            sources=sources,
            source_tasks=self.source_tasks,
            finder=self.mapping,
            rng=rng,
        )

    def learn(self, context: Context, film: bool = False) -> Experience:
        return self.method.learn(context, replace(self.budget, film=True) if film else self.budget)

    def as_source(self, target: Task, rng: Random, cache: Cache) -> Source:
        """A task from this arm's domain, other than the target, and the way to learn it."""
        draws = rng.spawn("draw")
        for _ in range(REDRAWS):
            task = self.domain.sample(draws)
            if not target.same_as(task):
                break

        def learn() -> Experience:
            context = self.context(task, rng, cache)
            experience = self.learn(context)
            experience.steps = add([source_steps(context), context.steps, experience.steps])
            if (experience.task.names, experience.task.actions) != (task.names, task.actions):
                # Its prior added a variable or an action, so they are not this task's transitions.
                experience.transitions = no_transitions(len(task.variables))
            return experience

        stored = partial(cache, identity(self, task, rng), learn)
        return Source(
            task=task,
            learner=self.learner,
            approximator=self.approximator,
            learn=stored,
            budget=self.budget,
            method=self.method,
        )


def source_steps(context: Context) -> int | None:
    return add([source.steps for source in context.sources])


def add(costs: list[int | None]) -> int | None:
    """The sum of costs in steps. One that is unknown makes the sum unknown, not smaller."""
    return None if None in costs else sum(filter(None, costs))
