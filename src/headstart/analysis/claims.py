"""A study's claims. Each is an expression in arms' means, with the range that it should lie in.

The expression is worked out on the replicates and on bootstrap resamples of them, the same
resamples for every arm. The claim holds if its whole interval lies in the range, does not hold
if none of it does, and is undecided otherwise.
"""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from simpleeval import SimpleEval

from headstart.analysis.statistics import RESAMPLES, expanded_level
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import Array, Record

if TYPE_CHECKING:
    import pandas as pd

    from headstart.analysis.results import Results

METRICS = (
    "time_to_threshold",
    "time_to_hold",
    "total_time",
    "source_time",
    "exploration_time",
    "reached",
    "held",
    "diverged",
    "initial_performance",
    "final_performance",
    "total_reward",
    "area",
)
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}
FUNCTIONS = (*METRICS, "performance", "table_mean", "rank_correlation", *ARITHMETIC)


class Claim(Record):
    claim: str
    measure: str
    published: str = ""
    above: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        if self.above is None and self.below is None:
            raise SettingError("above", f"'{self.claim}' needs `above`, `below` or both")
        try:
            tree = ast.parse(self.measure.strip(), mode="eval")
        except SyntaxError as error:
            raise SettingError("measure", f"cannot read {self.measure!r}: {error.msg}") from None
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id not in FUNCTIONS:
                raise SettingError("measure", unknown("function", node.id, FUNCTIONS))

    def arms(self) -> list[str]:
        """The labels of the arms that the measure names."""
        calls = (n for n in ast.walk(ast.parse(self.measure.strip())) if isinstance(n, ast.Call))
        firsts = (getattr(call.args[0], "value", None) for call in calls if call.args)
        return [first for first in firsts if isinstance(first, str)]

    def judge(self, results: "Results") -> dict[str, Any]:
        row = {"claim": self.claim, "published": self.published}
        try:
            value, low, high = estimate(self.measure, results)
        except HeadstartError as error:
            return row | {"measured": str(error), "verdict": "undecided"}
        floor = -np.inf if self.above is None else self.above
        ceiling = np.inf if self.below is None else self.below
        verdict = "undecided"
        if floor < low and high < ceiling:
            verdict = "holds"
        elif high <= floor or low >= ceiling:
            verdict = "does not hold"
        measured = f"{number(value)} [{number(low)}, {number(high)}]"
        return row | {
            "measured": measured,
            "verdict": verdict,
            "value": value,
            "low": low,
            "high": high,
        }


def number(value: float) -> str:
    """Three significant digits, but whole numbers from 100 up."""
    if np.isnan(value):
        return "n/a"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value + 0.0:.3g}"


def estimate(measure: str, results: "Results") -> tuple[float, float, float]:
    """The value of an expression, and its 95% interval."""
    sizes = []

    def means(values: "pd.Series") -> Array:
        """The mean over replicates, and then the mean of each resample."""
        sample = values.to_numpy(float)
        sizes.append(int(np.isfinite(sample).sum()))
        if not sizes[-1]:
            raise HeadstartError("no replicate has a value")
        rng, n = np.random.default_rng(0), len(sample)
        counts = np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), RESAMPLES)])
        return counts @ np.nan_to_num(sample) / (counts @ np.isfinite(sample))

    def metric(name: str) -> Callable[[str], Array]:
        return lambda arm: means(results.metrics_of(arm)[name])

    def performance(arm: str, first: int, last: int) -> Array:
        """Over the learning episodes from `first` to `last`, counted from 1."""
        values = results.metrics_of(arm).area * np.nan
        for replicate, curve in results.curves[arm].items():
            chosen = curve.performance[(curve.episodes >= first) & (curve.episodes <= last)]
            values[replicate] = chosen.mean() if len(chosen) and not curve.diverged else np.nan
        return means(values)

    def table_mean(arm: str, table: str, column: str, **where: Any) -> Array:
        index, rows = results.metrics_of(arm).index, results.table_of(arm, table)
        for name in {column, *where} - set(rows):
            raise HeadstartError(unknown(f"column of '{table}'", name, rows))
        for name, value in where.items():
            rows = rows[rows[name] == value]
        return means(rows.groupby("replicate")[column].mean().reindex(index))

    def rank_correlation(domain: str | None = None) -> Array:
        from headstart.transfer.similarity import (
            prediction as similarity,  # here, so that planning loads no pandas
        )

        return similarity.rank_correlation(results, means, domain)

    functions = {name: metric(name) for name in METRICS} | ARITHMETIC
    functions |= {"performance": performance, "table_mean": table_mean}
    functions["rank_correlation"] = rank_correlation
    with np.errstate(divide="ignore", invalid="ignore"):
        values = SimpleEval(OPERATORS, functions, {}).eval(measure.strip())
        if not sizes:
            raise HeadstartError("the measure names no arm")
        if min(sizes) < 2 or np.isnan(values).all():
            return values[0], np.nan, np.nan
        tail = (1 - expanded_level(min(sizes))) / 2
        low, high = np.nanquantile(values[1:], [tail, 1 - tail], method="nearest")
    return values[0], low, high
