"""Linear functions of sparse binary features: Q(s, a) = Σ_{i active in s} w[i, a].

The step size is divided by the number of active features, so that α = 1 removes an error.

Traces are replacing and *delayed*. Instead of touching every eligible weight on every step, two
scalars S and g are kept such that the true weight is w + S·e and the true trace is g·e. An
update then changes only S and g, and the two are folded into the weights when g becomes small.
"""

import math
from dataclasses import field

import numpy as np

from headstart.approximators.base import Trainable
from headstart.core.compile.compiler import Buffer, Component, Constant, Local
from headstart.core.records import Array, NonNegative

KEPT = np.array([0.0, 1.0])  # a look-up, where a multiplication would compile to a branch
LISTED = 1e-200  # a negligible trace, which marks its weight as still in the list of live traces
FOLD_BELOW = 1e-4  # the smallest g: dividing by it costs four of a float's sixteen digits


class Features(Component):
    """Of `size` binary features, `active` are on in any state."""

    size: int = field(init=False)
    active: Constant[int] = field(init=False)

    def lenient(self) -> "Features":
        """The same features, for states that may come from another task."""
        return self

    def total(self) -> int:
        """The sum of all features, which is the same in every state."""
        return self.active

    def encode(self, state: Array, on: Buffer) -> None:
        """Write the indices of the active features into `on`."""
        raise NotImplementedError


class Linear(Trainable):
    """Without traces: only the last pair marked is eligible."""

    features: Features
    agents: Constant[int]
    actions: Constant[int]
    row: Constant[int] = field(init=False)  # numbers stored for each feature
    store: Buffer = field(init=False)
    on: Local[Buffer] = field(init=False)  # where each active feature's row starts
    eligible: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.allocate(self.actions)

    def allocate(self, row: int) -> None:
        self.row = row
        self.store = np.zeros(self.agents * self.features.size * row)
        self.on = np.zeros(self.features.active, np.int64)
        self.eligible = np.zeros(self.agents * self.features.active, np.int64)

    @property
    def weights(self) -> Array:
        """A view of shape (agents, features, actions). Write to it between episodes only."""
        return self.store.reshape(self.agents, -1, self.row)[..., : self.actions]

    def finite(self) -> bool:
        return math.isfinite(self.store.sum())

    def frozen(self) -> "Linear":
        copy = Linear(features=self.features.lenient(), agents=self.agents, actions=self.actions)
        copy.weights[:] = self.weights
        return copy

    def raised(self, value: float, actions: int) -> "Linear":
        self.weights[:] += value / self.features.total()
        return self

    def start(self, agent: int, k: int) -> int:
        """Where the row of the k-th active feature starts."""
        return (agent * self.features.size + self.on[k]) * self.row

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.features.encode(state, self.on)
        for action in range(self.actions):
            q[action] = self.store[self.start(agent, 0) + action]
        for k in range(1, self.features.active):  # outermost, so that the actions' sums overlap
            row = self.start(agent, k)
            for action in range(self.actions):
                q[action] += self.store[row + action]

    def mark(self, agent: int, action: int) -> float:
        total = -0.0  # adding to this compiles to nothing, unlike adding to 0.0
        for k in range(self.features.active):
            i = self.eligible[agent * self.features.active + k] = self.start(agent, k) + action
            total += self.store[i]
        return total

    def update(self, agent: int, step: float, decay: float) -> None:
        step /= self.features.active
        for k in range(self.features.active):
            self.store[self.eligible[agent * self.features.active + k]] += step


class TracedLinear(Linear):
    """A feature's row holds its weights and then their traces, so both share a cache line."""

    cutoff: NonNegative = 0.01  # a trace below this is dropped at the next fold
    exclusive: Constant[bool] = False  # marking an action clears its features' other traces
    capacity: int = field(init=False)
    traced: Buffer = field(init=False)  # for each agent, a list of the weights with a trace
    live: Local[Buffer] = field(init=False)  # the lengths of those lists
    owed: Local[Buffer] = field(init=False)  # S
    scale: Local[Buffer] = field(init=False)  # g

    def __post_init__(self) -> None:
        self.capacity = self.features.size * self.actions + 1
        self.allocate(2 * self.actions)
        self.traced = np.zeros(self.agents * self.capacity, np.int32)
        self.live = np.zeros(self.agents, np.int64)
        self.owed, self.scale = np.zeros(self.agents), np.ones(self.agents)

    def finite(self) -> bool:
        return super().finite() and math.isfinite(self.owed.sum())

    def frozen(self) -> Linear:
        copy = super().frozen()
        traces = self.store.reshape(self.agents, -1, self.row)[..., self.actions :]
        copy.weights[:] += self.owed[:, None, None] * traces
        return copy

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.features.encode(state, self.on)
        for action in range(self.actions):
            q[action] = self.value(agent, action)

    def value(self, agent: int, action: int) -> float:
        i = self.start(agent, 0) + action
        weights, traces = self.store[i], self.store[i + self.actions]
        for k in range(1, self.features.active):
            i = self.start(agent, k) + action
            weights += self.store[i]
            traces += self.store[i + self.actions]
        return weights + self.owed[agent] * traces

    def mark(self, agent: int, action: int) -> float:
        owed, full = self.owed[agent], 1 / self.scale[agent]
        first = agent * self.capacity
        end = first + self.live[agent]
        total = 0.0
        for k in range(self.features.active):
            if self.exclusive:
                self.clear(self.start(agent, k), owed)
            i = self.start(agent, k) + action
            trace = self.store[i + self.actions]
            weight = self.store[i] + owed * trace
            total += weight
            self.store[i], self.store[i + self.actions] = weight - owed * full, full
            self.traced[end] = i
            end += trace == 0  # listed already otherwise; a branch here would be mispredicted
        self.live[agent] = end - first
        return total

    def clear(self, row: int, owed: float) -> None:
        for i in range(row, row + self.actions):
            trace = self.store[i + self.actions]
            self.store[i] += owed * trace
            self.store[i + self.actions] = min(trace, LISTED)

    def update(self, agent: int, step: float, decay: float) -> None:
        self.owed[agent] += step / self.features.active * self.scale[agent]
        self.scale[agent] *= decay
        if self.scale[agent] < FOLD_BELOW:
            self.fold(agent)

    def fold(self, agent: int) -> None:
        owed, scale = self.owed[agent], self.scale[agent]
        first = end = agent * self.capacity
        for k in range(first, first + self.live[agent]):
            i = self.traced[k]
            trace = self.store[i + self.actions]
            self.store[i] += owed * trace
            alive = trace * scale > self.cutoff
            self.store[i + self.actions] = trace * scale * KEPT[int(alive)]
            self.traced[end] = i
            end += alive
        self.live[agent], self.owed[agent], self.scale[agent] = end - first, 0.0, 1.0


def linear(
    features: Features, agents: int, actions: int, traced: bool, exclusive: bool = False
) -> Linear:
    if traced:
        return TracedLinear(features=features, agents=agents, actions=actions, exclusive=exclusive)
    return Linear(features=features, agents=agents, actions=actions)
