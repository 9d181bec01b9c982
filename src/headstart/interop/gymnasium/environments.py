"""Every option of the `domain` group as a Gymnasium environment, `headstart/NAME-v0`."""

from copy import deepcopy
from dataclasses import field
from typing import Any, ClassVar

import numpy as np

from headstart.config.domains import domain_names, named_domain
from headstart.core.compile.compiler import Component, kernel
from headstart.core.errors import SettingError, require, unknown
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.agent import Agent, RandomAgent
from headstart.learners.fixed import PolicyAgent

gymnasium = require("gymnasium", "gymnasium")


def register_environments(config_dir: str | None = None) -> list[str]:
    """Register each domain, those in `config_dir` too, and return the ids."""
    ids = []
    for domain in domain_names(config_dir):
        if domain != "gymnasium":
            ids.append(name := f"headstart/{domain}-v0")
            if name not in gymnasium.registry:
                options = {"domain": domain, "config_dir": config_dir}
                gymnasium.register(name, f"{__name__}:make", kwargs=options)
    return ids


def make(
    domain: str,
    config_dir: str | None = None,
    task: int = 0,
    teammates: str | None = None,
    render_mode: None = None,
    **settings: Any,
) -> "Environment":
    """The target of replicate `task` at seed 0. `settings` are the domain's keys."""
    drawn = named_domain(domain, config_dir, settings).sample(Random(path=(task,)).spawn("target"))
    return Environment(drawn, teammates)


class Episode(Component):
    """A task as its first agent meets it. Any others follow a fixed policy."""

    task: Task
    others: Agent
    rng: Random
    state: Array
    allowed: Array
    length: int = field(init=False, default=0)
    reward: float = field(init=False, default=0.0)  # since the caller last took it
    terminated: bool = field(init=False, default=False)
    truncated: bool = field(init=False, default=False)
    cap: int = 0

    @kernel
    def advance(self, action: int) -> None:
        """Take `action`, or start anew if it is negative, and go on to the agent's next turn."""
        task, state, starting = self.task, self.state, action < 0
        if starting:
            self.terminated = True
        else:
            if not task.allowed(state, action):
                action = self.others.random_action(task, state, self.rng)
            self.take(action)
        while True:
            if self.terminated or self.truncated:
                if not starting:
                    break
                task.reset(state, self.rng)  # again, if the others lost before the first turn
                self.length, self.reward, self.terminated, self.truncated = 0, 0.0, False, False
            if task.actor() == 0:
                break
            self.take(self.others.exploit(task, state, self.rng))
        for each in range(len(self.allowed)):
            self.allowed[each] = self.terminated or task.allowed(state, each)

    def take(self, action: int) -> None:
        reward, self.terminated = self.task.step(self.state, action, self.rng)
        self.reward += reward
        self.length += self.task.duration()
        self.truncated = not self.terminated and (
            self.task.truncated() or 0 < self.cap <= self.length
        )


class Environment(gymnasium.Env):  # type: ignore[name-defined]
    """A task behind Gymnasium's interface. docs/gymnasium.md says what `info` holds."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": []}

    def __init__(self, task: Task, teammates: str | None = None) -> None:
        self.task, actions = task, len(task.actions)
        policies = task.policies if task.agents > 1 else {}
        teammates = teammates or ("hand_coded" if "hand_coded" in policies else "random")
        if teammates not in ("random", *policies):
            raise SettingError("teammates", unknown("policy", teammates, ["random", *policies]))
        self.others: Agent = RandomAgent(actions=actions)
        if teammates in policies:
            self.others = PolicyAgent(actions=actions, policy=policies[teammates])
        self.dtype = task.blank_state().dtype
        self.low, self.high = np.array([v[1:3] for v in task.variables], self.dtype).T.copy()
        self.action_space = gymnasium.spaces.Discrete(actions)
        self.observation_space = (
            gymnasium.spaces.MultiDiscrete(self.high - self.low + 1, start=self.low)
            if self.dtype.kind == "i"
            else gymnasium.spaces.Box(self.low, self.high, dtype=self.dtype)
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.episode = Episode(
            task=deepcopy(self.task),
            others=self.others,
            rng=Random(seed=int(self.np_random.integers(2**60))),
            state=self.task.blank_state(),
            allowed=np.empty(self.action_space.n, np.int8),
            cap=self.task.max_steps or 0,
        )
        self.reported = 0
        self.episode.advance(-1)
        return self.observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.episode.allowed):  # compiled code would not notice
            raise gymnasium.error.InvalidAction(f"{action} is not in {self.action_space}")
        episode = self.episode
        if episode.terminated:
            raise gymnasium.error.ResetNeeded("the episode has terminated: call reset")
        episode.advance(int(action))
        reward, episode.reward = float(episode.reward), 0.0
        observation, info = self.observe()
        info["duration"], self.reported = episode.length - self.reported, episode.length
        return observation, reward, bool(episode.terminated), bool(episode.truncated), info

    def observe(self) -> tuple[Array, dict[str, Any]]:
        observation = self.episode.state.clip(self.low, self.high)
        return observation, {"action_mask": self.episode.allowed.copy()}
