"""Drawing source tasks that are not the target.

A source that repeats the target would measure memory, not transfer. So such a draw is replaced
by another, unless the source's domain has only one task, or its settings fix the task.
"""

from collections.abc import Sequence
from functools import cached_property

from headstart.core.fingerprint import is_ours
from headstart.core.random import Random
from headstart.core.task import Task, differences, is_limit

FEW, MANY = 50, 2000  # draws. A task drawn 99 times in 100 comes MANY times running with p < 1e-8


class SourceDraws:
    """Draws from one source domain."""

    def __init__(self, domain: Task) -> None:
        self.domain = domain

    def draw(self, avoid: Sequence[Task], rng: Random) -> Task:
        """A task that repeats none of `avoid`. If there is none, the last of those is allowed."""
        stream = rng.spawn("draw")
        for attempt in range(MANY):
            # A `sample` that only spawns from its stream would repeat itself, so later ones differ.
            task = self.domain.sample(stream if attempt < FEW else rng.spawn("draw", attempt))
            if not any(self.repeats(task, each) for each in avoid) or not self.drawn_settings:
                return task
        return self.draw(avoid[:-1], rng)

    def repeats(self, source: Task, target: Task) -> bool:
        source, target = source.unshuffled(), target.unshuffled()
        if target.same_as(source):
            # A domain may draw the discount or the time limit, and its tasks then differ in those.
            return not any(map(is_limit, self.drawn_differences(source, target)))
        # Nothing says which other settings of a user's domain make another task, so none does.
        cls = type(target)
        if type(source) is not cls or is_ours(cls.__module__) or cls.same_as is not Task.same_as:
            return False
        return not self.drawn_differences(source, target)

    def drawn_differences(self, source: Task, target: Task) -> set[str]:
        return differences(source, target) & self.drawn_settings

    @cached_property
    def drawn_settings(self) -> set[str]:
        """The settings that vary among the domain's tasks, found by trial. Empty if it has one."""
        domain, found = self.domain.unshuffled(), set[str]()
        first = domain.sample(Random())
        for trial in range(MANY):
            rng = Random(path=(trial,))
            before, task = rng.a, domain.sample(rng)
            found |= set() if task is first else differences(first, task)
            if trial >= FEW and (found or rng.a == before):  # an unused stream hides no rare task
                break
        return found
