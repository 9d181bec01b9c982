"""What the rest of Headstart assumes of a domain and of an arm, tried on short runs.

Each check raises an error if it fails. Most run the target uncompiled, so that a failure has a
line number.
"""

from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from functools import partial, wraps
from numbers import Real
from typing import Any

import numpy as np

from headstart.config.declarations import signatures
from headstart.core.compile.compiler import components, uncompiled
from headstart.core.errors import HeadstartError, ensure, whereabouts
from headstart.core.model import model_of
from headstart.core.random import Random
from headstart.core.records import Array, annotations, describe, settings
from headstart.core.task import Task
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, Experience, Transitions
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.pipeline import Arm, Cache

STEPS = 1000
DRAWS = 3  # tasks tried from each domain
UNWRITTEN = -(2**40)
SIGMAS = 5  # how far a sum may stray from what the model expects
GLOBAL_RANDOMNESS = "Draw only from the `rng` given, never from np.random or random"


class WholeNumbers(np.ndarray):
    """A state of integers that refuses a fraction, where an array would drop it."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if np.any(np.asarray(value) % 1):
            raise ValueError(f"every variable is discrete, so the state cannot hold {value}")
        super().__setitem__(index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def watched(task: Task) -> Task:
    """A copy of the task with the checks that only Python can make, beside the loop's own."""
    cls, variables = type(task), task.variables

    def call(method: Any, task: Task, state: Array, *arguments: Any) -> Any:
        try:
            answer = method(task, state.view(WholeNumbers if whole else np.ndarray), *arguments)
        except HeadstartError as error:
            raise HeadstartError(f"{error}{whereabouts(error)}") from error
        for value, name in zip(state.tolist(), task.names, strict=True):
            ensure(value != UNWRITTEN, method, f"must write '{name}' into the state, in place")
        whole_fields(task, method)
        return answer

    @wraps(cls.reset)
    def reset(self: Task, state: Array, rng: Random) -> None:
        state[:] = UNWRITTEN
        call(cls.reset, self, state, rng)

    @wraps(cls.step)
    def step(self: Task, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        answer = call(cls.step, self, state, action, rng)
        match answer:
            case tuple([Real(), bool() | np.bool_() as terminated]):
                ensure(not (terminated and self.continuing), cls.step, "ended a continuing task")
            case _:
                ensure(False, cls.step, f"must return (reward, terminated), not {answer!r}")
        return answer

    whole = all(variable.discrete for variable in variables)
    copy = deepcopy(task)
    copy.__class__ = type(
        cls.__name__, (cls,), {"reset": reset, "step": step, "always_checked": True}
    )
    return copy


def whole_fields(component: Any, method: Any) -> None:
    cls: type = type(component)
    for name, hint in annotations(cls).items():
        value = getattr(component, name, None)
        if hint is int and isinstance(value, float) and component.compiles:
            problem = f"put {value} in '{name}', which is an int"
            ensure(value % 1 == 0, method, problem)


def walk(task: Task, steps: int) -> Experience:
    budget = Budget(steps=steps, transitions=steps)
    with uncompiled():
        return interact(task, RandomAgent(actions=len(task.actions)), budget, Random())


def tasks(domain: Task) -> list[Task]:
    drawn = (domain.sample(Random(seed=seed)) for seed in range(DRAWS))
    return list({repr(describe(task)): task for task in drawn}.values())


def stepping(domain: Task, steps: int = STEPS) -> str | None:
    """Take random steps in a few tasks. Return a warning if they look like a mistake."""
    for task in tasks(domain):
        experience = walk(watched(task), steps)
    seen, cls = experience.transitions, type(task)
    moved = (seen.states != seen.next_states)[~seen.terminated]
    if moved.size and not moved.any():
        return f"the state never changed in {steps:,} steps. `step` must write into it, in place"
    for values, (name, low, high, *_) in zip(seen.states.T, task.variables, strict=True):
        outside = (values < low - 1e-6) | (values > high + 1e-6)
        if outside.mean() > 0.05:
            return f"'{name}' was often outside [{low:g}, {high:g}], where features cannot see it"
    if not (task.max_steps or len(experience.episodes["steps"])):
        return (
            f"no episode of {cls.__name__} ended in {steps:,} random steps. If none ever does, "
            "there is nothing to score: set domain.max_steps"
        )
    return None


def repeating(domain: Task, steps: int = STEPS) -> None:
    cls, before = type(domain), describe(domain)
    for seed in range(DRAWS):
        first, second = (describe(domain.sample(Random(seed=seed))) for _ in range(2))
        ensure(describe(domain) == before, cls.sample, "must return a copy, made with `replace`")
        ensure(first == second, cls.sample, f"drew two tasks from one seed. {GLOBAL_RANDOMNESS}")
    task = domain.sample(Random())
    seen = walk(task, steps).transitions
    problem = f"or `reset` gave different results with the same seed. {GLOBAL_RANDOMNESS}"
    ensure(same(seen, walk(task, steps).transitions), type(task).step, problem)
    problem = (
        "behaves differently when it is rebuilt from its settings, which are all that is stored"
    )
    ensure(same(seen, walk(type(task)(**settings(task)), steps).transitions), type(task), problem)


def modelling(domain: Task, steps: int = STEPS) -> None:
    """Sampled steps must be possible in the model, and as likely and as well paid as it says."""
    task = domain.sample(Random())
    model, seen, method = model_of(task), walk(task, steps).transitions, task.model  # type: ignore[attr-defined]
    index = {tuple(state): i for i, state in enumerate(model.states.tolist())}
    if len(index) < len(model.states):
        return  # some states look alike, so a step cannot be found in the model
    chances, expected, residuals = [], [], []
    for state, a, reward, onward, ended in zip(*settings(seen).values(), strict=True):
        ensure(tuple(state) in index, method, f"lacks the state {state}")
        s = index[tuple(state)]
        odds = np.bincount(model.successors[s, a], model.probabilities[s, a], len(index) + 2)
        odds[-1] = 1 - odds.sum()
        chances.append(odds[-1 if ended else index.get(tuple(onward), -2)])
        step = f"'{task.actions[a]}' in {state} " + ("ends" if ended else f"leads to {onward}")
        ensure(chances[-1] > 1e-9, method, f"rules out that {step}, which `step` did")
        expected.append(odds @ odds)
        residuals.append(reward - model.rewards[s, a])
    for errors, what in ((np.subtract(chances, expected), "probabilities"), (residuals, "rewards")):
        # Rare outcomes may be missing from a sample, so the spread is not taken from it alone.
        spread = np.linalg.norm(errors) + (1 if what == "probabilities" else np.ptp(model.rewards))
        fine = abs(np.sum(errors)) <= SIGMAS * spread + 1e-6
        ensure(fine, method, f"has other {what} than `step` shows")


def same(first: Transitions, second: Transitions) -> bool:
    pairs = zip(settings(first).values(), settings(second).values(), strict=True)
    return all(a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9) for a, b in pairs)


