"""MASTER (Taylor, Kuhlmann & Stone 2008): a mapping chosen by the error of a one-step model.

A model M of the target is fitted to a few episodes of random actions. A state mapping χ rewrites
a source state as a target state, such as (x, ẋ) → (x, x, ẋ, ẋ). For target action a and source
action b,

    MSE(χ, a, b) = mean of (M(χ(s), a) - χ(s′))² over variables and the source's (s, b, s′).

The χ with the least mean error is kept, and a is worth w(a, b) ∝ 1 / MSE(χ, a, b) of each b.

Plain means are sensitive to outliers, so `robust` makes three changes. The MSE leaves out the worst
quarter of the transitions, which lie at walls and speeds that random actions never reach. χ is
scored by the median over a of the least error over b, or an action with no counterpart would
decide it. And χ must use as many of the source's variables as it can.

There are mⁿ state mappings from n variables to m. Where they are too many, `search` takes over.
"""

import math
from dataclasses import field
from itertools import permutations, product
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from headstart.core.compile.compiler import check_stop
from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array, Count
from headstart.core.task import Task
from headstart.mappings.context import Context
from headstart.mappings.given import Given
from headstart.mappings.learned import Learned, assemble, report_actions, shares, winners
from headstart.mappings.master.models import DynamicsModel, Polynomial, Predictor
from headstart.mappings.master.search import cover
from headstart.mappings.master.signature import signature
from headstart.mappings.samples import Sample

FEW, TOO_MANY = 256, 100_000  # state mappings: enumerated by default, and never
MOST_VIEWS = 256
TRIM = 0.25
FLOOR = 1e-12  # a perfect model has no error to divide by


class Fit(NamedTuple):
    """What was learned about one source."""

    sample: Sample
    views: Array  # (views, source variables)
    errors: Array  # (views, target actions, source actions)
    pooled: Array  # (target actions, source actions): over all variables

    @property
    def error(self) -> float:
        """That of the whole mapping, with each target action at its best."""
        return float(self.pooled.min(axis=1).mean())


class Master(Learned):
    search: Literal["auto", "enumerate", "anneal"] = "auto"
    model: DynamicsModel = field(default_factory=Polynomial)
    robust: bool = True  # False scores by plain means, as the paper does
    restarts: Count = 10  # of the annealing
    match_widths: bool = True  # the annealing pairs only variables whose tiles line up
    actions: Literal["auto", "inverse_error", "best", "per_view", "average"] = "auto"
    sources: Literal["inverse_error", "best", "average"] = "inverse_error"

    def enumerates(self, context: Context) -> bool:
        """One answer for all sources, since the two searches' errors cannot be compared."""
        n = len(context.task.variables)
        m = max((len(source.task.variables) for source in context.sources), default=1)
        if self.search == "enumerate" and m**n > TOO_MANY:
            problem = f"{m}^{n} state mappings are too many to enumerate. Use auto or anneal"
            raise SettingError("mapping.search", problem)
        return self.search == "enumerate" or (self.search == "auto" and m**n <= FEW)

    def check(self, context: Context) -> None:
        self.enumerates(context)

    def learn(self, context: Context, target: Sample) -> list[Mapping]:
        enumerates = self.enumerates(context)
        fits = (self.enumerated if enumerates else self.annealed)(context, target)
        rule = self.actions
        if rule == "auto":
            rule = "inverse_error" if enumerates else "per_view"
        errors = np.array([fit.error for fit in fits])
        mappings = []
        for index, (fit, share) in enumerate(zip(fits, weigh(errors, self.sources), strict=True)):
            columns = {"error": fit.pooled, "worst": winners(fit.pooled) > 0}
            report_actions(context, "action_errors", index, target, fit.sample, **columns)
            name = type(fit.sample.task).__name__
            context.report("sources", source_task=index, task=name, error=fit.error, share=share)
            if rule == "per_view":
                weights = per_view(fit.errors)
            else:
                weights = np.broadcast_to(weigh(fit.pooled, rule), fit.errors.shape)
            mapping = assemble(target, fit.sample, fit.views, weights)
            mappings.append(mapping.scaled(share * len(fits)))
        return mappings

    def enumerated(self, context: Context, target: Sample) -> list[Fit]:
        rng = context.rng.spawn("master")
        predict = self.model.fit(target.scaled(), rng)
        related, fits = (signature(target).edges ** 2).sum(axis=2), []
        listed = target.names.argsort()  # so that shuffled replicates report alike
        for index in range(len(context.sources)):
            source = self.recorded(context, index)
            candidates = product(range(len(source.variables)), repeat=len(target.variables))
            parts = np.array(list(candidates))
            errors = model_errors(predict, source.scaled(), parts, TRIM if self.robust else 0.0)
            pooled = errors.mean(axis=3)
            score, ranked = self.rank(parts, pooled)
            best = ranked[0]
            context.report(
                "state_errors",
                source_task=index,
                rank=np.arange(len(ranked)) + 1,
                target=", ".join(target.names[listed]),
                source=[", ".join(source.names[part[listed]]) for part in parts[ranked]],
                error=score[ranked],
                mean_error=pooled[ranked].mean(axis=(1, 2)),
                best_actions_error=pooled[ranked].min(axis=2).mean(axis=1),
            )
            views = group(parts[best], len(source.variables), related)
            by_view = [errors[best][..., view[view != UNMAPPED]].mean(axis=2) for view in views]
            fits.append(Fit(source, views, np.array(by_view), pooled[best]))
        return fits

    def rank(self, parts: Array, errors: Array) -> tuple[Array, Array]:
        """The state mappings' scores, and the indices of the best few in order."""
        if not self.robust:
            score = errors.mean(axis=(1, 2))
            return score, np.argsort(score, kind="stable")[:FEW]
        score = np.median(errors.min(axis=2), axis=1)
        used = np.array([len(set(part)) for part in parts])
        return score, np.lexsort((score, -used))[:FEW]

    def annealed(self, context: Context, target: Sample) -> list[Fit]:
        ours, rng, fits = signature(target), context.rng.spawn("master"), []
        for index in range(len(context.sources)):
            # Statistics depend on the policy, so both tasks are seen under the same one.
            source = self.at_random(context, index)
            allowed = same_widths(target, source) | (not self.match_widths)
            views, errors, cost = cover(ours, signature(source), allowed, self.restarts, rng)
            fits.append(Fit(source, views, errors, errors.mean(axis=0) + cost))
        return fits


