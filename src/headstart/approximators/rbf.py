"""Radial basis functions: Gaussians on a grid, over all variables jointly or over one at a time.

    Q(s, a) = Σ_i w[i, a] φ_i(s),    φ_i(s) ∝ exp(-|s - c_i|² / 2σ²).

Distances are measured in tile widths, as `headstart.approximators.tiles` defines them. Only the
centres within about 3σ count, and their φ are scaled to sum to 1 in each grid, so that equal
weights give a flat function. The step size is divided by |φ|², so that α = 1 removes an error.
A trace is replaced wherever the new one is larger.
"""

import math
from dataclasses import field, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.approximators.base import Approximator, check_size
from headstart.approximators.linear import Features, Linear, TracedLinear
from headstart.approximators.tiles import tile_width
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Count
from headstart.core.task import Task, Variable

MAX_ACTIVE = 20_000  # they are listed on the stack, and all are visited at each decision


class Rbf(Approximator):
    tiles: Count | None = 8  # widths across each variable's range; None takes the variables' own
    centres: Annotated[int, Field(ge=1, le=64)] = 2  # to a tile's width
    sigma: Annotated[float, Field(ge=0.05, le=4)] = 0.33  # in tile widths
    joint: bool = True

    @property
    def window(self) -> int:
        """How many centres along one variable are near enough to count."""
        return math.ceil(6 * self.sigma * self.centres - 1e-9)

    def spacing(self, variable: Variable) -> float:
        return tile_width(variable, self.tiles) / self.centres

    def count(self, variable: Variable) -> int:
        """The centres along a variable. Half a window of them lie beyond each end."""
        return math.ceil((variable.high - variable.low) / self.spacing(variable)) + self.window

    def check(self, task: Task) -> None:
        counts = [self.count(variable) for variable in task.variables]
        remedy = "Set approximator.joint=false" if self.joint else "Lower approximator.centres"
        active = self.window ** len(counts) if self.joint else self.window * len(counts)
        if active * task.agents > MAX_ACTIVE:
            problem = f"too many Gaussians overlap in {len(counts)} variables"
            raise SettingError("approximator", f"{problem}. {remedy}")
        features = math.prod(counts) if self.joint else sum(counts)
        check_size(features * len(task.actions) * task.agents, remedy)

    def build(self, task: Task, traced: bool, rng: Random) -> Linear:
        kind = TracedGraded if traced else Graded
        features = Gaussians(variables=task.variables, grid=self)
        return kind(features=features, agents=task.agents, actions=len(task.actions))


