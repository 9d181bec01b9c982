"""Temporal-difference control: Sarsa(λ), Watkins's Q(λ) and Expected Sarsa(λ).

An agent learns from one of its decisions (s, a) when it next decides, in s′. With R the
discounted reward in between and γᵗ the discount over that time,

    δ = R + γᵗ V(s′) - Q(s, a),    w ← w + α δ e,    e ← γᵗ λ e.

The three rules differ in V(s′): the value of the action chosen, of the best action, or of the
ε-greedy policy. Watkins's rule also cuts the traces after an action that is not greedy.
See Sutton & Barto (2018), chapters 6 and 12.
"""

import math
from dataclasses import field, replace
from typing import ClassVar

import numpy as np

from headstart.approximators.base import Approximator, Trainable
from headstart.core.compile.compiler import Buffer, Component, Constant, Local
from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.core.records import Array, Positive, Probability
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import Budget, Experience, Learner, Solution
from headstart.learners.loop import interact
from headstart.learners.prior import AnyPrior, Prior

NO_ACTION = "your prior's `advise` must return an integer from 0 to len(task.actions) - 1"
NOT_ALLOWED = (
    "your prior's `advise` returned an action that the task does not allow in that state. "
    "Such an action has q[action] == -inf"
)


class Reporter(Component):
    """Shows a prior each transition. This one is for a prior that wants none, and costs nothing."""

    def chose(self, agent: int, state: Array, action: int) -> None:
        """The agent is about to take `action` in `state`."""

    def earned(self, reward: float) -> None:
        """That action was taken, and paid `reward`."""

    def show(self, prior: Prior, state: Array, terminated: bool) -> None:
        """Show the prior the step that led to `state`, if there was one."""


class LastStep(Reporter):
    state: Array
    agent: int = field(init=False, default=0)
    action: int = field(init=False, default=0)
    reward: float = field(init=False, default=0.0)
    taken: bool = field(init=False, default=False)

    def chose(self, agent: int, state: Array, action: int) -> None:
        self.agent, self.action = agent, action
        for d in range(len(state)):
            self.state[d] = state[d]

    def earned(self, reward: float) -> None:
        self.reward, self.taken = reward, True

    def show(self, prior: Prior, state: Array, terminated: bool) -> None:
        if self.taken:
            self.taken = False
            prior.see_transition(
                self.agent, self.state, self.action, self.reward, state, terminated
            )


class SarsaAgent(Agent):
    function: Trainable
    prior: Prior
    agents: Constant[int]
    step_size: float
    epsilon: float
    epsilon_decay: float
    trace_decay: float
    reporter: Reporter
    q: Local[Buffer] = field(init=False)
    # For each agent: whether a decision awaits its update, its Q(s, a), and R and γᵗ so far.
    waiting: Local[Buffer] = field(init=False)
    expected: Local[Buffer] = field(init=False)
    reward: Local[Buffer] = field(init=False)
    discount: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.q, self.waiting = np.zeros(self.actions), np.zeros(self.agents, np.uint8)
        self.expected, self.reward, self.discount = np.zeros((3, self.agents))

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        self.function.values(task.actor(), state, self.q)
        self.prior.add_values(task.actor(), state, self.q)
        self.mask(task, state, self.q)
        return self.greedy(task, state, self.q, rng)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        self.reporter.show(self.prior, state, False)
        agent = task.actor()
        best = self.exploit(task, state, rng)
        action = rng.swap(best, self.epsilon, self.actions)
        if not task.allowed(state, action):
            action = self.random_action(task, state, rng)
        action = self.follow(
            self.prior.advise(agent, state, self.q, action, rng), action, task, state
        )

        discount = self.discount[agent]
        if self.waiting[agent]:
            target = self.reward[agent] + discount * self.next_value(action, best)
            decay = discount * self.trace_decay if self.keeps_traces(action, best) else 0.0
            self.function.update(agent, self.step_size * (target - self.expected[agent]), decay)

        self.expected[agent] = self.function.mark(agent, action) + self.prior.added_value(action)
        self.reward[agent] = self.prior.bonus(agent, action, discount)
        self.waiting[agent], self.discount[agent] = 1, 1.0
        self.reporter.chose(agent, state, action)
        return action

    def follow(self, advised: int | None, action: int, task: Task, state: Array) -> int:
        """The advised action, once it is checked. For a prior without advice, no code is left."""
        if advised is not None:
            if advised == action:
                return action
            if 0 <= advised < self.actions and advised == int(advised):
                if task.allowed(state, int(advised)):
                    return int(advised)
                raise HeadstartError(NOT_ALLOWED)
        if action >= 0:  # always, but numba needs a `return` to infer a type when advice is None
            raise HeadstartError(NO_ACTION)
        return action

    def next_value(self, action: int, best: int) -> float:
        return self.q[action]

    def keeps_traces(self, action: int, best: int) -> bool:
        return True

    def observe(self, reward: float, discount: float) -> None:
        self.reporter.earned(reward)
        for agent in range(self.agents):
            self.reward[agent] += self.discount[agent] * reward
            self.discount[agent] *= discount

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.reporter.show(self.prior, state, terminated)
        for agent in range(self.agents):
            if self.waiting[agent]:
                error = 0.0  # a truncated episode says nothing about the decisions still open
                if terminated:
                    error = (
                        self.reward[agent] + self.prior.final_bonus(agent) - self.expected[agent]
                    )
                self.function.update(agent, self.step_size * error, 0.0)
                self.waiting[agent] = 0
        self.prior.end_episode()

    def score(self, total: float) -> None:
        self.epsilon *= self.epsilon_decay
        self.prior.score(total)

    def diverged(self) -> bool:
        return not self.function.finite()


