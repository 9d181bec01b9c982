"""Balanced trees, which stand in for lists of components.

Compiled code cannot index a list whose items have different types. A balanced tree can hold
them, and it compiles quickly because its subtrees repeat their types.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from headstart.core.compile.compiler import Component

T = TypeVar("T")


def balanced(leaves: Sequence[T], join: Callable[[T, T, int], T]) -> T:
    """The tree that `join(first, second, number of leaves in first)` makes of the leaves."""
    if len(leaves) == 1:
        return leaves[0]
    half = len(leaves) // 2
    return join(balanced(leaves[:half], join), balanced(leaves[half:], join), half)


class Node(Component):
    def call(self, k: int, job: Any, a: Any, b: Any, c: Any) -> Any:
        """`job.run(part, a, b, c)` for the k-th part. Compiled code passes a job for a function."""
        raise NotImplementedError


class Leaf(Node):
    part: Any

    def call(self, k: int, job: Any, a: Any, b: Any, c: Any) -> Any:
        return job.run(self.part, a, b, c)


class Fork(Node):
    first: Any
    second: Any
    half: int  # the number of parts in `first`

    def call(self, k: int, job: Any, a: Any, b: Any, c: Any) -> Any:
        if k < self.half:
            return self.first.call(k, job, a, b, c)
        return self.second.call(k - self.half, job, a, b, c)


def indexed(parts: Sequence[Component], leaf: type[Leaf] = Leaf, fork: type[Fork] = Fork) -> Node:
    """A tree whose `call(k, ...)` reaches `parts[k]`."""
    leaves: list[Node] = [leaf(part=part) for part in parts]
    return balanced(leaves, lambda first, second, half: fork(first=first, second=second, half=half))
