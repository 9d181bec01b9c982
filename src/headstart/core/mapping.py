"""Inter-task mappings: how a target state and action are read by knowledge learned elsewhere.

A mapping is a weighted sum of views. In view v, source variable j reads the target variable
`variables[v, j]`, and target action a is worth `actions[v, a, b]` of source action b:

    Q_target(s, a) = Σ_v Σ_b actions[v, a, b] · Q_source(s[variables[v]], b).

Taylor's χ_X and χ_A are the special case in which all views agree on what maps to what.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Array, Record, Table

if TYPE_CHECKING:
    from headstart.core.task import Task

UNMAPPED = -1


class View(NamedTuple):
    """One view by name. Whatever it leaves out is unmapped."""

    variables: dict[str, str]  # target variable: source variable
    actions: dict[str, str]  # target action: source action


class Mapping(Record):
    variables: Array  # (views, source variables): an index into the target's state, or UNMAPPED
    actions: Array  # (views, target actions, source actions): weights

    @classmethod
    def from_views(cls, target: "Task", source: "Task", *views: View) -> Self:
        variables = np.full((len(views), len(source.variables)), UNMAPPED)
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
        return replace(self, actions=self.actions * weight)

    def averaged(self) -> Self:
        """With each target action's weights summing to 1 over the views that offer it."""
        return replace(self, actions=self.actions / self.actions.sum(axis=(0, 2), keepdims=True))

    def check(self, target: "Task", source: "Task") -> None:
        views = len(self.variables)
        if (
            self.variables.shape != (views, len(source.variables))
            or self.actions.shape != (views, len(target.actions), len(source.actions))
            or self.variables.min() < UNMAPPED
            or self.variables.max() >= len(target.variables)
        ):
            raise HeadstartError(
                f"the mapping does not fit a source with {len(source.variables)} variables and "
                f"{len(source.actions)} actions, and a target with {len(target.variables)} "
                f"and {len(target.actions)}"
            )

    def table(self, target: "Task", source: "Task") -> Table:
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
