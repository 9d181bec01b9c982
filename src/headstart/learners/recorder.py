"""Keeping a sample of a run's transitions."""

from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Component
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.learners.base import Transitions, no_transitions


class Recorder(Component):
    """Is shown each transition of a run. This base class keeps none."""

    def before(self, state: Array, action: int) -> None:
        """`action` is about to be taken in `state`."""

    def after(self, state: Array, reward: float, terminated: bool) -> None:
        """It led to `state`."""

    def transitions(self, dimensions: int) -> Transitions:
        return no_transitions(dimensions)


class Sampler(Recorder):
    """A uniform sample of at most `capacity` transitions (reservoir sampling), in time order."""

    capacity: int
    dimensions: int
    rng: Random = field(default_factory=Random)
    seen: int = field(init=False, default=0)
    slot: int = field(init=False, default=0)
    rows: Array = field(init=False)  # time, action, reward, terminated, state, next state

    def __post_init__(self) -> None:
        self.rows = np.empty((self.capacity, 4 + 2 * self.dimensions))

    def before(self, state: Array, action: int) -> None:
        self.slot = self.seen if self.seen < self.capacity else self.rng.integer(self.seen + 1)
        if self.slot < self.capacity:
            self.rows[self.slot, 0], self.rows[self.slot, 1] = self.seen, action
            for d in range(self.dimensions):
                self.rows[self.slot, 4 + d] = state[d]
        self.seen += 1

    def after(self, state: Array, reward: float, terminated: bool) -> None:
        if self.slot < self.capacity:
            self.rows[self.slot, 2], self.rows[self.slot, 3] = reward, terminated
            for d in range(self.dimensions):
                self.rows[self.slot, 4 + self.dimensions + d] = state[d]

    def transitions(self, dimensions: int) -> Transitions:
        rows = self.rows[: self.seen]
        rows = rows[np.argsort(rows[:, 0])]
        return Transitions(
            states=rows[:, 4 : 4 + dimensions].copy(),
            actions=rows[:, 1].astype(np.int64),
            rewards=rows[:, 2].copy(),
            next_states=rows[:, 4 + dimensions :].copy(),
            terminated=rows[:, 3].astype(bool),
        )
