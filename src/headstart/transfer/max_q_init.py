"""MaxQInit (Abel, Jinnai, Guo, Konidaris & Littman 2018): be as hopeful as any source allows.

    Q_0(s, a) = max_m Q_m(χ_X(s), χ_A(a))

If the target is like one of the sources, this is optimistic, and yet far tighter than V_max. With
probability 1 - δ that is so after ln δ / ln(1 - p) sources, where p is the probability of the
rarest task. Q starts there by adding the frozen maximum, which suits any approximator.
"""

from collections.abc import Sequence

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import Sum
from headstart.core.compile.compiler import Buffer
from headstart.core.records import Array
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.prior import Prior
from headstart.learners.td import TD
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.demonstration import mapped_preferences
from headstart.transfer.q_reuse import AddedValue


class Larger(Sum):
    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.first.values(agent, state, q)
        self.second.values(agent, state, self.q)
        for action in range(self.actions):
            q[action] = max(q[action], self.q[action])


def maximum(functions: Sequence[ValueFunction], actions: int) -> ValueFunction:
    if len(functions) == 1:
        return functions[0]
    first, second = maximum(functions[::2], actions), maximum(functions[1::2], actions)
    return Larger(first=first, second=second, actions=actions)


class MaxQInit(TransferMethod):
    source_learners = (TD, FittedRmax)

    def prior(self, context: Context) -> Prior:
        functions, actions = mapped_preferences(context), len(context.task.actions)
        if not functions:
            return Prior()
        return AddedValue(function=maximum(functions, actions), actions=actions)
