"""What the finders that learn from transitions share."""

import numpy as np

from headstart.core.errors import HeadstartError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array, Count, settings
from headstart.core.task import Task
from headstart.learners.base import Transitions
from headstart.mappings.context import Context, MappingFinder
from headstart.mappings.file import rows
from headstart.mappings.given import HandCoded
from headstart.mappings.samples import Sample, explore, usable


class Learned(MappingFinder):
    episodes: Count | None = None  # of random actions; None plays 25, or more to fill `transitions`
    transitions: Count = 5000  # kept from each task
    skip_unseen: bool = False  # leave a constant variable or an untried action unmapped

    def learn(self, context: Context, target: Sample) -> list[Mapping]:
        raise NotImplementedError

    def find(self, context: Context) -> list[Mapping]:
        mappings = self.learn(context, self.at_random(context))
        for index, (mapping, source) in enumerate(zip(mappings, context.sources, strict=True)):
            table = rows(mapping, context.task, source.task)
            context.report("mapping_file", source_task=index, **table)
            if agreed := agreement(mapping, context.task, source.task):
                context.report("agreement", source_task=index, **agreed)
        return mappings

    def at_random(self, context: Context, source: int | None = None) -> Sample:
        """Transitions of random actions in the target, or in a source."""
        if source is None:
            task, role, rng = context.task, "target", context.rng.spawn("explore")
        else:
            task, role = context.sources[source].task, "source"
            rng = context.rng.spawn("explore", source)
        seen = explore(context, task, self.episodes, self.transitions, rng)
        short = len(seen.actions) < self.transitions and self.episodes is not None
        key = "mapping.episodes" if short else "mapping.transitions"
        return usable(task, seen, role, key, self.skip_unseen)

    def recorded(self, context: Context, index: int) -> Sample:
        """The transitions that a source kept as it learned. If it kept none, random ones."""
        source = context.sources[index]
        seen = source.experience.transitions
        if not len(seen.actions):
            return self.at_random(context, index)
        whole = len(seen.actions) >= source.experience.episodes["steps"].sum()
        key = "source.episodes" if whole else "source.transitions"
        if len(seen.actions) > self.transitions:
            rng, key = context.rng.spawn("thin", index).numpy(), "mapping.transitions"
            kept = rng.choice(len(seen.actions), self.transitions, replace=False)
            seen = Transitions(**{name: column[kept] for name, column in settings(seen).items()})
        return usable(source.task, seen, "source", key, self.skip_unseen)


def agreement(learned: Mapping, target: Task, source: Task) -> dict[str, float]:
    """How much of a mapping is as the hand-coded one, if there is one. It is only reported."""
    try:
        given = HandCoded().between(target, source)
    except HeadstartError:
        return {}

    def parts(mapping: Mapping) -> Array:
        """Whether each target variable stands for each source variable."""
        return (mapping.variables == np.arange(len(target.variables))[:, None, None]).any(axis=1)

    ours, theirs = (mapping.actions.sum(axis=0) for mapping in (learned, given))
    return {
        "variables": (parts(learned) == parts(given)).all(axis=1).mean(),
        "actions": (ours * (theirs > 0)).sum() / (ours.sum() or np.nan),  # the share of its weight
        "views": sorted(learned.variables.tolist()) == sorted(given.variables.tolist()),
    }


def assemble(target: Sample, source: Sample, views: Array, weights: Array) -> Mapping:
    """A mapping between whole tasks, from views and weights in the samples' numbering.

    Views with no variable in common are separate parts of the target, so their values add up, as
    the paper's two planes do. Views that overlap are rival estimates, and are averaged.
    """
    read = views[views != UNMAPPED]
    if len(np.unique(read)) < len(read):
        total = weights.sum(axis=(0, 2), keepdims=True)
        weights = weights / np.where(total > 0, total, 1)
    variables = np.full((len(views), len(source.task.variables)), UNMAPPED)
    variables[:, source.variables] = np.where(views == UNMAPPED, UNMAPPED, target.variables[views])
    actions = np.zeros((len(views), len(target.task.actions), len(source.task.actions)))
    actions[:, target.actions[:, None], source.actions] = weights
    return Mapping(variables=variables, actions=actions)


def shares(scores: Array) -> Array:
    return scores / scores.sum(axis=-1, keepdims=True)


def winners(scores: Array) -> Array:
    """1 for the highest score along the last axis, and 0 for the others."""
    return np.eye(scores.shape[-1])[scores.argmax(axis=-1)]


def report_actions(
    context: Context, name: str, index: int, target: Sample, source: Sample, **values: Array
) -> None:
    """Report matrices of target actions by source actions."""
    ours, theirs = np.meshgrid(target.action_names, source.action_names, indexing="ij")
    columns = {column: matrix.ravel() for column, matrix in values.items()}
    context.report(name, source_task=index, target=ours.ravel(), source=theirs.ravel(), **columns)