def shortened(arm: Arm, steps: int) -> Arm:
    """The arm with a budget of `steps`. Its sources get twice that, to learn mappings from."""
    budget = replace(arm.budget, steps=steps, transitions=steps, evaluate_every=None)
    return replace(arm, budget=budget, sources=tuple(shortened(s, 2 * steps) for s in arm.sources))


def rehearse(arm: Arm, cache: Cache, compiled: bool) -> Transitions:
    """Learn the target once. The prior is always built compiled: Python could take minutes."""
    rng = Random()
    context = arm.context(arm.domain.sample(rng.spawn("target")), rng, cache)
    learn = partial(arm.learn, context)
    if not arm.method.runs_own_learners():
        prior = arm.method.build(context)
        for part in components(prior) if isinstance(prior, Prior) else ():
            signatures(type(part))
        learn = partial(arm.method.learn_with, prior, context, arm.budget)
    with nullcontext() if compiled else uncompiled():
        experience = learn()
    arm.check_learned(experience, scored=True)
    if experience.diverged:
        raise HeadstartError(
            "the learned values are no longer finite. Look for NaN in the prior, or lower "
            "learner.step_size"
        )
    return experience.transitions


def learning(arm: Arm, cache: Cache) -> Transitions:
    return rehearse(arm, cache, compiled=False)


def logging(arm: Arm, cache: Cache, original: Budget) -> None:
    """A user's `learn` must log what is scored, for the kind of budget that the run gives it."""
    steps, every = original.steps and arm.budget.steps, original.evaluate_every and 1
    budget = replace(arm.budget, episodes=2, steps=steps, evaluate_every=every)
    replace(arm, budget=budget).replicate(0, 1, cache)


def storing(arm: Arm, cache: Cache, expected: Transitions) -> None:
    """A replicate must give the same result again, now that its sources come from the store."""
    if not same(rehearse(arm, cache, compiled=False), expected):
        raise HeadstartError(
            "one seed gave two results. Draw only from `context.rng.spawn(...)` or the `rng` "
            "given, and keep nothing between replicates"
        )


def compiling(arm: Arm, cache: Cache, expected: Transitions) -> None:
    if not same(rehearse(arm, cache, compiled=True), expected):
        raise HeadstartError(
            "compiled code gave other results than Python. Look for a global that changes, or an "
            "integer that overflows 64 bits"
        )
