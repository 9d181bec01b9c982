"""Several TD learners as one agent. One chooses each action, and all of them learn from it.

A learner that did not choose updates as if it had taken the action to explore. So every learner
uses every step, and their priors matter only in states that none has visited.
"""

from collections.abc import Sequence
from dataclasses import field
from typing import Any

from headstart.approximators.trees import Fork, Leaf, Node, indexed
from headstart.core.compile.compiler import Buffer, Component
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.prior import Forwarding
from headstart.learners.td import Sarsa, SarsaAgent
from headstart.transfer.guard.trust import Trust

FREE = -1  # in place of an action: the learner chooses its own


class Led(Forwarding):
    """A prior whose learner can be told which action to take. It advises only on its own turns."""

    action: int = FREE

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        if self.action == FREE:
            return self.prior.advise(agent, state, q, action, rng)
        return self.action


class WatchfulAgent(SarsaAgent):
    """Sarsa on its own turns, and Watkins's Q(λ) on the turns of others.

    Plain Sarsa would charge another learner's mistakes to its own good actions, and so lose its
    prior. Scratch has none to lose, and learns faster if its traces are never cut.
    """

    def led(self) -> bool:
        return self.prior.action != FREE  # type: ignore[attr-defined]

    def next_value(self, action: int, best: int) -> float:
        return self.q[best if self.led() else action]

    def keeps_traces(self, action: int, best: int) -> bool:
        return not self.led() or self.q[action] == self.q[best]


class WatchfulSarsa(Sarsa):
    rule = WatchfulAgent


class Exploit(Component):
    def run(self, agent: SarsaAgent, task: Task, state: Array, rng: Random) -> int:
        return agent.exploit(task, state, rng)


class Act(Component):
    action: int = FREE

    def run(self, agent: SarsaAgent, task: Task, state: Array, rng: Random) -> int:
        agent.prior.action = self.action  # type: ignore[attr-defined]
        return agent.act(task, state, rng)


class Member(Leaf):
    """One learner, whose prior is `Led`."""

    def observe(self, reward: float, discount: float) -> None:
        self.part.observe(reward, discount)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.part.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.part.score(total)


class Team(Fork):
    """Several learners, all of which hear what happens."""

    def observe(self, reward: float, discount: float) -> None:
        self.first.observe(reward, discount)
        self.second.observe(reward, discount)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.first.end_episode(state, terminated)
        self.second.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.first.score(total)
        self.second.score(total)


def team(agents: Sequence[SarsaAgent]) -> Node:
    """A tree of the agents. It replaces each one's prior with a `Led` one."""
    for agent in agents:
        agent.prior = Led(prior=agent.prior)
    return indexed(agents, Member, Team)


class Portfolio(Agent):
    team: Any  # a Team, or a single Member
    trust: Trust
    exploiting: Exploit = field(init=False, default_factory=Exploit)
    acting: Act = field(init=False, default_factory=Act)

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.team.call(self.trust.leader, self.exploiting, task, state, rng)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        k, self.acting.action = self.trust.choose(), FREE
        for _ in range(self.trust.learners):
            self.acting.action = self.team.call(k, self.acting, task, state, rng)
            k = k + 1 if k + 1 < self.trust.learners else 0
        return self.acting.action

    def observe(self, reward: float, discount: float) -> None:
        self.team.observe(reward, discount)
        self.trust.observe(reward)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.team.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.team.score(total)
        self.trust.score(total)
