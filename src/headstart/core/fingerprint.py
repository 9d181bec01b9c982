"""Hashes of values and code, so that nothing made by other code is mistaken for current.

Headstart's code is hashed from its source, and a library by its version. The user's code is hashed
as it is in memory: a function by its bytecode, its defaults, its closure and the globals that it
refers to. So notebooks work like modules, and a file that is edited after its import does not count
until it is reloaded.
"""

import dis
import hashlib
import os
import random
import sys
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import Field, dataclass, field, fields
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from headstart.core import libraries, source_code
from headstart.core.libraries import is_users

LIBRARIES = libraries.FOLDERS
PLAIN = {type(None), bool, int, float, complex, bytes, range, type(...)}
# `core.reads` records the variables that are used, and these generators start anywhere.
AMBIENT = os.environ, vars(random)["_inst"], vars(np.random.mtrand)["_rand"]
# What Python and dataclasses keep in a class or a module about it. None of it is behaviour.
BOOKKEEPING = {
    *("__doc__", "__dict__", "__weakref__", "__firstlineno__", "__static_attributes__"),
    *("__annotate_func__", "__annotations_cache__"),
    *("__slotnames__", "__dataclass_params__", "_abc_impl", "__warningregistry__"),
    *("__builtins__", "__cached__", "__loader__", "__spec__", "__path__", "__file__"),
}


def digest(*parts: object) -> str:
    """A hash of plain data, by its `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def value_digest(*values: object) -> str:
    """A hash of any values, which is the same in every process where they are the same.

    It covers whole arrays, the state of objects, and the code of functions and classes with all
    that this refers to. A record that has the hash as a setting depends on what that code reads.

    >>> def times(factor):
    ...     return lambda x: factor * x
    >>> value_digest(times(2)) == value_digest(times(2)) != value_digest(times(3))
    True
    """
    hashed, reach = _survey(values)
    if reach.functions or reach.files or reach.imports:
        REACHES[hashed] = reach
    return hashed


def file_digest(name: str | Path) -> str | None:
    """The hash of the file with this name, if there is one. It is read again once it changes."""
    try:
        path = Path(name).expanduser()
        status = path.stat()
        if not path.is_file():
            return None
        return _content_digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except (OSError, RuntimeError, ValueError):  # most text is no file's name
        return None


@cache
def _content_digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "headstart"


def working_folder() -> Path:
    """Where the arms were built. Hydra may move a run to another folder afterwards."""
    return _first_folder(_turns) if _holders else Path.cwd()


@cache
def _first_folder(run: int) -> Path:
    return Path.cwd()


def portable(path: str) -> str:
    """A path in the working folder as it will be after that folder has moved."""
    if os.sep in path and (path + os.sep).startswith((here := str(working_folder())) + os.sep):
        return os.curdir + path[len(here) :]
    return path


@dataclass
class Reach:
    """What some values lead to."""

    modules: set[str] = field(default_factory=set)  # ours
    functions: dict[int, Any] = field(default_factory=dict)  # the user's, plain or numba's
    files: set[str] = field(default_factory=set)  # that her settings name
    imports: set[str] = field(default_factory=set)  # that her functions make when they run
    opaque: set[str] = field(default_factory=set)  # modules with a global that cannot be hashed
    located: set[str] = field(default_factory=set)  # paths that move with the working folder
    caches: set[Any] = field(default_factory=set)  # her functions under `functools.cache`
    written: set[tuple[int, str]] = field(default_factory=set)  # globals that earlier runs changed

    def add(self, other: "Reach") -> None:
        for name, found in vars(other).items():
            getattr(self, name).update(found)


REACHES: dict[str, Reach] = {}  # by the result of `value_digest`, where it led to the user's code


class Variable(NamedTuple):
    """A global of the user's, or with no name one of her classes. Each is hashed on its own."""

    owner: Any  # the globals, or the class
    name: str = ""

    @property
    def key(self) -> tuple[int, str]:
        return id(self.owner), self.name


class Hashed(NamedTuple):
    variable: Variable | None
    hash: str
    refers_to: list[Variable]
    reach: Reach


