"""Representation transfer (Taylor & Stone 2007): the approximator or the kind of learner changes.

*Complexification* goes from tiles or RBFs over one variable at a time to the same ones over all
variables jointly. A joint feature starts at the sum of its parts' weights, which preserves Q:

    w_joint[i_1, ..., i_n] = w_1[i_1] + ... + w_n[i_n].

Any other change is made *offline*. The source's policy acts in the target for a while, and the
new representation is fitted to that record.

    from     to       what is fitted
    values   values   the source's Q
    policy   values   the returns that followed, less a margin for the actions not chosen
    either   policy   the choices
"""

from dataclasses import replace
from functools import partial
from typing import Annotated, Protocol, runtime_checkable

import numpy as np
from pydantic import Field

from headstart.approximators.base import Trainable, ValueFunction
from headstart.approximators.linear import Linear
from headstart.approximators.mapped import total
from headstart.approximators.rbf import Rbf
from headstart.approximators.tiles import Tiles
from headstart.core.records import Array, NonNegative, Probability, describe
from headstart.core.task import Task
from headstart.learners.prior import AnyPrior, Prior, initialising
from headstart.learners.td import TD
from headstart.mappings.context import Context
from headstart.mappings.given import Identity
from headstart.transfer.base import TransferMethod, source_values
from headstart.transfer.demonstration import (
    Demonstration,
    Greedy,
    Samples,
    demonstrate,
    mapped_preferences,
)
from headstart.transfer.offline import regress, values_from_returns, values_in
from headstart.transfer.weights import axes


@runtime_checkable
class Imitator(Protocol):
    """A learner that takes "choices"."""

    def imitating(
        self, task: Task, states: Array, choices: Array
    ) -> tuple[AnyPrior, ValueFunction]:
        """Its prior for a policy that makes these choices, and that policy's preferences."""


class RepresentationTransfer(TransferMethod):
    complexify: bool = True  # where that applies; false goes offline even there
    samples: Samples = 20_000  # decisions that are recorded
    epsilon: Probability = 0.1  # the exploration meanwhile
    epochs: Annotated[int, Field(ge=1, le=10_000)] = 4  # of fitting values
    margin: NonNegative = 0.25  # from a policy to values, in standard deviations of the return

    needs = ("preferences",)
    gives = ("hooks", "choices")
    sets_values = True

    def prior(self, context: Context) -> AnyPrior:
        if self.complexify and refines(context):
            parts = context.sources[0].experience.solution
            context.report("representation", form="complexification", agreement=1.0)
            assert isinstance(parts, Linear)
            return initialising(partial(complexify, parts))
        functions, task = mapped_preferences(context), context.task
        if not functions:
            return Prior()
        teacher = Greedy(function=total(functions, len(task.actions)), actions=len(task.actions))
        shown = demonstrate(task, teacher, self.samples, self.epsilon, context.rng.spawn("shown"))
        context.steps += shown.steps
        if isinstance(context.learner, Imitator):
            prior, fitted = context.learner.imitating(task, shown.states, shown.choices)
            report(context, "to policy", shown, fitted)
            return prior
        return initialising(partial(self.fit, context, shown))

    def fit(self, context: Context, shown: Demonstration, function: Trainable) -> None:
        actions = len(context.task.actions)
        if any("values" not in source.learner.offers for source in context.sources):
            form, targets = "policy to values", values_from_returns(shown, actions, self.margin)
        else:
            form, targets = "values to values", values_in(shown, source_values(context), actions)
        regress(function, shown, targets, self.epochs, context.rng.spawn("regression"))
        report(context, form, shown, function)


def report(context: Context, form: str, shown: Demonstration, fitted: ValueFunction) -> None:
    """How often the new representation prefers what the source chose."""
    q = values_in(shown, fitted, len(context.task.actions))
    preferred = np.where(shown.allowed, q, -np.inf).argmax(axis=1)
    context.report("representation", form=form, agreement=np.mean(preferred == shown.choices))


def refines(context: Context) -> bool:
    """Whether the target's features are the joint form of its one source's, on the same task."""
    task, ours, source = context.task, context.approximator, context.sources[0]
    if not (
        len(context.sources) == 1
        and isinstance(context.learner, TD)
        and isinstance(ours, Tiles | Rbf)
        and ours.joint
        and describe(replace(ours, joint=False)) == describe(source.approximator)
        and (task.variables, task.actions) == (source.task.variables, source.task.actions)
    ):
        return False
    mapping, solution = context.mappings[0], source.experience.solution
    unchanged = describe(mapping) == describe(Identity().between(task, source.task))
    return unchanged and isinstance(solution, Linear) and solution.agents == task.agents


def complexify(parts: Linear, joint: Trainable) -> None:
    assert isinstance(joint, Linear)
    ours, theirs = axes(joint.features), axes(parts.features)
    # Along a variable, the joint tilings have the same shifts as the separate ones, reordered.
    twins = [
        by_shift(other)[np.argsort(by_shift(axis))]
        for axis, other in zip(ours, theirs, strict=True)
    ]
    for tiling in range(ours[0].shape[1]):
        features = sum(np.ix_(*(np.unique(axis[:, tiling]) for axis in ours)))
        components = np.ix_(
            *(np.unique(axis[:, twin[tiling]]) for axis, twin in zip(theirs, twins, strict=True))
        )
        joint.weights[:, features] = sum(parts.weights[:, indices] for indices in components)


def by_shift(axis: Array) -> Array:
    """The tilings of one variable, in the order in which their first tiles end."""
    return np.argsort((axis == axis[0]).sum(axis=0), kind="stable")
