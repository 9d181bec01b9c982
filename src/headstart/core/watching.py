"""Seeing the files, folders, environment variables and modules that Python code asks for.

Python's audit events show most of them. They leave out `os.stat`, `os.environ` and a module that
`import_module` finds already loaded, so those three are wrapped.
"""

import importlib
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

WRITING = os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL

# What each audit event says: kinds of access, each with its subject.
EVENTS: dict[str, Callable[..., list[tuple[str, Any]]]] = {
    "open": lambda path, mode, flags: [("write" if flags & WRITING else "file", path)],
    "sqlite3.connect": lambda path: [("file", path)],
    "subprocess.Popen": lambda program, words, *_: [("file", word) for word in words],
    "os.listdir": lambda path: [("folder", path or os.curdir)],
    "os.scandir": lambda path: [("folder", path or os.curdir)],
    "os.mkdir": lambda path, *_: [("write", path)],
    "os.rename": lambda old, new, *_: [("write", new)],
    "os.putenv": lambda name, value: [("set", name)],
    "_thread.start_new_thread": lambda run, *_: [("thread", run)],
    "_thread.start_joinable_thread": lambda run, *_: [("thread", run)],
}


def watch(tell: Callable[[str, Any], None]) -> None:
    """From now on, call `tell(kind, subject)` in the thread that makes each access."""
    bootstrap: Any = vars(importlib)["_bootstrap"]
    stat, import_by_name = os.stat, bootstrap._gcd_import

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in EVENTS:
            for kind, subject in EVENTS[event](*arguments):
                tell(kind, subject)

    @wraps(stat)
    def watched_stat(path: Any, **options: Any) -> os.stat_result:
        tell("path", path)
        return stat(path, **options)

    def watched_import(name: str, package: str | None = None, level: int = 0) -> Any:
        try:
            return import_by_name(name, package, level)
        finally:
            tell(
                "module",
                bootstrap._resolve_name(name, package, level) if level and package else name,
            )

    class Environment(os._Environ):
        def __getitem__(self, name: str) -> str:
            tell("variable", name)
            return super().__getitem__(name)

    sys.addaudithook(audit)
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if stat in able:
            able.add(watched_stat)
    watched_stat.__module__ = "os"  # where pickle will find it
    os.stat, bootstrap._gcd_import = watched_stat, watched_import
    os.environ.__class__ = Environment