class QLearningAgent(SarsaAgent):
    def next_value(self, action: int, best: int) -> float:
        return self.q[best]

    def keeps_traces(self, action: int, best: int) -> bool:
        return self.q[action] == self.q[best]


class ExpectedSarsaAgent(SarsaAgent):
    def next_value(self, action: int, best: int) -> float:
        total, allowed = 0.0, 0
        for other in range(self.actions):
            if self.q[other] != -math.inf:
                total += self.q[other]
                allowed += 1
        return (1 - self.epsilon) * self.q[best] + self.epsilon * total / allowed


class TD(Learner):
    """What the three rules share. The solution is the frozen value function.

    step_size: α. At 1, an update removes the whole error, with any approximator.
    epsilon: the probability of a random action.
    epsilon_decay: ε is multiplied by this after each episode.
    trace_decay: λ.
    initial_value: what every action is worth before learning.

    >>> Sarsa(step_size=0.5, initial_value=-10).initial_value
    -10.0
    """

    step_size: Positive = 0.1
    epsilon: Probability = 0.1
    epsilon_decay: Probability = 1.0
    trace_decay: Probability = 0.0
    initial_value: float = 0.0

    takes = ("hooks",)
    offers = ("values", "preferences", "policy", "transitions", "weights")
    rule: ClassVar[type[SarsaAgent]]
    on_policy: ClassVar[bool] = True

    def check(self, task: Task, approximator: Approximator) -> None:
        approximator.check(task)

    def agent(
        self, task: Task, approximator: Approximator, prior: Prior, rng: Random
    ) -> SarsaAgent:
        function = approximator.build(task, self.trace_decay > 0, rng)
        if self.initial_value:
            function = function.raised(self.initial_value, len(task.actions))
        prior.initialise(function)
        return self.rule(
            function=function,
            prior=prior,
            reporter=LastStep(state=task.blank_state()) if prior.sees_transitions() else Reporter(),
            agents=task.agents,
            actions=len(task.actions),
            step_size=self.step_size,
            epsilon=self.epsilon,
            epsilon_decay=self.epsilon_decay,
            trace_decay=self.trace_decay,
        )

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        assert isinstance(prior, Prior)
        task = prior.wrap(task)
        agent = self.agent(task, approximator, prior, rng)
        experience = interact(task, agent, budget, rng)
        kept = budget.keep_solution
        experience.solution = prior.combined(agent.function.frozen()) if kept else None
        return experience

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> Solution | None:
        if type(self).learn is not TD.learn:  # its solution may be of another kind
            return super(TD, replace(self, initial_value=level)).uninformed(
                task, approximator, level, rng
            )
        return approximator.build(task, False, rng).raised(level, len(task.actions)).frozen()


class Sarsa(TD):
    rule = SarsaAgent


class QLearning(TD):
    rule = QLearningAgent
    on_policy = False


class ExpectedSarsa(TD):
    rule = ExpectedSarsaAgent
