"""A torus with its goal elsewhere in each task, and a compass that points to it."""

from dataclasses import field, replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from headstart.core.model import Model
from headstart.core.random import Random
from headstart.core.records import Array, Count, Natural, Probability
from headstart.core.task import Task, Variable
from headstart.domains.gridworld import EAST, NORTH


class Beacon(Task):
    """Episodes start anywhere but at the goal, and each step pays -1.

    `x` and `y` determine the best action within a task, but say nothing about it across tasks.
    `goal_x` and `goal_y`, the signs of the shortest way to the goal, mean the same in every task.
    `colour` is a random bit for each task, and `decor` one for each cell of each task.
    """

    size: Annotated[int, Field(ge=3, le=100)] = 7
    layout: Natural = 0  # the seed of the goal, the colour and the decor
    discount: Probability = 0.95
    max_steps: Count | None = 500
    goal: int = field(init=False)  # cells are numbered x · size + y
    views: Array = field(init=False)  # the state in each cell

    actions = ("north", "east", "south", "west")
    domain_relevant = ("goal_x", "goal_y")

    def __post_init__(self) -> None:
        rng, n = np.random.default_rng(self.layout), self.size
        cells = np.indices((n, n)).reshape(2, -1).T
        self.goal = int(rng.integers(n * n))
        compass = np.sign((cells[self.goal] - cells + n // 2) % n - n // 2)
        colour, decor = np.full(n * n, rng.integers(2)), rng.integers(2, size=n * n)
        self.views = np.ascontiguousarray(np.column_stack((cells, compass, colour, decor)))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (
            *(Variable(name, 0, self.size - 1, discrete=True) for name in ("x", "y")),
            *(Variable(name, -1, 1, discrete=True) for name in ("goal_x", "goal_y")),
            *(Variable(name, 0, 1, discrete=True) for name in ("colour", "decor")),
        )

    def sample(self, rng: Random) -> Self:
        return replace(self, layout=rng.integer(2**32))

    def same_as(self, other: Task) -> bool:
        return isinstance(other, Beacon) and (self.size, self.goal) == (other.size, other.goal)

    def model(self) -> Model:
        elsewhere = np.arange(len(self.views)) != self.goal
        return Model.deterministic(self, self.views, elsewhere / elsewhere.sum())

    def place(self, state: Array, cell: int) -> None:
        for i in range(len(state)):
            state[i] = self.views[cell, i]

    def reset(self, state: Array, rng: Random) -> None:
        cells = self.size**2
        self.place(state, (self.goal + 1 + rng.integer(cells - 1)) % cells)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        n = self.size
        cell = (state[0] + EAST[action]) % n * n + (state[1] + NORTH[action]) % n
        self.place(state, cell)
        return -1.0, cell == self.goal
