"""Learning a potential from source tasks: find their values, select features, and fit.

All three steps work in the sources' own variables, and the result is then read through the
mapping. Sources with other variables or actions get a potential of their own, and these add up.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from headstart.approximators.base import ValueFunction
from headstart.approximators.linear import Linear
from headstart.approximators.mapped import mapped, tabulate, total
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.mapping import Mapping
from headstart.core.model import has_model, model_of
from headstart.core.records import Array, NonNegative, Record
from headstart.learners.base import Experience
from headstart.learners.planning import Planner, check_finite
from headstart.mappings.context import Context, Source
from headstart.mappings.task_values import TaskValues, ValueSample
from headstart.transfer.potentials import fitting
from headstart.transfer.potentials.diagnostics import report_curves, report_features
from headstart.transfer.potentials.selectors import All, Decision, FeatureSelector
from headstart.transfer.potentials.targets import Optimal, PotentialTarget
from headstart.transfer.uninformed import mean_value


class PotentialLearner(Record):
    target: PotentialTarget = field(default_factory=Optimal)
    selector: FeatureSelector = field(default_factory=All)
    sources: Literal["auto", "solved", "learned"] = "auto"  # auto solves those with a model
    weighting: Literal["uniform", "visits"] = "uniform"  # Pr(s | m)
    bins: Annotated[int, Field(ge=2)] = 6  # for the relevance of a continuous variable
    fit: Literal["average", "least_squares"] = "average"
    ridge: NonNegative = 1.0  # see `fitting.least_squares`
    unseen: float | None = None  # the value where no source has been; None is the sources' mean
    curves: bool = False  # also report each feature's k-relevance

    def solves(self, source: Source) -> bool:
        return has_model(source.task) if self.sources == "auto" else self.sources == "solved"

    def check_sources(self, context: Context) -> None:
        for family in families(context.sources):
            sources = [context.sources[i] for i in family]
            task, solved = sources[0].task, self.solves(sources[0])
            if solved and not has_model(task):
                problem = f"{type(task).__name__} has no exact model to solve. Set this to learned"
                raise SettingError("transfer_method.sources", problem)
            self.selector.check(task.names, len(sources))
            self.target.check(sources, solved)
            if solved or (has_model(task) and task.discount == 1):
                check_finite(model_of(task), greedy=True)

    def potential(self, context: Context, on_states: bool) -> ValueFunction:
        """The fitted values, in the target's terms. A source's share of its mapping is Pr(m)."""
        parts = []
        for sources, mappings in used_families(context):
            parts += self._parts(context, sources, mappings, on_states)
        return total(parts, len(context.task.actions))

    def constant_potential(self, context: Context) -> ValueFunction:
        """The placebo: the mean value of the sources' own policies, in every state."""
        parts = []
        for sources, mappings in used_families(context):
            task = sources[0].task
            if self.solves(sources[0]):
                samples = self._solved(context, sources, on_states=True)
                levels = [sample.weights @ sample.values[:, 0] for sample in samples]
            else:
                experiences = self.target.learn(sources, context)
                levels = [mean_value(task, each, context.rng) for each in experiences]
            features = fitting.representation(task, sources[0].approximator, kept=())
            function = Linear(features=features, agents=task.agents, actions=len(task.actions))
            function.raised(float(shares_of(mappings) @ levels), function.actions)
            parts.append(mapped(function, task, summed(mappings)))
        return total(parts, len(context.task.actions))

    def _parts(
        self, context: Context, sources: list[Source], mappings: list[Mapping], on_states: bool
    ) -> list[ValueFunction]:
        task, functions = sources[0].task, []
        if self.solves(sources[0]):
            samples = self._solved(context, sources, on_states)
        else:
            experiences = self.target.learn(sources, context)
            functions = [values_of(experience) for experience in experiences]
            if why := self._as_they_are(experiences):
                report_features(context, task, [Decision(name, True, why) for name in task.names])
                return [mapped(f, task, m) for f, m in zip(functions, mappings, strict=True)]
            samples = [self._learned(experience, on_states) for experience in experiences]
        kept = self._select(context, sources[0], samples)

        samples = [
            sample._replace(weights=sample.weights * share)
            for sample, share in zip(samples, shares_of(mappings), strict=True)
        ]
        whole = len(kept) == len(task.names) and not on_states
        function = self._fit(sources[0], kept, samples, functions if whole else [])
        return [mapped(function, task, summed(mappings))]

    def _as_they_are(self, experiences: Sequence[Experience]) -> str | None:
        """The reason, if there is one, to take the plain mean of the learned functions."""
        if any(experience.diverged or experience.steps == 0 for experience in experiences):
            return "a source diverged or learned nothing, so none was tested"
        sampled = all(len(experience.transitions.states) for experience in experiences)
        linear = all(isinstance(experience.solution, Linear) for experience in experiences)
        asked = self.curves or self.unseen is not None or self.fit != "average"
        if type(self.selector) is All and not asked:
            return None if sampled and linear and len(experiences) > 1 else "all are kept"
        if not sampled:
            problem = "must be above 0: a potential is fitted at states that the sources visited"
            raise SettingError("source.transitions", problem)
        return None

    def _solved(
        self, context: Context, sources: list[Source], on_states: bool
    ) -> list[ValueSample]:
        models = [model_of(source.task) for source in sources]
        plans = self.target.solve(models, context)
        if self.weighting == "visits":
            weights = Planner(models).visits([plan.policy for plan in plans])
        else:
            weights = [model.reachable() for model in models]
        samples = []
        for model, (q, policy), w in zip(models, plans, weights, strict=True):
            if on_states:
                q = np.broadcast_to((policy * q).sum(axis=1, keepdims=True), q.shape)
            samples.append(ValueSample(model.states, q, w / w.sum()))
        return samples

    def _learned(self, experience: Experience, on_states: bool) -> ValueSample:
        """Each agent's values count as further actions."""
        task, actions = experience.task, len(experience.task.actions)
        states, counts = np.unique(experience.transitions.states, axis=0, return_counts=True)
        weights = counts if self.weighting == "visits" else np.ones(len(states))
        q = np.stack(
            [tabulate(values_of(experience), states, actions, i) for i in range(task.agents)],
            axis=1,
        )
        if on_states:
            q = np.broadcast_to(q.max(axis=2, keepdims=True), q.shape)
        return ValueSample(states, q.reshape(len(states), -1), weights / weights.sum())

    def _select(self, context: Context, source: Source, samples: list[ValueSample]) -> list[str]:
        values = TaskValues.from_samples(source.task.variables, samples, self.bins)
        decisions = self.selector.select(values, context.rng.spawn("select").numpy())
        if sorted(decision.feature for decision in decisions) != sorted(values.names):
            raise HeadstartError(
                f"{type(self.selector).__name__}.select must return one Decision for each of "
                f"{', '.join(values.names)}"
            )
        report_features(context, source.task, decisions)
        if self.curves:
            report_curves(context, values)
        return [decision.feature for decision in decisions if decision.kept]

    def _fit(
        self,
        source: Source,
        kept: list[str],
        samples: list[ValueSample],
        functions: list[ValueFunction],
    ) -> Linear:
        """If the tasks' learned `functions` already have these features, their weights are used."""
        task = source.task
        features = fitting.representation(task, source.approximator, kept)
        designs = [fitting.design(features, sample.states) for sample in samples]
        mean = sum(sample.weights @ sample.values for sample in samples)
        default = np.empty((features.size, len(samples[0].values[0])))
        default[:] = (mean if self.unseen is None else self.unseen) / features.active
        own: list[Array] = [
            np.hstack(list(f.weights))
            for f in functions
            if isinstance(f, Linear) and type(f.features) is type(features)
        ]
        weights, reused = default, len(own) == len(samples)
        if self.fit == "average" and not reused:
            own = [
                fitting.least_squares([x], [sample], default, self.ridge)
                for x, sample in zip(designs, samples, strict=True)
            ]
        if self.fit == "average" or reused:
            weights = fitting.average(designs, samples, own, default)
        if self.fit == "least_squares":
            weights = fitting.least_squares(designs, samples, weights, self.ridge)
        function = Linear(features=features, agents=task.agents, actions=len(task.actions))
        function.weights[:] = np.split(weights, task.agents, axis=1)
        return function


