"""Several TD learners in one body. One chooses each action, and all of them learn from it.

A learner that did not choose updates by its own rule, as if it had taken the action to explore.
So no step is lost to any of them, and they come to differ only where none has been.
"""

from collections.abc import Sequence

from headstart.core.compile.compiler import Buffer, Component
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.prior import Prior
from headstart.learners.td import SarsaAgent
from headstart.transfer.guard.trust import Trust

FREE = -1  # in place of an action: the learner chooses its own


class Led(Prior):
    """A prior whose learner can be told which action to take."""

    prior: Prior
    action: int = FREE

    def add_values(self, agent: int, state: Array, q: Buffer) -> None:
        self.prior.add_values(agent, state, q)

    def advise(self, agent: int, state: Array, q: Buffer, action: int, rng: Random) -> int:
        return action if self.action == FREE else self.action

    def added_value(self, action: int) -> float:
        return self.prior.added_value(action)

    def bonus(self, agent: int, action: int, discount: float) -> float:
        return self.prior.bonus(agent, action, discount)

    def final_bonus(self, agent: int) -> float:
        return self.prior.final_bonus(agent)

    def end_episode(self) -> None:
        self.prior.end_episode()


class Member(Component):
    """A team of one. In a team's methods, k numbers the learner that is meant."""

    agent: SarsaAgent  # whose prior is `Led`

    def exploit(self, k: int, task: Task, state: Array, rng: Random) -> int:
        return self.agent.exploit(task, state, rng)

    def act(self, k: int, action: int, task: Task, state: Array, rng: Random) -> int:
        self.agent.prior.action = action  # type: ignore[attr-defined]
        return self.agent.act(task, state, rng)

    def observe(self, reward: float, discount: float) -> None:
        self.agent.observe(reward, discount)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.agent.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.agent.score(total)


class Team(Component):
    """A tree, because compiled code cannot index learners of different types."""

    first: "Team | Member"
    second: "Team | Member"
    half: int  # learners in `first`

    def exploit(self, k: int, task: Task, state: Array, rng: Random) -> int:
        if k < self.half:
            return self.first.exploit(k, task, state, rng)
        return self.second.exploit(k - self.half, task, state, rng)

    def act(self, k: int, action: int, task: Task, state: Array, rng: Random) -> int:
        if k < self.half:
            return self.first.act(k, action, task, state, rng)
        return self.second.act(k - self.half, action, task, state, rng)

    def observe(self, reward: float, discount: float) -> None:
        self.first.observe(reward, discount)
        self.second.observe(reward, discount)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.first.end_episode(state, terminated)
        self.second.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.first.score(total)
        self.second.score(total)


def team(agents: Sequence[SarsaAgent]) -> Team | Member:
    """Takes the agents over: their priors become `Led`."""
    if len(agents) == 1:
        agents[0].prior = Led(prior=agents[0].prior)
        return Member(agent=agents[0])
    half = len(agents) // 2
    return Team(first=team(agents[:half]), second=team(agents[half:]), half=half)


class Portfolio(Agent):
    team: Team | Member
    trust: Trust

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.team.exploit(self.trust.leader, task, state, rng)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        k, action = self.trust.choose(), FREE
        for _ in range(self.trust.learners):
            action = self.team.act(k, action, task, state, rng)
            k = k + 1 if k + 1 < self.trust.learners else 0
        return action

    def observe(self, reward: float, discount: float) -> None:
        self.team.observe(reward, discount)
        self.trust.observe(reward)

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.team.end_episode(state, terminated)

    def score(self, total: float) -> None:
        self.team.score(total)
        self.trust.score(total)
