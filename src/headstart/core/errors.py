"""Errors that a user can act on. The command line prints them without a traceback."""

import inspect
import linecache
import re
import shlex
import traceback
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import requires
from pathlib import Path
from types import ModuleType
from typing import Any

from headstart.core.fingerprint import LIBRARIES

PACKAGE = str(Path(__file__).parents[1]) + "/"


class HeadstartError(ValueError):
    """Bad input, or a request that cannot work. Its one argument is the message.

    >>> isinstance(HeadstartError("the mapping links no action"), ValueError)
    True
    """


class SettingError(HeadstartError):
    """A bad value for one setting.

    Args:
        key: The setting's name. When a part is built from a config, its group is put in front,
            so that `size` is shown as `domain.size`.
        problem: What is wrong with the value, and what would work.

    >>> print(SettingError("size", "should be odd, not 4"))
    size: should be odd, not 4
    """

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """A message that `name` is unknown, with the closest known name and the whole list."""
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
    cause = "\n".join(str(error).strip().splitlines()[:12])
    return f"{type(error).__name__}: {cause}{whereabouts(error)}"


def ensure(condition: Any, culprit: Any, problem: str) -> None:
    """Unless the condition holds, raise an error that names a function or class and its line."""
    if not condition:
        raise HeadstartError(f"{culprit.__qualname__} {problem}{definition(culprit)}")


def is_users(path: str) -> bool:
    """Whether a source file is the user's own, and not Headstart's or a library's."""
    if path.startswith("<"):  # a notebook's cell has lines to show, and generated code has none
        return bool(linecache.getlines(path))
    return not str(Path(path).resolve()).startswith((PACKAGE, *LIBRARIES))


def place(path: str, line: int) -> str:
    """A place in a file, as Python's tracebacks show it, which editors can follow."""
    shown = path if path.startswith("<") else str(Path(path).resolve())
    source = linecache.getline(shown, line).strip()
    return f'\n  File "{shown}", line {line}' + (f"\n    {source}" if source else "")


def definition(thing: Any, mentioning: str = "") -> str:
    """Where a function or class is defined, or its first line that mentions a word."""
    with suppress(OSError, TypeError):
        lines, first = inspect.getsourcelines(thing)
        offset = next((i for i, s in enumerate(lines) if re.search(rf"\b{mentioning}\b", s)), 0)
        return place(inspect.getfile(inspect.unwrap(thing)), first + offset)
    return ""


def whereabouts(error: BaseException) -> str:
    """The user's last function and line that an exception passed through, if any."""
    if hook := getattr(error, "hook", None):  # compiled code leaves no traceback
        return f" (in {hook.__qualname__}){definition(hook)}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users(f.filename)]
    if not frames:
        return ""
    return f" (in {frames[-1].name}){place(frames[-1].filename, frames[-1].lineno or 0)}"
