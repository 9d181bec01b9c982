"""Placebos, which show how much of a gain is not the source's knowledge.

A placebo is the same method at the same settings, with the knowledge taken out and its level kept.
A transfer arm's placebo arm is `replace(arm, method=Placebo(method=arm.method))`. The two share
their sources, their tasks and their random streams.
"""

from dataclasses import replace

from headstart.learners.base import Budget, Experience
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod


class Placebo(TransferMethod):
    """Runs the placebo of another transfer method, and reports no diagnostics.

    method: the method whose placebo it is.

    >>> from headstart.transfer.q_reuse import QReuse
    >>> Placebo(method=QReuse())
    Placebo(method=QReuse())
    """

    method: TransferMethod

    def check(self, context: Context) -> None:
        self.method.check(context)

    def learn(self, context: Context, budget: Budget) -> Experience:
        experience = self.method.learn_placebo(context, budget)
        context.tables.clear()
        return replace(experience, tables={})
