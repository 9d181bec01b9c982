"""Fitted R-max (Jong & Stone 2007): plan in a model made of instances, and trust what is unknown.

    Q(x, a) = R(x, a) + Σ_y P(y | x, a) V(y)    if (x, a) is known,
    Q(x, a) = max_value                         if it is not,

at the points of a grid, where P includes the discount. The agent is greedy in the interpolation
of Q, so optimism alone makes it explore. Unless `max_value` is given, it starts at 0 and rises to
the return that the highest reward seen so far would give if it were paid at every step.

Planning is incremental. A point is queued when its model changes, or when the value of a possible
successor has moved by more than `tolerance`. Each step works off a bounded part of the queue.
"""

import math
from dataclasses import field, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.approximators.base import MAX_BYTES, Approximator, ValueFunction
from headstart.core.compile.compiler import Buffer, Component, Constant, Local, kernel
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Count, Positive
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.fitted_rmax.grid import REACH, Grid, axis_points
from headstart.learners.fitted_rmax.instances import (
    CHANGE,
    DISCOUNT,
    REWARD,
    InstanceModel,
    Lender,
    Lending,
    successor_room,
)
from headstart.learners.loop import interact
from headstart.learners.prior import AnyPrior, Prior

FIRST_SWEEPS = 300  # before the first step. A model that never terminates would never converge.
BACKUPS_A_CALL = 10_000
SURELY_STAYING = 0.99  # a point that an action never leaves has no finite value to solve for
LONG = 1000  # steps that are assumed of an episode without a limit
UNTRIED, FORBIDDEN, ALLOWED = range(3)


class GridValues(ValueFunction):
    """Q at the points of a grid, and interpolated in between."""

    grid: Grid
    table: Array  # (points, actions)
    actions: Constant[int]

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for action in range(self.actions):
            q[action] = 0.0
        for i in range(self.grid.corners(state)):
            for action in range(self.actions):
                q[action] += self.grid.weights[i] * self.table[self.grid.found[i], action]


class Sweeper(Component):
    """Asynchronous value iteration over a queue of points."""

    model: InstanceModel
    max_value: float
    tolerance: float
    q: Array = field(init=False)
    v: Buffer = field(init=False)
    announced: Buffer = field(init=False)  # V when a point's predecessors were last queued
    # Whether each action has been allowed near each point. One that never is would stay
    # unknown, and so keep the point's value at max_value for ever.
    standing: Array = field(init=False)
    queue: Buffer = field(init=False)  # a ring
    queued: Buffer = field(init=False)
    head: int = field(init=False, default=0)
    length: int = field(init=False)
    urgent: Buffer = field(init=False)  # the points that decide the next action
    urgency: int = field(init=False, default=0)  # their number

    def __post_init__(self) -> None:
        self.length = size = self.model.grid.size
        self.q = np.full((size, self.model.actions), self.max_value)
        self.v, self.announced = np.full((2, size), self.max_value)
        self.standing = np.full(self.q.shape, UNTRIED, np.uint8)
        self.queue, self.queued = np.arange(size), np.ones(size, np.uint8)
        self.urgent = np.zeros(size, np.int64)

    def raise_to(self, max_value: float) -> None:
        """Make every unknown pair worth more, and plan again."""
        self.max_value = max_value
        for point in range(self.model.grid.size):
            for action in range(self.model.actions):
                self.q[point, action] = max_value
            self.v[point] = self.announced[point] = max_value
            self.enqueue(point)

    def enqueue(self, point: int) -> None:
        if not self.queued[point]:
            tail, size = self.head + self.length, self.model.grid.size
            self.queue[tail if tail < size else tail - size] = point
            self.queued[point] = 1
            self.length += 1

    def dequeue(self) -> int:
        point = self.queue[self.head]
        self.head = self.head + 1 if self.head + 1 < self.model.grid.size else 0
        self.queued[point] = 0
        self.length -= 1
        return point

    @kernel
    def plan(self, backups: int) -> None:
        """Back up the urgent points, and then as many as `backups` from the queue."""
        for turn in range(self.urgency + backups):
            if turn >= self.urgency and self.length == 0:
                break
            self.back_up(self.urgent[turn] if turn < self.urgency else self.dequeue())
        self.urgency = 0

    def back_up(self, point: int) -> None:
        model, best = self.model, -math.inf
        for action in range(model.actions):
            pair, value = point * model.actions + action, self.max_value
            if model.stale[pair]:
                model.fit(pair)
            if model.known[pair]:
                onward = 0.0
                for i in range(model.fanout[pair]):
                    onward += model.chances[pair, i] * self.v[model.successors[pair, i]]
                self.q[point, action] = model.rewards[pair] + onward
                # A step is short beside the grid's spacing, so most of it stays at its point.
                # Solving for that share directly saves the many backups needed to converge to it.
                staying = model.staying[pair]
                solved = min(staying, SURELY_STAYING)
                value = (self.q[point, action] + (staying - solved) * self.v[point]) / (1 - solved)
            if self.standing[point, action] != FORBIDDEN:
                best = max(best, value)
        self.v[point] = best
        for action in range(model.actions):
            pair = point * model.actions + action
            if model.known[pair]:
                self.q[point, action] += model.staying[pair] * best
        if abs(best - self.announced[point]) > self.tolerance:
            self.announced[point] = best
            self.enqueue(point)
            for i in range(model.move_count):
                if 0 <= point - model.moves[i] < model.grid.size:
                    self.enqueue(point - model.moves[i])