def families(sources: Sequence[Source]) -> list[list[int]]:
    """The indices of the sources, grouped by the variables and actions that they have."""
    groups = defaultdict(list)
    for i, source in enumerate(sources):
        task = source.task
        groups[task.variables, task.actions, task.agents, has_model(task)].append(i)
    return list(groups.values())


def used_families(context: Context) -> Iterator[tuple[list[Source], list[Mapping]]]:
    """Each family's sources to which the mapping gives weight, and their shares of the mapping."""
    mappings = [mapping.scaled(1 / len(context.sources)) for mapping in context.mappings]
    for family in families(context.sources):
        if used := [i for i in family if mappings[i].actions.any()]:
            yield [context.sources[i] for i in used], [mappings[i] for i in used]


def shares_of(mappings: Sequence[Mapping]) -> Array:
    weights = np.array([abs(mapping.actions).sum() for mapping in mappings])
    return weights / weights.sum()


def values_of(experience: Experience) -> ValueFunction:
    assert isinstance(experience.solution, ValueFunction)
    return experience.solution


def summed(mappings: Sequence[Mapping]) -> Mapping:
    """The sum of mappings. Views that read the same variables become one."""
    views = np.concatenate([mapping.variables for mapping in mappings])
    variables, which = np.unique(views, axis=0, return_inverse=True)
    actions = np.zeros((len(variables), *mappings[0].actions.shape[1:]))
    np.add.at(actions, which, np.concatenate([mapping.actions for mapping in mappings]))
    return replace(mappings[0], variables=variables, actions=actions)
