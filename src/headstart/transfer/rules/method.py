"""Rule transfer (Taylor & Stone 2007): a decision list sums up the source's policy as advice.

The trained source is watched, a list is learned from what it does, and the list's variables and
actions are renamed through the mapping. The learner can take the advice in three ways.

    value_bonus      a constant is added to the advised action's value
    extra_action     one more action does what is advised, and is learned like any other
    extra_variable   the advised action's number is one more state variable
"""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from headstart.core.records import Array, Count, Natural, Probability
from headstart.core.task import Task
from headstart.learners.prior import Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod
from headstart.transfer.demonstration import Samples, demonstrate, policy_of
from headstart.transfer.q_reuse import AddedValue
from headstart.transfer.rules.advice import Advice, ExtraAction, ExtraVariable
from headstart.transfer.rules.decision_list import DecisionList, learn_list


class RuleTransfer(TransferMethod):
    form: Literal["value_bonus", "extra_action", "extra_variable"] = "extra_action"
    bonus: float = 10.0  # of value_bonus
    # Of the other two forms. The value should be pessimistic, or the advice is soon abandoned.
    forced_episodes: Natural = 100
    initial_value: float = 0.0
    samples: Samples = 20_000  # decisions of the source that are watched
    epsilon: Probability = 0.1  # its exploration meanwhile
    leaves: Annotated[int, Field(ge=2, le=100)] = 12  # of the tree that the rules come from
    support: Count = 100  # the fewest samples in a leaf
    tolerance: Probability = 0.002  # the share of samples that a rule or a condition must be worth

    needs = ("policy",)

    @property
    def changes_task(self) -> bool:  # type: ignore[override]
        return self.form != "value_bonus"

    @property
    def withholds(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("weights", "transitions") if self.changes_task else ("weights",)

    def check(self, context: Context) -> None:
        super().check(context)
        task = context.task
        silent = Advice.of([blank(task)], [np.zeros((len(task.actions), 1))])
        context.learner.check(self.using(silent).wrap(task), context.approximator)

    def prior(self, context: Context) -> Prior:
        lists, weights = [], []
        for index, mapping in enumerate(context.mappings):
            if not mapping.actions.any():
                continue
            rules = self.summarise(context, index)
            for view, (reads, actions) in enumerate(
                zip(mapping.variables, mapping.actions, strict=True)
            ):
                ours = translate(rules, reads, actions, len(context.task.variables))
                report(context, index, view, ours, actions)
                lists.append(ours)
                weights.append(actions)
        return self.using(Advice.of(lists, weights)) if lists else Prior()

    def using(self, advice: Advice) -> Prior:
        if self.form == "value_bonus":
            return AddedValue(function=replace(advice, bonus=self.bonus), actions=advice.actions)
        kind = ExtraAction if self.form == "extra_action" else ExtraVariable
        return kind(advice=advice, forced=self.forced_episodes, initial_value=self.initial_value)

    def summarise(self, context: Context, index: int) -> DecisionList:
        """The rules of one source. Watching it adds to its cost."""
        source, rng = context.sources[index], context.rng.spawn("rules", index)
        policy = policy_of(source.experience.solution, source.task)
        shown = demonstrate(source.task, policy, self.samples, self.epsilon, rng)
        if source.steps is not None:
            source.steps += shown.steps
        rules = learn_list(
            shown.states,
            shown.choices,
            self.leaves,
            self.support,
            self.tolerance,
            rng.integer(2**31),
        )
        fired = rules.fired(shown.states)
        right = np.bincount(fired, rules.actions[fired] == shown.choices, len(rules))
        covered = np.bincount(fired, minlength=len(rules))
        context.report(
            "rules",
            source_task=index,
            condition=rules.conditions(source.task.names),
            action=np.array(source.task.actions)[rules.actions],
            coverage=covered / self.samples,
            accuracy=right / np.maximum(covered, 1),
        )
        return rules


def blank(task: Task) -> DecisionList:
    free = np.full((1, len(task.variables)), np.inf)
    return DecisionList(low=-free, high=free, actions=np.zeros(1, np.int64))


def translate(rules: DecisionList, reads: Array, actions: Array, variables: int) -> DecisionList:
    """One view's list. A rule for an action without a counterpart is dropped."""
    kept = actions[:, rules.actions].sum(axis=0) > 0
    kept[-1] = True  # such a default advises nothing
    return rules.take(np.flatnonzero(kept)).renamed(reads, variables)


def report(context: Context, index: int, view: int, rules: DecisionList, actions: Array) -> None:
    names = np.array(context.task.actions)
    advised = [" or ".join(names[actions[:, b] > 0]) or "no advice" for b in rules.actions]
    conditions = rules.conditions(context.task.names)
    context.report("advice", source_task=index, view=view, condition=conditions, action=advised)
