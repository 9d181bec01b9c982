"""Priors: what a transfer method hands to a learner."""

import math
from collections.abc import Callable
from dataclasses import field
from typing import ClassVar, Protocol, runtime_checkable

from headstart.approximators.base import Trainable, ValueFunction
from headstart.core.compile.compiler import Buffer, Component, Constant
from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task


@runtime_checkable
class AnyPrior(Protocol):
    """A prior for any learner. A learner lists the kinds that it can use in its `takes`."""

    prior_kind: ClassVar[str]


class Prior(Component):
    """The hooks through which knowledge enters a TD learner. Override those that you need.

    `Prior()` changes nothing, and so means learning from scratch, for every learner. A subclass's
    annotated fields are its constructor's arguments.

    >>> class GoRight(Prior):
    ...     probability: float
    ...
    ...     def advise(self, agent, state, q, action, rng):
    ...         return 1 if rng.random() < self.probability else action
    >>> GoRight(probability=1.0).advise(0, state=[0], q=[0.0, 0.0], action=0, rng=Random())
    1
    """

    prior_kind: ClassVar[str] = "hooks"

    def wrap(self, task: Task) -> Task:
        """The task as the learner sees it, for a prior that adds a variable or an action."""
        return task

    def initialise(self, function: Trainable) -> None:
        """Set the weights from which learning starts."""

    def combined(self, learned: ValueFunction) -> ValueFunction:
        """The function that the agent acts on, given the part that it learned."""
        return learned

    def sees_transitions(self) -> bool:
        """Whether the learner must keep each state for `see_transition`."""
        return type(self).see_transition is not Prior.see_transition

    # The methods below are compiled into the TD learner, which calls them in this order.

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        """Add a frozen function to Q(s, ·), both for acting and for the TD error."""

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        """The action to take in place of the learner's. `q` is -inf where one is not allowed."""
        return action

    def added_value(self, action: int) -> float:
        """What `add_values` last added for `action`."""
        return 0.0

    def bonus(self, agent: int, action: int, discount: float) -> float:
        """An extra reward for `action`. `discount` is γᵗ since the agent's previous decision."""
        return 0.0

    def see_transition(
        self,
        agent: int,
        state: Array,
        action: int,
        reward: float,
        next_state: Array,
        terminated: bool,
    ) -> None:
        """One step of learning, with its unshaped reward. Copy a state if you want to keep it."""

    def final_bonus(self, agent: int) -> float:
        """An extra reward for the agent's last decision in an episode that terminated."""
        return 0.0

    def end_episode(self) -> None:
        """An episode terminated or was truncated."""

    def score(self, total: float) -> None:
        """The unshaped return of a whole episode, or of a block of a continuing task."""


def initialising(initialise: Callable[[Trainable], None]) -> Prior:
    """A prior that only sets the first weights. As a plain `Prior`, it shares scratch's loop."""
    prior = Prior()
    prior.initialise = initialise  # type: ignore[method-assign, assignment]
    return prior


class Forwarding(Prior):
    """Passes every hook on to another prior."""

    prior: Prior

    def wrap(self, task: Task) -> Task:
        return self.prior.wrap(task)

    def initialise(self, function: Trainable) -> None:
        self.prior.initialise(function)

    def combined(self, learned: ValueFunction) -> ValueFunction:
        return self.prior.combined(learned)

    def sees_transitions(self) -> bool:
        return self.prior.sees_transitions()

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        self.prior.add_values(agent, state, q)

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        return self.prior.advise(agent, state, q, action, rng)

    def added_value(self, action: int) -> float:
        return self.prior.added_value(action)

    def bonus(self, agent: int, action: int, discount: float) -> float:
        return self.prior.bonus(agent, action, discount)

    def see_transition(
        self,
        agent: int,
        state: Array,
        action: int,
        reward: float,
        next_state: Array,
        terminated: bool,
    ) -> None:
        self.prior.see_transition(agent, state, action, reward, next_state, terminated)

    def final_bonus(self, agent: int) -> float:
        return self.prior.final_bonus(agent)

    def end_episode(self) -> None:
        self.prior.end_episode()

    def score(self, total: float) -> None:
        self.prior.score(total)


class Checked(Forwarding):
    """A user's prior, whose hooks may not turn finite values into NaN.

    Once the learner's own values have overflowed, a NaN is divergence, which is counted instead.
    """

    actions: Constant[int]
    diverged: bool = field(init=False, default=False)

    def wrap(self, task: Task) -> Task:
        wrapped = self.prior.wrap(task)
        self.actions = len(wrapped.actions)
        return wrapped

    def initialise(self, function: Trainable) -> None:
        self.prior.initialise(function)
        if not function.finite():
            raise HeadstartError("your prior's `initialise` made a weight NaN or infinite")

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.actions):
            self.diverged |= not abs(q[action]) < 1e100
        self.prior.add_values(agent, state, q)
        for action in range(self.actions):
            if self.faulty(q[action]):
                raise HeadstartError("your prior's `add_values` made a value NaN")

    def added_value(self, action: int) -> float:
        value = self.prior.added_value(action)
        if self.faulty(value):
            raise HeadstartError("your prior's `added_value` returned NaN")
        return value

    def bonus(self, agent: int, action: int, discount: float) -> float:
        value = self.prior.bonus(agent, action, discount)
        if self.faulty(value):
            raise HeadstartError("your prior's `bonus` returned NaN")
        return value

    def final_bonus(self, agent: int) -> float:
        value = self.prior.final_bonus(agent)
        if self.faulty(value):
            raise HeadstartError("your prior's `final_bonus` returned NaN")
        return value

    def faulty(self, value: float) -> bool:
        return math.isnan(value) and not self.diverged
