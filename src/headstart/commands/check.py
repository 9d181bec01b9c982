"""`headstart check`: short tests of every domain and arm that a command would run."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from headstart.commands import contracts
from headstart.config.command import parse_flags
from headstart.config.composer import Composer
from headstart.config.declarations import declarations
from headstart.core.compile.compiler import compiling
from headstart.core.errors import HeadstartError, SettingError, explain
from headstart.core.model import has_model
from headstart.core.random import Random
from headstart.core.records import describe, parts
from headstart.core.task import Task
from headstart.pipeline import Arm
from headstart.store.sources import SourceCache
from headstart.study.plan import make_plan


def check(arguments: Sequence[str] | str = ()) -> None:
    """Test the domains and arms of a command on short runs, and print each check as it passes.

    Args:
        arguments: The command line, as a list or as one string.

    Raises:
        HeadstartError: At the first check that fails, with its cause.

    >>> check("domain=cliff domain.size=2")
    Traceback (most recent call last):
    headstart.core.errors.SettingError: domain.size: should be greater than or equal to 3, not 2
    """
    flags = parse_flags(arguments)
    try:
        plan = make_plan(Composer(flags.config_dir), flags.overrides)
    except HeadstartError:
        raise
    except Exception as error:
        raise HeadstartError(explain(error)) from error
    arms = [planned.built.arm for planned in plan.arms]
    domains = [part for arm in arms for part in parts(arm) if isinstance(part, Arm)]
    for domain in {repr(describe(arm.domain)): arm.domain for arm in domains}.values():
        check_domain(domain)
    # Arms that differ only in their numbers run the same code.
    kinds = set()
    for info, arm in zip(plan.manifest.arms, arms, strict=True):
        kind = repr([(type(part), _choices(part)) for part in parts(arm)])
        if kind not in kinds:
            kinds.add(kind)
            check_arm(info.label, arm)
    print("All checks passed.")


def check_domain(domain: Task, steps: int = contracts.STEPS) -> None:
    print(type(domain).__name__)
    _try("declares its variables, actions and methods", declarations, domain)
    try:
        domain.unshuffled().check_spaces()
    except SettingError:  # the rest needs our own loop, and planning has tried its seed
        return
    if warning := _try("returns valid states and rewards", contracts.stepping, domain, steps):
        print(f"  note  {warning}")
    _try("is determined by its settings and the seed", contracts.repeating, domain, steps)
    if has_model(domain.sample(Random())):
        _try("agrees with its model", contracts.modelling, domain, steps)


def check_arm(label: str, arm: Arm, steps: int = contracts.STEPS) -> None:
    print(label)
    budget, arm = arm.budget, contracts.shortened(arm, steps)
    with TemporaryDirectory() as folder:
        cache = SourceCache(Path(folder))
        seen = _try("builds its prior and learns", contracts.learning, arm, cache)
        if arm.users_learn():
            _try("logs the episodes that are scored", contracts.logging, arm, cache, budget)
        _try("repeats itself, with sources from the store", contracts.storing, arm, cache, seen)
        if not arm.sources:
            for promise, contract in arm.learner.contracts(arm.domain.sample(Random())).items():
                _try(promise, contract)
        if compiling():
            _try("compiles, and then does the same", contracts.compiling, arm, cache, seen)
        else:
            print("  note  compiling is switched off, so compiled code was not checked")


def _try(promise: str, contract: Callable[..., Any], *arguments: Any) -> Any:
    try:
        result = contract(*arguments)
    except Exception as error:
        print(f"  FAIL  {promise}", flush=True)
        raise HeadstartError(explain(error)) from error
    print(f"  ok    {promise}", flush=True)
    return result


def _choices(part: Any) -> list[Any]:
    return [value for value in vars(part).values() if isinstance(value, str | bool)]
