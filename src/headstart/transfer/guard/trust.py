"""Whose turn it is: a bandit over learners, of which number 0 learns from scratch.

After t episodes, the return of episode i weighs (i / t)^p, so the memory grows with the run and
suits ten episodes as well as ten thousand. With nₖ the weight of learner k's episodes and mₖ
their mean return, the *leader* has the highest mₖ. Each episode is begun by the learner with the
highest draw from N(mₖ, σ² / nₖ), which is Thompson sampling. σ² is the leader's variance.

One episode under a harmful prior can cost more than all of learning from scratch, so a turn can
end within an episode. It is cut off once it outlasts its limit, unless the episode has already
earned the leader's mean return. The unit of the limits is the leader's mean episode length, or
`first_turn` until an episode has ended. Until then scratch leads.

    whose turn              limit       then
    a challenger's          1 unit      the leader acts
    a leading prior's       3 units     scratch acts, and leads for the rest of the episode
    scratch's, if it leads  16 units    the next prior acts, and the unit doubles

A learner that does not lead begins no episode while its cut-off turns exceed 5% of all decisions.
"""

import math
from dataclasses import field

import numpy as np

from headstart.core.compile.compiler import Buffer, Component
from headstart.core.random import Random
from headstart.core.records import Array, Table
from headstart.core.task import Task

SCRATCH, NOBODY = 0, -1
LEADING_PRIOR, LEADING_SCRATCH = 3, 16  # the limits of their turns, in units
WASTE = 0.05  # the share of decisions that a learner may spend in turns that are cut off
PATIENCE = 5  # episodes before scratch is tried, unless it has had to end one by then
LONGEST_HORIZON = 200  # decisions; it stands for that of a task without discounting
PERIODS = 256  # of the log. Each adds a quarter to the episodes so far, so they never run out


def first_turn_for(task: Task) -> int:
    """Enough decisions for a good prior to end an episode, judging by the task alone.

    With discrete variables, that is twice the number of unit steps across all of their ranges.
    Otherwise it is the horizon of the discount, 1 / (1 - γ).
    """
    if all(variable.discrete for variable in task.variables):
        return max(round(2 * sum(v.high - v.low for v in task.variables)), 1)
    return round(1 / max(1 - task.discount, 1 / LONGEST_HORIZON))


class Trust(Component):
    learners: int
    rng: Random
    first_turn: int
    forgetting: float  # p
    exploration: float  # multiplies σ
    leader: int = field(init=False, default=SCRATCH)
    episodes: int = field(init=False, default=0)
    decisions: int = field(init=False, default=0)
    wasted: Buffer = field(init=False)  # each learner's decisions in turns that were cut off
    # Of each learner's episodes, weighted: how many, their returns, and their decisions.
    count: Buffer = field(init=False)
    mean: Buffer = field(init=False)
    variance: Buffer = field(init=False)
    duration: Buffer = field(init=False)
    # The episode in progress
    opener: int = field(init=False, default=NOBODY)
    actor: int = field(init=False, default=NOBODY)
    fallback: int = field(init=False, default=SCRATCH)  # who leads in this episode
    asked: int = field(init=False, default=SCRATCH)  # the prior that was last given a turn
    unit: float = field(init=False, default=0.0)
    length: int = field(init=False, default=0)
    total: float = field(init=False, default=0.0)
    turn_length: int = field(init=False, default=0)
    turn_total: float = field(init=False, default=0.0)
    # The log
    period: int = field(init=False, default=0)
    ends: Buffer = field(init=False)  # the last episode of each period
    turns: Array = field(init=False)  # decisions by period and learner

    def __post_init__(self) -> None:
        self.count, self.mean, self.variance, self.duration, self.wasted = np.zeros(
            (5, self.learners)
        )
        self.ends = np.ones(PERIODS, np.int64)
        self.turns = np.zeros((PERIODS, self.learners), np.int64)

    def choose(self) -> int:
        """The learner that makes the next decision."""
        if self.opener == NOBODY:
            self.opener = self.actor = self.asked = self.draw()
            self.fallback = self.leader
            self.unit = self.duration[self.leader] if self.episodes else self.first_turn
        elif self.overdue():
            self.hand_over()
        self.length += 1
        self.decisions += 1
        self.turn_length += 1
        self.turns[self.period, self.actor] += 1
        return self.actor

    def draw(self) -> int:
        for k in range(1, self.learners):  # each prior is tried once
            if self.count[k] == 0:
                return k
        if self.count[SCRATCH] == 0 and self.episodes >= PATIENCE:
            return SCRATCH
        spread = self.exploration * math.sqrt(self.variance[self.leader])
        choice, best = SCRATCH, -math.inf
        for k in range(self.learners):
            if self.count[k] == 0:
                continue
            value = self.mean[k] + spread / math.sqrt(self.count[k]) * self.rng.normal()
            if value > best and (k == self.leader or self.wasted[k] <= WASTE * self.decisions):
                choice, best = k, value
        return choice

    def overdue(self) -> bool:
        limit = self.unit
        if self.actor == self.fallback:
            limit *= LEADING_SCRATCH if self.actor == SCRATCH else LEADING_PRIOR
        behind = self.episodes == 0 or self.total < self.mean[self.leader]
        return self.turn_length >= limit and behind

    def hand_over(self) -> None:
        if self.actor == self.fallback == SCRATCH:
            self.actor = self.asked = self.asked % (self.learners - 1) + 1
            self.unit *= 2
        else:
            self.wasted[self.actor] += self.turn_length
            if self.actor == self.fallback:
                self.fallback = SCRATCH
            self.actor = self.fallback
        self.turn_length, self.turn_total = 0, 0.0

    def observe(self, reward: float) -> None:
        self.total += reward
        self.turn_total += reward

    def score(self, total: float) -> None:
        """The episode counts for whoever began it. An untried learner that ended it counts too."""
        self.episodes += 1
        kept = (self.episodes / (self.episodes + 1)) ** self.forgetting
        for k in range(self.learners):
            self.count[k] *= kept
        newcomer = self.count[self.actor] == 0
        if newcomer:
            self.credit(self.actor, self.turn_total, self.turn_length)
        if not (newcomer and self.actor == self.opener):
            self.credit(self.opener, total, self.length)
        self.leader = self.opener
        for k in range(self.learners - 1, -1, -1):  # downwards, so that scratch wins a tie
            if self.count[k] > 0 and self.mean[k] >= self.mean[self.leader]:
                self.leader = k
        self.opener, self.length, self.turn_length = NOBODY, 0, 0
        self.total, self.turn_total = 0.0, 0.0
        if self.episodes == self.ends[self.period]:
            self.period += 1
            self.ends[self.period] = self.episodes + 1 + self.episodes // 4

    def credit(self, k: int, total: float, length: int) -> None:
        self.count[k] += 1
        share, error = 1 / self.count[k], total - self.mean[k]
        self.mean[k] += share * error
        self.variance[k] = (1 - share) * (self.variance[k] + share * error * error)
        self.duration[k] += share * (length - self.duration[k])

    def log(self) -> Table:
        """For each period and learner: the period's last episode, and the learner's decisions."""
        used = np.flatnonzero(self.turns.any(axis=1))
        turns = self.turns[used]
        return {
            "episode": np.minimum(self.ends[used], self.episodes + (self.length > 0)).repeat(
                self.learners
            ),
            "prior": np.tile(np.arange(self.learners), len(used)),
            "decisions": turns.ravel(),
            "trust": (turns / turns.sum(axis=1, keepdims=True)).ravel(),
        }