_records: dict[str, dict[str, type]] = defaultdict(dict)  # by module and name
_held: dict[tuple[int, str], Hashed] = {}
_left: dict[tuple[int, str], tuple[str, Hashed]] = {}  # as a run left it, and as it found it
_compiled: dict[Any, str] = {}  # the hash of each function when compiled code last used it
_holders: list[None] = []
_turns = 0  # how often a run has begun or ended
_lock = threading.RLock()


@contextmanager
def held() -> Iterator[None]:
    """Within it, the user's globals are hashed once, as they are when first seen.

    What her code then writes to them itself, such as a cache or a count of calls, is no edit. It
    changes no hash, now or in a later run.
    """
    global _turns
    with _lock:
        if not _holders:
            _turns += 1
            fingerprint.cache_clear()
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            _turns += not _holders
            while _held and not _holders:
                key, before = _held.popitem()
                if before.variable and (now := _hash(before.variable).hash) != before.hash:
                    _left[key] = now, before


def running() -> bool:
    return bool(_holders)


def run_number() -> int:
    """A number that is the same throughout one `held` block, and at no other time."""
    return _turns


def hold(cls: type) -> Reach | None:
    """See a class of the user's before its code runs. Gives what it leads to, once in a run."""
    if _holders and not is_ours(cls.__module__) and Variable(cls).key not in _held:
        return _survey(cls)[1]
    return None


def is_record(value: object) -> bool:
    return type(value).__qualname__ in _records.get(type(value).__module__, ())


def remember(module: str, cls: type | None = None) -> None:
    """Note that a module has just defined a record class, or a function for compiled code."""
    if cls is not None:
        _records[module][cls.__qualname__] = cls
    if is_ours(module):
        source_code.with_imports(frozenset([module]))
    else:
        libraries.extensions.add(module.partition(".")[0])
        fingerprint.cache_clear()


@cache
def fingerprint(modules: frozenset[str]) -> str:
    """The hash under which to keep code that is compiled from these modules.

    numba freezes the globals that it compiles, so this also makes it forget what it compiled from
    any function of the user's that has since changed.
    """
    classes = [c for name in sorted(modules) if not is_ours(name) for c in _records[name].values()]
    hashed, reach = _survey(classes, as_held=False)
    forget_changed(reach.functions.values())
    return digest(hashed, _our_code(modules))


def forget_changed(functions: Iterable[Any]) -> None:
    """Make numba compile again those of these functions that have changed since the last call."""
    for function in functions:
        from headstart.core.compile.forgetting import forget  # here, since it imports numba

        now = _survey(function, as_held=False)[0]
        with _lock:
            before, _compiled[function] = _compiled.get(function), now
        if before != now:
            forget(function)


@cache
def _our_code(modules: frozenset[str]) -> str:
    found = source_code.with_imports(modules)
    used = sorted({name for each in found for name in each.libraries} & libraries.OPTIONAL.keys())
    return digest([each.hash for each in found], [libraries.versions(name) for name in used])


def _survey(value: Any, as_held: bool = True) -> tuple[str, Reach]:
    """The hash of a value and of all the variables that it leads to."""
    working_folder()  # fixes it for this run
    found, places, reach = [_Hasher(None).result(value)], dict[Any, int](), Reach()
    for each in found:
        reach.add(each.reach)
        for variable in each.refers_to:
            if variable.key not in places:
                places[variable.key] = len(found)
                found.append(_as_held(variable) if as_held else _hash(variable))
    reach.written = places.keys() & _left.keys()
    graph = [(each.hash, [places[v.key] for v in each.refers_to]) for each in found]
    return digest(graph, _our_code(frozenset(reach.modules))), reach


def _as_held(variable: Variable) -> Hashed:
    if variable.key in _held:
        return _held[variable.key]
    hashed = _hash(variable)
    left, before = _left.get(variable.key, (None, hashed))
    if left == hashed.hash:
        hashed = before
    else:
        _left.pop(variable.key, None)
    return _held.setdefault(variable.key, hashed) if _holders else hashed


def _hash(variable: Variable) -> Hashed:
    owner, name = variable
    if name:
        return _Hasher(variable).result([owner[name]] if name in owner else [])
    members = {key: value for key, value in vars(owner).items() if key not in BOOKKEEPING}
    return _Hasher(variable).result((type(owner), owner.__bases__, members))


