"""The environment that an outside agent is handed. It logs, evaluates and keeps the budget."""

import math
import reprlib
from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar

import numpy as np

from headstart.core.compile.compiler import check_stop
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.random import Random
from headstart.core.records import Table
from headstart.interop.agents.generators import Generators
from headstart.interop.agents.views import View
from headstart.interop.gymnasium import protocol, spaces
from headstart.interop.gymnasium.making import gymnasium
from headstart.learners.base import FOREVER, Budget
from headstart.learners.loop import ENDLESS_IF_SLOW, GREEDY_CAP
from headstart.learners.recorder import Recorder, Sampler
from headstart.transfer.jump_start import Guide
from headstart.transfer.policy_reuse import best_allowed

MOST_NUMBERS = 2**22  # in the states that are kept, so that images do not fill the memory

Answer = tuple[Any, float, bool, bool, dict[str, Any]]


class Spent(BaseException):
    """Ends an agent's training. It is no Exception, so that her `except` clauses let it pass."""


class Diverged(BaseException):
    """The agent chose an action that is NaN or infinite."""


class Episodes:
    """An environment with the task's time limit, our seeds, and a log of its whole episodes."""

    def __init__(self, view: View, inner: Any, rng: Random, cap: int) -> None:
        self.view, self.inner, self.rng, self.cap = view, inner, rng, cap
        self.lengths: list[int] = []
        self.returns: list[float] = []
        self.steps, self.over = 0, True
        self.size = len([*spaces.ranges(inner.action_space)])

    def reset(self) -> None:
        self.observation, self.info = self.inner.reset(seed=self.rng.bits() >> 33)
        self.length, self.total, self.over = 0, 0.0, False

    def step(self, action: Any) -> Answer:
        check_stop()
        answer = self.inner.step(self.checked(action))
        protocol.check_return(self.inner, "step", answer)
        self.observation, reward, terminated, truncated, self.info = answer
        duration = self.view.duration(self.info)
        self.steps += duration
        self.length += duration
        self.total += float(reward)
        truncated = not terminated and bool(truncated or self.length >= self.cap)
        if terminated or truncated:
            self.lengths.append(self.length)
            self.returns.append(self.total)
            self.over = True
        return self.observation, float(reward), bool(terminated), truncated, self.info

    def checked(self, action: Any) -> Any:
        """The action as the environment takes it."""
        try:
            numbers = self.view.read_action(action)
            finite = all(map(math.isfinite, numbers))
        except (LookupError, TypeError, ValueError):
            numbers, finite = (), True
        if not finite:
            raise Diverged
        if len(numbers) == self.size:
            if (
                self.view.task.continuous_actions
            ):  # many environments clip, so the range is not checked
                return action
            if (number := self.view.number(action)) >= 0:
                return self.view.action(number)
        problem = f"chose the action {reprlib.repr(action)}, which is not in"
        raise HeadstartError(f"your agent {problem} {self.inner.action_space}")

    def log(self) -> Table:
        return {"steps": np.array(self.lengths, np.int64), "return": np.array(self.returns, float)}


class Metered(gymnasium.Env):  # type: ignore[name-defined]
    """Once the budget is spent, `step` raises `Spent`. The agent still sees the last transition.

    It is not a Wrapper, so `unwrapped` offers no way round the log.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": []}

    def __init__(
        self,
        agent: Any,
        view: View,
        make: Callable[[], Any],
        budget: Budget,
        guide: Guide | None,
        rng: Random,
    ) -> None:
        task = view.task
        self._agent, self._view, self._guide = agent, view, guide
        self._step_limit = FOREVER if budget.steps is None else budget.steps
        self._episode_limit = budget.episodes if budget.steps is None else FOREVER
        self._every, self._greedy = budget.evaluate_every, Generators(rng.spawn("greedy agent"))
        self._fresh = False  # whether the agent has yet to act in this episode
        self.training = Episodes(view, make(), rng.spawn("task"), task.max_steps or FOREVER)
        self.evaluation = self._every and Episodes(
            view, make(), rng.spawn("greedy task"), task.max_steps or GREEDY_CAP
        )
        self.recorder, size = Recorder(), len(task.variables)
        if kept := min(budget.transitions, MOST_NUMBERS // size):
            self.recorder = Sampler(capacity=kept, dimensions=size, rng=rng.spawn("sample"))
        self.observation_space = deepcopy(self.training.inner.observation_space)
        self.action_space = deepcopy(self.training.inner.action_space)
        self.observation_space.seed(rng.spawn("observations").bits())
        self.action_space.seed(rng.spawn("actions").bits())
        self.discount = task.discount

    def __reduce_ex__(self, protocol: Any) -> Any:
        raise HeadstartError(
            "your agent copied or pickled its environment, but the steps of a copy could not be "
            "logged. Train on the one that is given"
        )

    @property
    def spent(self) -> bool:
        training = self.training
        return training.steps >= self._step_limit or len(training.lengths) >= self._episode_limit

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """`seed` is ignored, so that each arm of a replicate meets the same starts."""
        training = self.training
        if self.spent and self._fresh:  # a loop that only resets must end too
            raise Spent
        if not (training.over or self._fresh or self.spent):
            raise HeadstartError(
                f"your agent called `reset` after {training.length:,} steps of an episode that "
                "had not ended, so its return is unknown. To end episodes sooner, set "
                "domain.max_steps"
            )
        while training.over:
            self.evaluate()
            training.reset()
            while not (training.over or self.spent) and self._guided_step():
                pass
        self._fresh = True
        return training.observation, training.info

    def step(self, action: Any) -> Answer:
        if self.spent:
            raise Spent
        if self.training.over:
            raise HeadstartError("your agent called `step` with no episode in progress")
        self._fresh = False
        return self._take(action)

    def _take(self, action: Any) -> Answer:
        training, view, recording = self.training, self._view, isinstance(self.recorder, Sampler)
        before = view.state(training.observation) if recording else None
        answer = training.step(action)
        if before is not None:
            self.recorder.before(before, view.number(action))
            self.recorder.after(view.state(answer[0]), answer[1], answer[2])
        if training.over and self._guide:
            self._guide.score(training.total)
        if training.length > ENDLESS_IF_SLOW and self._step_limit == training.cap == FOREVER:
            problem = f"an episode did not end within {ENDLESS_IF_SLOW:,} steps"
            raise SettingError("domain.max_steps", f"{problem}. Set a time limit, such as 1000")
        return answer

    def _guided_step(self) -> bool:
        """Let the guide take a step, if it is the guide's. The agent is shown what happened."""
        guide, view, training = self._guide, self._view, self.training
        if guide is None or not guide.leads(0, view.state(training.observation)):
            return False
        if view.task.continuous_actions:
            action = spaces.member(self.action_space, iter(guide.preferences))
        else:
            mask = view.allowed(training.inner, training.observation, training.info)
            q = np.where(mask, 0.0, -np.inf)
            action = view.action(best_allowed(guide.preferences, q, len(q), 0, guide.rng))
        before = deepcopy(training.observation)
        after, reward, terminated, truncated, _ = self._take(action)
        self._agent.watch(before, action, reward, after, terminated, truncated)
        return True

    def evaluate(self) -> None:
        """Play the greedy episodes that are due."""
        if not (self._every and (greedy := self.evaluation)):
            return
        while len(greedy.lengths) < len(self.training.lengths) // self._every:
            with self._greedy:
                greedy.reset()
                while not greedy.over:
                    greedy.step(self._agent.act(greedy.observation))
