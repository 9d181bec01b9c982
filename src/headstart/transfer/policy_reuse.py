"""Probabilistic policy reuse (Fernández & Veloso 2006): old policies guide exploration.

Each episode is given to one of the sources' policies or to the learner's own. With a source's,
the t-th decision is that policy's with probability ψ υᵗ, and the learner's otherwise. The
learner learns from every step alike.

Each policy is tried once. After k episodes, policy j is then picked with probability

    P(j) ∝ exp(k Δτ W_j / σ),

where W_j is the mean return of its episodes. We divide by σ, the standard deviation of all
returns so far, so that one Δτ suits rewards of any scale.
"""

import math
from dataclasses import field

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.trees import Node, indexed
from headstart.core.compile.compiler import Buffer, Component, Constant, Local, jit
from headstart.core.random import Random
from headstart.core.records import Array, NonNegative, Probability
from headstart.learners.prior import Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.demonstration import mapped_preferences

UNDECIDED = -1


class Rank(Component):
    """The job of writing one policy's preferences into `q`."""

    def run(self, function: ValueFunction, agent: int, state: Array, q: Buffer) -> None:
        function.values(agent, state, q)


@jit
def best_allowed(preferences: Buffer, q: Buffer, actions: int, action: int, rng: Random) -> int:
    """The preferred action of those whose `q` is not -inf, or `action`. Ties are drawn for."""
    best, ties = -math.inf, 0
    for other in range(actions):
        if q[other] != -math.inf and preferences[other] >= best:
            ties = ties + 1 if preferences[other] == best else 1
            best = preferences[other]
            if ties == 1 or rng.integer(ties) == 0:
                action = other
    return action


class Reuse(Prior):
    library: Node
    old: int  # policies in the library. The learner's own has this number.
    actions: Constant[int]
    probability: float
    decay: float
    sharpening: float
    rank: Rank = field(init=False, default_factory=Rank)
    policy: int = field(init=False, default=UNDECIDED)
    psi: float = field(init=False, default=0.0)
    episodes: int = field(init=False, default=0)
    mean: float = field(init=False, default=0.0)  # of all returns,
    squares: float = field(init=False, default=0.0)  # and their squared deviations from it
    uses: Array = field(init=False)
    gains: Array = field(init=False)  # W
    preferences: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.uses, self.gains = np.zeros((2, self.old + 1))
        self.preferences = np.zeros(self.actions)

    def pick(self, rng: Random) -> int:
        if self.episodes <= self.old:
            return self.episodes
        spread = math.sqrt(self.squares / self.episodes)
        sharpness = self.episodes * self.sharpening / spread if spread > 0 else 0.0
        choice, best = 0, -math.inf
        for policy in range(self.old + 1):  # the largest after Gumbel noise is a softmax draw
            noisy = sharpness * self.gains[policy] - math.log(1e-300 - math.log(1 - rng.random()))
            if noisy > best:
                choice, best = policy, noisy
        return choice

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        if self.policy == UNDECIDED:
            self.policy, self.psi = self.pick(rng), self.probability
        follow = self.policy < self.old and rng.random() < self.psi
        self.psi *= self.decay
        if follow:
            self.library.call(self.policy, self.rank, agent, state, self.preferences)
            return best_allowed(self.preferences, q, self.actions, action, rng)
        return action

    def score(self, total: float) -> None:
        if self.policy == UNDECIDED:  # under the guard, other learners played the whole episode
            return
        self.episodes += 1
        self.uses[self.policy] += 1
        self.gains[self.policy] += (total - self.gains[self.policy]) / self.uses[self.policy]
        deviation = total - self.mean
        self.mean += deviation / self.episodes
        self.squares += deviation * (total - self.mean)
        self.policy = UNDECIDED


class PolicyReuse(TransferMethod):
    probability: Probability = 1.0  # ψ
    decay: Probability = 0.95  # υ
    sharpening: NonNegative = 0.05  # Δτ

    needs = ("preferences",)

    def prior(self, context: Context) -> Prior:
        functions = mapped_preferences(context)
        if not functions:
            return Prior()
        return Reuse(
            library=indexed(functions),
            old=len(functions),
            actions=len(context.task.actions),
            probability=self.probability,
            decay=self.decay,
            sharpening=self.sharpening,
        )
