"""A table of values: one feature for each combination of the variables."""

import math
from dataclasses import field

import numpy as np

from headstart.approximators.base import Approximator, check_size
from headstart.approximators.linear import Features, Linear, linear
from headstart.core.compiler import Buffer, Constant
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task, Variable


def bins(variable: Variable) -> int:
    span = variable.high - variable.low
    if variable.discrete:
        return round(span) + 1
    if variable.width is None:
        raise SettingError(
            "approximator",
            f"a table cannot hold the continuous variable '{variable.name}'. "
            "Use approximator=tiles",
        )
    return math.ceil(span / variable.width)


class Cells(Features):
    """Numbers the states in row-major order. Continuous variables are cut into bins."""

    variables: tuple[Variable, ...]
    dimensions: Constant[int] = field(init=False)
    low: Buffer = field(init=False)
    scale: Buffer = field(init=False)
    shape: Buffer = field(init=False)

    def __post_init__(self) -> None:
        self.shape = np.array([bins(v) for v in self.variables], np.int64)
        self.low = np.array([v.low for v in self.variables], float)
        self.scale = np.array([1.0 if v.discrete else 1 / (v.width or 1) for v in self.variables])
        self.dimensions, self.active = len(self.variables), 1
        self.size = math.prod(self.shape.tolist())

    def states(self) -> Array:
        """A state in each cell, in the order of their indices."""
        centre = np.array([0.0 if v.discrete else 0.5 for v in self.variables])
        cells = np.indices(self.shape.tolist()).reshape(self.dimensions, -1).T
        return np.ascontiguousarray(self.low + (cells + centre) / self.scale)

    def encode(self, state: Array, on: Buffer) -> None:
        index = 0
        for d in range(self.dimensions):
            cell = int((state[d] - self.low[d]) * self.scale[d])
            index = index * self.shape[d] + min(max(cell, 0), self.shape[d] - 1)
        on[0] = index


class Table(Approximator):
    def check(self, task: Task) -> None:
        states = math.prod(bins(variable) for variable in task.variables)
        check_size(states * len(task.actions) * task.agents, "Use approximator=tiles")

    def build(self, task: Task, traced: bool, rng: Random) -> Linear:
        return linear(Cells(variables=task.variables), task.agents, len(task.actions), traced)
