"""Feature selectors: which of the sources' variables a potential may depend on.

A feature that matters within each task but cancels across tasks only adds noise to a potential,
and on a new task that noise misleads. Pooled relevance cannot tell: from N tasks it overstates
domain relevance by (ρ_1 - ρ_∞) / N. FS-TEK (Snel & Whiteson 2014) extrapolates that bias away, and
cross-validation measures the potential on tasks that it has not seen.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from headstart.core.errors import SettingError, unknown
from headstart.core.records import Probability, Record
from headstart.mappings import relevance
from headstart.mappings.relevance import Estimate
from headstart.mappings.task_values import TaskValues

NEGLIGIBLE = 1e-9  # a share of the values' variance that is only rounding
# The exponential's interval ignores which tasks were drawn, so it needs a higher level.
CONFIDENCE = {"jackknife": 0.8, "exponential": 0.99}

Confidence = Annotated[float, Field(ge=0, lt=1)]


class Decision(NamedTuple):
    """A selector's verdict on one feature, and a row of `results.tables["features"]`.

    feature, kept: its name, and whether the potential may depend on it.
    why: the reason, as it is printed.
    score, low, high: the evidence and its interval, if there is any.

    >>> Decision("x", kept=False, why="the same in every state").kept
    False
    """

    feature: str
    kept: bool
    why: str = ""
    score: float = math.nan
    low: float = math.nan
    high: float = math.nan


class FeatureSelector(Record):
    """An option of the `feature_selector` group. A subclass defines `select`.

    Its fields are its settings, and `tasks_needed` is the fewest source tasks that it can use.

    >>> class NoNoise(FeatureSelector):
    ...     def select(self, values, rng):
    ...         return [Decision(name, not name.startswith("noise")) for name in values.names]
    >>> NoNoise().tasks_needed
    1
    """

    @property
    def tasks_needed(self) -> int:
        return 1

    def check(self, features: Sequence[str], tasks: int) -> None:
        """Refuse, before any work, features or a number of tasks that this cannot use."""
        if tasks < self.tasks_needed:
            raise SettingError(
                "feature_selector",
                f"{type(self).__name__} compares tasks, so it needs at least {self.tasks_needed} "
                f"source tasks, not {tasks}. Raise source.tasks",
            )

    def select(self, values: TaskValues, rng: np.random.Generator) -> list[Decision]:
        """One decision for each of `values.names`."""
        raise NotImplementedError


class All(FeatureSelector):
    def select(self, values: TaskValues, rng: np.random.Generator) -> list[Decision]:
        return [Decision(name, True, "all are kept") for name in values.names]


class Fixed(FeatureSelector):
    features: tuple[str, ...] | None = None  # if empty, the potential depends on the action alone

    def check(self, features: Sequence[str], tasks: int) -> None:
        if self.features is None:
            problem = f"needs a list of the features to keep, out of [{','.join(features)}]"
            raise SettingError("feature_selector.features", problem)
        for name in self.features:
            if name not in features:
                raise SettingError("feature_selector.features", unknown("feature", name, features))

    def select(self, values: TaskValues, rng: np.random.Generator) -> list[Decision]:
        self.check(values.names, values.tasks)
        named = {name: name in (self.features or ()) for name in values.names}
        return [Decision(name, yes, "named" if yes else "not named") for name, yes in named.items()]


class Elimination(FeatureSelector):
    """Drops the weakest of the features that may be irrelevant, and scores the rest again."""

    threshold: Probability = 0.0  # relevance up to this share of the variance counts as none

    def scores(self, values: TaskValues, rng: np.random.Generator) -> list[Estimate]:
        """The relevance of each feature, given the others."""
        raise NotImplementedError

    def select(self, values: TaskValues, rng: np.random.Generator) -> list[Decision]:
        self.check(values.names, values.tasks)
        floor = max(self.threshold, NEGLIGIBLE) * values.variance
        dropped: list[Decision] = []
        while values.names:
            scores = dict(zip(values.names, self.scores(values, rng), strict=True))
            weak = [name for name, score in scores.items() if not score.low > floor]
            if not weak:
                why = "relevant, given the others kept"
                return [Decision(name, True, why, *scores[name]) for name in scores] + dropped
            # The most doubtful goes first: its noise also blurs the scores of the others.
            weakest = min(weak, key=lambda name: scores[name].low)
            why = f"not shown to be relevant: dropped in round {len(dropped) + 1}"
            dropped.append(Decision(weakest, False, why, *scores[weakest]))
            values = values.keeping(values.without([weakest]))
        return dropped


class Pooled(Elimination):
    """No extrapolation: the source tasks are taken to be the whole domain."""

    def scores(self, values: TaskValues, rng: np.random.Generator) -> list[Estimate]:
        pooled = [relevance.pooled(values, [name]) for name in values.names]
        return [Estimate(score, score, score) for score in pooled]


class FsTek(Elimination):
    """A feature stays if the interval of its k-relevance, extrapolated to k = ∞, is above zero."""

    extrapolation: Literal["jackknife", "exponential"] = "jackknife"
    confidence: Confidence | None = None  # None takes the one that suits the extrapolation

    @property
    def tasks_needed(self) -> int:
        return 2 if self.extrapolation == "jackknife" else 4

    def scores(self, values: TaskValues, rng: np.random.Generator) -> list[Estimate]:
        sets = [[name] for name in values.names]
        confidence = CONFIDENCE[self.extrapolation] if self.confidence is None else self.confidence
        if self.extrapolation == "jackknife":
            return [relevance.jackknife(values, each, confidence) for each in sets]
        lengths = relevance.usual_lengths(values.tasks)
        curves = relevance.curves(values, sets, lengths, rng)[..., 0]
        return [relevance.exponential(lengths, curve, confidence)[0] for curve in curves]


class CrossValidated(FeatureSelector):
    """Adds the feature that most lowers the potential's error on left-out tasks, while the gain is
    significant. Then it removes any that later ones made redundant. Tasks need not share states.
    """

    confidence: Confidence = 0.8

    @property
    def tasks_needed(self) -> int:
        return 2

    def gain(self, values: TaskValues, feature: str, kept: Sequence[str]) -> Estimate:
        others = [name for name in kept if name != feature]
        gains = values.left_out([*others, feature]).foreseen - values.left_out(others).foreseen
        return relevance.mean_of(gains, self.confidence)

    def select(self, values: TaskValues, rng: np.random.Generator) -> list[Decision]:
        self.check(values.names, values.tasks)
        floor = NEGLIGIBLE * values.variance
        kept: list[str] = []
        while True:
            gains = {name: self.gain(values, name, kept) for name in values.without(kept)}
            sure = [name for name in gains if gains[name].low > floor]
            if not sure:
                break
            kept.append(max(sure, key=lambda name: gains[name].value))
        for name in list(kept):
            if self.gain(values, name, kept).value <= floor:
                kept.remove(name)
        why = {True: "lowers the error", False: "not shown to lower the error"}
        return [
            Decision(
                name,
                name in kept,
                f"{why[name in kept]} on left-out tasks",
                *self.gain(values, name, kept),
            )
            for name in values.names
        ]
