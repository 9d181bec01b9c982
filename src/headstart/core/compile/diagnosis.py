"""Turns numba's report of a failed compilation into the user's file, line and the cause.

numba reports a failure once for every call that led to it, innermost first. So the first place
in that report that lies in the user's code is the one to show.
"""

import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

from headstart.core.errors import HeadstartError, definition, is_users, place, unknown
from headstart.core.fingerprint import is_ours

PLACE = re.compile(r'File "(.+)", line (\d+):|(?: at|Raised from) (.+) \((\d+)\)$')
HEADER = re.compile(r"\s*(\w+: )?(Failed in nopython|- Resolution failure)")
NOISE = r"\x1b\[[\d;]*m|- Resolution failure for non-literal arguments:\s+None"
NO_PAIR = "failed to unpack|wrong tuple length"
WAY_OUT = "To run it uncompiled, and far slower, put `compiles = False` in the class."

# Patterns in numba's report, and the message shown for each.
CAUSES = {
    r"global name 'super'|LOAD_SUPER": "compiled code has no super(). Give the shared part a "
    "method with a name of its own",
    r"Untyped global name 'breakpoint'": "to debug, run with NUMBA_DISABLE_JIT=1 and threads=1",
    r"Untyped global name '(\w+)'.*<class 'function'>": "`{0}` is a plain Python function. If it "
    "is yours, put @headstart.jit above it",
    r"Untyped global name '(\w+)'.*(dict|list|set)": "`{0}` is a {1}. Compiled code can read "
    "numbers, tuples and NumPy arrays",
    r"Untyped global name '(\w+)'": "compiled code cannot use `{0}`",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": "compiled code cannot call "
    "{1}.{0}. It has `math` and most of NumPy",
    r"[gs]etitem\((?:array|\w+\*|UniTuple).*?, (?:Uni)?(?:Tuple\(.*?)?float64": "an index is a "
    "float, as is the whole state if any variable is continuous. Use int(...)",
    r">>> (\w+\(.*\))": "compiled code has no {0}",
    r"Cannot bind .* to signature '(.*?)' due to \"TypeError: (.*?)\"": "{1}, in a call to {0}",
    r"Cannot unify (.+) and (.+) for '(\w+)": "`{2}` is {0} on one path and {1} on another",
    r"Can't unify return type": "its return statements give different kinds of value",
    r"NameError: (name '\w+' is not defined)": "{0}",
    NO_PAIR: "the wrong number of values. `step` returns two: reward, terminated",
    r"IMPORT_NAME": "compiled code cannot import. Move this to the top of the file",
    r"can only assign to numbers, and '(\w+)'": "compiled code can only assign to fields that are "
    "numbers. To change an array, write into it: self.{0}[:] = ...",
}


class CompileError(HeadstartError):
    """Code that cannot be compiled. numba's own report is its `__cause__`."""


def diagnose(error: Exception, classes: Iterable[type]) -> CompileError:
    """Why code made of these component classes failed to compile."""
    classes = sorted(classes, key=lambda cls: cls.__name__)
    theirs = [cls for cls in classes if not is_ours(cls.__module__)]
    for cls in theirs:
        for problem in signature_problems(cls):
            return CompileError(problem)
    report = re.sub(NOISE, "", str(error))
    lines = report.splitlines()
    places = {row: found for row, line in enumerate(lines) if (found := PLACE.search(line))}
    for row, found in places.items():
        path, number = filter(None, found.groups())
        if is_users(path) and "NameError" not in report:  # for that, numba names only the caller
            cause = _cause(lines[: row + 1], classes)
            return CompileError(f"cannot compile: {cause}{place(path, int(number))}\n{WAY_OUT}")
    cause, culprit = _cause(lines[: min(places, default=None)], classes), _culprit(report, theirs)
    if culprit is None:
        names = ", ".join(cls.__name__ for cls in theirs or classes)
        return CompileError(f"cannot compile {names}: {cause}")
    mention = re.search(r"name '(\w+)'", cause)
    where = definition(culprit, mention[1] if mention else "")
    return CompileError(f"cannot compile {culprit.__qualname__}: {cause}{where}")


def _cause(lines: list[str], classes: list[type]) -> str:
    """What numba said went wrong at the place that the last line names."""
    depth = len(lines[-1]) - len(lines[-1].lstrip()) if lines else 0
    # What is indented further explains why one of numba's own functions did not fit.
    headers = [i for i, s in enumerate(lines) if HEADER.match(s) and s[: depth + 3].strip()]
    said = " ".join(filter(None, map(str.strip, lines[max(headers, default=-1) + 1 :][:4])))
    member = re.search(r"attribute '(\w+)' of type (\w+)#|setattr: \((\w+)#\w+\)\.(\w+)", said)
    if member:
        name, owner = member[1] or member[4], member[2] or member[3]
        return _unseen(next(cls for cls in classes if cls.__name__ == owner), name)
    for pattern, wording in CAUSES.items():
        if found := re.search(pattern, said):
            return wording.format(*found.groups())
    return re.sub(r"#[0-9a-f]{20}", "", re.split(r' File "| During: ', said)[0])


def _unseen(cls: type, name: str) -> str:
    """Why compiled code does not see an attribute of a component."""
    known = {n for n in (*dir(cls), *getattr(cls, "__dataclass_fields__", ())) if n[0] != "_"}
    if name in known:
        return (
            f"compiled code cannot see {cls.__name__}.{name}. It sees numbers, arrays and "
            "components, but no strings, lists, tuples, properties or None. Work out what it "
            "needs in __post_init__"
        )
    if is_ours(cls.__module__):
        return unknown(f"member of {cls.__name__}", name, known)
    return (
        f"{cls.__name__} has no field '{name}'. Declare working state in the class, as in "
        f"`{name}: float = field(init=False, default=0.0)`"
    )


def _culprit(report: str, classes: list[type]) -> Any:
    """The user's method behind a failure for which numba names no line in the user's files."""
    methods = {
        method.__qualname__: method
        for cls in classes
        for _, method in inspect.getmembers(cls, inspect.isfunction)
        if is_users(method.__code__.co_filename)
    }
    named = re.findall(r"<function (\S+) at", report)
    if re.search(NO_PAIR, report):
        named = [name for name in methods if name.endswith(".step")]
    return next((methods[name] for name in named if name in methods), None)


def signature_problems(cls: type) -> Iterator[str]:
    """A message for each method whose parameters differ from those of the one it overrides."""
    base = next(parent for parent in cls.__mro__ if is_ours(parent.__module__))
    for name, original in inspect.getmembers(base, inspect.isfunction):
        method, wanted = getattr(cls, name), inspect.signature(original).parameters
        if not name.startswith("_") and inspect.isfunction(method):
            try:
                inspect.signature(method).bind(*wanted)
            except TypeError:
                yield f"{method.__qualname__} must take ({', '.join(wanted)}){definition(method)}"
