"""Tasks: what an agent interacts with. A domain is a task that can `sample` others like it."""

from dataclasses import field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from headstart.core.compile.compiler import Component, Constant
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Count, Probability, Table, describe


class Variable(NamedTuple):
    """One entry of the state. A discrete variable takes the integers from `low` to `high`."""

    name: str
    low: float
    high: float
    discrete: bool = False
    width: float | None = None  # the usual size of a tile or bin along a continuous variable


class Task(Component):
    """A subclass names its `variables` and `actions`, and defines `reset` and `step`.

    The state is an array with an entry for each variable, which both methods write in place. It
    holds integers if all variables are discrete, and floats otherwise. Whatever the agent does
    not see lives in the task's own fields.
    """

    discount: Probability = 1.0
    max_steps: Count | None = None  # an episode this long is truncated, not terminated
    agents: Constant[int] = field(init=False, default=1)  # each learns from its own decisions

    # A continuing task is never reset. Its results are reported in blocks of `max_steps`.
    continuing: ClassVar[bool] = False
    # For a simulator with a clock: times are shown in hours, and episodes in seconds.
    seconds_per_step: ClassVar[float | None] = None
    scored_by_duration: ClassVar[bool] = False  # performance is an episode's length, not return

    @property
    def variables(self) -> tuple[Variable, ...]:
        raise NotImplementedError(f"{type(self).__name__} must name its variables")

    @property
    def actions(self) -> tuple[str, ...]:
        raise NotImplementedError(f"{type(self).__name__} must name its actions")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def policies(self) -> dict[str, Component]:
        """Fixed policies by name, each with a compiled method `choose(task, state)`."""
        return {}

    def blank_state(self) -> Array:
        variables = self.variables
        return np.zeros(len(variables), int if all(v.discrete for v in variables) else float)

    def sample(self, rng: Random) -> Self:
        """Draw a task from this domain. Most hold a single one, and runs work on copies."""
        return self

    def same_as(self, other: "Task") -> bool:
        """Whether `other`, as a source, would give this task away. Such sources are redrawn."""
        return describe(self) == describe(other)

    def hand_coded(self, source: "Task") -> dict[str, Mapping]:
        """The mappings from `source` that a person wrote, by name."""
        return {}

    def hand_coded_to(self, target: "Task") -> dict[str, Mapping]:
        """The same from the other side, so that a new source need not edit its target."""
        return {}

    def close(self) -> None:
        """Release what this copy has opened, such as a simulator. A run calls it when it ends."""

    def filmed(self) -> Self | None:
        """A copy that keeps `frames` of its latest episode, if this task can be drawn."""
        return None

    def frames(self) -> Table:
        raise NotImplementedError

    # The methods below are compiled.

    def reset(self, state: Array, rng: Random) -> None:
        raise NotImplementedError

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        """Advance to the next decision. Return the reward, and whether the task has ended."""
        raise NotImplementedError

    def allowed(self, state: Array, action: int) -> bool:
        return True

    def actor(self) -> int:
        """The agent that decides in the current state."""
        return 0

    def duration(self) -> int:
        """How many time steps the last `step` took."""
        return 1

    def truncated(self) -> bool:
        """Whether a time limit of the task's own cut the episode short in the last `step`."""
        return False


class Wrapper(Task):
    """Another task, altered. Its limits, its clock and its agents are that task's."""

    task: Task
    discount: Probability = field(init=False, default=1.0)
    max_steps: Count | None = field(init=False, default=None)
    continuing: Constant[bool] = field(init=False, default=False)  # type: ignore[misc]

    def __post_init__(self) -> None:
        limits = ("discount", "max_steps", "agents", "continuing")
        for name in (*limits, "seconds_per_step", "scored_by_duration"):
            setattr(self, name, getattr(self.task, name))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.task.variables

    @property
    def actions(self) -> tuple[str, ...]:
        return self.task.actions

    def close(self) -> None:
        self.task.close()

    def actor(self) -> int:
        return self.task.actor()

    def duration(self) -> int:
        return self.task.duration()

    def truncated(self) -> bool:
        return self.task.truncated()
