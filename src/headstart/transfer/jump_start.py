"""Jump-start RL (Uchendu et al. 2023): a source's policy guides the first h steps of each episode.

The learner takes over from there, so it starts in states that a good policy reaches. With the
schedule "curriculum", h starts at the horizon and falls by one stage whenever guide and learner
together do about as well as they did in the first stage. With "random", it is drawn from the
stages for each episode.
"""

import math
from dataclasses import field
from typing import Literal

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import tabulate
from headstart.approximators.trees import Node, indexed
from headstart.core.compile.compiler import Buffer, Constant, kernel
from headstart.core.errors import SettingError
from headstart.core.mapping import Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Count, NonNegative
from headstart.learners.prior import Prior
from headstart.mappings.context import Context, Source
from headstart.transfer.base import TransferMethod
from headstart.transfer.demonstration import mapped_preferences, preferences
from headstart.transfer.policy_reuse import Rank, best_allowed

LAST_EPISODES = 10  # of a source, whose mean length is the usual horizon
PAIRS = 1000  # of successive states, from which a guide's persistence is estimated


class Guide(Prior):
    """Several guides take turns, an episode each."""

    library: Node
    guides: int
    actions: Constant[int]
    horizon: int
    stages: int
    at_random: bool
    window: int  # episodes between two changes of stage
    tolerance: float
    rng: Random
    rank: Rank = field(init=False, default_factory=Rank)
    stage: int = field(init=False)  # counts down to 0, where the guide takes no step
    decisions: int = field(init=False, default=0)  # in this episode
    episodes: int = field(init=False, default=0)
    total: float = field(init=False, default=0.0)  # of the returns in this window
    threshold: float = field(init=False, default=0.0)
    preferences: Buffer = field(init=False)

    def __post_init__(self) -> None:
        self.stage = self.rng.integer(self.stages + 1) if self.at_random else self.stages
        self.preferences = np.zeros(self.actions)

    @kernel
    def leads(self, agent: int, state: Array) -> bool:
        """Whether this decision is the guide's. If it is, `preferences` holds its choice."""
        self.decisions += 1
        if self.decisions > self.horizon * self.stage // self.stages:
            return False
        self.library.call(self.episodes % self.guides, self.rank, agent, state, self.preferences)
        return True

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        if self.leads(agent, state):
            return best_allowed(self.preferences, q, self.actions, action, self.rng)
        return action

    def score(self, total: float) -> None:
        if self.decisions == 0:  # under the guard, other learners played the whole episode
            return
        self.decisions = 0
        self.episodes += 1
        self.total += total
        if self.episodes % self.window:
            return
        mean, self.total = self.total / self.window, 0.0
        if self.episodes == self.window:
            self.threshold = mean - self.tolerance * abs(mean)
        if self.at_random:
            self.stage = self.rng.integer(self.stages + 1)
        elif mean >= self.threshold:
            self.stage = max(self.stage - 1, 0)


class Persistent(ValueFunction):
    """A guide that ignores the state. It keeps its choice with probability `hold`."""

    choices: Array  # it draws one of these rows
    hold: float
    rng: Random
    row: int = field(init=False, default=-1)

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        if self.row < 0 or self.rng.random() >= self.hold:
            self.row = self.rng.integer(self.choices.shape[0])
        for action in range(self.choices.shape[1]):
            q[action] = self.choices[self.row, action]


class JumpStart(TransferMethod):
    """A source's policy takes the first steps of each episode, and ever fewer of them.

    horizon: the most decisions that the guide takes. None takes the mean length of the sources'
        last episodes.
    stages: the number of equal parts by which the guide's share falls to nothing.
    schedule: "curriculum" or "random".
    window: the episodes whose mean return decides whether the curriculum moves on.
    tolerance: the share by which that mean may fall short of the first stage's.

    >>> JumpStart(stages=5).needs
    ('preferences',)
    """

    horizon: Count | None = None
    stages: Count = 10
    schedule: Literal["curriculum", "random"] = "curriculum"
    window: Count = 5
    tolerance: NonNegative = 0.05

    needs = ("preferences",)
    gives = ("hooks", "guide")

    def prior(self, context: Context) -> Prior:
        return self.guide(context, mapped_preferences(context))

    def placebo(self, context: Context) -> Prior:
        guides = [
            _persistent(source, mapping, context.rng.spawn("placebo", index))
            for index, (source, mapping) in enumerate(context.used_sources())
        ]
        return self.guide(context, guides)

    def guide(self, context: Context, functions: list[ValueFunction]) -> Prior:
        if not functions:
            return Prior()
        at_random, period = self.schedule == "random", context.learner.compared_episodes
        return Guide(
            library=indexed(functions),
            guides=len(functions),
            actions=len(context.task.actions),
            horizon=self.horizon or _usual_horizon(context),
            stages=self.stages,
            at_random=at_random,
            window=period if at_random else period * math.ceil(self.window / period),
            tolerance=self.tolerance,
            rng=context.rng.spawn("guide"),
        )


def _usual_horizon(context: Context) -> int:
    logs = [source.experience.episodes["steps"] for source, _ in context.used_sources()]
    lengths = np.concatenate([log[-LAST_EPISODES:] for log in logs])
    if not (len(lengths) or context.task.max_steps):
        problem = "needs a value, such as 100, because no source finished an episode"
        raise SettingError("transfer_method.horizon", problem)
    longest = context.task.max_steps or math.inf
    return math.ceil(min(lengths.mean(), longest) if len(lengths) else longest)


def _persistent(source: Source, mapping: Mapping, rng: Random) -> ValueFunction:
    """Random actions, held for as long as the source's policy holds its own.

    Holding an action explores far better than dithering does, and takes no knowledge of the task.
    """
    source.require(["transitions"], "the placebo of JumpStart")
    seen, actions = source.experience.transitions, len(source.task.actions)
    rows = rng.spawn("pairs").numpy().permutation(np.flatnonzero(~seen.terminated))[:PAIRS]
    function = preferences(source.experience.solution, source.task)
    now, then = (tabulate(function, s[rows], actions) for s in (seen.states, seen.next_states))
    choices, hold = np.eye(mapping.actions.shape[1]), 0.0
    if (
        len(rows) and source.task.continuous_actions
    ):  # each row is an action, so keep their distribution
        choices = now @ mapping.actions.sum(axis=0).T
        hold = 1 - np.mean((then - now) ** 2) / max(2 * now.var(axis=0).mean(), 1e-12)
    elif len(rows) and actions > 1:
        # A tie is broken at random, so it counts as no repeat.
        unique = np.sum(now == now.max(axis=1, keepdims=True), axis=1) == 1
        repeats = np.mean(unique & (now.argmax(axis=1) == then.argmax(axis=1)))
        hold = (actions * repeats - 1) / (actions - 1)
    return Persistent(choices=np.ascontiguousarray(choices), hold=max(hold, 0.0), rng=rng)
