"""Translated rules as compiled code runs them, and the tasks that offer their advice."""

from collections.abc import Sequence
from dataclasses import field
from typing import ClassVar, Self

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task, Variable, Wrapper
from headstart.learners.prior import Prior
from headstart.transfer.demonstration import Greedy
from headstart.transfer.rules.decision_list import DecisionList, first_match


class Advice(ValueFunction):
    """`bonus` for the advised action, and zero for the others.

    Each view of each source has a list. Its first matching rule votes for the target actions
    that stand for the rule's own, and the actions with the most votes are advised.
    """

    low: Array  # the rules of all lists, one list after another
    high: Array
    votes: Array  # (rules, target actions)
    starts: Array  # the first rule of each list
    actions: Constant[int]
    bonus: float = 1.0

    @classmethod
    def of(cls, lists: Sequence[DecisionList], weights: Sequence[Array]) -> Self:
        """`weights` holds a matrix (target actions, source actions) for each list."""
        votes = [w.T[rules.actions] for rules, w in zip(lists, weights, strict=True)]
        return cls(
            low=np.concatenate([rules.low for rules in lists]),
            high=np.concatenate([rules.high for rules in lists]),
            votes=np.ascontiguousarray(np.concatenate(votes), float),
            starts=np.cumsum([0, *map(len, lists[:-1])]),
            actions=len(weights[0]),
        )

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.actions):
            q[action] = 0.0
        most = 0.0
        for start in self.starts:
            rule = first_match(self.low, self.high, start, state)
            for action in range(self.actions):
                q[action] += self.votes[rule, action]
                most = max(most, q[action])
        for action in range(self.actions):
            q[action] = self.bonus if q[action] == most > 0 else 0.0


class Advised(Wrapper):
    """A task with an adviser. Where advice is tied or not allowed, the adviser picks at random."""

    adviser: Greedy


class WithExtraAction(Advised):
    """The last action does whatever is advised."""

    @property
    def actions(self) -> tuple[str, ...]:
        return (*self.task.actions, "follow_advice")

    def reset(self, state: Array, rng: Random) -> None:
        self.task.reset(state, rng)

    def allowed(self, state: Array, action: int) -> bool:
        return action == self.adviser.actions or self.task.allowed(state, action)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        if action == self.adviser.actions:
            action = self.adviser.exploit(self.task, state, rng)
        return self.task.step(state, action, rng)


class WithExtraVariable(Advised):
    """The last variable is the number of the advised action."""

    @property
    def variables(self) -> tuple[Variable, ...]:
        advice = Variable("advice", 0, len(self.actions) - 1, discrete=True)
        return (*self.task.variables, advice)

    def reset(self, state: Array, rng: Random) -> None:
        self.task.reset(state[:-1], rng)
        state[-1] = self.adviser.exploit(self.task, state[:-1], rng)

    def allowed(self, state: Array, action: int) -> bool:
        return self.task.allowed(state[:-1], action)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        reward, terminated = self.task.step(state[:-1], action, rng)
        if not terminated:  # a terminal state may allow no action
            state[-1] = self.adviser.exploit(self.task, state[:-1], rng)
        return reward, terminated


class Unwrapped(ValueFunction):
    """What was learned in an advised task, as a function of the plain task's states and actions."""

    learned: ValueFunction
    advice: Advice
    offset: float
    q: Local[Buffer] = field(init=False)
    state: Local[Array] = field(init=False)

    def __post_init__(self) -> None:
        self.q = np.zeros(self.advice.actions + 1)
        self.state = np.zeros(self.advice.low.shape[1] + 1)


class WithoutExtraAction(Unwrapped):
    """An advised action is worth the better of its own value and the extra action's."""

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.learned.values(agent, state, self.q)
        self.advice.values(agent, state, q)
        for action in range(self.advice.actions):
            extra = self.q[self.advice.actions if q[action] else action]
            q[action] = self.offset + max(self.q[action], extra)


class WithoutExtraVariable(Unwrapped):
    """Of several advised actions, the first is read as the advice."""

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.advice.values(agent, state, q)
        advised = 0
        for action in range(self.advice.actions):
            advised = action if q[action] > q[advised] else advised
        for d in range(len(state)):
            self.state[d] = state[d]
        self.state[len(state)] = advised
        self.learned.values(agent, self.state, q)
        for action in range(self.advice.actions):
            q[action] += self.offset


class Forcing(Prior):
    """Forces the advice on the learner in the first episodes, while Q starts at `initial_value`."""

    advice: Advice
    forced: int  # episodes still to go
    initial_value: float = 0.0

    wrapper: ClassVar[type[Advised]]
    unwrapper: ClassVar[type[Unwrapped]]
    extra_actions = 0

    def wrap(self, task: Task) -> Task:
        adviser = Greedy(function=self.advice, actions=self.advice.actions)
        return self.wrapper(task=task, adviser=adviser)

    def combined(self, learned: ValueFunction) -> ValueFunction:
        return self.unwrapper(learned=learned, advice=self.advice, offset=self.initial_value)

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.advice.actions + self.extra_actions):
            q[action] += self.initial_value

    def added_value(self, action: int) -> float:
        return self.initial_value

    def score(self, total: float) -> None:
        self.forced -= 1


class ExtraAction(Forcing):
    wrapper, unwrapper, extra_actions = WithExtraAction, WithoutExtraAction, 1

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        return self.advice.actions if self.forced > 0 else action


class ExtraVariable(Forcing):
    wrapper, unwrapper = WithExtraVariable, WithoutExtraVariable

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        return int(state[-1]) if self.forced > 0 else action
