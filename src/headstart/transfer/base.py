"""What a transfer method is, and the one that transfers nothing."""

from typing import ClassVar

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import mapped, total
from headstart.core.errors import SettingError
from headstart.core.records import Record
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.prior import Prior
from headstart.learners.td import TD
from headstart.mappings.context import Context


class TransferMethod(Record):
    """An option of the `transfer_method` group: it builds a prior from the sources."""

    learners: ClassVar[tuple[type[Learner], ...]] = (TD,)  # that can take the prior
    source_learners: ClassVar[tuple[type[Learner], ...]] = (TD,)  # whose solutions it can use
    # Config groups in which the source follows the target, because parameters are copied.
    shares: ClassVar[tuple[str, ...]] = ()

    def check(self, context: Context) -> None:
        """Refuse, before any work, a combination that cannot work."""
        if not isinstance(context.learner, self.learners):
            problem = f"{type(self).__name__} cannot transfer to {type(context.learner).__name__}"
            raise SettingError("transfer_method", problem)
        for source in context.sources:
            if not isinstance(source.learner, self.source_learners):
                problem = (
                    f"{type(self).__name__} cannot transfer from {type(source.learner).__name__}"
                )
                raise SettingError("source.learner", problem)

    def prior(self, context: Context) -> Prior:
        raise NotImplementedError

    def learn(self, context: Context, budget: Budget) -> Experience:
        """Learn the target with the prior. A method that needs several learners overrides it."""
        prior = self.prior(context)
        return context.learner.learn(context.task, context.approximator, prior, budget, context.rng)


class Scratch(TransferMethod):
    learners = (Learner,)

    def prior(self, context: Context) -> Prior:
        return Prior()


def source_values(context: Context) -> ValueFunction:
    """The mean of the sources' value functions, each read through its mapping."""
    share = 1 / len(context.sources)
    functions = [
        mapped(source.experience.solution, source.task, mapping.scaled(share))
        for source, mapping in zip(context.sources, context.mappings, strict=True)
        if mapping.actions.any()
    ]
    return total(functions, len(context.task.actions))
