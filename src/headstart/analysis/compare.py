"""Paired comparisons of two arms."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from headstart.analysis.estimates import TOO_FEW, Estimate, Metric, difference, estimate
from headstart.analysis.metrics import area, extent
from headstart.analysis.runs import TIMES, Runs
from headstart.analysis.statistics import ALPHA, holm, smallest_p

COMPARED = (*TIMES, "initial_performance", "final_performance", "area")
COLUMNS = ["arm", "baseline", "metric", "pairs", "difference", "low", "high", "p"]
UNCLEAR = "no clear difference"


class Pair:
    """Two arms on the replicates that both have. Nothing here depends on a third arm."""

    def __init__(self, runs: Runs, arm: str, baseline: str, family: str = "") -> None:
        self.runs, self.arm, self.baseline = runs, arm, baseline
        self.family = family  # the comparisons among which chance findings are corrected for
        self.shared = np.intersect1d(*(runs.metrics_of(label).index for label in (arm, baseline)))

    @cached_property
    def differences(self) -> dict[str, Estimate]:
        """The arm minus the baseline, for each metric that both have."""
        found = {name: estimate(difference, self.metrics(name)) for name in COMPARED}
        return {name: each for name, each in found.items() if each.replicates}

    def metrics(self, name: str) -> list[Metric]:
        """The arm's, and the baseline's."""
        both = [self.runs.metric(label, name) for label in (self.arm, self.baseline)]
        if name == "area":
            both = self._over_common_budget(both)
        return [on_replicates(metric, self.shared)._replace(scale=name) for metric in both]

    def _over_common_budget(self, areas: list[Metric]) -> list[Metric]:
        arms = [self.runs.arm(label) for label in (self.arm, self.baseline)]
        curves = [self.runs.curves[arm.label].values() for arm in arms]
        widths = [extent(each, arm.scoring) for each, arm in zip(curves, arms, strict=True)]
        if len({(arm.scoring.in_steps, arm.scoring.evaluate_every) for arm in arms}) == 1:
            for i in (i for i, width in enumerate(widths) if width > min(widths) > 0):
                values = [area(curve, arms[i].scoring, min(widths)) for curve in curves[i]]
                areas[i] = areas[i]._replace(values=np.array(values))
        return areas


def on_replicates(metric: Metric, replicates: np.ndarray) -> Metric:
    kept = np.isin(metric.replicates, replicates)
    return Metric(*(part[kept] if isinstance(part, np.ndarray) else part for part in metric))


def pairs_to_compare(runs: Runs) -> Iterator[Pair]:
    """Each arm with its baseline, and with its placebo.

    Those with a placebo in them are corrected apart, so that adding placebos changes no verdict.
    """
    placebos = {arm.placebo for arm in runs.arms}
    for arm in runs.arms:
        if arm.baseline != arm.label and arm.baseline in runs.outcomes:
            yield Pair(runs, arm.label, arm.baseline, "placebo" * (arm.label in placebos))
        if arm.placebo in runs.outcomes and arm.placebo != arm.baseline:
            yield Pair(runs, arm.label, arm.placebo, "against placebo")


def comparisons(pairs: Iterable[Pair]) -> pd.DataFrame:
    """A row for each pair and metric. Each metric is a question, and so a family, of its own."""
    found = [(pair, *item) for pair in pairs for item in pair.differences.items()]
    frame = pd.DataFrame(
        [(p.arm, p.baseline, name, e.replicates, *e[:3], e.p) for p, name, e in found],
        columns=COLUMNS,
    )
    families = frame.p.groupby(np.array([f"{pair.family} {name}" for pair, name, _ in found]))
    frame["p_holm"] = families.transform(lambda p: holm(p.to_numpy()))
    frame["verdict"] = [
        verdict(name, each, p, size)
        for (_, name, each), p, size in zip(
            found, frame.p_holm, families.transform("size"), strict=True
        )
    ]
    return frame


def verdict(metric: str, found: Estimate, p_holm: float, family: int) -> str:
    """That of the claim "the arm is better", unless the correction for `family` tests undoes it."""
    place = found.lies(below=0) if metric in TIMES else found.lies(above=0)
    if place in ("inside", "outside") and p_holm <= ALPHA:
        return "better" if place == "inside" else "worse"
    if place == TOO_FEW or family * 2.0 ** (1 - found.replicates) > ALPHA:
        return TOO_FEW
    return "too many comparisons" if family * smallest_p(found.replicates) > ALPHA else UNCLEAR
