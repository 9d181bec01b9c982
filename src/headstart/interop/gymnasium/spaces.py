"""Gymnasium's spaces as variables and actions. It needs Gymnasium, so it is imported late."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from gymnasium import spaces

from headstart.core.errors import SettingError, unknown
from headstart.core.task import Variable

UNBOUNDED = 1e30  # some environments write the largest float32 for infinity
MAX_ACTIONS = 1000

Range = tuple[float, float, bool]  # low, high, discrete


def ranges(space: Any) -> Iterator[Range]:
    """One for each number in an observation, in the order of `numbers`."""
    if isinstance(space, spaces.Tuple | spaces.Dict):
        for part in space.values() if isinstance(space, spaces.Dict) else space:
            yield from ranges(part)
    elif isinstance(space, spaces.Discrete):
        yield int(space.start), int(space.start + space.n - 1), True
    elif isinstance(space, spaces.MultiDiscrete):
        for start, n in zip(space.start.flat, space.nvec.flat, strict=True):
            yield int(start), int(start) + int(n) - 1, True
    elif isinstance(space, spaces.MultiBinary):
        yield from [(0, 1, True)] * int(np.prod(space.shape))
    elif isinstance(space, spaces.Box):
        low = np.where(space.bounded_below, space.low.astype(float), -np.inf)
        high = np.where(space.bounded_above, space.high.astype(float), np.inf)
        for ends in zip(low.ravel().tolist(), high.ravel().tolist(), strict=True):
            yield *ends, bool(np.dtype(space.dtype).kind != "f")
    else:
        raise SettingError(
            "id",
            f"its observations are {space}. Discrete, MultiDiscrete, MultiBinary and Box work, "
            "and so does a Tuple or Dict of them",
        )


def numbers(space: Any, observation: Any) -> list[float]:
    if isinstance(observation, int):  # first, for it is usual and the other tests are slow
        return [observation]
    if isinstance(space, spaces.Dict):
        return [x for key, part in space.items() for x in numbers(part, observation[key])]
    if isinstance(space, spaces.Tuple):
        return [x for pair in zip(space, observation, strict=True) for x in numbers(*pair)]
    return np.ravel(observation).tolist()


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
        made.append(Variable(name, float(low), float(high), discrete))
    if unbounded := [v.name for v in made if max(-v.low, v.high) >= UNBOUNDED]:
        example = " ".join(f"'domain.bounds.{name}=[-5,5]'" for name in unbounded[:4])
        raise SettingError(
            "bounds",
            f"the observation is unbounded in {', '.join(unbounded)}, and features need a finite "
            f"range. Give the range that matters, as in {example}. Values beyond it are clipped",
        )
    return tuple(made)


def actions(space: Any) -> list[Any]:
    """Every action, as the environment takes it."""
    if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        raise SettingError(
            "id",
            f"its actions are {space}, and every learner here needs discrete ones, not continuous. "
            "Register a copy inside gymnasium.wrappers.DiscretizeAction, and name that",
        )
    choices = [range(int(low), int(high) + 1) for low, high, _ in ranges(space)]
    if np.prod(list(map(len, choices)), dtype=float) > MAX_ACTIONS:
        raise SettingError("id", f"its actions are {space}, and the limit is {MAX_ACTIONS:,}")
    if isinstance(space, spaces.Discrete):
        return list(choices[0])
    return [np.array(each, space.dtype).reshape(space.shape) for each in product(*choices)]


def named(key: str, names: Sequence[str] | None, usual: Sequence[str]) -> tuple[str, ...]:
    if names is not None and not len(usual) == len(names) == len(set(names)):
        raise SettingError(key, f"needs {len(usual)} different names, not {list(names)}")
    return tuple(usual if names is None else names)
