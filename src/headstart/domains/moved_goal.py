"""The slippery grid with its start in the middle and its goal anywhere.

Two such tasks have the same dynamics, so only their rewards can tell them apart.
"""

from dataclasses import field, replace
from typing import Self

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Natural
from headstart.domains.gridworld import Gridworld


class MovedGoal(Gridworld):
    size: int = 11
    goal: tuple[Natural, Natural] | None = None  # (x, y); None draws a cell of the border
    step_reward: float = -0.01
    goal_reward: float = 1.0
    goal_x: int = field(init=False)
    goal_y: int = field(init=False)

    def __post_init__(self) -> None:
        if not 3 <= self.size <= 100_000:
            raise SettingError("size", f"should be from 3 to 100,000, not {self.size}")
        super().__post_init__()
        self.goal_x, self.goal_y = self.goal or (0, 0)
        if max(self.goal_x, self.goal_y) >= self.size:
            raise SettingError("goal", f"lies outside a grid of size {self.size}")
        if self.goal_x == self.goal_y == self.size // 2:
            raise SettingError("goal", "is the start")

    def sample(self, rng: Random) -> Self:
        if self.goal is not None:
            return self
        last = self.size - 1
        i = rng.integer(last)
        return replace(
            self, goal=((i, 0), (last, i), (last - i, last), (0, last - i))[rng.integer(4)]
        )

    def reset(self, state: Array, rng: Random) -> None:
        state[0] = state[1] = self.size // 2

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        action = rng.swap(action, self.slip, 4)
        x, y = self.moved[8 * state[0] + 2 * action], self.moved[8 * state[1] + 2 * action + 1]
        state[0], state[1] = x, y
        arrived = x == self.goal_x and y == self.goal_y
        return self.goal_reward if arrived else self.step_reward, arrived
