"""Policies that never learn, as yardsticks."""

from headstart.approximators.base import Approximator
from headstart.core.random import Random
from headstart.core.task import Task
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import interact
from headstart.learners.prior import Prior


class RandomPolicy(Learner):
    def learn(
        self, task: Task, approximator: Approximator, prior: Prior, budget: Budget, rng: Random
    ) -> Experience:
        return interact(task, RandomAgent(actions=len(task.actions)), budget, rng)
