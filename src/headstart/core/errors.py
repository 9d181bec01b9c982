"""Errors that a user can act on. The command line prints them without a traceback."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import requires
from types import ModuleType


class HeadstartError(ValueError):
    """Bad input, or a request that cannot work."""


class SettingError(HeadstartError):
    """A bad value for one setting. `key` grows into the full config key on its way up."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, with the nearest one and all that are allowed."""
    known = sorted(known)
    nearest = get_close_matches(str(name), known, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"unknown {kind} '{name}'.{hint} Allowed: {', '.join(known) or 'none'}"


def require(module: str, extra: str) -> ModuleType:
    """Import a dependency that only one of the package's extras installs."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        declared = [line.partition(";") for line in requires("headstart") or ()]
        needed = [package for package, _, marker in declared if f'"{extra}"' in marker]
        raise HeadstartError(
            f"'{module}' is not installed. It comes with the extra '{extra}' "
            f"(headstart[{extra}]). To add it, run: pip install {shlex.join(needed)}"
        ) from None


def explain(error: BaseException) -> str:
    """The cause of a failure in a few lines. The log has the traceback."""
    if isinstance(error, HeadstartError):
        return str(error)
    from headstart.core.compile.diagnosis import (
        whereabouts,  # here, so that it is in no fingerprint
    )

    cause = "\n".join(str(error).strip().splitlines()[:12])
    return f"{type(error).__name__}: {cause}{whereabouts(error)}"
