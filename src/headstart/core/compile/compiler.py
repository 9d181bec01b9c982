"""Plain Python that runs compiled.

A `Component` is a record whose methods compiled code can call. That code sees the fields that
are numbers, arrays or other components, and may assign to the numbers. A `@kernel` is a
function or method that Python calls in compiled form; a `@jit` function is a helper for
compiled code. Called from Python, all but kernels run as they are written, and with
NUMBA_DISABLE_JIT=1 kernels do too.
"""

import inspect
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial, wraps
from types import FunctionType
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import overload

from headstart.core.compile import lowering
from headstart.core.compile.diagnosis import diagnose
from headstart.core.compile.linking import helper_options, options
from headstart.core.compile.lowering import localise as localise
from headstart.core.compile.lowering import restore as restore
from headstart.core.errors import ensure
from headstart.core.fingerprint import digest, fingerprint, is_ours, remember
from headstart.core.records import Array, Record, annotations
from headstart.core.timing import logged_time

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# A number known when the code is compiled: loops over it unroll and branches on it vanish.
# Each value gets its own compiled variant.
Constant = Annotated[T, "constant"]
# A flat array for hot loops. Compiled code can only index it, and ours never from the end.
Buffer = Annotated[Array, "buffer"]
# A small flat array that no other field shares. `localise` moves it to the stack, where the
# compiler can see that nothing else writes to it. Each length gets its own compiled variant.
Local = Annotated[T, "local"]
Unsigned = Annotated[int, "unsigned"]

NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
CONTIGUOUS, WRITEABLE = 0x1, 0x400  # NumPy's array flags

_thread = threading.local()


class Component(Record):
    """A record whose methods are compiled into the code that calls them.

    Its annotated fields are its keyword arguments. Compiled methods can assign to the fields that
    are numbers, write into those that are arrays, and call those that are components.

    >>> class Counter(Component):
    ...     count: int = 0
    ...
    ...     def tick(self):
    ...         self.count += 1
    >>> counter = Counter(count=2)
    >>> counter.tick()
    >>> counter.count
    3
    """

    # False for a component that calls Python libraries. Whatever holds it then runs uncompiled.
    compiles: ClassVar[bool] = True
    # True for one that calls `@interpreted` methods. Handing the GIL back and forth is slow.
    holds_gil: ClassVar[bool] = False

    def _failed_in(self, method: str) -> None:
        """Called as an exception leaves a user's compiled method. The innermost one is kept."""
        vars(_thread).setdefault("hook", getattr(type(self), method))


def components(component: Component) -> list[Component]:
    """A component and all that it holds, in its settings or its working state."""
    found = [component]
    for each in found:
        cls: type = type(each)
        for name in _layout(cls).others:
            if isinstance(inner := getattr(each, name, None), Component) and inner not in found:
                found.append(inner)
    return found


def jit(function: F) -> F:
    """Let compiled code call `function`. Called from Python, it runs as it is written.

    >>> @jit
    ... def clip(x, limit):
    ...     return min(max(x, -limit), limit)
    >>> clip(7, 5)
    5
    """
    remember(function.__module__)
    overload(function, jit_options=helper_options(function), strict=False)(
        lambda *_, **__: function
    )
    return function


def kernel(function: F) -> F:
    """Compile `function` for each kind of arguments it gets. It runs without the GIL.

    A caller that repeats one kind can look its code up once, with `function.variant(...)`.
    """
    remember(function.__module__)
    variants: dict[Any, Callable[..., Any]] = {}
    lock = threading.Lock()

    def variant(*arguments: Any) -> Callable[..., Any]:
        if not compiling():
            return function
        kinds = tuple([_kind(argument, {}) for argument in arguments])
        if (compiled := variants.get(kinds)) is None:
            with lock:
                compiled = variants[kinds] = variants.get(kinds) or _compile(function, kinds)
        return compiled

    @wraps(function)
    def call(*arguments: Any) -> Any:
        check_stop()
        return variant(*arguments)(*arguments)

    call.variant = variant  # type: ignore[attr-defined]
    overload(call, jit_options=helper_options(function), strict=False)(lambda *_, **__: function)
    return call  # type: ignore[return-value]


def interpreted(method: F) -> F:
    """Let compiled code call a method that stays Python.

    It takes numbers and returns nothing. It shares its component's arrays, but not its numbers.
    """
    method.interpreted = True  # type: ignore[attr-defined]
    return method


@contextmanager
def uncompiled() -> Iterator[None]:
    """Within it, this thread runs kernels as they are written."""
    before, _thread.uncompiled = getattr(_thread, "uncompiled", False), True
    try:
        yield
    finally:
        _thread.uncompiled = before


def compiling() -> bool:
    """Whether this thread runs kernels in compiled form."""
    return not (numba.config.DISABLE_JIT or getattr(_thread, "uncompiled", False))


def stop_when(event: threading.Event) -> None:
    """Make this thread's next kernel call after `event` raise CancelledError."""
    _thread.stop = event


def check_stop() -> None:
    if hasattr(_thread, "stop") and _thread.stop.is_set():
        raise CancelledError


