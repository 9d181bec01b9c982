"""Sources with their knowledge removed. Any transfer method that reads them gives a placebo.

values         one constant: their mean over the state-action pairs that the source visited
a policy       random actions
a population   one that was never selected
transitions    each state and action gets the outcome of another
a model        the same
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import tabulate
from headstart.core.model import Model, has_model
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.base import Experience, Transitions
from headstart.mappings.context import Context, Source
from headstart.transfer.demonstration import demonstrate, policy_of

PAIRS = 1000  # state-action pairs from which a level is estimated
EPSILON = 0.1  # the exploration of a source that is watched because it recorded no transitions


def remove_knowledge(context: Context, levels: Sequence[float] | None = None) -> None:
    """Change the context's sources in place. They still cost what the real ones do.

    `levels` gives the constant for each source's values, in place of their mean.
    """
    _ = context.mappings  # they are found from the real sources, as in the real arm
    for index, source in enumerate(context.sources):
        rng, level = context.rng.spawn("placebo", index), levels[index] if levels else None
        learned, source.learned = source.learned, None
        source.learn = partial(_uninformed, source, source.learn, learned, level, rng)
        if has_model(source.task):
            _scramble_model(source.task, rng)


def _uninformed(
    source: Source,
    learn: Callable[[], Experience],
    learned: Experience | None,
    level: float | None,
    rng: Random,
) -> Experience:
    real = learned or learn()
    if level is None:
        level = mean_value(source.task, real, rng) if "values" in source.learner.offers else 0.0
    return replace(
        real,
        solution=source.learner.uninformed(source.task, source.approximator, level, rng),
        transitions=permuted(real.transitions, source.task, rng.spawn("outcomes").numpy()),
    )


def visited(task: Task, experience: Experience, rng: Random) -> tuple[Array, Array]:
    """States, and the action taken in each: from the recorded transitions, if there are any."""
    seen = experience.transitions
    if not len(seen.actions):
        policy = policy_of(experience.solution, task)
        shown = demonstrate(task, policy, PAIRS, EPSILON, rng.spawn("visited"))
        return shown.states, shown.choices
    rows = slice(None, None, 1 + (len(seen.actions) - 1) // PAIRS)
    return seen.states[rows], seen.actions[rows]


def values_at(function: ValueFunction, task: Task, states: Array, actions: Array) -> Array:
    """Q(s, a) for each pair, averaged over the task's agents. A value that diverged counts as 0."""
    q = [tabulate(function, states, len(task.actions), agent) for agent in range(task.agents)]
    taken = np.array(q)[:, np.arange(len(actions)), actions]
    return np.where(np.isfinite(taken), taken, 0.0).mean(axis=0)


def mean_value(task: Task, experience: Experience, rng: Random) -> float:
    assert isinstance(experience.solution, ValueFunction)
    return float(values_at(experience.solution, task, *visited(task, experience, rng)).mean())


def permuted(seen: Transitions, task: Task, rng: np.random.Generator) -> Transitions:
    """Each state and action gets another's reward, change of state and ending."""
    order = rng.permutation(len(seen.actions))
    low, high = np.array([(v.low, v.high) for v in task.variables], float).T
    return replace(
        seen,
        rewards=seen.rewards[order],
        next_states=(seen.states + (seen.next_states - seen.states)[order]).clip(low, high),
        terminated=seen.terminated[order],
    )


def _scramble_model(task: Task, rng: Random) -> None:
    real = task.model  # type: ignore[attr-defined]

    def model() -> Model:
        true = real()
        pairs = true.rewards.shape
        order = rng.spawn("model").numpy().permutation(true.rewards.size).reshape(pairs)
        others = np.unravel_index(order, pairs)
        outcomes = ("rewards", "successors", "probabilities")
        return replace(true, **{name: getattr(true, name)[others] for name in outcomes})

    vars(task)["model"] = model  # the task is the source's own copy
