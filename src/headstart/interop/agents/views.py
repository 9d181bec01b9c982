"""A task as an outside agent sees it, and the way between its observations and our states."""

from copy import deepcopy
from typing import Any

import numpy as np

from headstart.core.records import Array
from headstart.core.task import Task
from headstart.interop.gymnasium import protocol, spaces
from headstart.interop.gymnasium.domain import Gymnasium
from headstart.interop.gymnasium.environments import Environment


class View:
    """One of our domains. An observation is a state, and an action is its number."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.low, self.high = np.array([v[1:3] for v in task.variables], float).T
        self.dtype = task.blank_state().dtype
        self.read_action = spaces.reader(None)
        self.numbers: dict[Any, int] = {(i,): i for i in range(len(task.actions))}

    def make(self) -> Any:
        """A new environment, which the caller must close."""
        return Environment(self.task)

    def state(self, observation: Any) -> Array:
        return np.asarray(observation, float)

    def observation(self, state: Array) -> Any:
        return state.clip(self.low, self.high).astype(self.dtype)

    def number(self, action: Any) -> int:
        """The action's position in `task.actions`, or -1 if it has none, as a continuous one."""
        return self.numbers.get(tuple(self.read_action(action)), -1)

    def action(self, number: int) -> Any:
        return number

    def duration(self, info: dict[str, Any]) -> int:
        return info["duration"]

    def allowed(self, environment: Any, observation: Any, info: dict[str, Any]) -> Any:
        return info["action_mask"]


class NativeView(View):
    """A Gymnasium domain, with the environment's own observations and actions."""

    task: Gymnasium

    def __init__(self, task: Gymnasium) -> None:
        super().__init__(task)
        self.read_action = spaces.reader(task.meaning.actions)
        self.numbers = {tuple(self.read_action(move)): i for i, move in enumerate(task.moves)}

    def make(self) -> Any:
        return self.task.recipe.make()

    def state(self, observation: Any) -> Array:
        return np.clip(self.task.read(observation), self.task.low, self.task.high)

    def observation(self, state: Array) -> Any:
        numbers = super().observation(state)
        if self.task.shape:
            numbers = [np.ravel_multi_index(tuple(numbers.astype(int)), self.task.shape)]
        return spaces.member(self.task.meaning.observations, iter(numbers))

    def action(self, number: int) -> Any:
        return deepcopy(self.task.moves[number])

    def duration(self, info: dict[str, Any]) -> int:
        return 1

    def allowed(self, environment: Any, observation: Any, info: dict[str, Any]) -> Any:
        mask = protocol.mask_in(observation, info) if self.task.use_mask else None
        return (
            [1] * len(self.numbers) if mask is None else protocol.allowed(environment, mask, False)
        )


def view_of(task: Task) -> View:
    return NativeView(task) if isinstance(task, Gymnasium) else View(task)
