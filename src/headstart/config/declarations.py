"""What a domain and the other parts must declare. Every run checks this before any work."""

import math
from typing import Any

from headstart.core.compile.diagnosis import definition, signature_problems
from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import is_ours
from headstart.core.random import Random
from headstart.core.records import parts
from headstart.core.task import Task, Variable
from headstart.pipeline import Arm


def ensure(condition: Any, culprit: Any, problem: str) -> None:
    """Raise unless the condition holds, pointing at a function or class."""
    if not condition:
        raise HeadstartError(f"{culprit.__qualname__} {problem}{definition(culprit)}")


def declarations(domain: Task) -> None:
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
    """Every run checks this much, since it costs nothing."""
    for part in parts(arm):
        if isinstance(part, Task):
            declarations(part)
        elif not is_ours(type(part).__module__):
            signatures(type(part))


def signatures(cls: type) -> None:
    for problem in signature_problems(cls):
        raise HeadstartError(problem)
