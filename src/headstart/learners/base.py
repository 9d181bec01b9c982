"""What every learner takes and returns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field
from functools import cache
from typing import ClassVar, Protocol, runtime_checkable

import numpy as np
from pydantic import SkipValidation

from headstart.approximators.base import Approximator, ValueFunction
from headstart.core.random import Random
from headstart.core.records import Array, Count, Natural, Record, Table
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.prior import AnyPrior, Prior

FOREVER = 2**62

# What learners offer and take, as messages call it. A user's parts may add names of their own.
WORDS = {
    "values": "action values",
    "preferences": "a ranking of the actions",
    "policy": "a policy",
    "transitions": "recorded transitions",
    "weights": "weights that can be copied",
    "population": "a population of networks",
    "model": "an exact model",
    "hooks": "a `Prior`, as the TD learners do",
    "choices": "choices to imitate",
    "guide": "a guide for the first steps of an episode",
    "agents": "a trained `GymnasiumAgent`",
}


def in_words(names: Iterable[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(WORDS.get(name, f"'{name}'") for name in names)


class Budget(Record):
    """How long to learn, and what to record meanwhile. The comments below describe its arguments.

    >>> Budget(steps=10_000, evaluate_every=10).steps
    10000
    """

    episodes: Natural = 100
    steps: Natural | None = None  # when given, it replaces `episodes`
    evaluate_every: Count | None = None  # a greedy episode after every so many learning episodes
    transitions: Natural = 0  # keep up to this many, sampled uniformly from the run
    keep_solution: bool = True  # False saves copying it, if only the learning curve is wanted
    film: bool = False  # if the task can be filmed, keep the frames of one episode after the last

    def stages(self, log: Callable[[], Table]) -> Iterator[int]:
        """The numbers of episodes to learn up to, in turn. `log` gives the episodes so far."""
        yield self.episodes if self.steps is None else FOREVER


class Transitions(Record):
    states: Array
    actions: Array
    rewards: Array
    next_states: Array
    terminated: Array


@cache
def no_transitions(dimensions: int) -> Transitions:
    states = np.empty((0, dimensions))
    return Transitions(
        states=states,
        actions=np.empty(0, np.int64),
        rewards=np.empty(0),
        next_states=states,
        terminated=np.empty(0, bool),
    )


def no_episodes() -> Table:
    return {"steps": np.empty(0, np.int64), "return": np.empty(0)}


@runtime_checkable
class Ranking(Protocol):
    """A solution that ranks actions without predicting returns, as a policy network does."""

    def compiled(self, task: Task) -> ValueFunction: ...


Solution = ValueFunction | Ranking | Agent


class Experience(Record):
    """The result of learning one task, whether a source or the target."""

    task: Task
    # None if the budget did not keep it. Not validated, as a user's learner may have its own kind.
    solution: SkipValidation[Solution | None]
    steps: int | None  # the cost; None for a task that was solved from its model
    episodes: Table = field(default_factory=no_episodes)  # `steps` and unshaped `return`
    evaluations: Table = field(default_factory=no_episodes)  # the same, for greedy episodes
    transitions: Transitions
    diverged: bool = False
    tables: dict[str, Table] = field(default_factory=dict)  # diagnostics, by name


class Learner(Record):
    """An option of the `learner` group. A subclass defines `learn`.

    takes: the kinds of prior that `learn` can use, besides the empty `Prior()`.
    offers: what it leaves for transfer. With "values" its solution is a `ValueFunction`, with
        "preferences" that or a `Ranking`, and with "policy" either of those or an `Agent`.
    takes_any_spaces: whether it can use continuous actions and unbounded observations.
    uses_global_generators: whether it may draw from them, so that replicates take turns.

    >>> from headstart.learners.td import Sarsa
    >>> Sarsa.takes, "values" in Sarsa.offers
    (('hooks',), True)
    """

    takes: ClassVar[tuple[str, ...]] = ()
    offers: ClassVar[tuple[str, ...]] = ("policy", "transitions")
    takes_any_spaces: ClassVar[bool] = False
    uses_global_generators: ClassVar[bool] = False

    @property
    def compared_episodes(self) -> int:
        """The episodes whose returns it compares, so that a guide must help them all alike."""
        return 1

    def contracts(self, task: Task) -> dict[str, Callable[[], None]]:
        """Further tests for `headstart check`, by what they promise. One that fails raises."""
        return {}

    def check(self, task: Task, approximator: Approximator) -> None:
        """Refuse, before any work, a task or an approximator that this cannot use."""

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        raise NotImplementedError

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> Solution | None:
        """For placebos: a solution that knows nothing, and whose values, if any, equal `level`.

        By default it is the solution before the first episode, whatever its values are.
        """
        return self.learn(task, approximator, Prior(), Budget(episodes=0), rng).solution
