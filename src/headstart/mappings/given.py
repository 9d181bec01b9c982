"""Mappings that are given rather than learned."""

from dataclasses import replace

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping, View
from headstart.core.records import Array
from headstart.core.task import Task, Wrapper
from headstart.mappings.context import Context, MappingFinder


def alike(target: Task, source: Task) -> bool:
    return set(target.names) == set(source.names) and set(target.actions) == set(source.actions)


def mismatch(target: Task, source: Task) -> str | None:
    """Why variables or actions with equal names cannot mean the same, if they cannot.

    A task that knows more about its own names says so in a method `mismatch(source)`.
    """
    namesakes = {variable.name: variable for variable in source.variables}
    for ours in target.variables:
        theirs = namesakes[ours.name]
        varying = ours.low < ours.high and theirs.low < theirs.high
        if varying and (ours.high < theirs.low or theirs.high < ours.low):
            return (
                f"'{ours.name}' lies in [{ours.low:g}, {ours.high:g}] in the target and in "
                f"[{theirs.low:g}, {theirs.high:g}] in the source, so the source knows none of the "
                "target's states. Measure it from the same origin and in the same units in both"
            )
    while isinstance(target, Wrapper):
        target = target.task
    while isinstance(source, Wrapper):
        source = source.task
    return target.mismatch(source) if hasattr(target, "mismatch") else None


class Given(MappingFinder):
    """A mapping that follows from the two tasks alone. A subclass defines `between`."""

    def between(self, target: Task, source: Task) -> Mapping:
        raise NotImplementedError

    def check(self, context: Context) -> None:
        for source in context.sources:
            self.between(context.task, source.task).check(context.task, source.task)

    def find(self, context: Context) -> list[Mapping]:
        return [self.between(context.task, source.task) for source in context.sources]


class Identity(Given):
    """Each variable and action maps to the one with the same name.

    >>> from headstart.domains.mountain_car import MountainCar
    >>> Identity().between(MountainCar(), MountainCar()).variables.tolist()
    [[0, 1]]
    """

    def between(self, target: Task, source: Task) -> Mapping:
        if not alike(target, source):
            odd = {*target.names, *target.actions} ^ {*source.names, *source.actions}
            problem = "identity needs the same variables and actions in source and target"
            raise SettingError("mapping", f"{problem}, but only one has {', '.join(sorted(odd))}")
        if reason := mismatch(target, source):
            raise SettingError("mapping", reason)
        view = View({name: name for name in target.names}, {a: a for a in target.actions})
        return Mapping.from_views(target, source, view)


class HandCoded(Given):
    """The mapping called `which` among those that the two domains define.

    If they define none of that name, and name their variables and actions alike, the identity.
    """

    which: str = "hand_coded"

    def between(self, target: Task, source: Task) -> Mapping:
        known = source.hand_coded_to(target) | target.hand_coded(source)
        if self.which in known:
            return known[self.which]
        if alike(target, source):
            return Identity().between(target, source)
        ours, theirs = type(target).__name__, type(source).__name__
        problem = f"{ours} has no '{self.which}' mapping from {theirs}"
        raise SettingError("mapping", f"{problem}, and their variables or actions differ in name")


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
