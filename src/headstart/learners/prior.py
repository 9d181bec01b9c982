"""Priors: the ways in which knowledge from elsewhere can enter learning."""

from headstart.approximators.base import Trainable, ValueFunction
from headstart.core.compile.compiler import Buffer, Component
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task


class Prior(Component):
    """The empty prior, which is learning from scratch. A transfer method overrides some of it."""

    def wrap(self, task: Task) -> Task:
        """The task as the learner sees it, for a prior that adds a variable or an action."""
        return task

    def initialise(self, function: Trainable) -> None:
        """Set the weights from which learning starts."""

    def combined(self, learned: ValueFunction) -> ValueFunction:
        """The function that the agent acts on, given the part that it learned."""
        return learned

    # The methods below are compiled into the TD learner, which calls them in this order.

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        """Add a frozen function to Q(s, ·), for acting and for the TD error alike."""

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        """The action to take in place of the learner's. `q` is -inf where one is not allowed."""
        return action

    def added_value(self, action: int) -> float:
        """What `add_values` last added for `action`."""
        return 0.0

    def bonus(self, agent: int, action: int, discount: float) -> float:
        """An extra reward for `action`. The agent's last decision lies `discount` back."""
        return 0.0

    def final_bonus(self, agent: int) -> float:
        """An extra reward for the agent's last decision in an episode that terminated."""
        return 0.0

    def end_episode(self) -> None:
        """An episode terminated or was truncated."""

    def score(self, total: float) -> None:
        """The unshaped return of a whole episode, or of a block of a continuing task."""
