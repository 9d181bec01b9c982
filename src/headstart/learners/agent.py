"""Agents: the part of a learner that acts, inside the compiled loop."""

import math
from typing import ClassVar

from headstart.core.compile.compiler import Buffer, Component, Constant
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task


class Agent(Component):
    """Decides for all of a task's agents; `task.actor()` says whose turn it is.

    A fixed policy defines `exploit` alone.
    """

    actions: Constant[int]

    first_chunk: ClassVar[int] = 1000  # decisions in the loop's first call: well under a second

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        """The best action known. It must not learn, so that evaluating does not change a run."""
        raise NotImplementedError

    def act(self, task: Task, state: Array, rng: Random) -> int:
        """Learn from having reached `state`, and choose an action there.

        It is also called in the last state of a truncated episode, where the action is not taken.
        """
        return self.exploit(task, state, rng)

    def observe(self, reward: float, discount: float) -> None:
        """The last action paid `reward`. Later rewards are to be multiplied by `discount`."""

    def end_episode(self, state: Array, terminated: bool) -> None:
        """The episode ended in `state`, by termination or by truncation."""

    def score(self, total: float) -> None:
        """The return of a whole episode, or of a block of a continuing task."""

    def diverged(self) -> bool:
        return False

    def mask(self, task: Task, state: Array, q: Buffer) -> None:
        """Set `q` to -inf for each action that is not allowed."""
        for action in range(self.actions):
            if not task.allowed(state, action):
                q[action] = -math.inf

    def greedy(self, task: Task, state: Array, q: Buffer, rng: Random) -> int:
        """The action with the highest masked value. Ties are broken at random."""
        choice, best, second = 0, q[0], -math.inf
        for action in range(1, self.actions):
            choice = action if q[action] > best else choice
            second, best = max(second, min(q[action], best)), max(best, q[action])
        while not second < best:  # a tie, or divergence has left no best value
            choice = self.random_action(task, state, rng)
            if not q[choice] < best:
                break
        return choice

    def random_action(self, task: Task, state: Array, rng: Random) -> int:
        for _ in range(1000 * self.actions):
            action = rng.integer(self.actions)
            if task.allowed(state, action):
                return action
        raise ValueError("the task allows no action in a state that is not terminal: see `allowed`")


class RandomAgent(Agent):
    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.random_action(task, state, rng)
