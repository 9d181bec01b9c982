"""Working out a claim's measure, and its verdict."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from simpleeval import SimpleEval

from headstart.analysis.claims import METRICS, Claim
from headstart.analysis.estimates import TOO_FEW, Estimate, Metric, estimate
from headstart.analysis.features import declared
from headstart.analysis.numbers import with_interval
from headstart.analysis.runs import Runs
from headstart.core.errors import HeadstartError, unknown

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
VERDICTS = {"inside": "holds", "outside": "does not hold", "unclear": "undecided", TOO_FEW: TOO_FEW}


def judge(claim: Claim, runs: Runs) -> dict[str, Any]:
    """The claim's row of `results.claims`."""
    row = {"claim": claim.claim, "published": claim.published}
    try:
        found = measured(claim.tree(), runs)
    except HeadstartError as error:
        return row | {"measured": str(error), "verdict": "undecided"}
    limits = {"above": claim.above, "below": claim.below}
    place = found.lies(**{side: limit for side, limit in limits.items() if limit is not None})
    numbers = {"value": found.value, "low": found.low, "high": found.high}
    return row | {"measured": with_interval(**numbers), "verdict": VERDICTS[place]} | numbers


def measured(tree: ast.expr, runs: Runs) -> Estimate:
    """The value and the interval of a measure."""
    sides: tuple[ast.expr, ast.expr] = (tree, ast.Constant(1.0))
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div):
        sides = (tree.left, tree.right)
    readers = {name: partial(runs.metric, name=name) for name in METRICS}
    readers["performance"] = partial(_performance, runs)
    readers["table_mean"] = partial(_table_mean, runs)
    cached = {name: cache(reader) for name, reader in readers.items()}

    def evaluate(mean: Callable[[Metric], Any]) -> tuple[Any, Any]:
        """Both sides, with `mean` standing for the mean of each metric that they read."""
        functions = ARITHMETIC | {
            name: lambda *args, read=read, **keys: mean(read(*args, **keys))
            for name, read in cached.items()
        }
        for name, function in declared("MEASURES").items():
            functions[name] = partial(resolve_name(function), runs, lambda s: mean(_plain(s)))
        evaluator = SimpleEval(OPERATORS, functions, {})
        try:
            with np.errstate(divide="ignore", invalid="ignore"):
                return evaluator.eval("", sides[0]), evaluator.eval("", sides[1])
        except TypeError as error:
            raise HeadstartError(f"the measure cannot be worked out: {error}") from None

    # A metric that is read twice, as scratch's time is in a ratio of savings, is one metric.
    metrics: list[Metric] = []
    order: list[int] = []

    def note(metric: Metric) -> float:
        if not np.isfinite(metric.values + metric.cost).any():
            raise HeadstartError("no replicate has a value")
        if not any(metric is known for known in metrics):
            metrics.append(metric)
        order.append(next(i for i, known in enumerate(metrics) if metric is known))
        return np.nanmean(metric.values)

    def expression(means: Sequence[Any]) -> tuple[Any, Any]:
        positions = iter(order)
        return evaluate(lambda _: means[next(positions)])

    evaluate(note)
    if not metrics:
        raise HeadstartError("the measure names no arm")
    return estimate(expression, metrics)


def _plain(values: pd.Series) -> Metric:
    return Metric(values.index.to_numpy(), values.to_numpy(float))


def _performance(runs: Runs, arm: str, first: int, last: int) -> Metric:
    """The mean over the learning episodes from `first` to `last`, counted from 1."""
    area, values = runs.metric(arm, "area"), []
    for curve in runs.curves[arm].values():
        chosen = curve.performance[(curve.episodes >= first) & (curve.episodes <= last)]
        values.append(chosen.mean() if len(chosen) and not curve.diverged else np.nan)
    return area._replace(values=np.array(values), failed=np.isnan(values))


def _table_mean(runs: Runs, arm: str, table: str, column: str, **where: Any) -> Metric:
    index, rows = runs.metrics_of(arm).index, runs.table_of(arm, table)
    for name in {column, *where} - set(rows):
        raise HeadstartError(unknown(f"column of '{table}'", name, rows))
    for name, value in where.items():
        rows = rows[rows[name] == value]
    means = _plain(rows.groupby("replicate")[column].mean().reindex(index).dropna())
    return means._replace(pairing=runs.metric(arm, "area").pairing)
