"""An even grid over a task's states, on which values are kept and between which they are read.

A continuous variable has `points` points from one end of its range to the other, and values
between them are interpolated linearly. A discrete variable has a point for each of its values.

Distances are measured in shares of each range, and two states are as alike as the kernel

    k(s, x) = exp(-‖s - x‖² / breadth²)

says. It is cut to zero below 0.01, and between different values of a discrete variable.
"""

import math
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component
from headstart.core.records import Array
from headstart.core.task import Variable

FAINTEST = 0.01
REACH = math.sqrt(-math.log(FAINTEST))  # the kernel falls to that at this many breadths


def axis_points(variable: Variable, points: int) -> int:
    return int(variable.high - variable.low) + 1 if variable.discrete else points


class Grid(Component):
    """`corners` and `near` leave points in `found`, and their weights in `weights`."""

    variables: tuple[Variable, ...]
    points: int
    breadth: float
    dimensions: int = field(init=False)
    size: int = field(init=False)
    # For each variable:
    low: Buffer = field(init=False)
    spacing: Buffer = field(init=False)
    last: Buffer = field(init=False)  # the index of its last point
    stride: Buffer = field(init=False)
    breadths: Buffer = field(init=False)  # between two neighbouring points
    states: Array = field(init=False)  # of the points
    found: Buffer = field(init=False)
    weights: Buffer = field(init=False)

    def __post_init__(self) -> None:
        shape = np.array([axis_points(v, self.points) for v in self.variables])
        discrete = np.array([v.discrete for v in self.variables])
        self.dimensions, self.size, self.last = len(shape), int(shape.prod()), shape - 1
        self.low = np.array([v.low for v in self.variables], float)
        ranges = np.array([v.high - v.low or 1.0 for v in self.variables])
        self.spacing = np.where(discrete, 1.0, ranges / (self.points - 1))
        self.breadths = np.where(discrete, 2 * REACH, 1 / ((self.points - 1) * self.breadth))
        self.stride = self.size // np.cumprod(shape)
        self.states = self.low + self.spacing * np.argwhere(np.ones(shape, bool))
        self.found, self.weights = np.zeros(self.size, np.int64), np.zeros(self.size)

    def place(self, state: Array, d: int) -> float:
        """Where `state` lies along variable d, counted in points and kept inside the grid."""
        return min(max((state[d] - self.low[d]) / self.spacing[d], 0.0), self.last[d])

    def corners(self, state: Array) -> int:
        """Find the points from which `state` is interpolated, and return their number."""
        n, self.found[0], self.weights[0] = 1, 0, 1.0
        for d in range(self.dimensions):
            place = self.place(state, d)
            below = int(place + 1e-9)  # rounding must not move a state off its own point
            share = place - below
            for i in range(n):
                self.found[i] += below * self.stride[d]
            if share > 1e-9:
                for i in range(n):
                    self.found[n + i] = self.found[i] + self.stride[d]
                    self.weights[n + i] = self.weights[i] * share
                    self.weights[i] *= 1 - share
                n *= 2
        return n

    def near(self, state: Array) -> int:
        """Find the points within the kernel's reach of `state`, and return their number."""
        n, self.found[0], self.weights[0] = 1, 0, 0.0  # the weights are squared distances at first
        for d in range(self.dimensions):
            place, stride, breadths = self.place(state, d), self.stride[d], self.breadths[d]
            nearest, span = int(place + 0.5), REACH / breadths
            first, last = math.ceil(place - span), math.floor(place + span)
            before = n
            for i in range(before):
                for index in range(max(first, 0), min(last, self.last[d]) + 1):
                    squared = self.weights[i] + ((index - place) * breadths) ** 2
                    if index != nearest and squared <= REACH**2:
                        self.found[n], self.weights[n] = self.found[i] + index * stride, squared
                        n += 1
                self.found[i] += nearest * stride
                self.weights[i] += ((nearest - place) * breadths) ** 2
        kept = 0
        for i in range(n):
            if self.weights[i] <= REACH**2:
                self.found[kept], self.weights[kept] = self.found[i], math.exp(-self.weights[i])
                kept += 1
        return kept