class Gaussians(Features):
    """`encode` also leaves each active feature's φ in `level`, and |φ|² in `norm`."""

    variables: tuple[Variable, ...]
    grid: Rbf
    groups: Constant[int] = field(init=False)  # sets of variables that share a grid
    group_size: Constant[int] = field(init=False)
    window: Constant[int] = field(init=False)
    sharpness: float = field(init=False)  # 1 / 2σ², with σ in spacings
    norm: float = field(init=False, default=1.0)
    low: Buffer = field(init=False)
    scale: Buffer = field(init=False)  # centres to a unit
    span: Buffer = field(init=False)  # the range, in spacings
    first: Buffer = field(init=False)  # where each group's features start
    stride: Buffer = field(init=False)
    bell: Local[Buffer] = field(init=False)
    level: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        grid, n = self.grid, len(self.variables)
        self.groups, self.group_size = (1, n) if grid.joint else (n, 1)
        self.window, self.sharpness = grid.window, 0.5 / (grid.sigma * grid.centres) ** 2
        self.low = np.array([v.low for v in self.variables], float)
        self.scale = np.array([1 / grid.spacing(v) for v in self.variables])
        self.span = np.array([(v.high - v.low) / grid.spacing(v) for v in self.variables])
        counts = np.reshape([grid.count(v) for v in self.variables], (self.groups, -1))
        sizes = counts.prod(axis=1)
        self.first = sizes.cumsum() - sizes
        self.stride = (counts.cumprod(axis=1) // counts).ravel()
        self.size, self.active = int(sizes.sum()), self.groups * self.window**self.group_size
        self.bell, self.level = np.zeros(self.window), np.zeros(self.active)

    def lenient(self) -> "Gaussians":
        return replace(self)  # a copy, because `encode` writes into `level`

    def total(self) -> int:
        return self.groups

    def encode(self, state: Array, on: Buffer) -> None:
        for group in range(self.groups):
            start, n = group * (self.active // self.groups), 1
            on[start], self.level[start] = self.first[group], 1.0
            for d in range(group * self.group_size, (group + 1) * self.group_size):
                centre = self.measure(d, state[d])
                # An outer product in place: the block that it reads is written last.
                for k in range(self.window - 1, -1, -1):
                    for i in range(start, start + n):
                        on[i + k * n] = on[i] + (centre + k) * self.stride[d]
                        self.level[i + k * n] = self.level[i] * self.bell[k]
                n *= self.window
        norm = 0.0
        for i in range(self.active):
            norm += self.level[i] ** 2
        self.norm = norm

    def measure(self, d: int, value: float) -> int:
        """Fill `bell` with the Gaussians of variable d's window. Return the first one's number."""
        place = min(max((value - self.low[d]) * self.scale[d], 0.0), self.span[d])
        centre = int(place)
        # From one centre to the next, a Gaussian changes by a ratio that itself shrinks evenly.
        distance = place - centre + self.window / 2 - 1
        ratio = math.exp(self.sharpness * (2 * distance - 1))
        shrink = math.exp(-2 * self.sharpness)
        height, total = 1.0, 0.0
        for k in range(self.window):
            self.bell[k] = height
            total += height
            height *= ratio
            ratio *= shrink
        for k in range(self.window):
            self.bell[k] *= 1 / total
        return centre


class Graded(Linear):
    """A linear function of features that are on by degrees, without traces."""

    features: Gaussians
    gradient: Local[Buffer] = field(init=False)  # φ / |φ|² at each agent's last decision

    def __post_init__(self) -> None:
        super().__post_init__()
        self.gradient = np.zeros(self.agents * self.features.active)

    def frozen(self) -> "Graded":
        return graded(super().frozen())

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.features.encode(state, self.on)
        for action in range(self.actions):
            q[action] = 0.0
        for k in range(self.features.active):  # outermost, so that the actions' sums overlap
            row, level = self.start(agent, k), self.features.level[k]
            for action in range(self.actions):
                q[action] += self.store[row + action] * level

    def mark(self, agent: int, action: int) -> float:
        first, share, total = agent * self.features.active, 1 / self.features.norm, 0.0
        for k in range(self.features.active):
            i, level = self.start(agent, k) + action, self.features.level[k]
            self.eligible[first + k], self.gradient[first + k] = i, level * share
            total += self.store[i] * level
        return total

    def update(self, agent: int, step: float, decay: float) -> None:
        for k in range(agent * self.features.active, (agent + 1) * self.features.active):
            self.store[self.eligible[k]] += step * self.gradient[k]


class TracedGraded(TracedLinear):
    """The same with delayed traces. A fresh one is φ / |φ|², times the `active` of `update`."""

    features: Gaussians

    def frozen(self) -> Graded:
        return graded(super().frozen())

    def value(self, agent: int, action: int) -> float:
        total, owed = 0.0, self.owed[agent]
        for k in range(self.features.active):
            i = self.start(agent, k) + action
            total += (self.store[i] + owed * self.store[i + self.actions]) * self.features.level[k]
        return total

    def mark(self, agent: int, action: int) -> float:
        full = self.features.active / (self.features.norm * self.scale[agent])
        first = agent * self.capacity
        end = first + self.live[agent]
        for k in range(self.features.active):
            i = self.start(agent, k) + action
            old = self.store[i + self.actions]
            new = max(old, full * self.features.level[k])
            self.store[i] -= self.owed[agent] * (new - old)
            self.store[i + self.actions] = new
            self.traced[end] = i
            end += old == 0 < new
        self.live[agent] = end - first
        return self.value(agent, action)


def graded(function: Linear) -> Graded:
    assert isinstance(function.features, Gaussians)
    copy = Graded(features=function.features, agents=function.agents, actions=function.actions)
    copy.weights[:] = function.weights
    return copy
