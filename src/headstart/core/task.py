"""Tasks: what an agent interacts with. A domain is a task that can `sample` others like it."""

from collections.abc import Callable
from dataclasses import field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from headstart.core.compile.compiler import Component, Constant
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Count, Probability, Table, describe, flatten

LIMITS = ("discount", "max_steps")  # settings that say how a task is learned, not which it is


class Variable(NamedTuple):
    """One entry of a task's state.

    Args:
        name: What mappings, selectors and figures call it.
        low: Its least value.
        high: Its greatest value.
        discrete: Whether it takes only the integers from `low` to `high`.
        width: The usual size of a tile or bin along a continuous variable.

    >>> Variable("floor", 0, 9, discrete=True).high
    9
    """

    name: str
    low: float
    high: float
    discrete: bool = False
    width: float | None = None


class Task(Component):
    """A subclass names its `variables` and `actions`, and defines `reset` and `step`.

    The state is an array with an entry for each variable, which both methods write in place. It
    holds integers if all variables are discrete, and floats otherwise. Whatever the agent does
    not see lives in the task's own fields.

    Args:
        discount: γ, for each time step.
        max_steps: The length at which an episode is truncated, or None for no limit.

    >>> class Corridor(Task):
    ...     variables = (Variable("x", 0, 3, discrete=True),)
    ...     actions = ("stay", "walk")
    ...
    ...     def reset(self, state, rng):
    ...         state[0] = 0
    ...
    ...     def step(self, state, action, rng):
    ...         state[0] += action
    ...         return -1.0, bool(state[0] == 3)
    >>> task = Corridor(max_steps=50)
    >>> state = task.blank_state()
    >>> task.step(state, 1, Random()), state
    ((-1.0, False), array([1]))
    """

    discount: Probability = 1.0
    max_steps: Count | None = None
    agents: Constant[int] = field(init=False, default=1)  # each learns from its own decisions

    # A continuing task is never reset. Its results are reported in blocks of `max_steps`.
    continuing: ClassVar[bool] = False
    # For a simulator with a clock: times are shown in hours, and episodes in seconds.
    seconds_per_step: ClassVar[float | None] = None
    scored_by_duration: ClassVar[bool] = False  # performance is an episode's length, not return
    continuous_actions: ClassVar[bool] = False  # `actions` name the parts of one action
    always_checked: ClassVar[bool] = False  # check each step of a built-in task, as of a user's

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
        """Draw a task from this domain. By default the domain has one task: itself."""
        return self

    def same_as(self, other: "Task") -> bool:
        """Whether `other` is this task, apart from its discount and its time limit.

        A source for which this is true is drawn again, so that the target is not among its sources.
        """
        return all(map(is_limit, differences(self, other)))

    def unshuffled(self) -> "Task":
        """The task with its variables and actions in their original order."""
        return self

    def hand_coded(self, source: "Task") -> dict[str, Mapping]:
        """The hand-coded mappings from `source` to this task, by the name of their option."""
        return {}

    def hand_coded_to(self, target: "Task") -> dict[str, Mapping]:
        """The hand-coded mappings from this task to `target`, for a target you cannot edit."""
        return {}

    def check_spaces(self) -> None:
        """Refuse observations or actions that only a learner with `takes_any_spaces` can use."""

    def close(self) -> None:
        """Release what this copy has opened, such as a simulator. A run calls it when it ends."""

    def diagnostics(self, budget: Any, play: Callable[["Task", str], Any]) -> dict[str, Table]:
        """Tables to add to the results, once an agent has learned this task for a `Budget`.

        `play(task, purpose)` lets a copy of that agent play one episode in a copy of `task`, with
        a random stream named by `purpose`, and returns the task that it played.
        """
        return {}

    # The methods below are compiled.

    def reset(self, state: Array, rng: Random) -> None:
        """Write the first state of an episode."""
        raise NotImplementedError

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        """Advance to the next decision. Return the reward, and whether the task has ended."""
        raise NotImplementedError

    def allowed(self, state: Array, action: int) -> bool:
        """Whether `action` may be taken in `state`. Some action must be, unless it is terminal."""
        return True

    def actor(self) -> int:
        """The agent that decides in the current state, from 0 to `agents - 1`."""
        return 0

    def duration(self) -> int:
        """How many time steps the last `step` took: 1 or more."""
        return 1

    def truncated(self) -> bool:
        """Whether a time limit of the task's own cut the episode short in the last `step`."""
        return False


def differences(first: Task, second: Task) -> set[str]:
    """The settings in which two tasks differ, by dotted name. The class counts as one."""
    one, other = flatten(describe(first)), flatten(describe(second))
    return {key for key in one | other if one.get(key) != other.get(key)}


def is_limit(setting: str) -> bool:
    return setting.rpartition(".")[2] in LIMITS


class Wrapper(Task):
    """A task that alters another, `task`, and keeps its discount, time limit, clock and agents."""

    task: Task
    discount: Probability = field(init=False, default=1.0)
    max_steps: Count | None = field(init=False, default=None)
    continuing: Constant[bool] = field(init=False, default=False)  # type: ignore[misc]

    def __post_init__(self) -> None:
        for name in (*LIMITS, "agents", "continuing", "seconds_per_step", "scored_by_duration"):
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
