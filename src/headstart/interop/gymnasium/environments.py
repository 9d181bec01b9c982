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
from headstart.learners.base import FOREVER
from headstart.learners.checks import checks_for
from headstart.learners.fixed import PolicyAgent
from headstart.learners.loop import Interaction

gymnasium = require("gymnasium", "gymnasium")


def register_environments(config_dir: str | None = None) -> list[str]:
    """Register each domain with Gymnasium, and return the ids.

    Args:
        config_dir: A folder of your own config groups, whose domains are registered too.

    >>> "headstart/cliff-v0" in register_environments()
    True
    >>> gymnasium.make("headstart/cliff-v0", size=7).action_space
    Discrete(4)
    """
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


class Caller(Agent):
    """Takes the caller's action for the first agent. Any other agents follow a fixed policy."""

    others: Agent
    action: int = field(init=False, default=0)
    reward: float = field(init=False, default=0.0)  # since `Environment.step` last returned it
    terminated: bool = field(init=False, default=False)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        if task.actor() != 0:
            return self.others.exploit(task, state, rng)
        if task.allowed(state, self.action):
            return self.action
        return self.random_action(task, state, rng)

    def observe(self, reward: float, discount: float) -> None:
        self.reward += reward

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.terminated = terminated


class Episode(Component):
    """One episode in the learning loop, which pauses whenever the first agent is to decide.

    The loop's step budget is the task's `max_steps`, so a continuing task is truncated too.
    """

    loop: Interaction
    caller: Caller
    allowed: Array

    @kernel
    def advance(self, action: int) -> None:
        """Take `action`, or start the episode if it is negative, and go on to the next turn."""
        loop, caller = self.loop, self.caller
        caller.action, loop.cut_short = action, False
        waiting = action >= 0
        while True:
            if not (waiting or (loop.started and not loop.cut_short)):
                if action >= 0:
                    break
                # It starts again if the other agents end it before the first agent's turn.
                loop.steps = loop.length = loop.logged = 0
                loop.cut_short = loop.finished = caller.terminated = False
                caller.reward = 0.0
                loop.start_episode()
            if not waiting and loop.task.actor() == 0:
                break
            loop.advance(caller, loop.rng, 1, FOREVER)
            waiting = False
        for each in range(len(self.allowed)):
            self.allowed[each] = caller.terminated or loop.task.allowed(loop.state, each)


class Environment(gymnasium.Env):  # type: ignore[name-defined]
    """A task behind Gymnasium's interface. docs/gymnasium.md says what `info` holds."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": []}

    def __init__(self, task: Task, teammates: str | None = None) -> None:
        self.task, actions = task, len(task.actions)
        self.episode: Episode | None = None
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
        self.close()
        caller = Caller(actions=len(self.task.actions), others=self.others)
        loop = Interaction(
            task=deepcopy(self.task),
            rng=Random(seed=int(self.np_random.integers(2**60))),
            learning=True,
            checks=checks_for(self.task, caller),
        )
        loop.step_limit = loop.cap
        self.episode = Episode(loop=loop, caller=caller, allowed=np.empty(caller.actions, np.int8))
        self.reported = 0
        self.episode.advance(-1)
        return self.observe(self.episode)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self.action_space.n:  # compiled code would not notice
            raise gymnasium.error.InvalidAction(f"{action} is not in {self.action_space}")
        if self.episode is None or self.episode.caller.terminated:
            raise gymnasium.error.ResetNeeded("no episode is in progress: call reset")
        loop, caller = self.episode.loop, self.episode.caller
        self.episode.advance(int(action))
        reward, caller.reward = float(caller.reward), 0.0
        observation, info = self.observe(self.episode)
        info["duration"], self.reported = loop.steps - self.reported, loop.steps
        return observation, reward, bool(caller.terminated), bool(loop.cut_short), info

    def observe(self, episode: Episode) -> tuple[Array, dict[str, Any]]:
        observation = episode.loop.state.clip(self.low, self.high)
        return observation, {"action_mask": episode.allowed.copy()}

    def close(self) -> None:
        if self.episode is not None:
            self.episode.loop.task.close()
        self.episode = None
