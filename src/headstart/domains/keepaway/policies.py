"""The benchmark's fixed policies for the keeper with the ball."""

from headstart.core.compile.compiler import Component
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.domains.keepaway.players import HOLD


class Hold(Component):
    def choose(self, task: Task, state: Array) -> int:
        return HOLD


class PassWhenPressed(Component):
    """Hold until a taker is near, and then pass to the most open teammate if it is open enough."""

    keepers: int

    def choose(self, task: Task, state: Array) -> int:
        action, best = HOLD, 90.0
        if state[self.keepers] <= 5.0:  # dist_k1_t1
            teammates = self.keepers - 1
            angles = len(state) - teammates
            for i in range(teammates):
                score = 4 * state[angles - teammates + i] + state[angles + i]
                if score > best:
                    action, best = i + 1, score
        return action
