"""Headstart's own source, without its comments and docstrings.

A module is read when it defines a class, because a file that is edited after its import no longer
says what is running.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent.parent

# A string, which is kept whole, or else a comment.
COMMENT = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|#.*""")
BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}


class Module(NamedTuple):
    hash: str
    imports: frozenset[str]  # of our own modules
    libraries: frozenset[str]


@cache
def read(name: str) -> Module:
    """A module as it was when this was first called for it, or for one that imports it."""
    text = (_file(name) or Path(name)).read_text(encoding="utf-8")
    tree, lines = ast.parse(text), text.split("\n")
    names: set[str] = set()
    for node in _statements(tree.body):
        # What `core` imports inside a function only explains errors.
        if node.col_offset and name.startswith("headstart.core.") and hasattr(node, "names"):
            continue
        match node:
            case ast.Expr(ast.Constant(str()), lineno=first, end_lineno=int(last)):
                lines[first - 1 : last] = [""] * (last - first + 1)
            case ast.Import(aliases):
                names.update(alias.name for alias in aliases)
            case ast.ImportFrom(str(parent), aliases):
                children = (f"{parent}.{alias.name}" for alias in aliases)
                names.update(child if _file(child) else parent for child in children)
    bare = (COMMENT.sub(r"\1", line) if "#" in line else line for line in lines)
    code = "\n".join(filter(None, map(str.rstrip, bare)))
    return Module(
        hashlib.sha256(code.encode()).hexdigest(),
        frozenset(n for n in names if _file(n) and not n.startswith("headstart.plotting")),
        frozenset(n.partition(".")[0] for n in names),
    )


@cache
def with_imports(names: frozenset[str]) -> list[Module]:
    """These modules and all of ours that they import, directly or not, at the top or lazily."""
    seen, waiting = set[str](), set(filter(_file, names))
    while waiting:
        seen.add(name := waiting.pop())
        waiting |= read(name).imports - seen
    return [read(name) for name in sorted(seen)]


def _statements(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The imports and docstrings at any depth, with other bare expressions."""
    for node in body:
        if isinstance(node, ast.Expr | ast.Import | ast.ImportFrom):
            yield node
        elif not isinstance(node, ast.If) or getattr(node.test, "id", "") != "TYPE_CHECKING":
            for block in BLOCKS.intersection(node._fields):
                yield from _statements(getattr(node, block))


@cache
def _file(name: str) -> Path | None:
    package, *inner = name.split(".")
    if package != "headstart" or not inner:
        return None
    path = PACKAGE.joinpath(*inner)
    return next(filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py")), None)
