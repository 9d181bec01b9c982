"""Mountain Cars with a hand brake (Taylor, Kuhlmann & Stone 2008).

The extra action stops the car at once and lasts five steps. The paper says no more, so we hold
the car still for that time and charge each step.
"""

from dataclasses import field, replace

import numpy as np

from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.domains.mountain_car import Car, MountainCar, MountainCar3D

BRAKING_STEPS = 5


class BrakedCar(Car):
    """A Mountain Car with one more action, the brake, which comes last."""

    car: Car = field(init=False)
    brake: int = field(init=False)
    braked: bool = field(init=False, default=False)

    def fit_brake_to(self, kind: type[Car]) -> None:
        self.car = kind(power=self.power, goal=self.goal, start_spread=self.start_spread)
        self.brake = len(self.car.actions)

    def reset(self, state: Array, rng: Random) -> None:
        self.car.reset(state, rng)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        self.braked = action == self.brake
        if not self.braked:
            return self.car.step(state, action, rng)
        for velocity in range(len(state) // 2, len(state)):
            state[velocity] = 0.0
        return -1.0 * BRAKING_STEPS, False

    def duration(self) -> int:
        return BRAKING_STEPS if self.braked else 1

    def hand_coded(self, source: Task) -> dict[str, Mapping]:
        """The plain cars' mappings. The brake maps to the source's brake, or else to neutral."""
        if isinstance(source, BrakedCar):
            plain, twin = source.car, source.brake
        elif isinstance(source, Car):
            plain, twin = source, source.actions.index("neutral")
        else:
            return {}
        mappings = {}
        for name, mapping in self.car.hand_coded(plain).items():
            actions = np.zeros((len(mapping.actions), len(self.actions), len(source.actions)))
            actions[:, : self.brake, : len(plain.actions)] = mapping.actions
            actions[:, self.brake, twin] = 1
            mappings[name] = replace(mapping, actions=actions)
        return mappings


class HandBrake(BrakedCar):
    variables = MountainCar.variables
    actions = (*MountainCar.actions, "brake")

    def __post_init__(self) -> None:
        self.fit_brake_to(MountainCar)


class HandBrake3D(BrakedCar):
    variables = MountainCar3D.variables
    actions = (*MountainCar3D.actions, "brake")

    def __post_init__(self) -> None:
        self.fit_brake_to(MountainCar3D)
