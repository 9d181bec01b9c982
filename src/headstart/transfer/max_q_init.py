"""MaxQInit (Abel, Jinnai, Guo, Konidaris & Littman 2018): start at the sources' highest values.

    Q_0(s, a) = max_m Q_m(χ_X(s), χ_A(a))

If the target is like one of the sources, this is optimistic, and yet far tighter than V_max. With
probability 1 - δ that is so after ln δ / ln(1 - p) sources, where p is the probability of the
rarest task. Q starts there by adding the frozen maximum, which suits any approximator.
"""

from collections import defaultdict

import numpy as np

from headstart.approximators.mapped import Sum, total
from headstart.core.compile.compiler import Buffer
from headstart.core.records import Array
from headstart.learners.prior import Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.demonstration import mapped_preferences
from headstart.transfer.q_reuse import AddedValue
from headstart.transfer.uninformed import remove_knowledge, values_at, visited


class Larger(Sum):
    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.first.values(agent, state, q)
        self.second.values(agent, state, self.q)
        for action in range(self.actions):
            q[action] = max(q[action], self.q[action])


class MaxQInit(TransferMethod):
    withholds = ("weights",)
    sets_values = True

    def prior(self, context: Context) -> Prior:
        functions, actions = mapped_preferences(context), len(context.task.actions)
        if not functions:
            return Prior()
        return AddedValue(function=total(functions, actions, Larger), actions=actions)

    def placebo(self, context: Context) -> Prior:
        """The level is the mean of the maximum, which is higher than any source's own mean."""
        levels = dict.fromkeys(context.sources, 0.0)
        families = defaultdict(list)
        for source, _ in context.used_sources():
            families[source.task.names, source.task.actions].append(source)
        for family in families.values():
            seen = [visited(s.task, s.experience, context.rng) for s in family]
            states, actions = (np.concatenate(c)[:: len(family)] for c in zip(*seen, strict=True))
            highest = np.max([values_at(s.values, s.task, states, actions) for s in family], axis=0)
            levels |= dict.fromkeys(family, float(highest.mean()))
        remove_knowledge(context, list(levels.values()))
        return self.prior(context)
