"""A grid with slippery moves, crossed from corner to corner."""

from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.core.random import Random
from headstart.core.records import Array, Probability
from headstart.core.task import Task, Variable

EAST = np.array([0, 1, 0, -1])  # how far each action moves along x
NORTH = np.array([1, 0, -1, 0])


class Gridworld(Task):
    """Each step pays -1. With probability `slip`, a uniformly random move replaces the action."""

    size: Annotated[int, Field(ge=2)] = 10
    slip: Probability = 0.2
    discount: Probability = 0.99

    actions = ("north", "east", "south", "west")

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(Variable(name, 0, self.size - 1, discrete=True) for name in "xy")

    def reset(self, state: Array, rng: Random) -> None:
        state[0] = state[1] = 0

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        action = rng.swap(action, self.slip, 4)
        edge = self.size - 1
        x = min(max(state[0] + EAST[action], 0), edge)
        y = min(max(state[1] + NORTH[action], 0), edge)
        state[0], state[1] = x, y
        return -1.0, x + y == 2 * edge
