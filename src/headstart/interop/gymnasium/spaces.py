"""Gymnasium's spaces as variables, actions and masks."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from headstart.core.errors import SettingError, require, unknown
from headstart.core.task import Variable

spaces = require("gymnasium", "gymnasium").spaces

UNBOUNDED = 1e30  # some environments write the largest float32 for infinity
MAX_ACTIONS = 1000

Range = tuple[float, float, bool]  # low, high, discrete
Reader = Callable[[Any], Sequence[Any]]


def parts(space: Any) -> dict[Any, Any]:
    """The spaces in a Dict or Tuple, by key or position. Any other space has none."""
    if isinstance(space, spaces.Dict):
        return dict(space.spaces)
    return dict(enumerate(space)) if isinstance(space, spaces.Tuple) else {}


def ranges(space: Any, what: str = "observations") -> Iterator[Range]:
    """One for each number in a member of the space, in the order in which `reader` gives them."""
    if parts(space):
        for part in parts(space).values():
            yield from ranges(part, what)
    elif isinstance(space, spaces.Discrete):
        yield int(space.start), int(space.start + space.n - 1), True
    elif isinstance(space, spaces.MultiDiscrete):
        for start, n in zip(space.start.flat, space.nvec.flat, strict=True):
            yield int(start), int(start) + int(n) - 1, True
    elif isinstance(space, spaces.MultiBinary):
        yield from [(0, 1, True)] * math.prod(space.shape)
    elif isinstance(space, spaces.Box):
        low = np.where(space.bounded_below, space.low.astype(float), -np.inf)
        high = np.where(space.bounded_above, space.high.astype(float), np.inf)
        for ends in zip(low.ravel().tolist(), high.ravel().tolist(), strict=True):
            yield *ends, bool(np.dtype(space.dtype).kind != "f")
    else:
        raise SettingError(
            "id",
            f"its {what} are {space}. Discrete, MultiDiscrete, MultiBinary and Box work, "
            "and so does a Tuple or Dict of them. A wrapper in domain.wrappers can convert others",
        )


def reader(space: Any, shape: Sequence[int] | None = None) -> Reader:
    """A function from an observation to its numbers. `shape` splits a single number into digits."""
    if shape is not None:
        return partial(_digits, shape[:0:-1])
    if parts(space):
        return partial(_joined, [(key, reader(part)) for key, part in parts(space).items()])
    return _numbers


def _numbers(observation: Any) -> Sequence[Any]:
    if type(observation) is int:  # the usual case, and much the quickest
        return (observation,)
    return np.asarray(observation).ravel().tolist()


def _joined(readers: list[tuple[Any, Reader]], observation: Any) -> list[Any]:
    return [number for key, read in readers for number in read(observation[key])]


def _digits(bases: Sequence[int], observation: Any) -> list[Any]:
    (rest,), digits = _numbers(observation), []
    for base in bases:
        rest, digit = divmod(rest, base)
        digits.append(digit)
    return [rest, *reversed(digits)]


def variables(
    found: Sequence[Range], names: Sequence[str] | None, bounds: dict[str, tuple[float, float]]
) -> tuple[Variable, ...]:
    names = named("variable_names", names, [f"x{i}" for i in range(len(found))])
    for name, (low, high) in bounds.items():
        if name not in names:
            raise SettingError("bounds", unknown("variable", name, names))
        if not low < high:
            raise SettingError(f"bounds.{name}", f"should be [low, high], not [{low}, {high}]")
    made = []
    for name, (low, high, discrete) in zip(names, found, strict=True):
        low, high = bounds.get(name, (low, high))
        if max(-low, high) < UNBOUNDED and (discrete or low == high):
            low, high, discrete = (np.floor(low), np.ceil(high), True)
        made.append(
            Variable(name, max(float(low), -UNBOUNDED), min(float(high), UNBOUNDED), discrete)
        )
    return tuple(made)


def check_bounded(declared: Sequence[Variable]) -> None:
    if unbounded := [v.name for v in declared if max(-v.low, v.high) >= UNBOUNDED]:
        example = " ".join(f"'domain.bounds.{name}=[-5,5]'" for name in unbounded[:4])
        raise SettingError(
            "bounds",
            f"the observation is unbounded in {', '.join(unbounded)}, and features need a finite "
            f"range. Give the range that matters, as in {example}. Values beyond it are clipped",
        )


def member(space: Any, numbers: Iterator[Any]) -> Any:
    """The member of a space that `reader` turns into these numbers, brought within its bounds."""
    if inner := {key: member(part, numbers) for key, part in parts(space).items()}:
        return tuple(inner.values()) if isinstance(space, spaces.Tuple) else inner
    if isinstance(space, spaces.Discrete):
        return int(next(numbers))
    array = np.fromiter(numbers, float, math.prod(space.shape)).reshape(space.shape)
    return (array.clip(space.low, space.high) if isinstance(space, spaces.Box) else array).astype(
        space.dtype
    )


def is_continuous(space: Any) -> bool:
    """Whether a space's actions cannot be listed."""
    found = list(ranges(space, "actions"))
    whole = all(discrete for *_, discrete in found)
    return not whole or math.prod(float(high - low + 1) for low, high, _ in found) > MAX_ACTIONS


