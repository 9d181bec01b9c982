"""Scores across tasks, after Agarwal et al. (2021) and their library, rliable.

Each task's scores are put on one scale. Intervals come from a percentile bootstrap that resamples
the runs within each task, and never the tasks.
"""

import logging
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from headstart.analysis.compare import OVER_BUDGET
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.metrics import extent
from headstart.analysis.runs import Runs
from headstart.analysis.titles import parts
from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Array

METRICS = ("area", "final_performance", "initial_performance")
RESAMPLES = 2000
LEVELS = 201  # of a profile

Ranges = dict[str, list[float]]  # by task: the scores that count as 0 and as 1

log = logging.getLogger(__name__)


class Method(NamedTuple):
    arms: list[ArmInfo]  # one for each task
    scores: Array  # (tasks, runs)
    baseline: Array | None  # the scores of its arms' baselines, unless it is the baseline


def methods(runs: Runs, metric: str, by: str | None, ranges: Ranges | None) -> dict[str, Method]:
    """The methods that ran on every task, by name, with their normalised scores."""
    if metric not in METRICS:
        raise HeadstartError(unknown("metric", metric, METRICS))
    raw = {a: each for panel in runs.panels for a, each in _scores(runs, panel, metric).items()}
    scales = [_scale(runs, panel, raw, ranges) for panel in runs.panels]

    def scores(labels: list[str]) -> Array:
        rows = [raw[label] for label in labels]
        n = min(map(len, rows))  # so that every task weighs the same
        pairs = zip(rows, scales, strict=True)
        found = np.array([(row[:n] - zero) / (one - zero) for row, (zero, one) in pairs])
        # A run without a score, such as one that diverged, must not look better than any other.
        return np.where(np.isnan(found), np.fmin.reduce(found, axis=1, initial=0)[:, None], found)

    found = {}
    for name, arms in _grouped(runs, by).items():
        compared = all(arm.label != arm.baseline in raw for arm in arms)
        baseline = scores([arm.baseline for arm in arms]) if compared else None
        found[name] = Method(arms, scores([arm.label for arm in arms]), baseline)
    return found


def aggregate(found: dict[str, Method]) -> pd.DataFrame:
    """A row for each method: its interquartile mean, and its probability of improvement."""
    rows = []
    for name, (_, scores, baseline) in found.items():
        rng = np.random.default_rng(0)
        counts = _resampled(scores, rng)
        means = [_interquartile_mean(scores, c) for c in (np.ones_like(counts[:1]), counts)]
        chances = [np.array([np.nan])] * 2
        if baseline is not None:
            wins = (1 + np.sign(scores[:, :, None] - baseline[:, None, :])) / 2  # a tie is a half
            theirs = _resampled(baseline, rng)
            won = (counts.swapaxes(0, 1) @ wins * theirs.swapaxes(0, 1)).sum(axis=(0, 2))
            chances = [np.array([wins.mean()]), won / wins.size]
        row = {"method": name, "tasks": len(scores), "replicates": scores.shape[1]}
        for column, (value, draws) in {"iqm": means, "probability_of_improvement": chances}.items():
            low, high = _interval(draws, scores)
            row |= {column: value[0], f"{column}_low": low, f"{column}_high": high}
        rows.append(row)
    return pd.DataFrame(rows)


def profile(found: dict[str, Method]) -> pd.DataFrame:
    """For each method and level of the score, the share of all runs that score above it."""
    every = np.concatenate([method.scores.ravel() for method in found.values()])
    levels, frames = every.min() + (np.ptp(every) or 1) * np.linspace(-0.02, 1.02, LEVELS), []
    for name, (_, scores, _) in found.items():
        above = (scores.reshape(-1, 1) > levels) / scores.size
        draws = _resampled(scores, np.random.default_rng(0)).reshape(RESAMPLES, -1) @ above
        low, high = _interval(draws, scores)
        columns = {"score": levels, "share": above.sum(axis=0), "low": low, "high": high}
        frames.append(pd.DataFrame({"method": name} | columns))
    return pd.concat(frames, ignore_index=True)


