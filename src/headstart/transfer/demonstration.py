"""Frozen policies, and records of what they do, for methods that learn by watching."""

from contextlib import closing
from dataclasses import field
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import mapped
from headstart.core.compile.compiler import Buffer, Local, kernel
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Record
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import Budget, Ranking, Solution
from headstart.learners.loop import prepare
from headstart.mappings.context import Context

CHUNK = 2000  # decisions between two visits to Python

Samples = Annotated[int, Field(ge=1, le=1_000_000)]


def preferences(solution: Solution | None, task: Task) -> ValueFunction:
    """A function whose highest action is the solution's choice."""
    function = solution.compiled(task) if isinstance(solution, Ranking) else solution
    if not isinstance(function, ValueFunction):
        problem = f"its solution is a {type(solution).__name__}, which does not rank the actions"
        raise SettingError("source.learner", f"{problem}. Return a ValueFunction from `learn`")
    return function


def mapped_preferences(context: Context) -> list[ValueFunction]:
    """The preferences of each source that the mapping uses, in the target's terms."""
    return [
        mapped(preferences(source.experience.solution, source.task), source.task, mapping)
        for source, mapping in context.used_sources()
    ]


class Greedy(Agent):
    function: ValueFunction
    q: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.q = np.zeros(self.actions)

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        self.function.values(task.actor(), state, self.q)
        self.mask(task, state, self.q)
        return self.greedy(task, state, self.q, rng)


def policy_of(solution: Solution | None, task: Task) -> Agent:
    if isinstance(solution, Agent):
        return solution
    return Greedy(function=preferences(solution, task), actions=len(task.actions))


class Demonstration(Record):
    """A row for each decision, in time order."""

    states: Array
    agents: Array  # who decided
    allowed: Array  # (decisions, actions)
    choices: Array  # the policy's, even where it then explored
    returns: Array  # from there to the end of the episode, or of the record
    ended: int  # the first so many rows belong to episodes that are over
    steps: int  # the cost


class Demonstrator(Agent):
    """Follows a policy, exploring now and then so that a fixed start shows more than one path."""

    policy: Agent
    epsilon: float
    states: Array
    agents: Array
    allowed: Array
    choices: Array
    rewards: Array
    discounts: Array  # zero at the end of an episode
    row: int = field(init=False, default=-1)
    ended: int = field(init=False, default=0)

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.policy.exploit(task, state, rng)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        choice = self.exploit(task, state, rng)
        self.row += 1
        for d in range(len(state)):
            self.states[self.row, d] = state[d]
        for action in range(self.actions):
            self.allowed[self.row, action] = task.allowed(state, action)
        self.agents[self.row], self.choices[self.row] = task.actor(), choice
        return self.random_action(task, state, rng) if rng.random() < self.epsilon else choice

    def observe(self, reward: float, discount: float) -> None:
        self.rewards[self.row], self.discounts[self.row] = reward, discount

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.discounts[self.row], self.ended = 0.0, self.row + 1


def demonstrate(
    task: Task, policy: Agent, decisions: int, epsilon: float, rng: Random
) -> Demonstration:
    agent = Demonstrator(
        actions=len(task.actions),
        policy=policy,
        epsilon=epsilon,
        states=np.zeros((decisions, len(task.variables))),
        agents=np.zeros(decisions, np.int64),
        allowed=np.zeros((decisions, len(task.actions)), bool),
        choices=np.zeros(decisions, np.int64),
        rewards=np.zeros(decisions),
        discounts=np.zeros(decisions),
    )
    with closing(prepare(task, agent, Budget(episodes=decisions), rng)) as run:
        while left := decisions - 1 - agent.row:
            run.advance(min(left, CHUNK))
            run.drain()
    accumulate(agent.rewards, agent.discounts)
    return Demonstration(
        states=agent.states,
        agents=agent.agents,
        allowed=agent.allowed,
        choices=agent.choices,
        returns=agent.rewards,
        ended=agent.ended,
        steps=run.training.steps,
    )


@kernel
def accumulate(rewards: Array, discounts: Array) -> None:
    """Turn rewards into returns, in place."""
    for row in range(len(rewards) - 2, -1, -1):
        rewards[row] += discounts[row] * rewards[row + 1]
