"""Guarded transfer: learn with each prior and from scratch at once, and follow what pays.

An ordinary method builds the priors. `portfolio` has the learners share their experience, and
`trust` decides which of them acts. All of it happens within the target's own budget and curve.
"""

from dataclasses import asdict, field, replace

import numpy as np

from headstart.approximators.base import Approximator
from headstart.core.errors import SettingError
from headstart.core.records import Count, NonNegative
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.learners.td import TD, Sarsa
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.guard.portfolio import Portfolio, WatchfulSarsa, team
from headstart.transfer.guard.trust import Trust, first_turn_for
from headstart.transfer.q_reuse import QReuse

MAX_PRIORS = 8  # each adds a learner to compile, and to run at every step


class Guarded(TransferMethod):
    method: TransferMethod = field(default_factory=QReuse)
    base: str | None = None  # the option of the config that `method` was made from
    scratch: Learner | None = None  # the learner without a prior; None takes the others' settings
    scratch_approximator: Approximator | None = None  # its approximator; None takes theirs
    pool: Count | None = None  # consecutive source tasks that make one prior; None asks the method
    first_turn: Count | None = None  # None sizes it from the task
    forgetting: NonNegative = 1.0
    exploration: NonNegative = 1.0

    needs = ()  # the guarded method checks its own

    @property
    def shares(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.method.shares

    @property
    def withholds(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.method.withholds

    def check(self, context: Context) -> None:
        super().check(context)
        name = type(self.method).__name__
        if "hooks" not in self.method.gives or self.method.runs_own_learners():
            problem = f"the guard needs a prior for a TD learner, and {name} builds none"
            raise SettingError("transfer_method.base", f"{problem}. Use another, such as q_reuse")
        if self.method.changes_task:
            raise self.changed_task()
        if not isinstance(self.scratch, TD | None):
            raise SettingError("transfer_method.scratch", "should be a TD learner")
        if self.scratch_approximator:
            self.scratch_approximator.check(context.task)
        priors, left = divmod(len(context.sources), self.pool_size(context))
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

    def changed_task(self) -> SettingError:
        return SettingError(
            "transfer_method.method",
            f"{type(self.method).__name__} adds an action or a variable with these settings, but "
            "the guard's learners must all see the same task. Choose settings that add neither",
        )

    def pool_size(self, context: Context) -> int:
        return self.pool or (context.source_tasks if self.method.pools_sources else 1)

    def parts(self, context: Context) -> list[Context]:
        """For each prior, the context that an unguarded run with only its sources would have."""
        size = self.pool_size(context)
        starts = range(0, len(context.sources), size)
        return [replace(context, sources=context.sources[i : i + size]) for i in starts]

    def priors(self, context: Context, placebo: bool = False) -> list[Prior]:
        priors, size = [], self.pool_size(context)
        for index, part in enumerate(self.parts(context)):
            prior = self.method.build(part, placebo)
            assert isinstance(prior, Prior)
            if prior.wrap(context.task) is not context.task:
                raise self.changed_task()
            priors.append(prior)
            context.steps += part.steps
            for name, table in part.tables.items():
                if "source_task" in table:
                    table["source_task"] = table["source_task"] + index * size
                elif len(context.sources) > size:
                    name = f"{name}_by_prior"  # figures expect a run to have one such table
                context.report(name, prior=index + 1, **table)
        return priors

    def learn(self, context: Context, budget: Budget) -> Experience:
        return self.guard(self.priors(context), context, budget)

    def learn_placebo(self, context: Context, budget: Budget) -> Experience:
        return self.guard(self.priors(context, placebo=True), context, budget)

    def guard(self, priors: list[Prior], context: Context, budget: Budget) -> Experience:
        task, rng = context.task, context.rng
        scratch, guided = self.scratch or context.learner, self.method.target_learner(context)
        if type(guided) is Sarsa:
            guided = WatchfulSarsa(**asdict(guided))
        assert isinstance(scratch, TD) and isinstance(guided, TD)
        priors = [Prior(), *priors]
        agents = [
            scratch.agent(task, self.scratch_approximator or context.approximator, priors[0], rng),
            *(guided.agent(task, context.approximator, prior, rng) for prior in priors[1:]),
        ]
        trust = Trust(
            learners=len(agents),
            rng=rng.spawn("trust"),
            first_turn=self.first_turn or first_turn_for(task),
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
