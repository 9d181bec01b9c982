"""Q-value reuse (Taylor, Kuhlmann & Stone 2008).

    Q(s, a) = Q_source(χ_X(s), χ_A(a)) + Q_target(s, a)

The source's function is frozen, and the target's learns the difference.
"""

from dataclasses import field

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import Sum
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.records import Array
from headstart.learners.prior import Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod, source_values


class AddedValue(Prior):
    """A prior that adds a frozen function to the learner's Q.

    function: what is added, in the target's terms.
    actions: the number of the target's actions.

    >>> from headstart.approximators.base import Flat
    >>> prior, q = AddedValue(function=Flat(value=5, actions=2), actions=2), np.array([0.0, 1.0])
    >>> prior.add_values(agent=0, state=np.zeros(1), q=q)
    >>> q
    array([5., 6.])
    """

    function: ValueFunction
    actions: Constant[int]
    added: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.added = np.zeros(self.actions)

    def combined(self, learned: ValueFunction) -> ValueFunction:
        return Sum(first=learned, second=self.function, actions=self.actions)

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        self.function.values(agent, state, self.added)
        for action in range(self.actions):
            q[action] += self.added[action]

    def added_value(self, action: int) -> float:
        return self.added[action]


class QReuse(TransferMethod):
    withholds = ("weights",)
    sets_values = True

    def prior(self, context: Context) -> Prior:
        return AddedValue(function=source_values(context), actions=len(context.task.actions))
