"""What a run read beside its code: files, folders, environment variables and late imports.

Each read is charged to the user's functions that were on the stack, and a run depends on the reads
of every function that it can reach. So it also depends on a file that another thread read for it,
or that an earlier run read and kept in a cache. A read is named like "file maze.txt", and is noted
with a hash of what it found at that moment.
"""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import cache
from importlib import import_module
from importlib.util import find_spec, source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple
from weakref import WeakSet

from headstart.core import libraries
from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import (
    REACHES,
    Reach,
    digest,
    file_digest,
    forget_changed,
    is_ours,
    is_record,
    portable,
    run_number,
    running,
    value_digest,
    working_folder,
)
from headstart.core.source_code import PACKAGE
from headstart.core.watching import watch

Reads = dict[str, str]

NOT_DATA = (*libraries.FOLDERS, f"{PACKAGE}{os.sep}", "/proc/", "/sys/", "/dev/")
# What these read is never an input to a result, whoever calls them.
PLUMBING = (
    *("numba.", "llvmlite.", "linecache.", "inspect.", "logging.", "importlib.metadata."),
    *("headstart.store.", "headstart.core.fingerprint.", "headstart.core.libraries."),
    "headstart.core.source_code.",
)
CHANGED = "changed while it was in use"


class Seen(NamedTuple):
    found: Any
    run: int


class _Thread(threading.local):
    busy = False  # with reads of our own, which are not to be noted
    recordings: tuple[Reads, ...] = ()


_thread = _Thread()
_seen: dict[Any, dict[str, Seen]] = defaultdict(dict)  # by code, or module, or a setting's file
_written: dict[str, int] = {}  # the last run that wrote each path or variable
_made: dict[str, int] = {}  # the same, if that run had not read it first
_helpers: WeakSet[threading.Thread] = WeakSet()  # threads that the user's code started
_caches: WeakSet[Any] = WeakSet()
outputs: set[str] = set()  # our own folders, which are left out of any listing


@contextmanager
def recording(key: str) -> Iterator[Reads]:
    """Gives, once the block ends, all that was read for it. `key` is the `identity` of what ran."""
    reads: Reads = {}
    direct: Reads = {}
    outer, _thread.recordings = _thread.recordings, (*_thread.recordings, direct)
    try:
        yield reads
    finally:
        _thread.recordings = outer
    if direct or key in REACHES:
        with _unwatched():
            reads |= _collect(REACHES.get(key, Reach()), direct)


def depend_on(reads: Reads) -> None:
    """Add the reads of a stored result to those of whatever this thread is recording."""
    for direct in _thread.recordings:
        direct.update(reads)


def changes(reads: Reads) -> Iterator[tuple[str, str]]:
    """The reads that would now find something else, each with what it would find."""
    for name, then in reads.items():
        with _unwatched():
            now = _hashed(name, _look(name))
        if now != then:
            yield name, now


def conflicts(first: Reads, second: Reads) -> list[str]:
    return [name for name, found in second.items() if first.get(name, found) != found]


def changed_meanwhile(name: str) -> HeadstartError:
    return HeadstartError(f"the {name} changed while the arm was running. Run the command again")


def refresh(reach: Reach) -> None:
    """Empty the user's `functools` and numba caches, where they may hide a change or a read."""
    forget_changed(f for f in reach.functions.values() if hasattr(f, "recompile"))
    if reach.caches:
        with _unwatched():
            outdated = any(_outdated(name, seen) for name, seen in _charged(reach))
        for function in reach.caches:
            if outdated or function not in _caches:
                function.cache_clear()
                _caches.add(function)


