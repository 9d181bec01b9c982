"""Mappings that are given rather than learned."""

from dataclasses import replace

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping, View
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.mappings.context import Context, MappingFinder


def alike(target: Task, source: Task) -> bool:
    return set(target.names) == set(source.names) and set(target.actions) == set(source.actions)


class Given(MappingFinder):
    def between(self, target: Task, source: Task) -> Mapping:
        raise NotImplementedError

    def check(self, context: Context) -> None:
        for source in context.sources:
            self.between(context.task, source.task).check(context.task, source.task)

    def find(self, context: Context) -> list[Mapping]:
        return [self.between(context.task, source.task) for source in context.sources]


class Identity(Given):
    """Each variable and action maps to its namesake."""

    def between(self, target: Task, source: Task) -> Mapping:
        if not alike(target, source):
            odd = {*target.names, *target.actions} ^ {*source.names, *source.actions}
            problem = "identity needs the same variables and actions in source and target"
            raise SettingError("mapping", f"{problem}, but only one has {', '.join(sorted(odd))}")
        view = View({name: name for name in target.names}, {a: a for a in target.actions})
        return Mapping.from_views(target, source, view)


class HandCoded(Given):
    """One of the mappings that the target's domain defines. Between like tasks, the identity."""

    which: str = "hand_coded"

    def between(self, target: Task, source: Task) -> Mapping:
        known = source.hand_coded_to(target) | target.hand_coded(source)
        if self.which in known:
            return known[self.which]
        if alike(target, source):
            return Identity().between(target, source)
        ours, theirs = type(target).__name__, type(source).__name__
        raise SettingError("mapping", f"{ours} has no '{self.which}' mapping from {theirs}")


class Shuffled(HandCoded):
    """A control: the hand-coded mapping with the target's variables and actions shuffled.

    What it gains over scratch comes from the scale of the values, not from knowledge.
    """

    keep_widths: bool = False  # swap only variables with equal tiles, so that weights can be copied

    def find(self, context: Context) -> list[Mapping]:
        rng = context.rng.spawn("shuffle").numpy()
        widths = [v.width if self.keep_widths else None for v in context.task.variables]
        variables = np.arange(len(widths))
        for width in dict.fromkeys(widths):
            peers = np.flatnonzero([each == width for each in widths])
            variables[peers] = peers[shuffle(len(peers), rng)]
        actions = shuffle(len(context.task.actions), rng)
        return [
            replace(
                mapping,
                variables=np.where(
                    mapping.variables == UNMAPPED, UNMAPPED, variables[mapping.variables]
                ),
                actions=mapping.actions[:, actions],
            )
            for mapping in super().find(context)
        ]


def shuffle(n: int, rng: np.random.Generator) -> Array:
    """A random permutation other than the identity, where there is one."""
    order = rng.permutation(n)
    while n > 1 and (order == np.arange(n)).all():
        order = rng.permutation(n)
    return order