class _Hasher:
    """Turns one value into plain data. The variables that it refers to are only listed."""

    def __init__(self, variable: Variable | None) -> None:
        self.variable, self.refers_to, self.reach = variable, list[Variable](), Reach()
        self.seen: dict[int, tuple[Any, str]] = {}  # holds each value, so that no id is used again
        self.depth, self.in_her_settings = 0, False

    def result(self, value: Any) -> Hashed:
        try:
            hashed = digest(self.plain(value))
        except RecursionError:  # nested too deeply to compare, so it counts as new
            hashed = uuid.uuid4().hex
        return Hashed(self.variable, hashed, self.refers_to, self.reach)

    def plain(self, value: Any) -> Any:
        if type(value) in PLAIN:
            return value
        if type(value) is str or isinstance(value, PurePath):
            return self.text(str(value))
        if id(value) not in self.seen:
            self.depth += 1
            self.seen[id(value)] = value, f"cycle {self.depth}"
            self.seen[id(value)] = value, digest(self.contents(value))
            self.depth -= 1
        return [self.seen[id(value)][1]]

    def text(self, text: str) -> Any:
        if text in REACHES:
            self.reach.add(REACHES[text])
        if (moved := portable(text)) != text:
            self.reach.located.add(text)
        if self.in_her_settings and (content := file_digest(text)):
            self.reach.files.add(str(Path(text).expanduser().absolute()))
            return moved, content
        return moved

    def contents(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            simple = PLAIN.issuperset(map(type, value))
            return kind.__name__, value if simple else [self.plain(item) for item in value]
        if kind in (dict, MappingProxyType):
            return "dict", [(self.plain(k), self.plain(v)) for k, v in list(value.items())]
        if isinstance(value, set | frozenset):
            ordered = sorted(value, key=lambda item: _Hasher(None).result(item).hash)
            return "set", [self.plain(item) for item in ordered]
        if kind in (np.ndarray, np.memmap) or isinstance(value, np.generic):
            if value.dtype.hasobject:
                return value.shape, self.plain(value.tolist())
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, ModuleType):
            return self.module(value)
        if isinstance(value, type):
            if not is_users(value.__module__):
                return self.installed(str(value.__module__)), value.__qualname__
            self.refers_to.append(Variable(value))
            return "class", value.__qualname__
        if kind is FunctionType:
            return self.function(value)
        if is_record(value):
            return self.record(value)
        return self.plain(kind), self.plain(self.state(value))

    def installed(self, module: str) -> Any:
        if is_ours(module):
            self.reach.modules.add(module)
            return module
        return module, _library(module)

    def module(self, module: ModuleType) -> Any:
        if not is_users(module.__name__):
            return self.installed(module.__name__)
        return self.namespace(vars(module))

    def namespace(self, space: dict[str, Any]) -> list[str]:
        # A package gains an attribute whenever anything imports one of its modules, so those are
        # left to `core.reads`, like other late imports.
        full = {name: f"{space.get('__name__')}.{name}" for name in space.keys() - BOOKKEEPING}
        inner = {name for name in full if sys.modules.get(full[name], full) is space[name]}
        self.reach.imports.update(full[name] for name in inner)
        names = sorted(full.keys() - inner)
        self.refers_to += [Variable(space, name) for name in names]
        return names

    def record(self, record: Any) -> Any:
        """In a global, where she may have changed it since, a record's working state counts too."""
        names = vars(record) if self.variable else [f.name for f in fields(record) if f.init]
        outer = self.in_her_settings
        self.in_her_settings = not (self.variable or is_ours(type(record).__module__))
        values = {name: getattr(record, name) for name in names}
        contents = [(name, self.plain(value)) for name, value in values.items()]
        self.in_her_settings = outer
        return self.plain(type(record)), contents

    def function(self, function: Any) -> Any:
        space, cells = function.__globals__, []
        for cell in function.__closure__ or ():
            try:
                cells.append(cell.cell_contents)
            except ValueError:  # not assigned yet
                cells.append(None)
        own = function.__defaults__, function.__kwdefaults__, vars(function)
        if not is_users(module := space.get("__name__", "__main__")):
            # It may be a decorator's wrapper, or made by a factory, around something of hers.
            inner = vars(function).get("__wrapped__") if is_ours(module) else None
            return self.installed(module), function.__qualname__, self.plain(inner or cells)
        self.reach.functions[id(function)] = function
        code = _read(function.__code__)
        for name, level in code.imports:
            if space.get("__package__") or not level:
                self.reach.imports.add(resolve_name("." * level + name, space.get("__package__")))
        if "__import__" in code.names or {"sys", "modules"} <= code.names:
            self.reach.imports.add("*")
        everything = self.namespace(space) if code.names & {"globals", "eval", "exec"} else []
        for name, *attributes in code.globals:
            # Of her module `levels`, `levels.PAY` uses one global.
            inner = space
            while attributes and isinstance(module := inner.get(name), ModuleType):
                if not is_users(module.__name__) or attributes[0] not in vars(module):
                    break
                inner, name = vars(module), attributes.pop(0)
            self.refers_to.append(Variable(inner, name))
        return code.hash, [self.text(t) for t in code.texts], self.plain((own, cells)), everything

    def state(self, value: Any) -> Any:
        """What makes an object what it is: in general, what pickle would keep of it."""
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, cached_property):
            return value.func
        if isinstance(value, staticmethod | classmethod):
            return value.__func__
        if isinstance(value, Field):
            # From Python 3.14 a class no longer holds its annotations as plain values.
            annotation = str(value.type) if sys.version_info >= (3, 14) else None
            return value.default, value.default_factory, value.init, annotation
        if any(value is shared for shared in AMBIENT):
            return None
        if type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__"):
            self.reach.functions[id(value)] = value
            return value.__wrapped__, getattr(value, "targetoptions", None)
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # such as an open file or a lock
            if self.variable:
                owner, name = self.variable
                self.reach.opaque.add(owner.get("__name__") if name else owner.__module__)
            return getattr(value, "__dict__", None)
        if isinstance(reduced, str):  # known by its name, as are built-in and cached functions
            module = getattr(value, "__module__", None) or "builtins"
            if hasattr(value, "cache_clear") and is_users(module):
                self.reach.caches.add(value)
                return value.__wrapped__
            return reduced, self.installed(module)
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]


