"""Exact models of small tasks, for dynamic programming.

A task that has one defines `model()`. Taking action a in state s pays `rewards[s, a]` on average,
and leads to state `successors[s, a, k]` with probability `probabilities[s, a, k]`. Whatever those
probabilities lack of 1 is the chance that the episode terminates, so a model needs no terminal
state. Every action is allowed in every state, and a time limit is no part of a model.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from headstart.core.compile.compiler import kernel
from headstart.core.errors import HeadstartError
from headstart.core.random import Random
from headstart.core.records import Array, Probability, Record
from headstart.core.task import Task

ROUNDING = 1e-9  # how far a sum of probabilities may be from what it should be

Outcome = tuple[float, int, float, bool]  # probability, successor, reward, terminated


class Model(Record):
    """The arrays of an exact model. `from_outcomes` and `deterministic` build them.

    The fields below are its arguments. Here, the only action pays -1 and ends half of the time:

    >>> outcomes = [[[(0.5, 0, -1.0, False), (0.5, 0, -1.0, True)]]]
    >>> Model.from_outcomes(np.array([[0]]), np.array([1.0]), outcomes, discount=1.0).endings()
    array([[0.5]])
    """

    states: Array  # (states, variables): what the agent sees in each
    start: Array  # (states,): where episodes begin
    rewards: Array  # (states, actions)
    successors: Array  # (states, actions, branches)
    probabilities: Array  # the same shape
    discount: Probability
    names: tuple[str, ...] = ()  # of the variables; `model_of` fills them in

    def __post_init__(self) -> None:
        n, shape = len(self.states), self.successors.shape
        if not (
            self.states.ndim == 2
            and len(shape) == 3
            and self.probabilities.shape == shape
            and self.rewards.shape == shape[:2]
            and self.start.shape == shape[:1] == (n,)
            and self.successors.size
        ):
            raise HeadstartError(
                "a model needs states of shape (states, variables), a start of (states,), rewards "
                "of (states, actions), and successors and probabilities of (states, actions, k)"
            )
        if self.successors.dtype.kind not in "iu" or not (
            0 <= self.successors.min() <= self.successors.max() < n
        ):
            raise HeadstartError(f"a model's successors must be integers from 0 to {n - 1}")
        if not (self.probabilities.min() >= 0 and self.endings().min() >= -ROUNDING):
            raise HeadstartError("a model's probabilities must be at least 0 and sum to at most 1")
        if not (self.start.min() >= 0 and abs(self.start.sum() - 1) <= ROUNDING):
            raise HeadstartError("a model's start must be a probability distribution")
        if not np.isfinite(self.rewards).all():
            raise HeadstartError("a model's rewards must be finite")

    @classmethod
    def from_outcomes(
        cls,
        states: Array,
        start: Array,
        outcomes: Sequence[Sequence[Sequence[Outcome]]],
        discount: float,
    ) -> Self:
        """From a list of outcomes for each state and action, as in Gymnasium's `P[s][a]`."""
        n, actions = len(states), len(outcomes[0])
        pairs = list(np.ndindex(n, actions))
        table = np.zeros((n, actions, max(len(outcomes[s][a]) for s, a in pairs), 4))
        for s, a in pairs:
            table[s, a, : len(outcomes[s][a])] = outcomes[s][a]
        probabilities, successors, rewards, terminated = np.moveaxis(table, -1, 0)
        if not np.allclose(probabilities.sum(axis=2), 1):
            raise HeadstartError("the probabilities of an action's outcomes must sum to 1")
        return cls(
            states=states,
            start=start,
            rewards=(probabilities * rewards).sum(axis=2),
            successors=successors.astype(np.int64),
            probabilities=probabilities * (1 - terminated),
            discount=discount,
        )

    @classmethod
    def deterministic(cls, task: Task, states: Array, start: Array) -> Self:
        """By trying each action in each state of a task whose `step` depends on nothing else."""
        shape = len(states), len(task.actions)
        after = np.repeat(states, shape[1], axis=0)
        rewards, terminated = np.empty(len(after)), np.empty(len(after), bool)
        _try_actions(task, shape[1], after, rewards, terminated, Random())
        index = {tuple(state): i for i, state in enumerate(states.tolist())}
        successors = np.array([index.get(tuple(state), -1) for state in after.tolist()])
        if len(strays := after[(successors < 0) & ~terminated]):
            raise HeadstartError(
                f"{type(task).__name__}.step leads to {strays[0].tolist()}, "
                "which is not among its model's states"
            )
        return cls(
            states=states,
            start=start,
            rewards=rewards.reshape(shape),
            successors=successors.clip(0).reshape(*shape, 1),
            probabilities=1.0 - terminated.reshape(*shape, 1),
            discount=task.discount,
        )

    def endings(self) -> Array:
        """The chance that each state-action pair terminates the episode."""
        return 1 - self.probabilities.sum(axis=2)

    def transitions(self, policy: Array | None = None) -> sparse.csr_array:
        """Pr(s′ | s, a) with a row for each pair, or Pr(s′ | s) under a policy."""
        n, actions, branches = self.successors.shape
        weights = self.probabilities * (1 if policy is None else policy[..., None])
        rows = n * actions if policy is None else n
        starts = np.linspace(0, n * actions * branches, rows + 1).round().astype(int)
        matrix = sparse.csr_array((weights.ravel(), self.successors.flatten(), starts), (rows, n))
        matrix.eliminate_zeros()
        return matrix

    def reachable(self) -> Array:
        """Whether some policy can bring the agent to each state."""
        return spread(self.transitions(np.ones(self.rewards.shape)), self.start > 0)


@kernel
def _try_actions(
    task: Task, actions: int, states: Array, rewards: Array, terminated: Array, rng: Random
) -> None:
    for pair in range(len(states)):
        rewards[pair], terminated[pair] = task.step(states[pair], pair % actions, rng)


def spread(graph: sparse.csr_array, seeds: Array) -> Array:
    """Whether each node of a directed graph can be reached from one of the seeds."""
    n = len(seeds)
    edges = np.concatenate([graph.indices, np.flatnonzero(seeds)])  # node n leads to the seeds
    rooted = sparse.csr_array(
        (np.ones(len(edges)), edges, np.append(graph.indptr, len(edges))), (n + 1, n + 1)
    )
    reached = np.zeros(n + 1, bool)
    reached[breadth_first_order(rooted, n, return_predecessors=False)] = True
    return reached[:n]


def has_model(task: Task) -> bool:
    """Whether the task defines `model()`. One that may lack it sets `model` to None."""
    return callable(getattr(task, "model", None))


def model_of(task: Task) -> Model:
    model: Model = task.model()  # type: ignore[attr-defined]
    if model.states.shape[1] != len(task.variables) or model.rewards.shape[1] != len(task.actions):
        raise HeadstartError(
            f"the model of {type(task).__name__} must have the task's {len(task.variables)} "
            f"variables and {len(task.actions)} actions"
        )
    model.names = task.names
    return model
