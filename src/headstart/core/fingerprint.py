"""Hashes of source code, so that nothing made by other code is mistaken for current.

A module's fingerprint covers its text and that of every module it imports, directly or not,
from its own package, from Headstart or from the user's folders. Text is read when a class is
defined, because a file edited after its import no longer says what is running.
"""

import ast
import hashlib
import site
import sys
import sysconfig
import uuid
from collections.abc import Iterable
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec, resolve_name
from pathlib import Path

LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())

_sources: dict[str, tuple[object, str, set[str]]] = {}  # module: its spec, hash and imports


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def file_digest(name: str | Path) -> str | None:
    """The hash of the file with this name, if there is one. It is read again once it changes."""
    try:
        path = Path(name).expanduser()
        status = path.stat()
    except (OSError, RuntimeError, ValueError):  # most text is no file's name
        return None
    if not path.is_file():
        return None
    return _content_digest(path, status.st_ino, status.st_size, status.st_ctime_ns)


@cache
def _content_digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "headstart"


def remember(name: str) -> None:
    """Note the text of a module, and of those it imports, as it is now."""
    module = sys.modules.get(name)
    spec = getattr(module, "__spec__", None)  # a reload makes a new one
    if name in _sources and (module is None or (spec and _sources[name][0] is spec)):
        return
    fingerprint.cache_clear()
    path = _file(name)
    if path is None:
        # A notebook has no file to read, so each definition in it counts as new code.
        _sources[name] = (None, uuid.uuid4().hex, set())
        return
    text = decode_source(Path(path).read_bytes())
    package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
    imports = {other for other in _imports(text, name, package) if _may_change(other, name)}
    # After an edit and a reload, importers may still hold old code, which no file describes.
    edited = name in _sources and _sources[name][1] != digest(text)
    _sources[name] = (spec, uuid.uuid4().hex if edited else digest(text), imports)
    for other in imports - {"__main__"}:
        remember(other)


@cache
def fingerprint(names: frozenset[str]) -> str:
    """The hash of these modules and of all that they import."""
    seen: set[str] = set()
    waiting = set(names)
    while waiting:
        name = waiting.pop()
        seen.add(name)
        if name not in _sources:
            remember(name)
        waiting |= _sources[name][2] - seen
    return digest(*(_sources[name][1] for name in sorted(seen)))


def _imports(text: str, name: str, package: str) -> Iterable[str]:
    """Ours are all at the top of their files. A user's may be anywhere, and not yet have run."""
    tree = ast.parse(text)
    for node in tree.body if is_ours(name) else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                child = f"{parent}.{alias.name}"
                yield child if _file(child) else parent


def _file(name: str) -> str | None:
    """A module's source file, found without importing it."""
    if name in sys.modules:
        path = getattr(sys.modules[name], "__file__", None)
    else:
        path = getattr(_spec(name), "origin", None)
    return path if path and path.endswith(".py") and Path(path).is_file() else None


def _spec(name: str) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    if not parent:
        return find_spec(name)
    folders = getattr(_spec(parent), "submodule_search_locations", None)
    return PathFinder.find_spec(last, list(folders)) if folders else None


def _may_change(name: str, importer: str) -> bool:
    path = _file(name)
    same_package = name.partition(".")[0] == importer.partition(".")[0]
    return path is not None and (same_package or is_ours(name) or not path.startswith(LIBRARIES))
