"""Checks of what users' tasks, agents and learners return. Each error names the method at fault.

Compiled code trusts the numbers it is given, so a bad one would corrupt memory or give plausible
but wrong results. A run made only of built-in components gets `NoChecks`, which costs nothing.
"""

import math
from dataclasses import field
from numbers import Integral
from typing import Any

import numpy as np

from headstart.core.compile.compiler import Buffer, Component, Constant, components, interpreted
from headstart.core.errors import ensure
from headstart.core.fingerprint import is_ours
from headstart.core.records import Array
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import Budget, Experience


class NoChecks(Component):
    def before_decision(self, task: Task) -> None:
        """An agent is about to choose an action."""

    def before_step(self, task: Task, state: Array, action: int) -> None:
        """`action` is about to be taken."""

    def after_step(self, task: Task, state: Array, reward: float, terminated: bool) -> None:
        """`task.step` has returned."""

    def after_reset(self, state: Array) -> None:
        """`task.reset` has returned."""


class Checks(NoChecks):
    """The tests are compiled. The methods that raise stay Python, to format their messages.

    The `raise` after each call is never reached. It tells the compiler that the call does not
    return, so that the loop's numbers can stay in registers.
    """

    parts: tuple[Any, ...]  # the task and the agent, in a tuple so that compiled code skips them
    actions: int = field(init=False)
    dimensions: Constant[int] = field(init=False)
    whole: Constant[bool] = field(init=False)  # the state is an array of integers
    discrete: Buffer = field(init=False)
    low: Buffer = field(init=False)
    high: Buffer = field(init=False)

    def __post_init__(self) -> None:
        task = self.parts[0]
        self.actions, self.dimensions = len(task.actions), len(task.variables)
        self.whole = all(variable.discrete for variable in task.variables)
        self.low, self.high, self.discrete = np.array(
            [v[1:4] for v in task.variables], float
        ).T.copy()

    def before_decision(self, task: Task) -> None:
        actor = task.actor()
        if not 0 <= actor < task.agents or actor % 1 != 0:
            self.bad_actor(actor)
            raise AssertionError

    def before_step(self, task: Task, state: Array, action: int) -> None:
        if not 0 <= action < self.actions or action % 1 != 0 or not task.allowed(state, action):
            self.bad_action(action)
            raise AssertionError

    def after_step(self, task: Task, state: Array, reward: float, terminated: bool) -> None:
        if not math.isfinite(float(reward)):
            self.bad_reward(reward)
            raise AssertionError
        duration = task.duration()
        if not duration >= 1 or duration % 1 != 0:
            self.bad_duration(duration)
            raise AssertionError
        self.check_state(state, False, bool(terminated))

    def after_reset(self, state: Array) -> None:
        self.check_state(state, True, False)

    def check_state(self, state: Array, first: bool, terminal: bool) -> None:
        """Features clip a continuous variable, and no table is indexed by a terminal state."""
        for d in range(self.dimensions):
            value = state[d]
            if (self.whole or self.discrete[d]) and not terminal:
                fine = self.low[d] <= value <= self.high[d] and value == int(value)
            else:
                fine = math.isfinite(value)
            if not fine:
                self.bad_state(d, value, first)
                raise AssertionError

    @interpreted
    def bad_actor(self, actor: int) -> None:
        agents = self.parts[0].agents
        problem = f"returned {actor}, but `agents` is {agents}, so it must be 0 to {agents - 1}"
        ensure(False, hook(self.parts[0], "actor"), problem)

    @interpreted
    def bad_action(self, action: int) -> None:
        task, agent = self.parts
        problem = f"returned the action {action}, but the actions are 0 to {self.actions - 1}"
        if action in range(self.actions):
            problem = f"chose '{task.actions[int(action)]}' in a state where it is not allowed"
        ensure(False, hook(agent, "choose", "act", "exploit"), problem)

    @interpreted
    def bad_reward(self, reward: float) -> None:
        ensure(False, hook(self.parts[0], "step"), f"paid {reward}, but a reward must be finite")

    @interpreted
    def bad_duration(self, duration: int) -> None:
        problem = f"returned {duration}, but a step must last a whole number of time steps, from 1"
        ensure(False, hook(self.parts[0], "duration"), problem)

    @interpreted
    def bad_state(self, index: int, value: float, first: bool) -> None:
        name, low, high, discrete, _ = self.parts[0].variables[index]
        wanted = f"a whole number from {low} to {high}" if discrete else "finite"
        problem = f"made '{name}' {value:.15g}, but it must be {wanted}"
        ensure(False, hook(self.parts[0], "reset" if first else "step"), problem)


def checks_for(task: Task, agent: Agent) -> NoChecks:
    classes = {type(part) for part in (*components(task), *components(agent))}
    if task.always_checked or not all(is_ours(cls.__module__) for cls in classes):
        return Checks(parts=(task, agent))
    return NoChecks()


def hook(component: Component, *names: str) -> Any:
    """The method of one of these names to blame: a user's, if the component holds one."""
    classes = [type(part) for part in components(component)]
    methods = [getattr(cls, name) for cls in classes for name in names if hasattr(cls, name)]
    return min(methods, key=lambda method: is_ours(method.__module__))


def check_experience(experience: Any, budget: Budget, learn: Any, scored: bool) -> None:
    """Refuse what the method `learn` returned, if it is malformed or lacks what is to be scored."""
    problem = f"must return an Experience, not {type(experience).__name__}"
    ensure(isinstance(experience, Experience), learn, problem)
    for name in ("episodes", "evaluations"):
        log = getattr(experience, name)
        steps, returns = log.get("steps"), log.get("return")
        fine = all(isinstance(c, np.ndarray) and c.dtype.kind in "iuf" for c in (steps, returns))
        problem = f"must give `{name}` the columns 'steps' and 'return', as arrays of one length"
        ensure(fine and steps.ndim == 1 and steps.shape == returns.shape, learn, problem)
        problem = f"logged `{name}` whose 'steps' are not all whole numbers from 1"
        ensure(np.all(steps >= 1) and not np.any(steps % 1), learn, problem)
        problem = f"logged `{name}` whose 'return' is NaN or infinite"
        ensure(experience.diverged or np.isfinite(returns).all(), learn, problem)
    if not scored or experience.diverged:
        return
    lengths, total = experience.episodes["steps"], experience.steps
    problem = f"logged no `episodes`, although its budget was {budget.episodes}"
    ensure(len(lengths) or budget.steps is not None or not budget.episodes, learn, problem)
    problem = f"gave `steps` as {total}, but its episodes alone took {lengths.sum()}"
    ensure(isinstance(total, Integral) and total >= lengths.sum(), learn, problem)
    if every := budget.evaluate_every:
        due, given = len(lengths) // every, len(experience.evaluations["steps"])
        problem = (
            f"returned {given} `evaluations`, but `budget.evaluate_every` is {every}, which asks "
            f"for {due}. Log them, or score the learning episodes with target.evaluate_every=null"
        )
        ensure(given == due, learn, problem)
