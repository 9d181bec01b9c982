"""Comparisons of two arms."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from headstart.analysis.estimates import TOO_FEW, Estimate, Metric, difference, estimate
from headstart.analysis.metrics import area, extent, final
from headstart.analysis.power import replicates_needed
from headstart.analysis.runs import TIMES, Runs
from headstart.analysis.statistics import ALPHA, holm, smallest_p

COMPARED = (*TIMES, "initial_performance", "final_performance", "area")
COLUMNS = ["arm", "baseline", "metric", "pairs", "difference", "low", "high", "p"]
OVER_BUDGET = {"area": area, "final_performance": final}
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
        both = []
        for label in (self.arm, self.baseline):
            metric, scoring = self.runs.metric(label, name), self.runs.arm(label).scoring
            if name in OVER_BUDGET and self.width:
                curves = self.runs.curves[label].values()
                values = np.array([OVER_BUDGET[name](c, scoring, self.width) for c in curves])
                metric = metric._replace(values=values, failed=np.isnan(values))
            both.append(on_replicates(metric, self.shared)._replace(scale=name))
        return both

    @cached_property
    def width(self) -> int | None:
        """The budget that all the runs of both arms had, if some ran clearly longer than that."""
        arms = [self.runs.arm(label) for label in (self.arm, self.baseline)]
        if len({(arm.scoring.in_steps, arm.scoring.evaluate_every) for arm in arms}) > 1:
            return None
        curves = [c for arm in arms for c in self.runs.curves[arm.label].values() if c.usable]
        widths = [extent([curve], arms[0].scoring) for curve in curves] or [0]
        return min(widths) if max(widths) > 1.01 * min(widths) else None


def on_replicates(metric: Metric, replicates: np.ndarray) -> Metric:
    if metric.pairing is not None:  # an unpaired arm keeps all of its runs
        return metric
    kept = np.isin(metric.replicates, replicates)
    return Metric._make(part[kept] if isinstance(part, np.ndarray) else part for part in metric)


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
        verdict(each, pair.runs.metric(pair.arm, name).sign, p, size)
        for (pair, name, each), p, size in zip(
            found, frame.p_holm, families.transform("size"), strict=True
        )
    ]
    frame["replicates_needed"] = [
        replicates_needed(pair.metrics(name), each.replicates, size)
        if said in (UNCLEAR, TOO_FEW)
        else np.nan
        for (pair, name, each), said, size in zip(
            found, frame.verdict, families.transform("size"), strict=True
        )
    ]
    return frame


def verdict(found: Estimate, sign: int, p_holm: float, family: int) -> str:
    """That of the claim "the arm is better", unless the correction for `family` tests undoes it."""
    place = found.lies(above=0) if sign > 0 else found.lies(below=0)
    if place in ("inside", "outside") and p_holm <= ALPHA:
        return "better" if place == "inside" else "worse"
    if place == TOO_FEW or family * 2.0 ** (1 - found.replicates) > ALPHA:
        return TOO_FEW
    return "too many comparisons" if family * smallest_p(found.replicates) > ALPHA else UNCLEAR
