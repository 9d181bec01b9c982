"""The settings that tuning tries: a grid, or what Optuna's TPE proposes."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from headstart.config.command import Interval, Overrides, expand, parse_interval, parse_overrides
from headstart.core.errors import SettingError, require

EDGE = 0.05  # the share of an interval, at either end, that counts as its edge

Space = dict[str, Interval | list[Any]]


def parse_space(words: Iterable[str]) -> Space:
    """Hydra's sweeps: `a,b`, `range(a,b)`, and `interval(a,b)` with or without `int` and `log`."""
    space: Space = {}
    for word in words:
        key = word.partition("=")[0]
        if found := parse_interval(word):
            space[key] = found
            if not (0 if found.log else -math.inf) < found.low < found.high < math.inf:
                raise SettingError(key, "an interval needs low < high, and 0 < low if it is log")
        else:
            (values,) = parse_overrides([word]).values()
            space[key] = list({repr(value): value for value in values}.values())
            if len(space[key]) < 2:
                raise SettingError(key, "tuning needs two values or more, or an interval")
    return space


def numeric(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def grid(space: Space, size: int) -> list[Overrides]:
    """Every combination. An arm with fewer keys gets a finer grid, so that it too has `size`."""
    sweep = {key: list(values) for key, values in space.items()}
    real = [key for key, v in sweep.items() if numeric(v) and float in map(type, v)]
    for key in real[:1]:
        wanted = size // math.prod(len(v) for other, v in sweep.items() if other != key)
        sweep[key] = refined(sorted(sweep[key]), wanted)
    return expand(sweep)


def refined(values: list[float], size: int) -> list[float]:
    """The values with more between them, evenly in each gap, on a log scale where there is one."""
    extra, gaps, made = size - len(values), len(values) - 1, [values[0]]
    for i, (a, b) in enumerate(pairwise(values)):
        parts = 1 + extra // gaps + (i < extra % gaps)
        shares = (k / parts for k in range(1, parts))
        made += [rounded(a * (b / a) ** t if a > 0 else a + (b - a) * t) for t in shares] + [b]
    return made


def rounded(value: float) -> float:
    return float(f"{value:.4g}")


def propose(space: Space, tried: list[Overrides], ranks: list[int], trials: int) -> Overrides:
    """The next point, given each earlier one's rank. TPE uses only their order.

    A later trial can change the ranks of earlier ones, and Optuna cannot revise a finished trial.
    So each proposal comes from a new study, to which the trials so far are added.
    """
    optuna = require("optuna", "tune")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    kinds, distributions = optuna.distributions, {}
    for key, values in space.items():
        if isinstance(values, Interval):
            kind = kinds.IntDistribution if type(values.low) is int else kinds.FloatDistribution
            distributions[key] = kind(values.low, values.high, log=values.log)
        else:
            distributions[key] = kinds.CategoricalDistribution(range(len(values)))
    random_trials = min(10, max(trials // 3, 2))
    sampler = optuna.samplers.TPESampler(seed=len(tried), n_startup_trials=random_trials)
    study = optuna.create_study(sampler=sampler)
    for point, rank in zip(tried, ranks, strict=True):
        params = {
            key: point[key] if isinstance(values, Interval) else values.index(point[key])
            for key, values in space.items()
        }
        study.add_trial(optuna.create_trial(params=params, distributions=distributions, value=rank))
    asked = study.ask(distributions).params
    return {
        key: _tidy(asked[key], values) if isinstance(values, Interval) else values[asked[key]]
        for key, values in space.items()
    }


def _tidy(value: float, within: Interval) -> float:
    return value if type(value) is int else min(max(rounded(value), within.low), within.high)


def edge(values: Interval | list[Any], winner: Any) -> float | None:
    """The end of the range at which the winner lies, if it does."""
    if isinstance(values, Interval):
        low, high, at = (math.log(x) if values.log else x for x in (*values[:2], winner))
        place = (at - low) / (high - low)
        return values.low if place <= EDGE else values.high if place >= 1 - EDGE else None
    return winner if numeric(values) and winner in (min(values), max(values)) else None


def beyond(values: Interval | list[Any], end: float) -> float:
    """A value just outside the range, at one of its ends."""
    ends = values[:2] if isinstance(values, Interval) else values
    step = 1 if all(type(value) is int for value in ends) else 1e-6 * (abs(end) or 1)
    return end + (step if end == max(ends) else -step)
