"""A robot in the unit square seeks a source of heat, which lies elsewhere in each task."""

import math
from dataclasses import field, replace
from typing import Self

from headstart.core.random import Random
from headstart.core.records import Array, Count, NonNegative, Positive, Probability
from headstart.core.task import Task, Variable

TURN = math.pi / 6
MARGIN = 0.1  # the source is at least this far from the walls


class Heat(Task):
    """Each step pays -1, and turns the robot or moves it. Coming within `reach` ends the episode.

    At distance d the intensity is exp(-2d). `gradient` is the direction in which it grows,
    relative to the heading. Both are sensed with Gaussian noise, of `noise` times their range.
    """

    source_x: Probability = 0.5
    source_y: Probability = 0.5
    reach: Positive = 0.1
    speed: Positive = 0.05
    noise: NonNegative = 0.03
    discount: Probability = 0.97
    max_steps: Count | None = 500
    distance: float = field(init=False, default=0.0)

    variables = (
        Variable("x", 0.0, 1.0),
        Variable("y", 0.0, 1.0),
        Variable("heading", -math.pi, math.pi),
        Variable("intensity", 0.0, 1.0),
        Variable("gradient", -math.pi, math.pi),
    )
    actions = ("left", "forward", "right")

    def sample(self, rng: Random) -> Self:
        x, y = (rng.uniform(MARGIN, 1 - MARGIN) for _ in range(2))
        return replace(self, source_x=x, source_y=y)

    def wrapped(self, angle: float) -> float:
        return (angle + math.pi) % math.tau - math.pi

    def sense(self, state: Array, rng: Random) -> None:
        dx, dy = self.source_x - state[0], self.source_y - state[1]
        self.distance = math.sqrt(dx * dx + dy * dy)
        intensity = math.exp(-2 * self.distance) + self.noise * rng.normal()
        gradient = math.atan2(dy, dx) - state[2] + self.noise * math.tau * rng.normal()
        state[3], state[4] = min(max(intensity, 0.0), 1.0), self.wrapped(gradient)

    def reset(self, state: Array, rng: Random) -> None:
        state[0], state[1], state[2] = rng.random(), rng.random(), rng.uniform(-math.pi, math.pi)
        self.sense(state, rng)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        if action == 1:
            state[0] = min(max(state[0] + self.speed * math.cos(state[2]), 0.0), 1.0)
            state[1] = min(max(state[1] + self.speed * math.sin(state[2]), 0.0), 1.0)
        else:
            state[2] = self.wrapped(state[2] + (1 - action) * TURN)
        self.sense(state, rng)
        return -1.0, self.distance < self.reach