class RmaxAgent(Agent):
    planner: Sweeper
    backups: int
    horizon: float  # the most times that a reward can count in a return; 0 keeps max_value fixed
    guide: Prior = field(default_factory=Prior)
    function: GridValues = field(init=False)
    q: Local[Buffer] = field(init=False)
    start: Array = field(init=False)  # the state of the last decision,
    action: int = field(init=False, default=0)  # its action,
    instance: Array = field(init=False)  # and its outcome
    waiting: bool = field(init=False, default=False)

    first_chunk = 10

    def __post_init__(self) -> None:
        # A copy of the grid, because fitting the model overwrites `found` and `weights`.
        grid = replace(self.planner.model.grid)
        self.function = GridValues(grid=grid, table=self.planner.q, actions=self.actions)
        self.q, self.start = np.zeros(self.actions), np.zeros(grid.dimensions)
        self.instance = np.zeros(CHANGE + grid.dimensions)

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        self.function.values(0, state, self.q)
        self.mask(task, state, self.q)
        return self.greedy(task, state, self.q, rng)

    def act(self, task: Task, state: Array, rng: Random) -> int:
        planner, grid = self.planner, self.function.grid
        self.record(state, False)
        planner.urgency = grid.corners(state)
        for i in range(planner.urgency):
            point = planner.urgent[i] = grid.found[i]
            for action in range(self.actions):
                standing = ALLOWED if task.allowed(state, action) else FORBIDDEN
                planner.standing[point, action] = max(planner.standing[point, action], standing)
        planner.plan(self.backups)
        for d in range(grid.dimensions):
            self.start[d] = state[d]
        self.action = self.guide.advise(0, state, self.q, self.exploit(task, state, rng), rng)
        return self.action

    def score(self, total: float) -> None:
        self.guide.score(total)

    def observe(self, reward: float, discount: float) -> None:
        self.instance[REWARD], self.instance[DISCOUNT], self.waiting = reward, discount, True

    def end_episode(self, state: Array, terminated: bool) -> None:
        self.record(state, terminated)

    def record(self, state: Array, terminated: bool) -> None:
        """Give the model the step that led to `state`, if there was one."""
        if not self.waiting:
            return
        grid, self.waiting = self.function.grid, False
        if terminated:
            self.instance[DISCOUNT] = 0.0
        if self.horizon:
            highest = self.instance[REWARD] * (1.0 if terminated else self.horizon)
            if highest > self.planner.max_value:
                self.planner.raise_to(highest)
        for d in range(grid.dimensions):
            self.instance[CHANGE + d] = state[d] - self.start[d]
        for i in range(grid.near(self.start)):
            pair = grid.found[i] * self.actions + self.action
            if self.planner.model.offer(pair, grid.weights[i], self.instance):
                self.planner.enqueue(grid.found[i])