def actions(space: Any) -> list[Any]:
    """Every action, as the environment takes it. The last number changes fastest."""
    found = list(ranges(space, "actions"))
    if not all(discrete for *_, discrete in found):
        raise SettingError(
            "id",
            f"its actions are {space}, and the learner needs discrete ones, not continuous. "
            "To cut a Box into bins, add 'domain.wrappers=[{call:DiscretizeAction,bins:5}]'. "
            "learner=sb3 takes them as they are",
        )
    if math.prod(float(high - low + 1) for low, high, _ in found) > MAX_ACTIONS:
        raise SettingError("id", f"its actions are {space}, and the limit is {MAX_ACTIONS:,}")
    if inner := parts(space):
        combined = list(product(*map(actions, inner.values())))
        if isinstance(space, spaces.Tuple):
            return combined
        return [dict(zip(inner, each, strict=True)) for each in combined]
    choices = [range(int(low), int(high) + 1) for low, high, _ in found]
    if isinstance(space, spaces.Discrete):
        return list(choices[0])
    return [np.array(each, space.dtype).reshape(space.shape) for each in product(*choices)]


def allowed(space: Any, mask: Any) -> list[int]:
    """A flag for each of `actions(space)`, from a mask in the form that `space.sample` takes."""
    if inner := parts(space):
        return _combined([allowed(part, mask[key]) for key, part in inner.items()])
    if isinstance(space, spaces.Discrete):
        return _flags(mask, space.n)
    if isinstance(space, spaces.MultiDiscrete):
        for _ in range(space.nvec.ndim - 1):
            mask = [row for rows in mask for row in rows]
        return _combined([_flags(*pair) for pair in zip(mask, space.nvec.flat, strict=True)])
    if isinstance(space, spaces.MultiBinary) and np.shape(mask) == space.shape:
        bits = {0: [1, 0], 1: [0, 1], 2: [1, 1]}  # a bit is fixed at 0, fixed at 1, or free
        return _combined([bits[bit] for bit in np.ravel(mask).tolist()])
    if mask is None:  # a Box inside a Tuple or Dict
        return [1] * len(actions(space))
    raise ValueError("the mask does not fit the space")


def _flags(mask: Any, n: int) -> list[int]:
    flags: list[int] = [1] * n if mask is None else np.asarray(mask).tolist()
    if len(flags) != n or not {0, 1}.issuperset(flags):
        raise ValueError("the mask does not fit the space")
    return flags


def _combined(flags: list[list[int]]) -> list[int]:
    return [all(each) for each in product(*flags)]


def named(key: str, names: Sequence[str] | None, usual: Sequence[str]) -> tuple[str, ...]:
    if names is not None and not len(usual) == len(names) == len(set(names)):
        raise SettingError(key, f"needs {len(usual)} different names, not {list(names)}")
    return tuple(usual if names is None else names)
