"""What one run learned, as an object to act with, inspect and save."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.learners.agent import Agent
from headstart.solutions import files
from headstart.transfer.demonstration import preferences


class Solution:
    """What `Results.solution` returns.

    task: the task that it learned, whose `names` and `actions` say what the numbers mean.
    steps: what it cost, with its own sources. None if one of those was solved from its model.
    learned: the learner's own object, such as a value function or a population.

    >>> import tempfile, headstart
    >>> words = "domain=gridworld domain.size=3 replicates=1 target.episodes=50 figures=false"
    >>> with tempfile.TemporaryDirectory() as folder:  # doctest: +ELLIPSIS
    ...     results = headstart.run(f"{words} tracking=false output_dir={folder}")
    ...     solution = results.solution("scratch", 0)
    <BLANKLINE>
    ...
    >>> solution.values([0, 0]).shape
    (4,)
    """

    def __init__(self, contents: files.Contents) -> None:
        self._contents, self._rng = contents, Random()
        self.task, self.steps = contents.task, contents.experience.steps
        self.learned: Any = contents.experience.solution

    def __repr__(self) -> str:
        return f"<Solution of {self._contents.domain} by {self._contents.learner_option}>"

    def act(self, state: Any, agent: int = 0, allowed: Sequence[bool] | None = None) -> Any:
        """The greedy action, as its position in `task.actions`. The first wins a tie.

        `allowed` has a flag for each action. Give it where the state alone does not say which
        are allowed. A `GymnasiumAgent` takes and returns what its environment does.
        """
        if hasattr(self.learned, "policy") and not isinstance(self.learned, Agent):
            return self._policy(state)
        state = self._checked(state, agent)
        if isinstance(self.learned, Agent):
            return int(self.learned.exploit(self.task, state, self._rng))
        actions = range(len(self.task.actions))
        if allowed is None:
            allowed = [True for _ in actions]
            with suppress(AttributeError):  # with no task to look at, only the state can answer
                allowed = [type(self.task).allowed(None, state, a) for a in actions]  # type: ignore[arg-type]
        if np.shape(allowed) != (len(actions),) or not any(allowed):
            raise HeadstartError(f"`allowed` needs {len(actions)} flags, at least one of them true")
        return int(np.argmax(np.where(allowed, self._ranking(state, agent), -np.inf)))

    def save(self, path: str | Path) -> Path:
        """Write a file that `source.load` reads, and return its path. An old one is replaced."""
        files.write(path := Path(path).expanduser(), self._contents)
        return path

    @cached_property
    def _policy(self) -> Any:
        return self.learned.policy(self.task)

    @cached_property
    def _function(self) -> Any:
        return preferences(self.learned, self.task)

    def _ranking(self, state: Array, agent: int) -> Array:
        self._function.values(agent, state, q := np.empty(len(self.task.actions)))
        return q

    def _checked(self, state: Any, agent: int) -> Array:
        variables, numbers = self.task.variables, np.ravel(np.asarray(state, float))
        if len(numbers) != len(variables):
            names = ", ".join(self.task.names)
            raise HeadstartError(f"a state has one number for each of {names}, not {state!r}")
        for value, (name, low, high, discrete, _) in zip(numbers, variables, strict=True):
            if not np.isfinite(value) or (discrete and (value % 1 or not low <= value <= high)):
                wanted = f"a whole number from {low:g} to {high:g}" if discrete else "finite"
                raise HeadstartError(f"'{name}' must be {wanted}, not {value:g}")
        if agent not in range(self.task.agents):
            raise HeadstartError(f"`agent` must be from 0 to {self.task.agents - 1}, not {agent}")
        return numbers.astype(self.task.blank_state().dtype)


class ValuedSolution(Solution):
    """The solution of a learner that predicts returns."""

    def values(self, state: Any, agent: int = 0) -> Array:
        """Q(state, ·), in the order of `task.actions`."""
        return self._ranking(self._checked(state, agent), agent)