class Layout(NamedTuple):
    """A component's fields, sorted by what compiled code makes of them."""

    numbers: dict[str, Any]  # with their numba types
    constants: list[str]
    others: list[str]  # arrays, components, and what compiled code never sees
    buffers: list[str]
    locals: list[str]
    module: frozenset[str]


@cache
def _layout(cls: type) -> Layout:
    layout = Layout({}, [], [], [], [], frozenset([cls.__module__]))
    for name, hint in annotations(cls).items():
        base, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        if "constant" in marks:
            layout.constants.append(name)
        elif base in NUMBERS:
            layout.numbers[name] = types.uint64 if "unsigned" in marks else NUMBERS[base]
        else:
            layout.others.append(name)
        if "buffer" in marks:
            layout.buffers.append(name)
        if "local" in marks:
            layout.locals.append(name)
    return layout


class Repeat(NamedTuple):
    """The kind of a component that an earlier field holds too."""

    kind: Any


def _kind(value: Any, seen: dict[int, Any]) -> Any:
    """All that compiled code assumes of a value. It is hashable, and quicker than numba's types.

    `seen` has the kinds of the components met so far, by their ids.
    """
    if isinstance(value, np.ndarray):
        return np.ndarray, value.dtype, value.ndim, value.flags.num & (CONTIGUOUS | WRITEABLE)
    cls: type = type(value)
    if not isinstance(value, Component):
        return (cls,)
    if id(value) in seen:
        ensure(seen[id(value)], cls, "holds itself, through its fields, so it cannot be compiled")
        return Repeat(seen[id(value)])
    layout, seen[id(value)] = _layout(cls), None
    seen[id(value)] = kind = (
        cls,
        tuple([getattr(value, name) for name in layout.constants]),
        tuple([_kind(getattr(value, name), seen) for name in layout.others]),
        tuple([getattr(value, name).size for name in layout.locals]),
        fingerprint(layout.module),  # a notebook can redefine a class's helpers
    )
    return kind


def _numba_type(kind: Any, found: set[type[Component]]) -> Any:
    """The numba type of a kind, or None if it has none. Adds component classes to `found`."""
    if isinstance(kind, Repeat):
        return _numba_type(kind.kind, found)
    cls = kind[0]
    if cls is np.ndarray:
        _, dtype, dimensions, flags = kind
        layout, readonly = "C" if flags & CONTIGUOUS else "A", not flags & WRITEABLE
        return types.Array(numba.from_dtype(dtype), dimensions, layout, readonly=readonly)
    if not issubclass(cls, Component):
        return numba.typeof(cls()) if issubclass(cls, int | float | np.number | np.bool_) else None
    found.add(cls)
    _, constants, others, sizes, _ = kind
    fields = _layout(cls)
    members = dict(fields.numbers)
    for name, inner in zip(fields.others, others, strict=True):
        member = _numba_type(inner, found)
        if name in fields.buffers + fields.locals and getattr(member, "layout", None) != "C":
            raise TypeError(f"{cls.__name__}.{name} must be a contiguous array")
        if member is not None:
            members[name] = lowering.BufferType(member) if name in fields.buffers else member
    values = {
        name: np.asarray(v).item() for name, v in zip(fields.constants, constants, strict=True)
    }
    for name, attribute in inspect.getmembers(cls, lambda attribute: type(attribute) in NUMBERS):
        if name not in annotations(cls):
            values[name] = attribute
    local = dict(zip(fields.locals, sizes, strict=True))
    repeats = [n for n, k in zip(fields.others, others, strict=True) if isinstance(k, Repeat)]
    return lowering.ComponentType(cls, members, values, local, repeats)


def _compile(function: Any, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    classes: set[type[Component]] = set()
    signature = tuple(_numba_type(kind, classes) for kind in kinds)
    if not all(cls.compiles for cls in classes):
        return function
    if None in signature:
        raise TypeError(f"{function.__name__} takes only numbers, arrays and components")
    # numba's disk cache misses edits to other files, and processes that compile variants of one
    # function at once corrupt its index. A name of its own for each variant and CPU cures both.
    modules = frozenset([function.__module__, *(cls.__module__ for cls in classes)])
    cpu = cpu_target.target_context.codegen().magic_tuple()
    versions = numba.__version__, numba.config.BOUNDSCHECK, cpu
    variant = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    variant.__qualname__ += "_" + digest(signature, fingerprint(modules), versions)
    nogil, ours = not any(cls.holds_gil for cls in classes), all(map(is_ours, modules))
    dispatcher = numba.njit(variant, nogil=nogil, **options(function))
    if ours:
        with suppress(RuntimeError):  # numba found no folder that it can write to
            dispatcher.enable_caching()
    try:
        with global_compiler_lock, logged_time(f"compiling {function.__qualname__}"):
            compiled: Callable[..., Any] = dispatcher.compile(signature)
    except Exception as error:
        raise diagnose(error, classes) from error
    return compiled if ours else partial(_naming_hooks, compiled)


def _naming_hooks(compiled: Callable[..., Any], *arguments: Any) -> Any:
    """Call compiled code. An exception gets the user's method that it came from, as `hook`."""
    try:
        return compiled(*arguments)
    except Exception as error:
        error.hook = vars(_thread).pop("hook", None)  # type: ignore[attr-defined]
        raise