def _collect(start: Reach, direct: Reads) -> Reads:
    reach, modules, charged = Reach(), dict[str, str](), list[tuple[str, Seen]]()
    reach.add(start)
    while True:  # a module that is imported late may have code that read more
        charged = list(_charged(reach))
        names = [*direct, *(name for name, _ in charged)]
        names = [name for name in names if name.startswith("module ")] + _imported(reach)
        if modules.keys() >= set(names):
            break
        for name in set(names) - modules.keys():
            modules[name] = _look(name)
            reach.add(REACHES.get(modules[name], Reach()))

    found: dict[str, set[str]] = defaultdict(set)
    remembers = reach.caches or reach.opaque or reach.written
    for name, seen in charged:
        if seen.found == CHANGED and seen.run == run_number():
            raise changed_meanwhile(name)
        if remembers or not _outdated(name, seen):
            found[name].add(_hashed(name, seen.found))
    for name, hashed in direct.items():
        found[name].add(hashed)
    # Code that holds two versions of one file gets a hash that nothing will match.
    reads = {name: min(all_) if len(all_) == 1 else CHANGED for name, all_ in found.items()}
    reads = {n: hashed for n, hashed in reads.items() if _made.get(_subject(n)) != run_number()}
    if reach.located and any(Path(name.partition(" ")[2]).is_absolute() for name in reads):
        # It may have found that file from `__file__`, and a copy of the folder would find another.
        reads["working folder"] = _look("working folder")
    return reads | modules


def _charged(reach: Reach) -> Iterator[tuple[str, Seen]]:
    plain = [f.__code__ for f in reach.functions.values() if hasattr(f, "__globals__")]
    for owner in (*(c for code in plain for c in _nested(code)), *reach.files, *reach.opaque):
        yield from list(_seen.get(owner, {}).items())


@cache
def _nested(code: CodeType) -> list[CodeType]:
    inner = [c for each in code.co_consts if isinstance(each, CodeType) for c in _nested(each)]
    return [code, *inner]


def _imported(reach: Reach) -> list[str]:
    """An `import` statement in a function counts if its module is loaded, or is not installed."""
    names = reach.imports - {"*"}
    if "*" in reach.imports:
        names |= {name for name in list(sys.modules) if _is_her_file(name)}
    absent = {top for name in names if not _installed(top := name.partition(".")[0])}
    return [f"module {name}" for name in names & sys.modules.keys() | absent]


def _is_her_file(name: str) -> bool:
    return libraries.is_users(name) and getattr(sys.modules[name], "__spec__", None) is not None


def _installed(package: str) -> bool:
    return package in sys.modules or find_spec(package) is not None


def _outdated(name: str, seen: Seen) -> bool:
    return seen.run != run_number() and _hashed(name, seen.found) != _hashed(name, _look(name))


def _look(name: str) -> Any:
    """What a read finds now."""
    kind, _, subject = name.partition(" ")
    path = working_folder() / subject
    match kind:
        case "file":
            return file_digest(path) or "absent"
        case "path":
            return "folder" if path.is_dir() else str(path.exists())
        case "folder":
            with suppress(OSError):
                return sorted(entry.name for entry in path.iterdir())
            return "absent"
        case "variable":
            return digest(os.environ.get(subject))
        case "module":
            return _module(subject)
    return digest(str(working_folder()))


def _module(name: str) -> str:
    package = name.partition(".")[0]
    try:
        path = getattr(sys.modules.get(package), "__file__", None) or ""
        if package not in sys.modules and (spec := find_spec(package)):
            path = spec.origin or ""
        if path.startswith(libraries.FOLDERS) and not is_ours(name):  # too slow to import
            return digest(libraries.versions(package))
        return value_digest(import_module(name))
    except Exception:
        return "absent"


def _hashed(name: str, found: Any) -> str:
    if not isinstance(found, list):
        return found
    folder = Path(_subject(name)).resolve()
    paths = {entry: str(folder / entry) for entry in found if not entry.startswith((".", "__py"))}
    return digest(
        [e for e, p in paths.items() if p not in outputs and _made.get(p) != run_number()]
    )


def _subject(name: str) -> str:
    kind, _, subject = name.partition(" ")
    return subject if kind in ("variable", "set", "module") else str(working_folder() / subject)


