"""What the rest of Headstart assumes of a domain and of an arm, tried on short runs.

Each check raises if its promise is broken. All but the last run the target uncompiled, where a
failure has a line number.
"""

import math
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from headstart.config.declarations import ensure, signatures
from headstart.core.compile.compiler import uncompiled
from headstart.core.compile.diagnosis import whereabouts
from headstart.core.errors import HeadstartError
from headstart.core.model import model_of
from headstart.core.random import Random
from headstart.core.records import Array, annotations, describe, settings
from headstart.core.task import Task
from headstart.learners.agent import RandomAgent
from headstart.learners.base import Budget, Experience, Transitions
from headstart.learners.loop import interact
from headstart.learners.prior import Prior
from headstart.pipeline import Arm, Cache
from headstart.transfer.base import TransferMethod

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
    """A copy of the task that checks each of its own answers."""
    cls, variables = type(task), task.variables

    def call(method: Any, task: Task, state: Array, *arguments: Any) -> Any:
        try:
            answer = method(task, state.view(WholeNumbers if whole else np.ndarray), *arguments)
        except HeadstartError as error:
            raise HeadstartError(f"{error}{whereabouts(error)}") from error
        for value, (name, low, high, discrete, _) in zip(state.tolist(), variables, strict=True):
            ensure(value != UNWRITTEN, method, f"must write '{name}' into the state, in place")
            ensure(math.isfinite(value), method, f"made '{name}' {value}")
            # Nothing reads a terminal state, and features clip what is continuous.
            if discrete and not (type(answer) is tuple and answer and np.all(answer[-1])):
                fine = low <= value <= high and value % 1 == 0
                ensure(fine, method, f"made '{name}' {value}, which is not in {low}, ..., {high}")
        whole_fields(task, method)
        return answer

    def reset(self: Task, state: Array, rng: Random) -> None:
        state[:] = UNWRITTEN
        call(cls.reset, self, state, rng)

    def step(self: Task, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        answer = call(cls.step, self, state, action, rng)
        match answer:
            case tuple([Real() as reward, bool() | np.bool_() as terminated]):
                ensure(math.isfinite(reward), cls.step, f"paid {reward}")
                ensure(not (terminated and self.continuing), cls.step, "ended a continuing task")
            case _:
                ensure(False, cls.step, f"must return (reward, terminated), not {answer!r}")
        ensure(self.actor() in range(self.agents), cls.actor, f"must be below {self.agents}")
        duration = self.duration()
        ensure(isinstance(duration, Integral) and duration >= 0, cls.duration, "must count steps")
        return answer

    whole = all(variable.discrete for variable in variables)
    copy = deepcopy(task)
    copy.__class__ = type(cls.__name__, (cls,), {"reset": reset, "step": step})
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
    """Returns a warning about what may be right, but seldom is."""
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
            f"no episode of {cls.__name__} ended in {steps:,} random steps. If none ever does, a "
            "budget in episodes never ends: set max_steps"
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
    problem = f"or `reset` went two ways from one seed. {GLOBAL_RANDOMNESS}"
    ensure(same(seen, walk(task, steps).transitions), type(task).step, problem)
    problem = "must be determined by its settings, since those are all that is stored of it"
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
    """Sources get more, because a mapping cannot be learned from a handful of transitions."""
    budget = replace(arm.budget, steps=steps, transitions=steps, evaluate_every=None)
    return replace(arm, budget=budget, sources=tuple(shortened(s, 2 * steps) for s in arm.sources))


def rehearse(arm: Arm, cache: Cache, compiled: bool) -> Transitions:
    """The prior is built with compiled code, since as Python its fits could take minutes."""
    rng = Random()
    context = arm.context(arm.domain.sample(rng.spawn("target")), rng, cache)
    method, learn = type(arm.method), partial(arm.learn, context)
    if method.learn is TransferMethod.learn:
        prior = arm.method.prior(context)
        ensure(isinstance(prior, Prior), method.prior, f"must return a Prior, not {prior!r}")
        signatures(type(prior))
        learn = partial(arm.learner.learn, context.task, arm.approximator, prior, arm.budget, rng)
    with nullcontext() if compiled else uncompiled():
        experience = learn()
    if experience.diverged:
        raise HeadstartError("values are no longer finite: is a prior NaN, or a step too large?")
    return experience.transitions


def learning(arm: Arm, cache: Cache) -> Transitions:
    return rehearse(arm, cache, compiled=False)


def storing(arm: Arm, cache: Cache, expected: Transitions) -> None:
    """A replicate must go the same way again, now that its sources come from the store."""
    if not same(rehearse(arm, cache, compiled=False), expected):
        raise HeadstartError(
            "one seed gave two results. Draw only from `context.rng.spawn(...)` or the `rng` "
            "given, and keep nothing between replicates"
        )


def compiling(arm: Arm, cache: Cache, expected: Transitions) -> None:
    if not same(rehearse(arm, cache, compiled=True), expected):
        raise HeadstartError(
            "compiled code went another way than Python. Look for a component held in two "
            "fields, or a global that changes"
        )
