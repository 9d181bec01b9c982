"""Inter-task mappings: how a target state and action are read by knowledge learned elsewhere.

A mapping is a weighted sum of views. In view v, source variable j reads the target variable
`variables[v, j]`, and target action a is worth `actions[v, a, b]` of source action b:

    Q_target(s, a) = Σ_v Σ_b actions[v, a, b] · Q_source(s[variables[v]], b).

Taylor's χ_X and χ_A are the special case in which all views agree on what maps to what.
"""

from dataclasses import replace
from typing import NamedTuple, Protocol, Self

import numpy as np

from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Array, Record, Table

UNMAPPED = -1


class Named(Protocol):
    """All that a mapping needs of a task: the names of its variables and of its actions."""

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def actions(self) -> tuple[str, ...]: ...


class View(NamedTuple):
    """One way to read the target as the source, given by names. What it omits is unmapped.

    Args:
        variables: The source variable that each target variable stands for.
        actions: The source action that each target action stands for.

    >>> View({"y": "x"}, {"north": "right"}).actions
    {'north': 'right'}
    """

    variables: dict[str, str]
    actions: dict[str, str]


class Mapping(Record):
    """How a source's knowledge is read in the target. `from_views` builds one from names.

    Args:
        variables: Shape (views, source variables). Indices into the target's state, or UNMAPPED.
        actions: Shape (views, target actions, source actions). The weights.

    >>> from headstart.domains.mountain_car import MountainCar, MountainCar3D
    >>> along_y = View({"y": "x", "y_velocity": "x_velocity"}, {"north": "right"})
    >>> Mapping.from_views(MountainCar3D(), MountainCar(), along_y).variables
    array([[1, 3]])
    """

    variables: Array
    actions: Array

    @classmethod
    def from_views(cls, target: Named, source: Named, *views: View) -> Self:
        """The mapping in which each view's pairs of actions have weight 1."""
        variables = np.full((len(views), len(source.names)), UNMAPPED)
        actions = np.zeros((len(views), len(target.actions), len(source.actions)))
        source_names, target_names = source.names, target.names
        for v, view in enumerate(views):
            for ours, theirs in view.variables.items():
                j = position("source variable", theirs, source_names)
                variables[v, j] = position("target variable", ours, target_names)
            for ours, theirs in view.actions.items():
                a = position("target action", ours, target.actions)
                actions[v, a, position("source action", theirs, source.actions)] = 1
        return cls(variables=variables, actions=actions)

    def scaled(self, weight: float) -> Self:
        """A copy with every weight multiplied by `weight`."""
        return replace(self, actions=self.actions * weight)

    def averaged(self) -> Self:
        """A copy in which each target action's weights sum to 1."""
        return replace(self, actions=self.actions / self.actions.sum(axis=(0, 2), keepdims=True))

    def check(self, target: Named, source: Named) -> None:
        """Refuse a mapping whose shapes or indices do not fit the two tasks."""
        views = len(self.variables)
        if (
            self.variables.shape != (views, len(source.names))
            or self.actions.shape != (views, len(target.actions), len(source.actions))
            or self.variables.min() < UNMAPPED
            or self.variables.max() >= len(target.names)
        ):
            raise HeadstartError(
                f"the mapping does not fit a source with {len(source.names)} variables and "
                f"{len(source.actions)} actions, and a target with {len(target.names)} "
                f"and {len(target.actions)}"
            )

    def table(self, target: Named, source: Named) -> Table:
        """A row for each pair of variables or actions that some view links."""
        ours, theirs = target.names, source.names
        rows = [
            (v, "variable", ours[self.variables[v, j]], theirs[j], 1.0)
            for v, j in np.argwhere(self.variables != UNMAPPED)
        ] + [
            (v, "action", target.actions[a], source.actions[b], self.actions[v, a, b])
            for v, a, b in np.argwhere(self.actions)
        ]
        columns = ("view", "kind", "target", "source", "weight")
        return {name: np.array([row[i] for row in rows]) for i, name in enumerate(columns)}


def position(kind: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise HeadstartError(unknown(kind, name, names))
    return names.index(name)
