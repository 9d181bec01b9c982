"""A table of values: one feature for each combination of the variables."""

import math
from contextlib import suppress
from dataclasses import field, replace

import numpy as np

from headstart.approximators.base import MAX_WEIGHTS, Approximator, check_size
from headstart.approximators.linear import Features, Linear, linear
from headstart.approximators.tiles import Tiles
from headstart.core.compile.compiler import Buffer, Constant
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task, Variable


def bins(variable: Variable) -> int:
    span = variable.high - variable.low
    if variable.discrete:
        return round(span) + 1
    assert variable.width is not None
    return math.ceil(span / variable.width)


class Cells(Features):
    """Numbers the states in row-major order. Continuous variables are cut into bins."""

    variables: tuple[Variable, ...]
    strict: Constant[bool] = False  # refuse a state out of range, or take the nearest cell
    dimensions: Constant[int] = field(init=False)
    binned: Constant[bool] = field(init=False)
    low: Buffer = field(init=False)
    width: Buffer = field(init=False)
    shape: Buffer = field(init=False)

    def __post_init__(self) -> None:
        self.binned = not all(v.discrete for v in self.variables)
        self.low = np.array([v.low for v in self.variables], float if self.binned else int)
        self.width = np.array([1 if v.discrete else v.width for v in self.variables], float)
        self.shape = np.array([bins(v) for v in self.variables])
        self.dimensions, self.active = len(self.variables), 1
        self.size = math.prod(self.shape.tolist())

    def lenient(self) -> "Cells":
        return replace(self, strict=False)

    def states(self) -> Array:
        """The state at the centre of each cell, in the order of their indices."""
        centre = np.array([0.0 if v.discrete else 0.5 for v in self.variables])
        cells = np.indices(self.shape.tolist()).reshape(self.dimensions, -1).T
        return np.ascontiguousarray(self.low + (cells + centre) * self.width)

    def encode(self, state: Array, on: Buffer) -> None:
        index = 0
        for d in range(self.dimensions):
            offset = state[d] - self.low[d]
            cell = int(offset / self.width[d]) if self.binned else int(offset)
            if not 0 <= cell < self.shape[d]:
                if self.strict:
                    raise ValueError(
                        "a discrete variable has left the range that its task declares"
                    )
                cell = min(max(cell, 0), self.shape[d] - 1)
            index = index * self.shape[d] + cell
        on[0] = index


class Table(Approximator):
    """One value for each state and action. A continuous variable needs a `width` for its bins."""

    def check(self, task: Task) -> None:
        for variable in task.variables:
            if not variable.discrete and variable.width is None:
                problem = f"a table cannot hold the continuous variable '{variable.name}'"
                raise SettingError("approximator", f"{problem}. {instead(task)}")
        weights = math.prod(map(bins, task.variables)) * len(task.actions) * task.agents
        if weights > MAX_WEIGHTS:
            check_size(weights, instead(task))

    def build(self, task: Task, traced: bool, rng: Random) -> Linear:
        cells = Cells(variables=task.variables, strict=all(v.discrete for v in task.variables))
        return linear(cells, task.agents, len(task.actions), traced)


def instead(task: Task) -> str:
    """The advice to use the first approximator that can hold the task."""
    for name, tiles in (("tiles", Tiles()), ("separate_tiles", Tiles(joint=False))):
        with suppress(SettingError):
            tiles.check(task)
            return f"Use approximator={name}"
    return "Use approximator=network"
