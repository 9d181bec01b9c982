"""What the TD learner and the transfer methods ask of an action-value function."""

import os

from headstart.core.compile.compiler import Buffer, Component, Constant
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Record
from headstart.core.task import Task

# Several replicates run at once, so one function may take only a share of the memory.
MAX_BYTES = min(2**31, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 8)
MAX_WEIGHTS = MAX_BYTES // 20  # a weight, its trace and its place in the list of live traces


class ValueFunction(Component):
    """Q(s, ·) for each agent of a task. A subclass defines `values`.

    >>> import numpy as np
    >>> class Rightwards(ValueFunction):
    ...     def values(self, agent, state, q):
    ...         q[0], q[1] = -state[0], state[0]
    >>> q = np.empty(2)
    >>> Rightwards().values(agent=0, state=np.array([3.0]), q=q)
    >>> q
    array([-3.,  3.])
    """

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        """Write the value of every action into `q`."""
        raise NotImplementedError


class Trainable(ValueFunction):
    """A value function with weights w and eligibility traces e."""

    def mark(self, agent: int, action: int) -> float:
        """Make `action` eligible in the state last given to `values`. Return its value now."""
        raise NotImplementedError

    def update(self, agent: int, step: float, decay: float) -> None:
        """w ← w + step · e, and then e ← decay · e."""
        raise NotImplementedError

    def finite(self) -> bool:
        """False once learning has diverged."""
        raise NotImplementedError

    def frozen(self) -> ValueFunction:
        """The function as it stands, without its traces."""
        raise NotImplementedError

    def raised(self, value: float, actions: int) -> "Trainable":
        """The function with `value` added to every action's value. It may change in place."""
        return RaisedTrainable(function=self, value=value, actions=actions)


class Flat(ValueFunction):
    """The same value for every state and action."""

    value: float
    actions: Constant[int]

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.actions):
            q[action] = self.value


class Raised(Flat):
    """Another function, plus a constant."""

    function: ValueFunction

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.function.values(agent, state, q)
        for action in range(self.actions):
            q[action] += self.value


class RaisedTrainable(Raised, Trainable):
    """For an approximator that does not say how to put a constant into its weights."""

    function: Trainable

    def mark(self, agent: int, action: int) -> float:
        return self.function.mark(agent, action) + self.value

    def update(self, agent: int, step: float, decay: float) -> None:
        self.function.update(agent, step, decay)

    def finite(self) -> bool:
        return self.function.finite()

    def frozen(self) -> ValueFunction:
        return Raised(function=self.function.frozen(), value=self.value, actions=self.actions)


class Approximator(Record):
    """The settings from which a trainable function is built for a task.

    It is an option of the `approximator` group. A subclass defines `build`.

    >>> from headstart.approximators.table import Table
    >>> from headstart.domains.gridworld import Gridworld
    >>> Table().build(Gridworld(size=3), traced=False, rng=Random()).weights.shape
    (1, 9, 4)
    """

    def check(self, task: Task) -> None:
        """Refuse a task that this cannot represent, without allocating anything."""

    def build(self, task: Task, traced: bool, rng: Random) -> Trainable:
        """Untrained weights. If `traced` is false, `update` is only ever given a decay of 0."""
        raise NotImplementedError


def check_size(weights: int, remedy: str) -> None:
    if weights > MAX_WEIGHTS:
        raise SettingError(
            "approximator",
            f"{min(weights, 10**300):.3g} weights are too many for memory: the limit is "
            f"{MAX_WEIGHTS:,} ({MAX_BYTES / 2**30:.1f} GiB). {remedy}",
        )
