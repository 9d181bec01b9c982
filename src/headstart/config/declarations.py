"""Checks of an arm's parts and budgets that need no learning. Every run makes them first."""

import math
import os
from typing import Any

from headstart.core.compile.diagnosis import signature_problems
from headstart.core.errors import HeadstartError, SettingError, definition, ensure
from headstart.core.fingerprint import is_ours
from headstart.core.random import Random
from headstart.core.records import parts
from headstart.core.task import Task, Variable
from headstart.learners.loop import GREEDY_CAP
from headstart.pipeline import Arm

# A logged episode is two numbers of 8 bytes, and joining or analysing the logs copies them.
MAX_EPISODES = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 32


def declarations(domain: Task) -> None:
    """Refuse a domain whose variables, actions or methods are missing or malformed."""
    cls = type(domain)
    try:
        variables, actions = domain.variables, domain.actions
    except NotImplementedError as error:
        raise HeadstartError(f"{error}{definition(cls)}") from None
    for name in ("reset", "step"):
        ensure(getattr(cls, name) is not getattr(Task, name), cls, f"must define `{name}`")
    if not is_ours(cls.__module__):
        signatures(cls)
    fine: Any = type(variables) is tuple and variables and {*map(type, variables)} == {Variable}
    ensure(fine, cls, "must give `variables` as a tuple of Variable")
    fine = type(actions) is tuple and actions and all(isinstance(a, str) for a in actions)
    ensure(fine, cls, "must give `actions` as a tuple of names")
    for names in (domain.names, actions):
        ensure(len(set(names)) == len(names), cls, f"repeats a name among {', '.join(names)}")
    for name, low, high, discrete, _ in variables:
        fine = math.isfinite(high - low) and (low % 1 == high % 1 == 0 if discrete else low < high)
        wanted = "whole numbers" if discrete else "finite, with low < high"
        ensure(fine and low <= high, cls, f"gives '{name}' the bounds {low}, {high}: not {wanted}")
    ensure(domain.max_steps or not domain.continuing, cls, "is continuing, so it needs max_steps")
    ensure(isinstance(domain.sample(Random()), Task), cls.sample, "must return a task")


def check_declarations(arm: Arm) -> None:
    """Check the declarations of every task in an arm, and the methods of every user's part."""
    for part in parts(arm):
        if isinstance(part, Task):
            declarations(part)
        elif not is_ours(type(part).__module__):
            signatures(type(part))


def signatures(cls: type) -> None:
    for problem in signature_problems(cls):
        raise HeadstartError(problem)


def check_budget(arm: Arm, settings: Any) -> None:
    """Refuse a budget that is too large for memory, or too small for the windows that score it.

    `settings` is the run's `config.build.Settings`.
    """
    check_memory(arm, "target", settings.replicates)
    budget, most = arm.budget, most_episodes(arm)
    key = "target.episodes" if budget.steps is None else "target.steps"
    given = f"{key}={budget.steps or budget.episodes}"
    if budget.evaluate_every:
        most //= budget.evaluate_every
        given += f" with target.evaluate_every={budget.evaluate_every}"
    if most == 0:
        lower = "target.evaluate_every" if most_episodes(arm) else "domain.max_steps"
        raise SettingError(key, f"{given} leaves no episode to score. Raise it, or lower {lower}")
    windows = {"metrics.window": settings.metrics.window}
    if settings.threshold.value is not None or settings.metrics.window is None:
        windows["threshold.window"] = settings.threshold.window
    if long := {name: size for name, size in windows.items() if size and size > most}:
        name, shorter = next(iter(long)), " ".join(f"{n}={max(most // 2, 1)}" for n in long)
        raise SettingError(
            name,
            f"a window of {long[name]:,} episodes can never be filled, because {given} scores "
            f"at most {most:,}. Raise {key}, or use a shorter window, such as {shorter}",
        )


def most_episodes(arm: Arm) -> int:
    """The most episodes, or blocks of a continuing task, that the arm's budget could finish."""
    steps, task = arm.budget.steps, arm.domain
    if steps is None:
        return arm.budget.episodes
    if not (task.continuing and task.max_steps):
        return steps
    # A step that lasts long can finish one more block, beyond the end of the budget.
    overrun = type(task).duration is not Task.duration
    return (steps - overrun) // task.max_steps + overrun


def check_memory(arm: Arm, section: str, runs: int) -> None:
    budget = arm.budget
    unit, size = ("episodes", budget.episodes) if budget.steps is None else ("steps", budget.steps)
    length = 1 if budget.steps is None else arm.domain.max_steps or GREEDY_CAP
    if runs * size // length > MAX_EPISODES:
        raise SettingError(
            f"{section}.{unit}",
            f"the logs of {runs:,} runs of {size:,} {unit} cannot fit in memory. The limit on this "
            f"machine is {MAX_EPISODES:,} episodes in all, so use at most "
            f"{section}.{unit}={MAX_EPISODES * length // runs}",
        )
    for source in arm.sources:
        inner = "source" if section == "target" else f"source.settings.{section}"
        check_memory(source, inner, arm.source_tasks)
