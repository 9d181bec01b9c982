"""Making numba compile a function again, since it froze the globals that it saw the first time."""

from typing import Any
from weakref import ref

from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target


def forget(function: Any) -> None:
    """Drop what was compiled from a `@jit` function, or from one under numba's own `@njit`."""
    with global_compiler_lock:
        if isinstance(function, Dispatcher):
            vars(function)["_cache"] = NullCache()  # numba's disk cache misses edits elsewhere
            function.recompile()
        elif overloaded := cpu_target.typing_context._globals.get(ref(function)):
            for template in overloaded.templates:
                getattr(template, "_impl_cache", {}).clear()