class FittedRmax(Learner):
    """The solution is Q, as a value function."""

    points: Annotated[int, Field(ge=2)] = 9  # along each continuous variable
    breadth: Positive = 0.15  # of the kernel, as a share of each variable's range
    known: Positive = 1.0  # the weight of instances at which a pair is known
    neighbours: Count = 8  # the instances that a pair's model is made of
    max_value: float | None = None  # what an unknown pair is worth; None follows the rewards
    tolerance: Positive = 0.01
    backups: Annotated[int, Field(ge=0, le=100_000)] = 20  # from the queue, after each step

    takes = ("transitions", "guide")
    offers = ("values", "preferences", "policy", "transitions")

    def check(self, task: Task, approximator: Approximator) -> None:
        if task.agents > 1:
            raise SettingError("learner", "fitted_rmax cannot learn a task with several agents")
        for variable in task.variables:
            if not math.isfinite(variable.high - variable.low):
                raise SettingError("learner", f"fitted_rmax needs bounds on '{variable.name}'")
        dimensions = len(task.variables)
        size = math.prod(axis_points(variable, self.points) for variable in task.variables)
        room = successor_room(size, dimensions, self.neighbours)
        each = 8 * self.neighbours * (CHANGE + dimensions) + 12 * room
        if size * len(task.actions) * each > MAX_BYTES:
            raise SettingError(
                "learner.points",
                f"a grid of {min(size, 10**300):.3g} points over {dimensions} variables is too "
                "large for memory. Lower learner.points or learner.neighbours, or use sarsa",
            )
        continuous = sum(not variable.discrete for variable in task.variables)
        least = math.sqrt(continuous) / (2 * (self.points - 1) * REACH)
        if self.breadth <= least:
            problem = f"should exceed {least:.3g}, or some states are near no point of the grid"
            raise SettingError("learner.breadth", problem)

    def grid(self, task: Task) -> Grid:
        return Grid(variables=task.variables, points=self.points, breadth=self.breadth)

    def agent(self, task: Task, prior: AnyPrior) -> RmaxAgent:
        """An agent that has planned with whatever instances the prior lends."""
        grid = self.grid(task)
        lender = prior.lender(grid) if isinstance(prior, Lending) else Lender()
        model = InstanceModel(
            grid=grid,
            actions=len(task.actions),
            neighbours=self.neighbours,
            threshold=self.known,
            lender=lender,
        )
        planner = Sweeper(model=model, max_value=self.max_value or 0.0, tolerance=self.tolerance)
        for _ in range(0, FIRST_SWEEPS * grid.size, BACKUPS_A_CALL):
            if planner.length:
                planner.plan(BACKUPS_A_CALL)
        horizon = 1 / (1 - task.discount) if task.discount < 1 else task.max_steps or LONG
        return RmaxAgent(
            planner=planner,
            backups=self.backups,
            horizon=horizon if self.max_value is None else 0.0,
            guide=prior if isinstance(prior, Prior) else Prior(),
            actions=len(task.actions),
        )

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        agent = self.agent(task, prior)
        experience = interact(task, agent, budget, rng)
        return replace(experience, solution=agent.function if budget.keep_solution else None)

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> GridValues:
        grid, actions = self.grid(task), len(task.actions)
        return GridValues(grid=grid, table=np.full((grid.size, actions), level), actions=actions)