@contextmanager
def _unwatched() -> Iterator[None]:
    before, _thread.busy = _thread.busy, True
    try:
        yield
    finally:
        _thread.busy = before


def _notice(kind: str, subject: Any) -> None:
    if _thread.busy:
        return
    if kind != "thread":
        if not isinstance(subject, str | bytes | os.PathLike):
            return
        subject = os.fsdecode(subject)
        if subject.startswith(NOT_DATA):
            return
    # A path that cannot be used is for the caller's own call to refuse.
    with _unwatched(), suppress(OSError, ValueError):
        frames = _callers(sys._getframe(2), directly=kind == "variable")
        if frames == [] and kind in ("file", "folder") and threading.current_thread() in _helpers:
            # It runs a library's function for her, as in `pool.map(np.loadtxt, paths)`.
            frames = [f for top in sys._current_frames().values() for f in _callers(top) or ()]
        if kind == "thread":
            if frames and isinstance(thread := getattr(subject, "__self__", 0), threading.Thread):
                _helpers.add(thread)
        elif frames or (frames == [] and _thread.recordings and kind in ("file", "folder")):
            _note(kind, subject, frames)


def _callers(frame: FrameType | None, directly: bool = False) -> list[FrameType] | None:
    """The user's frames, from the innermost out to where we called her. None for plumbing."""
    frames: list[FrameType] = []
    while frame:
        module = str(frame.f_globals.get("__name__", "__main__"))
        if libraries.is_users(module):
            frames.append(frame)
        elif not frames and _is_plumbing(module, frame.f_code.co_name, directly):
            return None
        elif is_ours(module) and module != "headstart.core.watching":
            break
        frame = frame.f_back
    return frames


def _is_plumbing(module: str, function: str, directly: bool) -> bool:
    if directly:  # libraries consult many variables that change no result, such as TMPDIR
        return module not in ("os", "collections.abc", "headstart.core.watching")
    return function == "_find_and_load" or f"{module}.".startswith(PLUMBING)


def _note(kind: str, subject: str, frames: list[FrameType]) -> None:
    if kind == "file" and subject.endswith(".pyc"):
        subject = source_from_cache(subject)
    if kind not in ("variable", "set", "module") and Path.cwd() != working_folder():
        subject = str(Path(subject).absolute())
    name, run = f"{kind} {portable(subject)}", run_number()
    whole = _subject(name)
    if kind in ("write", "set"):
        if running() and _written.get(whole) != run:
            _written[whole] = run
            if not _was_read(whole):
                _made[whole] = run
        return
    if _made.get(whole) == run:
        return
    found = _look(name)
    for owner in _owners(frames, whole):
        before = _seen[owner].get(name)
        if before is None or before.run != run:
            _seen[owner][name] = Seen(found, run)
        elif _hashed(name, before.found) != _hashed(name, found) and _written.get(whole) != run:
            # Between runs there is no harm in reading a file again after an edit.
            _seen[owner][name] = Seen(CHANGED if running() else found, run)
    if _written.get(whole) != run:
        for direct in _thread.recordings:
            direct.setdefault(name, _hashed(name, found))


def _was_read(path: str) -> bool:
    return any(
        name.startswith("file ") and _subject(name) == path
        for reads in list(_seen.values())
        for name, seen in list(reads.items())
        if seen.run == run_number() and seen.found != "absent"
    )


def _owners(frames: list[FrameType], path: str) -> list[Any]:
    """A file that a setting names concerns only the records that name it."""
    methods = [frame for frame in frames if frame.f_code.co_varnames[:1] == ("self",)]
    for record in filter(is_record, (frame.f_locals.get("self") for frame in methods)):
        values = [vars(record).get(f.name) for f in fields(record) if f.init]  # type: ignore[arg-type]
        named = [Path(value).absolute() for value in values if isinstance(value, str | Path)]
        if Path(path) in named and Path(path).is_file():
            return [path]
    return [
        f.f_globals.get("__name__") if f.f_code.co_name == "<module>" else f.f_code for f in frames
    ]


watch(_notice)
