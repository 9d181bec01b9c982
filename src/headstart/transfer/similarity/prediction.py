"""Predicting a source's benefit from pilots, and comparing the prediction with the outcome.

A pilot's gap is how far its performance falls short of the threshold. The head start is the share
of scratch's gap that the source closes, h = 1 - gap / scratch's gap, and no less than -1. With a
the lesser of the agreements of rewards and of dynamics, the predicted benefit is

    h + (1 - |h|) · (a - 1/2) / 2,

so agreement counts most where the pilots differ least. The measured benefit is the share of
scratch's mean time to threshold that is saved.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from headstart.analysis.manifest import ArmInfo, Scoring
from headstart.analysis.runs import Runs
from headstart.core.errors import HeadstartError
from headstart.core.records import Array

CLEAR = 0.1  # a predicted benefit nearer to 0 than this gets no verdict


def performance(pilots: pd.DataFrame, scoring: Scoring) -> pd.Series:
    """In the units of the threshold. Unlike a curve, it counts an unfinished episode."""
    if scoring.block:
        return pilots.reward / pilots.steps * scoring.block
    if scoring.by_duration:
        return pilots.steps * (scoring.seconds_per_step or 1.0) / pilots.episodes
    return pilots.reward / pilots.episodes


def predict(pilots: pd.DataFrame, scratch: pd.DataFrame, scoring: Scoring) -> pd.DataFrame:
    """`pilots` with more columns. Both frames are indexed by replicate."""
    ours, theirs = performance(pilots, scoring), performance(scratch, scoring).reindex(pilots.index)
    gap, scratch_gap = ((scoring.threshold - each).clip(lower=0) for each in (ours, theirs))
    head_start = (1 - gap / scratch_gap).clip(lower=-1).mask(gap == scratch_gap, 0.0)
    agreement = pilots[["rewards_agree", "dynamics_agree"]].min(axis=1).fillna(0.5)
    return pilots.assign(
        performance=ours,
        scratch_performance=theirs,
        head_start=head_start,
        predicted=head_start + (1 - head_start.abs()) * (agreement - 0.5) / 2,
    )


def verdict(predicted: float) -> str:
    return "helps" if predicted > CLEAR else "harms" if predicted < -CLEAR else "unclear"


def piloted(results: Runs) -> list[tuple[ArmInfo, pd.DataFrame]]:
    """Each arm that has a threshold, pilots and a baseline with pilots, and its predictions."""
    pilots = {
        a.label: results.table_of(a.label, "pilot").set_index("replicate") for a in results.arms
    }
    return [
        (arm, predict(pilots[arm.label], pilots[arm.baseline], arm.scoring))
        for arm in results.arms
        if arm.baseline != arm.label and arm.scoring.threshold is not None
        if len(pilots[arm.label]) and len(pilots.get(arm.baseline, ()))
    ]


def pairs(results: Runs) -> pd.DataFrame:
    """A row for each source and target: means over the pilots, and the measured benefit."""
    rows = [
        {"arm": arm.label, "domain": arm.columns["domain"]}
        | dict(frame[["cost", "rewards_agree", "dynamics_agree", "head_start", "predicted"]].mean())
        | {"measured": benefit(results, arm, pd.Series.mean)}
        for arm, frame in piloted(results)
    ]
    return pd.DataFrame(rows)


def benefit(results: Runs, arm: ArmInfo, mean: Callable[[pd.Series], Array]) -> Array:
    ours, theirs = (results.metrics_of(a).time_to_threshold for a in (arm.label, arm.baseline))
    return 1 - mean(ours) / mean(theirs)


def rank_correlation(
    results: Runs, mean: Callable[[pd.Series], Array], domain: str | None = None
) -> Array:
    """Spearman's, of one replicate's predictions with the measured benefits, on average.

    A user has one pilot for each source, so predictions are not averaged before they are ranked.
    `mean` averages over replicates, and may return a value for each of several resamples.
    """
    chosen = [each for each in piloted(results) if domain in (None, each[0].columns["domain"])]
    if len(chosen) < 3:
        raise HeadstartError("a rank correlation needs three transfer arms with target.pilot")
    predicted = pd.DataFrame({arm.label: frame.predicted for arm, frame in chosen}).dropna()
    predicted.loc[:] = standard_ranks(predicted.to_numpy())
    measured = standard_ranks(np.transpose([benefit(results, arm, mean) for arm, _ in chosen]))
    return (np.transpose([mean(predicted[arm]) for arm in predicted]) * measured).mean(axis=-1)


def standard_ranks(values: Array) -> Array:
    """Ranks along the last axis, with mean 0 and variance 1. If all are tied, they are 0."""
    ranks = rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2
    spread = ranks.std(axis=-1, keepdims=True)
    return ranks / np.where(spread == 0, 1, spread)
