"""Mountain Car in two dimensions (Moore 1990) and in three (Taylor, Kuhlmann & Stone 2008).

Along each axis, v ← clip(v + push - 0.0025 cos 3p) and then p ← clip(p + v). A step pays -1.
The 2008 paper prints gravity as 0.025; its code, and everyone else's, uses 0.0025.
"""

import math
from dataclasses import replace
from typing import Self

from headstart.core.mapping import Mapping, View
from headstart.core.random import Random
from headstart.core.records import Array, Count, NonNegative, Positive, Probability
from headstart.core.task import Task, Variable

LEFT_WALL, RIGHT_WALL, BOTTOM = -1.2, 0.6, -math.pi / 6
TOP_SPEED, GRAVITY = 0.07, 0.0025


def position(name: str) -> Variable:
    return Variable(name, LEFT_WALL, RIGHT_WALL)


def velocity(name: str) -> Variable:
    return Variable(f"{name}_velocity", -TOP_SPEED, TOP_SPEED)


class Car(Task):
    """What the two cars share: the motion along one axis."""

    power: Positive = 0.001
    power_spread: Probability = 0.0  # tasks differ in power by up to this share, either way
    goal: float = 0.5  # beyond the right wall, it is never reached
    start_spread: NonNegative = 0.0  # the car starts at rest, up to this far from the bottom
    max_steps: Count | None = 5000

    def sample(self, rng: Random) -> Self:
        if not self.power_spread:
            return self
        power = self.power * (1 + self.power_spread * rng.uniform(-1.0, 1.0))
        return replace(self, power=power, power_spread=0.0)

    def start(self, rng: Random) -> float:
        return max(BOTTOM + self.start_spread * rng.uniform(-1.0, 1.0), LEFT_WALL)

    def roll(self, p: float, v: float, push: int) -> tuple[float, float]:
        v += push * self.power - GRAVITY * math.cos(3 * p)
        v = min(max(v, -TOP_SPEED), TOP_SPEED)
        p += v
        if p <= LEFT_WALL or p >= RIGHT_WALL:
            return min(max(p, LEFT_WALL), RIGHT_WALL), 0.0
        return p, v


class MountainCar(Car):
    """A weak car must swing back and forth to climb a hill. `Car` lists the arguments.

    >>> task = MountainCar(power=0.002)
    >>> task.names, task.actions
    (('x', 'x_velocity'), ('left', 'neutral', 'right'))
    """

    variables = (position("x"), velocity("x"))
    actions = ("left", "neutral", "right")

    def reset(self, state: Array, rng: Random) -> None:
        state[0], state[1] = self.start(rng), 0.0

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        state[0], state[1] = self.roll(state[0], state[1], action - 1)
        return -1.0, state[0] >= self.goal


class MountainCar3D(Car):
    """The same hill along two axes, with the goal in a corner. `Car` lists the arguments.

    >>> MountainCar3D().names
    ('x', 'y', 'x_velocity', 'y_velocity')
    """

    variables = (position("x"), position("y"), velocity("x"), velocity("y"))
    actions = ("neutral", "west", "east", "south", "north")

    def reset(self, state: Array, rng: Random) -> None:
        state[0], state[1], state[2], state[3] = self.start(rng), self.start(rng), 0.0, 0.0

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        state[0], state[2] = self.roll(state[0], state[2], (action == 2) - (action == 1))
        state[1], state[3] = self.roll(state[1], state[3], (action == 4) - (action == 3))
        return -1.0, state[0] >= self.goal and state[1] >= self.goal

    def hand_coded(self, source: Task) -> dict[str, Mapping]:
        if not isinstance(source, MountainCar):
            return {}
        x_plane = {"x": "x", "x_velocity": "x_velocity"}
        y_plane = {"y": "x", "y_velocity": "x_velocity"}
        idle = dict.fromkeys(self.actions, "neutral")
        along_x, along_y = {"west": "left", "east": "right"}, {"south": "left", "north": "right"}
        both = idle | along_x | along_y
        return {
            # The paper's mapping: a push is mapped in both planes, although it acts in one.
            "hand_coded": Mapping.from_views(
                self, source, View(x_plane, both), View(y_plane, both)
            ),
            "per_plane": Mapping.from_views(
                self, source, View(x_plane, idle | along_x), View(y_plane, idle | along_y)
            ),
        }