@cache
def _library(module: str) -> Any:
    """With the file, since a package of her own may be installed again under the same version."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or is_users(module):
        return None
    path = getattr(sys.modules.get(module), "__file__", None) or ""
    binary = path.startswith(LIBRARIES) and not path.endswith(".py")
    return libraries.versions(package), None if binary else file_digest(path)


class Code(NamedTuple):
    """A function's bytecode with that of the functions inside it, apart from where it stands."""

    hash: str
    texts: list[str]  # its string constants, which the hash leaves out
    names: set[str]
    globals: list[list[str]]  # each with the attributes that are then taken of it
    imports: list[tuple[str, int]]  # each with its number of leading dots


@cache
def _read(code: CodeType) -> Code:
    found = Code("", [], set(code.co_names), [], [])
    steps: list[tuple[str, Any]] = []
    chain: list[str] = []
    for step in dis.get_instructions(code):
        operation, argument = step.opname, step.argval
        if operation in ("NOP", "EXTENDED_ARG"):
            continue
        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            found.globals.append(chain := [argument])
        elif operation in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(argument)
        else:
            chain = []
        if step.opcode in dis.hasconst:
            argument = code.co_consts[step.arg or 0]
            if isinstance(argument, CodeType):
                argument, texts, names, variables, imports = _read(argument)
                found.texts.extend(texts)
                found.names.update(names)
                found.globals.extend(variables)
                found.imports.extend(imports)
            elif isinstance(argument, str):
                found.texts.append(argument)
                argument = str
            elif isinstance(argument, frozenset):
                argument = sorted(map(repr, argument))
        elif operation == "IMPORT_NAME":
            (_, level), (_, members) = steps[-2:]
            found.imports.append((argument, level))
            if members is None:  # `import a.b` gives her `a`
                found.imports.append((argument.partition(".")[0], level))
            prefix = argument and f"{argument}."
            found.imports.extend((prefix + member, level) for member in members or ())
        steps.append((operation, argument))
    signature = code.co_varnames, code.co_argcount, code.co_kwonlyargcount, code.co_flags
    return found._replace(hash=digest(steps, signature, code.co_exceptiontable))
