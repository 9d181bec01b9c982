"""Any task with its variables and actions reordered, to show that no method relies on their order.

Variables and actions keep their names, so hand-coded mappings still apply, and a learned mapping
can be compared with them.
"""

from dataclasses import field, replace
from typing import Self

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Natural
from headstart.core.task import Task, Variable, Wrapper


class ShuffledTask(Wrapper):
    """Its i-th variable is `task`'s `variable_order[i]`-th. An order that is None is drawn."""

    variable_order: tuple[Natural, ...] | None = None
    action_order: tuple[Natural, ...] | None = None
    inner: Array = field(init=False)  # the state in `task`'s own order
    asked: Array = field(init=False)  # a state given to `allowed`, in that order
    reads: Array = field(init=False)
    takes: Array = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        task = self.task
        self.reads = order("variable_order", self.variable_order, len(task.variables))
        self.takes = order("action_order", self.action_order, len(task.actions))
        self.inner, self.asked = task.blank_state(), task.blank_state()

    @property
    def variables(self) -> tuple[Variable, ...]:
        variables = self.task.variables
        return tuple(variables[i] for i in self.reads)

    @property
    def actions(self) -> tuple[str, ...]:
        actions = self.task.actions
        return tuple(actions[a] for a in self.takes)

    def sample(self, rng: Random) -> Self:
        """Draws the same task as the unshuffled domain would, so that arms stay paired."""
        shuffle = rng.spawn("order").numpy().permutation
        return replace(
            self,
            task=self.task.sample(rng),
            variable_order=self.variable_order or tuple(shuffle(len(self.reads)).tolist()),
            action_order=self.action_order or tuple(shuffle(len(self.takes)).tolist()),
        )

    def same_as(self, other: Task) -> bool:
        return self.task.same_as(other.unshuffled())

    def unshuffled(self) -> Task:
        return self.task.unshuffled()

    def hand_coded(self, source: Task) -> dict[str, Mapping]:
        known = source.hand_coded_to(self.task) | self.task.hand_coded(source)
        place = np.argsort(self.reads)
        return {
            name: Mapping(
                variables=np.where(old.variables == UNMAPPED, UNMAPPED, place[old.variables]),
                actions=old.actions[:, self.takes],
            )
            for name, old in known.items()
        }

    def show(self, state: Array) -> None:
        for i in range(len(state)):
            state[i] = self.inner[self.reads[i]]

    def reset(self, state: Array, rng: Random) -> None:
        self.task.reset(self.inner, rng)
        self.show(state)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        outcome = self.task.step(self.inner, self.takes[action], rng)
        self.show(state)
        return outcome

    def allowed(self, state: Array, action: int) -> bool:
        for i in range(len(state)):
            self.asked[self.reads[i]] = state[i]
        return self.task.allowed(self.asked, self.takes[action])


def order(key: str, given: tuple[int, ...] | None, n: int) -> Array:
    if given is not None and sorted(given) != list(range(n)):
        raise SettingError(key, f"should hold each of 0 to {n - 1} once, not {list(given)}")
    return np.array(given or range(n))
