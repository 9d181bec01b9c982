"""Frozen value functions, read through a mapping and combined."""

from collections.abc import Sequence
from dataclasses import field

import numpy as np

from headstart.approximators.base import Flat, ValueFunction
from headstart.approximators.trees import balanced
from headstart.core.compile.compiler import Buffer, Constant, Local, kernel
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array
from headstart.core.task import Task


class Mapped(ValueFunction):
    """A source's values in the target's terms. See `headstart.core.mapping` for the formula.

    A source variable that a view leaves unmapped is held at the middle of its range. If the
    target has more agents than the source, agent k reads the source's agent k modulo their number.
    """

    function: ValueFunction
    agents: Constant[int]
    views: Constant[int]
    dimensions: Constant[int]
    actions: Constant[int]
    source_actions: Constant[int]
    reads: Buffer
    weights: Buffer
    middle: Buffer
    source_state: Local[Array] = field(init=False)
    source_q: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.source_state, self.source_q = np.zeros(self.dimensions), np.zeros(self.source_actions)

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.actions):
            q[action] = 0.0
        for view in range(self.views):
            for j in range(self.dimensions):
                i = self.reads[view * self.dimensions + j]
                self.source_state[j] = self.middle[j] if i == UNMAPPED else state[i]
            self.function.values(agent % self.agents, self.source_state, self.source_q)
            for action in range(self.actions):
                row = (view * self.actions + action) * self.source_actions
                total = q[action]
                for b in range(self.source_actions):
                    total += self.weights[row + b] * self.source_q[b]
                q[action] = total


def mapped(function: ValueFunction, source: Task, mapping: Mapping) -> Mapped:
    views, actions, source_actions = mapping.actions.shape
    return Mapped(
        function=function,
        agents=source.agents,
        views=views,
        dimensions=len(source.variables),
        actions=actions,
        source_actions=source_actions,
        reads=mapping.variables.astype(np.int64).ravel(),
        weights=mapping.actions.astype(float).ravel(),
        middle=np.array([(v.low + v.high) / 2 for v in source.variables]),
    )


class Sum(ValueFunction):
    first: ValueFunction
    second: ValueFunction
    actions: Constant[int]
    q: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.q = np.zeros(self.actions)

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.first.values(agent, state, q)
        self.second.values(agent, state, self.q)
        for action in range(self.actions):
            q[action] += self.q[action]


def total(functions: Sequence[ValueFunction], actions: int, kind: type[Sum] = Sum) -> ValueFunction:
    """The functions combined pairwise by `kind`, which adds them unless it is a subclass."""
    if not functions:
        return Flat(value=0.0, actions=actions)
    return balanced(functions, lambda a, b, _: kind(first=a, second=b, actions=actions))


def tabulate(function: ValueFunction, states: Array, actions: int, agent: int = 0) -> Array:
    """Q at each row of `states`, with shape (states, actions)."""
    q = np.empty((len(states), actions))
    _tabulate(function, agent, np.ascontiguousarray(states, float), q)
    return q


@kernel
def _tabulate(function: ValueFunction, agent: int, states: Array, q: Array) -> None:
    for i in range(len(states)):
        function.values(agent, states[i], q[i])
