"""The transitions from which a mapping is learned, and the checks that they are enough."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Record, settings, stack
from headstart.core.task import Task
from headstart.learners.base import Budget, Transitions
from headstart.mappings.context import Context

EPISODES = 25  # of random actions, in Taylor's defence of the thesis
FEWEST = 10  # the fewest transitions of one action from which it can be mapped


class Sample(Record):
    """Transitions over some of a task's variables and actions, which are numbered afresh."""

    task: Task
    variables: Array  # indices into the task's
    actions: Array
    before: Array  # (transitions, variables)
    taken: Array  # indices into `actions`
    rewards: Array
    after: Array
    terminated: Array

    @property
    def names(self) -> Array:
        return np.array(self.task.names)[self.variables]

    @property
    def action_names(self) -> Array:
        return np.array(self.task.actions)[self.actions]

    def by_action(self) -> list[Array]:
        """The rows of each action."""
        return [np.flatnonzero(self.taken == a) for a in range(len(self.actions))]

    def scaled(self) -> Self:
        """With each variable's range stretched to [-1, 1], so that all count equally."""
        low, high = np.array([(v.low, v.high) for v in self.task.variables])[self.variables].T
        middle, radius = (low + high) / 2, (high - low) / 2
        before, after = (self.before - middle) / radius, (self.after - middle) / radius
        return replace(self, before=before, after=after)


def explore(
    context: Context, task: Task, episodes: int | None, transitions: int, rng: Random
) -> Transitions:
    """Act at random in a task, and charge the steps to the context's total time.

    With no number of episodes, it plays `EPISODES`, and then about as many more as it takes to
    see `transitions`.
    """
    visit = replace(context, task=task)
    budget = Budget(episodes=episodes or EPISODES, transitions=transitions)
    seen = visit.explore(budget, rng).transitions
    lacking = transitions - len(seen.actions)
    if episodes is None and lacking:
        more = math.ceil(EPISODES * lacking / len(seen.actions))
        rest = visit.explore(Budget(episodes=more, transitions=lacking), rng.spawn("more"))
        seen = Transitions(**stack([settings(seen), settings(rest.transitions)]))
    context.steps += visit.steps
    return seen


def usable(task: Task, seen: Transitions, role: str, key: str, skip: bool) -> Sample:
    """Refuse, or with `skip` leave out, whatever the transitions say nothing about.

    `role` names the task in messages, and `key` is the setting that gives more transitions.
    """
    needed = FEWEST * (len(task.actions) + len(task.variables))
    if len(seen.actions) < needed:
        raise SettingError(
            key,
            f"too few transitions to learn a mapping: the {role} gave {len(seen.actions)}, and its "
            f"{len(task.variables)} variables and {len(task.actions)} actions need {needed}. "
            "Raise this setting",
        )
    counts = np.bincount(seen.actions, minlength=len(task.actions))
    tried = counts >= FEWEST
    varies = np.ptp(seen.states, axis=0) > 0
    way_out = ", or set mapping.skip_unseen=true to leave it unmapped" if not skip else ""
    if not (tried.all() or skip):
        rare = counts.argmin()
        how = f"was tried only {counts[rare]} times" if counts[rare] else "was never tried"
        raise SettingError(
            key,
            f"the {role}'s action '{task.actions[rare]}' {how} in {len(seen.actions)} transitions, "
            f"and needs {FEWEST}. Raise this{way_out}",
        )
    if not (varies.any() if skip else varies.all()):
        still = varies.argmin()
        raise SettingError(
            key,
            f"the {role}'s variable '{task.names[still]}' is constant at {seen.states[0, still]:g} "
            f"in all {len(seen.actions)} transitions, so nothing shows what it stands for. "
            f"Raise this if it can change{way_out}",
        )
    rows = tried[seen.actions]
    return Sample(
        task=task,
        variables=np.flatnonzero(varies),
        actions=np.flatnonzero(tried),
        before=seen.states[rows][:, varies],
        taken=(np.cumsum(tried) - 1)[seen.actions[rows]],
        rewards=seen.rewards[rows],
        after=seen.next_states[rows][:, varies],
        terminated=seen.terminated[rows],
    )
