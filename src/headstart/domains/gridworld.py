"""A grid with slippery moves, crossed from corner to corner."""

from dataclasses import field
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.core.compile.compiler import Buffer
from headstart.core.random import Random
from headstart.core.records import Array, Probability
from headstart.core.task import Task, Variable

EAST = (0, 1, 0, -1)  # how far each action moves along x
NORTH = (1, 0, -1, 0)


@cache
def moves(size: int) -> Array:
    """The coordinate after a move, flattened from shape (coordinate, action, axis)."""
    ends = np.arange(size)[:, None, None] + np.transpose([EAST, NORTH])
    return ends.clip(0, size - 1).ravel()


@cache
def coordinates(size: int) -> tuple[Variable, ...]:
    return tuple(Variable(name, 0, size - 1, discrete=True) for name in "xy")


class Gridworld(Task):
    """Each step pays -1. With probability `slip`, a uniformly random move replaces the action."""

    size: Annotated[int, Field(ge=2, le=100_000)] = 10
    slip: Probability = 0.2
    discount: Probability = 0.99
    moved: Buffer = field(init=False)

    actions = ("north", "east", "south", "west")

    def __post_init__(self) -> None:
        self.moved = moves(self.size)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return coordinates(self.size)

    def reset(self, state: Array, rng: Random) -> None:
        state[0] = state[1] = 0

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        action = rng.swap(action, self.slip, 4)
        x, y = self.moved[8 * state[0] + 2 * action], self.moved[8 * state[1] + 2 * action + 1]
        state[0], state[1] = x, y
        return -1.0, x + y == 2 * (self.size - 1)
