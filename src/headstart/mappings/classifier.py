"""Mappings by classification (Taylor, Whiteson & Stone 2007; Taylor, Kuhlmann & Stone 2008).

The variables are grouped by hand into objects of a few types. Classifiers learn in the source
to tell, from an object's (s, r, s′), which object of its type it is and which action was taken.
Each transition of each target object then votes for a source object, and for a source action.
"""

import re
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from headstart.core.compile.compiler import check_stop
from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.random import Random
from headstart.core.records import Array, Count
from headstart.mappings.context import Context
from headstart.mappings.learned import Learned, assemble, report_actions, shares, winners
from headstart.mappings.samples import Sample

# The names of an object's variables, with * for the part that tells objects of the type apart.
ObjectType = Annotated[tuple[str, ...], Field(min_length=1)]


def objects(kind: ObjectType, names: list[str]) -> list[list[int]]:
    """The positions of the variables of each object of one type."""
    first = re.compile(re.escape(kind[0]).replace(r"\*", "(.*)") + "()")
    labels = [match[1] for name in names if (match := first.fullmatch(name))]
    members = ([pattern.replace("*", label) for pattern in kind] for label in labels)
    return [list(map(names.index, group)) for group in members if set(group) <= set(names)]


def evidence(sample: Sample, columns: list[int]) -> Array:
    """An object's (s, s′ - s, r), which says what (s, r, s′) does in a form that trees can use."""
    before, after = sample.before[:, columns], sample.after[:, columns]
    return np.column_stack([before, after - before, sample.rewards])


class Classifier(Learned):
    objects: tuple[ObjectType, ...] = (("*", "*_velocity"),)
    trees: Count = 10
    actions: Literal["votes", "best"] = "votes"

    def shared(self, ours: list[str], theirs: list[str]) -> list[tuple[list[Any], list[Any]]]:
        """The target's objects and the source's, for each type that both have."""
        found = [(objects(kind, ours), objects(kind, theirs)) for kind in self.objects]
        found = [pair for pair in found if all(pair)]
        if not found:
            raise SettingError(
                "mapping.objects",
                f"no type of object is in both the target ({', '.join(ours)}) and the source "
                f"({', '.join(theirs)}). Group their variables, or use mapping=master",
            )
        return found

    def check(self, context: Context) -> None:
        for source in context.sources:
            self.shared(list(context.task.names), list(source.task.names))

    def learn(self, context: Context, target: Sample) -> list[Mapping]:
        return [self.vote(context, target, index) for index in range(len(context.sources))]

    def vote(self, context: Context, target: Sample, index: int) -> Mapping:
        source, rng = self.recorded(context, index), context.rng.spawn("classifier", index)
        votes = np.zeros((len(target.actions), len(source.actions)), np.int64)
        parts = []  # each source object, and the target objects that stand for it
        for ours, theirs in self.shared(target.names.tolist(), source.names.tolist()):
            examples = [evidence(source, columns) for columns in theirs]
            labels = np.repeat(np.arange(len(theirs)), len(source.taken))
            which = self.forest(np.vstack(examples), labels, rng)
            choices = [np.bincount(which.predict(evidence(target, one))).argmax() for one in ours]
            for choice in np.unique(choices):
                voters = [one for one, c in zip(ours, choices, strict=True) if c == choice]
                parts.append((theirs[choice], voters))
                action = self.forest(examples[choice], source.taken, rng)
                for voter in voters:
                    np.add.at(votes, (target.taken, action.predict(evidence(target, voter))), 1)
        report_actions(context, "action_votes", index, target, source, votes=votes)

        count = max(len(voters) for _, voters in parts)
        views = np.full((count, len(source.variables)), UNMAPPED)
        for columns, voters in parts:
            views[:, columns] = [voters[min(view, len(voters) - 1)] for view in range(count)]
        weights = shares(votes) if self.actions == "votes" else winners(votes)
        return assemble(target, source, views, np.stack([weights] * count))

    def forest(self, examples: Array, labels: Array, rng: Random) -> Any:
        from sklearn.ensemble import ExtraTreesClassifier  # slow to import

        check_stop()
        # A learned policy favours some actions, which must not win votes by being common.
        return ExtraTreesClassifier(
            self.trees, min_samples_leaf=3, class_weight="balanced", random_state=rng.integer(2**31)
        ).fit(examples, labels)
