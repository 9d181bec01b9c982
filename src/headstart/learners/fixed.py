"""Policies that never learn, for comparison: random actions, and those in `Task.policies`."""

from typing import Any, ClassVar

from headstart.approximators.base import Approximator
from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.agent import Agent, RandomAgent
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import interact
from headstart.learners.prior import AnyPrior


class RandomPolicy(Learner):
    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        return interact(task, RandomAgent(actions=len(task.actions)), budget, rng)


class PolicyAgent(Agent):
    policy: Any

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.policy.choose(task, state)


class OfferedPolicy(Learner):
    """Follows the policy that the task offers under `name`."""

    name: ClassVar[str]

    def agent(self, task: Task) -> PolicyAgent:
        policies = task.policies
        if self.name not in policies:
            raise HeadstartError(
                f"{type(task).__name__} has no policy '{self.name}'. "
                f"Its fixed policies are: {', '.join(['random', *policies])}"
            )
        return PolicyAgent(actions=len(task.actions), policy=policies[self.name])

    def check(self, task: Task, approximator: Approximator) -> None:
        self.agent(task)

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        return interact(task, self.agent(task), budget, rng)

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> Agent:
        return RandomAgent(actions=len(task.actions))


class AlwaysHold(OfferedPolicy):
    name = "always_hold"


class FirstInFirstOut(OfferedPolicy):
    name = "first_in_first_out"


class HandCodedPolicy(OfferedPolicy):
    name = "hand_coded"
