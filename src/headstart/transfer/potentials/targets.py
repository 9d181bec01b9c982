"""Potential targets: which values of the source tasks a potential approximates.

Snel & Whiteson (2014) propose three, and find that none is best everywhere: each task's optimal
values, the values at which an exploring learner settles, and those of one policy for all tasks.
"""

from collections.abc import Sequence

from headstart.core.errors import SettingError
from headstart.core.model import Model
from headstart.core.records import Probability, Record
from headstart.learners.base import Experience
from headstart.learners.planning import Planner, PolicyValues
from headstart.learners.td import TD
from headstart.mappings.context import Context, Source


class PotentialTarget(Record):
    """An option of the `potential_target` group. A subclass defines `solve`, `learn` or both.

    >>> class Cautious(PotentialTarget):
    ...     epsilon: Probability = 0.5  # a field is a setting
    ...
    ...     def solve(self, models, context):
    ...         return Planner(models).optimal(self.epsilon)
    >>> Cautious(epsilon=0.2).epsilon
    0.2
    """

    def check(self, sources: Sequence[Source], solved: bool) -> None:
        """Refuse, before any work, sources whose values this cannot find."""

    def solve(self, models: Sequence[Model], context: Context) -> list[PolicyValues]:
        """From exact models: each source's values, and the policy that they are the values of."""
        problem = f"{type(self).__name__} cannot solve a model. Set this to learned"
        raise SettingError("transfer_method.sources", problem)

    def learn(self, sources: Sequence[Source], context: Context) -> list[Experience]:
        """Without models: each source's value function, and a sample of its transitions."""
        return [source.experience for source in sources]


class Optimal(PotentialTarget):
    """Each source's optimal values. For a learned source these are Q-learning's estimate of
    them, or Sarsa's, which tends to them as its exploration decays.
    """

    def solve(self, models: Sequence[Model], context: Context) -> list[PolicyValues]:
        return Planner(models).optimal()


class OnPolicy(PotentialTarget):
    """The values of the best ε-greedy policy, to which Sarsa converges."""

    epsilon: Probability | None = None  # None takes the target learner's

    def check(self, sources: Sequence[Source], solved: bool) -> None:
        if solved:
            return
        if any(not getattr(source.learner, "on_policy", False) for source in sources):
            problem = "on_policy values need an on-policy source. Use sarsa or expected_sarsa"
            raise SettingError("source.learner", problem)
        if self.epsilon is not None:
            problem = "is for solved sources. Learned ones follow source.learner.epsilon"
            raise SettingError("potential_target.epsilon", problem)

    def solve(self, models: Sequence[Model], context: Context) -> list[PolicyValues]:
        assert isinstance(context.learner, TD)
        epsilon = context.learner.epsilon if self.epsilon is None else self.epsilon
        return Planner(models).optimal(epsilon)
