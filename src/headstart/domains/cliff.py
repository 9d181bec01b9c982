"""A cliff along one edge of a grid. Each task picks the edge, and the direction to walk it in."""

from dataclasses import field, replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from headstart.core.model import Model
from headstart.core.random import Random
from headstart.core.records import Array, Count, Probability
from headstart.core.task import Task, Variable
from headstart.domains.gridworld import EAST, NORTH

NO_CLIFF = 4  # what the sensor reads when no neighbouring cell is cliff


class Cliff(Task):
    """Start and goal are the corners of one edge, and the cells between them are the cliff.

    A step pays -1, and the goal ends the episode. A step into the cliff pays -100 and leads back
    to the start. `sensor` is the action that would step into the cliff, or 4 if none would.
    """

    size: Annotated[int, Field(ge=3, le=100)] = 5
    edge: Annotated[int, Field(ge=0, le=3)] = 2  # north, east, south or west
    reverse: bool = False
    discount: Probability = 0.95
    max_steps: Count | None = 500
    cliff: Array = field(init=False)  # (x, y)
    sensor: Array = field(init=False)  # (x, y)
    start: Array = field(init=False)
    goal: Array = field(init=False)

    actions = ("north", "east", "south", "west")
    step_reward = -1.0
    goal_reward = -1.0
    cliff_reward = -100.0

    def __post_init__(self) -> None:
        along = np.arange(self.size)[:: -1 if self.reverse else 1]
        across = np.full(self.size, self.size - 1 if self.edge < 2 else 0)
        cells = np.column_stack((across, along) if self.edge % 2 else (along, across))
        self.start, self.goal = cells[0], cells[-1]
        self.cliff = np.zeros((self.size, self.size), bool)
        self.cliff[*cells[1:-1].T] = True
        self.sensor = np.full((self.size, self.size), NO_CLIFF)
        padded = np.pad(self.cliff, 1)
        for action in range(4):
            ahead = np.roll(padded, (-EAST[action], -NORTH[action]), axis=(0, 1))
            self.sensor[ahead[1:-1, 1:-1]] = action

    @property
    def variables(self) -> tuple[Variable, ...]:
        place = (Variable(name, 0, self.size - 1, discrete=True) for name in "xy")
        return (*place, Variable("sensor", 0, NO_CLIFF, discrete=True))

    def sample(self, rng: Random) -> Self:
        return replace(self, edge=rng.integer(4), reverse=rng.random() < 0.5)

    def model(self) -> Model:
        cells = np.argwhere(~self.cliff)
        states = np.column_stack((cells, self.sensor[*cells.T]))
        return Model.deterministic(self, states, (cells == self.start).all(axis=1).astype(float))

    def place(self, state: Array, x: int, y: int) -> None:
        state[0], state[1], state[2] = x, y, self.sensor[x, y]

    def reset(self, state: Array, rng: Random) -> None:
        self.place(state, self.start[0], self.start[1])

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        x = min(max(state[0] + EAST[action], 0), self.size - 1)
        y = min(max(state[1] + NORTH[action], 0), self.size - 1)
        if self.cliff[x, y]:
            self.reset(state, rng)
            return self.cliff_reward, False
        if x == self.goal[0] and y == self.goal[1]:
            self.reset(state, rng)
            return self.goal_reward, not self.continuing
        self.place(state, x, y)
        return self.step_reward, False


class ContinuingCliff(Cliff):
    """A step pays nothing. The goal pays 10 and leads back to the start, so nothing ever ends."""

    max_steps: Count | None = 100

    continuing = True
    step_reward = 0.0
    goal_reward = 10.0
