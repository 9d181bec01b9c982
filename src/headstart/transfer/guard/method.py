"""Guarded transfer: learn with each prior and from scratch at once, and follow what pays.

An ordinary method builds the priors. `portfolio` has the learners share their experience, and
`trust` decides which of them acts. All of it happens within the target's own budget and curve.
"""

from dataclasses import field, replace

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.records import Count, NonNegative
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.learners.td import TD
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.guard.portfolio import Portfolio, team
from headstart.transfer.guard.trust import Trust
from headstart.transfer.potentials.shaping import Shaping
from headstart.transfer.q_reuse import QReuse
from headstart.transfer.value_function import ValueFunctionTransfer

GUARDABLE = {"q_reuse": QReuse, "shaping": Shaping, "value_function": ValueFunctionTransfer}
MAX_PRIORS = 8  # each adds a learner to compile, and to run at every step


class Guarded(TransferMethod):
    method: TransferMethod = field(default_factory=QReuse)
    scratch: Learner | None = None  # the learner without a prior; None takes the others' settings
    pool: Count = 1  # consecutive source tasks that make one prior
    first_turn: Count = 200
    forgetting: NonNegative = 1.0
    exploration: NonNegative = 1.0

    @property
    def shares(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.method.shares

    def check(self, context: Context) -> None:
        super().check(context)
        if not isinstance(self.method, tuple(GUARDABLE.values())):
            raise SettingError("transfer_method.method", f"should be one of {', '.join(GUARDABLE)}")
        if not isinstance(self.scratch, TD | None):
            raise SettingError("transfer_method.scratch", "should be a TD learner")
        priors, left = divmod(len(context.sources), self.pool)
        if left:
            problem = f"should divide the number of source tasks, {len(context.sources)}"
            raise SettingError("transfer_method.pool", problem)
        if priors > MAX_PRIORS:
            problem = f"{priors} priors are more than the limit of {MAX_PRIORS}"
            raise SettingError("transfer_method.pool", f"{problem}. Raise it, or use fewer sources")
        for part in self.parts(context):
            try:
                self.method.check(part)
            except SettingError as error:
                key = error.key.replace("transfer_method.", "transfer_method.method.")
                raise SettingError(key, error.problem) from None

    def parts(self, context: Context) -> list[Context]:
        """For each prior, the context that an unguarded run with only its sources would have."""
        starts = range(0, len(context.sources), self.pool)
        return [replace(context, sources=context.sources[i : i + self.pool]) for i in starts]

    def priors(self, context: Context) -> list[Prior]:
        priors = []
        for index, part in enumerate(self.parts(context)):
            priors.append(self.method.prior(part))
            context.steps += part.steps
            for name, table in part.tables.items():
                if "source_task" in table:
                    table["source_task"] = table["source_task"] + index * self.pool
                elif len(context.sources) > self.pool:
                    name = f"{name}_by_prior"  # the usual figures expect one potential to a run
                context.report(name, prior=index + 1, **table)
        return priors

    def learn(self, context: Context, budget: Budget) -> Experience:
        task, rng = context.task, context.rng
        priors = [Prior(), *self.priors(context)]
        learners = [self.scratch or context.learner] + [context.learner] * (len(priors) - 1)
        agents = []
        for learner, prior in zip(learners, priors, strict=True):
            assert isinstance(learner, TD)
            agents.append(learner.agent(task, context.approximator, prior, rng))
        trust = Trust(
            learners=len(agents),
            rng=rng.spawn("trust"),
            first_turn=self.first_turn,
            forgetting=self.forgetting,
            exploration=self.exploration,
        )
        portfolio = Portfolio(team=team(agents), trust=trust, actions=len(task.actions))
        experience = interact(task, portfolio, budget, rng)

        log, diverged = trust.log(), np.array([agent.diverged() for agent in agents])
        context.report("trust", **log, diverged=diverged[log["prior"]])
        leader, solution = trust.leader, None
        if budget.keep_solution:
            solution = priors[leader].combined(agents[leader].function.frozen())
        return replace(experience, solution=solution, diverged=bool(diverged[leader]))
