"""One replicate of one arm, with no input or output:

sample tasks → learn the sources → find a mapping → build a prior → learn the target.
"""

from collections.abc import Callable, Iterator
from dataclasses import field, replace
from functools import cached_property, partial

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.draws import SourceDraws
from headstart.core.errors import SettingError
from headstart.core.fingerprint import is_ours
from headstart.core.random import Random
from headstart.core.records import Count, Outcome, Record, identity
from headstart.core.task import Task
from headstart.learners.base import Budget, Experience, Learner, no_transitions
from headstart.learners.checks import check_experience
from headstart.mappings.context import Context, MappingFinder, Source
from headstart.mappings.given import HandCoded
from headstart.transfer.base import Scratch, TransferMethod

# Given a key and a way to learn, it returns the experience, learning only if the key is new.
Cache = Callable[[str, Callable[[], Experience]], Experience]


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
        if not self.learner.takes_any_spaces:
            context.task.unshuffled().check_spaces()
        self.learner.check(context.task, self.approximator)
        if not (self.sources or isinstance(self.method, Scratch)):
            raise SettingError("source.domain", "transfer needs a source")
        for source in self.sources:
            try:
                source.check()
            except SettingError as error:
                section = "source.settings" if error.key.startswith("domain.") else "source"
                raise SettingError(f"{section}.{error.key}", error.problem) from None
        self.method.check(context)
        self.mapping.check(context)

    def replicate(self, seed: int, replicate: int, cache: Cache = no_cache) -> Outcome:
        """The tables `run` (one row), `episodes` and `evaluations`, and any diagnostics."""
        rng = Random(seed=seed, path=(replicate,))
        context = self.context(self.domain.sample(rng.spawn("target")), rng, cache)
        experience = self.learn(context, film=replicate == 0)
        self.check_learned(experience, scored=True)
        for index, source in enumerate(context.sources):
            if source.origin:
                context.report("saved_sources", source_task=index, **source.origin)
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

    @cached_property
    def draws(self) -> SourceDraws:
        return SourceDraws(self.domain)

    def drawn_sources(
        self, task: Task, rng: Random, target: Task
    ) -> Iterator[tuple["Arm", Task, Random]]:
        """The arm, task and random stream of each source of `task`.

        `target` is the task at the end of the chain. The sources avoid both it and `task`.
        """
        avoid = [target] if task is target else [target, task]
        for position, arm in enumerate(self.sources):
            for index in range(self.source_tasks):
                stream = rng.spawn("source", position, index)
                yield arm, arm.draws.draw(avoid, stream), stream

    def chain(self, task: Task, rng: Random, target: Task) -> Iterator[Task]:
        """The sources of `task`, their sources, and so on."""
        for arm, source, stream in self.drawn_sources(task, rng, target):
            yield source
            yield from arm.chain(source, stream, target)

    def context(self, task: Task, rng: Random, cache: Cache, target: Task | None = None) -> Context:
        """What the method works with to learn `task`, which is the target unless one is given."""
        target = task if target is None else target
        sources = [
            arm.as_source(source, stream, cache, target)
            for arm, source, stream in self.drawn_sources(task, rng, target)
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

    def users_learn(self) -> Callable[..., Experience] | None:
        """The user's `learn` method that returns this arm's experience, if there is one."""
        methods = (type(self.method).learn, type(self.learner).learn)
        return next((method for method in methods if not is_ours(method.__module__)), None)

    def check_learned(self, experience: Experience, scored: bool) -> None:
        if learn := self.users_learn():
            check_experience(experience, self.budget, learn, scored)

    def as_source(self, task: Task, rng: Random, cache: Cache, target: Task) -> Source:
        """A task of this arm's domain as a source, which is learned when it is first used."""

        def learn() -> Experience:
            context = self.context(task, rng, cache, target)
            experience = self.learn(context)
            self.check_learned(experience, scored=False)
            experience.steps = add([source_steps(context), context.steps, experience.steps])
            if (experience.task.names, experience.task.actions) != (task.names, task.actions):
                # Its prior added a variable or an action, so its transitions do not fit `task`.
                experience.transitions = no_transitions(len(task.variables))
            return experience

        # The tasks further up a chain depend on the target, which they avoid.
        stored = partial(cache, identity(self, task, rng, *self.chain(task, rng, target)), learn)
        return Source(
            task=task,
            learner=self.learner,
            approximator=self.approximator,
            learn=stored,
            budget=self.budget,
            method=self.method,
        )


def source_steps(context: Context) -> int | None:
    return add([source.cost for source in context.sources])


def add(costs: list[int | None]) -> int | None:
    """The sum of costs in steps. If any of them is unknown (None), so is the sum."""
    return None if None in costs else sum(filter(None, costs))