def _resampled(scores: Array, rng: np.random.Generator) -> Array:
    """How often each run is drawn: (resamples, tasks, runs)."""
    tasks, n = scores.shape
    return rng.multinomial(n, np.full(n, 1 / n), (RESAMPLES, tasks))


def _interval(draws: Array, scores: Array) -> Array:
    """With one run of each task there is nothing to resample."""
    return np.quantile(draws, [0.025, 0.975], axis=0) * (1 if scores.shape[1] > 1 else np.nan)


def _interquartile_mean(scores: Array, counts: Array) -> Array:
    """For each resample, the mean without the lowest and the highest quarter of all runs."""
    order, cut = np.argsort(scores, axis=None), scores.size // 4
    ranks = counts.reshape(len(counts), -1)[:, order].cumsum(axis=1)
    kept = np.diff(np.clip(ranks, cut, scores.size - cut), prepend=cut)
    return kept @ scores.ravel()[order] / (scores.size - 2 * cut)


def _scores(runs: Runs, panel: list[ArmInfo], metric: str) -> dict[str, Array]:
    """By label, over the budget that all of a task's runs have."""
    if metric not in OVER_BUDGET:
        return {arm.label: runs.metric(arm.label, metric).values for arm in panel}
    curves, scoring = (
        {arm.label: runs.curves[arm.label].values() for arm in panel},
        panel[0].scoring,
    )
    width = extent((curve for each in curves.values() for curve in each), scoring)
    return {
        label: np.array([OVER_BUDGET[metric](curve, scoring, width) for curve in each])
        for label, each in curves.items()
    }


def _scale(
    runs: Runs, panel: list[ArmInfo], raw: dict[str, Array], ranges: Ranges | None
) -> list[float]:
    """By default 0 is the floor, or the baseline's worst episode, and 1 the baseline's mean."""
    title, scoring = panel[0].title, panel[0].scoring
    if ranges is not None:
        if len(ranges.get(title, ())) != 2 or ranges[title][0] == ranges[title][1]:
            raise HeadstartError(f"ranges needs two different scores for the task '{title}'")
        return ranges[title]
    baseline = panel[0].baseline if panel[0].baseline in raw else panel[0].label
    curves = [scoring.sign * c.performance for c in runs.curves[baseline].values() if c.usable]
    worst = scoring.sign * min((curve.min() for curve in curves), default=np.nan)
    zero = worst if scoring.floor is None else scoring.floor
    one = pd.Series(raw[baseline]).mean()
    if not scoring.sign * (one - zero) > 1e-9 * abs(zero):
        raise HeadstartError(
            f"{baseline} never rises above its floor, so it gives no scale. Say which scores count "
            f"as 0 and 1 in each task, as in ranges={{'{title}': [0, 100], ...}}"
        )
    return [zero, one]


def _grouped(runs: Runs, by: str | None) -> dict[str, list[ArmInfo]]:
    owners = {arm.placebo: arm for arm in runs.arms}

    def name(arm: ArmInfo) -> str:
        if arm.label in owners:
            return f"{name(owners[arm.label])} placebo"
        if by is None:
            own = [part for part in parts(arm.label) if part not in parts(arm.title)]
            return ", ".join(own) or arm.label
        if by not in arm.columns:
            raise HeadstartError(unknown("column", by, arm.columns))
        return str(arm.columns[by])

    groups = defaultdict(list)
    for panel in runs.panels:
        for twice in (each for each, n in Counter(map(name, panel)).items() if n > 1):
            raise HeadstartError(f"{panel[0].title} has several arms that count as '{twice}'")
        for arm in panel:
            groups[name(arm)].append(arm)
    whole = {method: arms for method, arms in groups.items() if len(arms) == len(runs.panels)}
    if not whole:
        raise HeadstartError(
            "no arm has the same label in every task. Name the column that tells the methods "
            "apart, as in by='transfer_method'"
        )
    if left_out := [method for method in groups if method not in whole]:
        log.warning(f"Left out, since they did not run on every task: {'; '.join(left_out)}")
    return whole