def model_errors(predict: Predictor, source: Sample, parts: Array, trim: float) -> Array:
    """The MSE by state mapping, target action, source action and target variable."""

    def trimmed_mean(squares: Array) -> Array:
        totals = squares.sum(axis=1, keepdims=True)
        kept = totals <= np.quantile(totals, 1 - trim, axis=2, keepdims=True, method="higher")
        return (squares * kept).sum(axis=2) / kept.sum(axis=2)

    groups, errors = source.by_action(), []
    for part in parts:
        check_stop()
        squares = (predict(source.before[:, part]) - source.after.T[part]) ** 2
        errors.append(np.stack([trimmed_mean(squares.take(rows, 2)) for rows in groups], axis=1))
    return np.array(errors)


def group(part: Array, variables: int, related: Array) -> Array:
    """The views of a state mapping onto a source with this many variables.

    χ says that x and y both stand for x, but not that ẋ goes with x rather than with y. So each
    view takes, for each source variable, the counterpart most related to those that it has.
    """
    counts = np.bincount(part, minlength=variables)
    views = np.full((counts.max(), variables), UNMAPPED)
    for j in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        members = np.flatnonzero(part == j)
        ties = np.array([related[view[view != UNMAPPED]][:, members].sum(axis=0) for view in views])
        views[:, j] = members[ties.argmax(axis=1)]  # kept by views left without a member
        rows, columns = linear_sum_assignment(ties, maximize=True)
        views[rows, j] = members[columns]
    return views


def same_widths(target: Sample, source: Sample) -> Array:
    """The pairs of variables with equal tile widths. One that has no equal may pair with any."""
    ours, theirs = (
        np.array([sample.task.variables[i].width for i in sample.variables], float)
        for sample in (target, source)
    )
    same = theirs[:, None] == ours
    return same | ~same.any(axis=0) | ~same.any(axis=1, keepdims=True)


def weigh(errors: Array, rule: str) -> Array:
    """Weights that sum to 1 along the last axis."""
    if rule == "best":
        return winners(-errors)
    return shares(
        1 / np.maximum(errors, FLOOR) if rule == "inverse_error" else np.ones_like(errors)
    )


def per_view(errors: Array) -> Array:
    """In each view, the source action of least error, unless the view has no counterpart.

    It has none if that error is nearer to a wrong action's than to the best in any view.
    """
    least = errors.min(axis=2)
    best = least.min(axis=0)
    wrong = np.sort(errors, axis=2)[..., :2].max(axis=2).min(axis=0)
    return winners(-errors) * (least <= (best + wrong) / 2)[..., None]


class AverageBoth(Given):
    """The paper's control: the mean over every way to read the state, and over every action."""

    def between(self, target: Task, source: Task) -> Mapping:
        n, m = len(target.variables), len(source.variables)
        count = math.perm(max(n, m), m)
        if count > MOST_VIEWS:
            problem = (
                f"average_both would need {count:,} views here, and takes {MOST_VIEWS} at most"
            )
            raise SettingError("mapping", problem)
        views = np.array(list(permutations([*range(n), *[UNMAPPED] * (m - n)], m)))
        shape = (count, len(target.actions), len(source.actions))
        weight = math.ceil(n / m) / count / len(source.actions)  # as much in all as MASTER gives
        return Mapping(variables=views, actions=np.full(shape, weight))
