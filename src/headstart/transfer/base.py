"""What a transfer method is, and the one that transfers nothing."""

from dataclasses import replace
from typing import ClassVar

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import mapped, total
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.fingerprint import is_ours
from headstart.core.records import Record
from headstart.learners.base import Budget, Experience, Learner, in_words
from headstart.learners.prior import AnyPrior, Checked, Prior
from headstart.learners.td import TD
from headstart.mappings.context import Context
from headstart.transfer.uninformed import remove_knowledge


class TransferMethod(Record):
    """An option of the `transfer_method` group. A subclass defines `prior(context)`.

    Its annotated fields are its settings. These class attributes say where it fits:

    needs: what each source must offer, such as "values", "policy", "transitions" or "model".
    gives: the kinds of prior that it can build. The target's learner must take one of them.
    withholds: what a task that was learned with it cannot offer as a source.
    shares: the config groups in which a source follows the target, as parameters are copied.
    sets_values: whether its values replace `learner.initial_value`, or are added to it.
    changes_task: whether its prior adds a variable or an action, which rules out the guard.
    pools_sources: whether one prior should be made of all the tasks of a source domain.

    >>> from headstart.transfer.q_reuse import AddedValue
    >>> class Reuse(TransferMethod):
    ...     needs = ("values",)
    ...
    ...     def prior(self, context):
    ...         actions = len(context.task.actions)
    ...         return AddedValue(function=source_values(context), actions=actions)
    >>> Reuse().gives
    ('hooks',)
    """

    needs: ClassVar[tuple[str, ...]] = ("values",)
    gives: ClassVar[tuple[str, ...]] = ("hooks",)
    withholds: ClassVar[tuple[str, ...]] = ()
    shares: ClassVar[tuple[str, ...]] = ()
    sets_values: ClassVar[bool] = False
    changes_task: ClassVar[bool] = False
    pools_sources: ClassVar[bool] = False

    def check(self, context: Context) -> None:
        """Refuse, before any work, a combination that cannot work."""
        name, learner = type(self).__name__, context.learner
        if self.gives and not set(self.gives) & set(learner.takes):
            problem = (
                f"{name} needs a learner that takes {in_words(self.gives, 'or')}, but "
                f"{type(learner).__name__} takes {in_words(learner.takes, 'or') or 'no prior'}"
            )
            if not is_ours(type(learner).__module__):
                problem += f". If it can, declare `takes = {self.gives}` in its class"
            raise SettingError("transfer_method", problem)
        for source in context.sources:
            source.require(self.needs, name)

    def prior(self, context: Context) -> AnyPrior:
        """The prior for one replicate, built in plain Python."""
        raise NotImplementedError

    def placebo(self, context: Context) -> AnyPrior:
        """The same kind of prior, at the same level, without the sources' knowledge."""
        remove_knowledge(context)
        return self.prior(context)

    def learn(self, context: Context, budget: Budget) -> Experience:
        """Learn the target with the prior. A method that needs several learners overrides it."""
        return self.learn_with(self.build(context), context, budget)

    def learn_placebo(self, context: Context, budget: Budget) -> Experience:
        """Learn the target with the placebo in place of the prior."""
        if self.runs_own_learners():
            remove_knowledge(context)
            return self.learn(context, budget)
        return self.learn_with(self.build(context, placebo=True), context, budget)

    def runs_own_learners(self) -> bool:
        return type(self).learn is not TransferMethod.learn

    def build(self, context: Context, placebo: bool = False) -> AnyPrior:
        """The prior or the placebo. A user's gets checks on what its hooks return."""
        prior = self.placebo(context) if placebo else self.prior(context)
        if not isinstance(prior, AnyPrior):
            hook = f"{type(self).__name__}.{'placebo' if placebo else 'prior'}"
            raise HeadstartError(f"{hook} must return a Prior, not {prior!r}")
        # Her own learner may expect her prior as it is, and a diverged source explains a NaN.
        if (
            isinstance(prior, Prior)
            and is_ours(type(context.learner).__module__)
            and not is_ours(type(self).__module__)
            and isinstance(context.learner, TD)
            and not any(source.diverged for source in context.sources)
        ):
            return Checked(prior=prior, actions=len(context.task.actions))
        return prior

    def target_learner(self, context: Context) -> Learner:
        if self.sets_values and isinstance(context.learner, TD):
            return replace(context.learner, initial_value=0.0)
        return context.learner

    def learn_with(self, prior: AnyPrior, context: Context, budget: Budget) -> Experience:
        learner = self.target_learner(context)
        return learner.learn(context.task, context.approximator, prior, budget, context.rng)


class Scratch(TransferMethod):
    """Learning without transfer. Every learner takes its empty prior."""

    needs = gives = ()

    def prior(self, context: Context) -> Prior:
        return Prior()


def source_values(context: Context) -> ValueFunction:
    """The mean of the sources' value functions, each read through its mapping.

    context: the argument of `TransferMethod.prior`. Its sources are learned if they are not yet.

    >>> class Teacher(Prior):
    ...     function: ValueFunction  # `function.values(agent, state, q)` fills q, in any hook
    >>> class Taught(TransferMethod):
    ...     def prior(self, context):
    ...         return Teacher(function=source_values(context))
    """
    share = 1 / len(context.sources)
    functions = [
        mapped(source.values, source.task, mapping.scaled(share))
        for source, mapping in context.used_sources()
    ]
    return total(functions, len(context.task.actions))
