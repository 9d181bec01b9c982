"""A domain of your own: a boat crosses a river to a dock that lies elsewhere in each task."""

from dataclasses import replace

import numpy as np

from headstart import Count, Probability, Task, Variable

EAST = (0, 1, 0, -1)  # how far each action moves the boat along x
NORTH = (1, 0, -1, 0)


class River(Task):
    size: Count = 12
    current: Probability = 0.3  # the chance of drifting south after a stroke
    dock: int = 0

    actions = ("north", "east", "south", "west")

    @property
    def variables(self):
        x, y = (Variable(name, 0, self.size - 1, discrete=True) for name in "xy")
        return x, y, Variable("bearing", -1, 1, discrete=True)

    def sample(self, rng):
        return replace(self, dock=rng.integer(self.size))

    def reset(self, state, rng):
        self.moor(state, 0, rng.integer(self.size))

    def step(self, state, action, rng):
        drift = rng.random() < self.current
        self.moor(state, state[0] + EAST[action], state[1] + NORTH[action] - drift)
        return -1.0, state[0] == self.size - 1 and state[1] == self.dock

    def moor(self, state, x, y):
        state[0] = min(max(x, 0), self.size - 1)
        state[1] = min(max(y, 0), self.size - 1)
        state[2] = np.sign(self.dock - state[1])
