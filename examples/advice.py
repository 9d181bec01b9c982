"""A transfer method of your own: take the sources' best action, less often with each episode."""

import numpy as np

from headstart import Array, Prior, Probability, TransferMethod, ValueFunction, source_values


class FadingAdvice(Prior):
    """What the method adds to the learner's loop. It is compiled into it."""

    teacher: ValueFunction
    opinion: Array  # room for the teacher's value of each action
    trust: float
    fade: float

    def advise(self, agent, state, q, action, rng):
        if rng.random() < self.trust:
            self.teacher.values(agent, state, self.opinion)
            for other in range(len(self.opinion)):
                if q[other] > -np.inf and self.opinion[other] > self.opinion[action]:
                    action = other
        return action

    def end_episode(self):
        self.trust *= self.fade


class Advice(TransferMethod):
    """The method's settings. It builds a prior for each replicate, in plain Python."""

    trust: Probability = 0.5
    fade: Probability = 0.99

    def prior(self, context):
        return FadingAdvice(
            teacher=source_values(context),
            opinion=np.zeros(len(context.task.actions)),
            trust=self.trust,
            fade=self.fade,
        )
