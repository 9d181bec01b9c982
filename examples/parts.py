"""A feature selector, a potential target and a mapping of your own."""

from dataclasses import replace

from headstart import (
    Count,
    Decision,
    FeatureSelector,
    Mapping,
    MappingFinder,
    PotentialTarget,
    Probability,
    SettingError,
    View,
)
from headstart.learners.planning import Planner


class BestAlone(FeatureSelector):
    """Keeps the features that, each on its own, best predict the values of a task left out."""

    keep: Count = 1

    tasks_needed = 2

    def select(self, values, rng):
        scores = {name: values.left_out([name]).foreseen.mean() for name in values.names}
        best = sorted(scores, key=scores.get, reverse=True)[: self.keep]
        return [Decision(name, name in best, score=scores[name]) for name in values.names]


class ShortSighted(PotentialTarget):
    """The sources' optimal values under a discount of their own."""

    discount: Probability = 0.8

    def check(self, sources, solved):
        if not solved:
            raise SettingError("potential_target", "short_sighted needs sources with a model")

    def solve(self, models, context):
        return Planner([replace(model, discount=self.discount) for model in models]).optimal()


class Namesakes(MappingFinder):
    """Links the variables and actions that have the same name, and leaves the rest unmapped."""

    def find(self, context):
        return [self.between(context.task, source.task) for source in context.sources]

    def between(self, target, source):
        variables = {name: name for name in target.names if name in source.names}
        actions = {name: name for name in target.actions if name in source.actions}
        return Mapping.from_views(target, source, View(variables, actions))
