"""Server job scheduling (Whiteson & Stone 2006), with the utilities of the fiterr simulator.

A queue starts with 100 jobs of random types, and one more arrives after each of the first 100
steps. A step serves one job and pays its utility, which falls with its age; the other jobs age
by one. The state counts the waiting jobs in each *cell*, a type and a band of 50 ages. An action
names a cell that is not empty, and serves its oldest job.
"""

from dataclasses import field
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.core.compile.compiler import Buffer, Component, Constant
from headstart.core.errors import SettingError
from headstart.core.mapping import Mapping, View
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.core.task import Task, Variable

QUEUE, ARRIVALS = 100, 100
JOBS = QUEUE + ARRIVALS
BANDS, BAND = 4, 50
# Each type's utility at the ages 0, 50, ..., 200. It is linear in between.
CURVES = {
    1: (0, 0, 0, -50, -150),
    2: (0, 0, 0, -100, -150),
    3: (0, -50, -150, -150, -150),
    4: (0, -100, -150, -150, -150),
}


def cell_names(job_type: int) -> list[str]:
    return [f"type{job_type}_age{band * BAND}" for band in range(BANDS)]


def view(pairs: dict[int, int], acting: list[int]) -> View:
    """Maps the variables of each target type in `pairs`, and the actions of those in `acting`."""
    names = {t: dict(zip(cell_names(t), cell_names(s), strict=True)) for t, s in pairs.items()}
    return View(
        {ours: theirs for t in pairs for ours, theirs in names[t].items()},
        {f"serve_{ours}": f"serve_{theirs}" for t in acting for ours, theirs in names[t].items()},
    )


class JobScheduling(Task):
    types: tuple[Annotated[int, Field(ge=1, le=len(CURVES))], ...] = (1, 2, 3, 4)
    kinds: Constant[int] = field(init=False)
    utility: Array = field(init=False)  # by type and age
    waiting: Array = field(init=False)  # the number of jobs, by type and time of arrival
    earliest: Buffer = field(init=False)  # no job in a cell arrived before this time
    now: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.kinds = len(self.types)
        if not self.types or len(set(self.types)) < self.kinds:
            raise SettingError("types", f"should name each job type once, not {list(self.types)}")
        ages, knots = np.arange(JOBS + 1), np.arange(BANDS + 1) * BAND
        self.utility = np.array([np.interp(ages, knots, CURVES[t]) for t in self.types])
        self.waiting = np.zeros((self.kinds, JOBS + 1), np.int32)
        self.earliest = np.zeros(self.kinds * BANDS, np.int64)

    @property
    def variables(self) -> tuple[Variable, ...]:
        names = [name for job_type in self.types for name in cell_names(job_type)]
        return tuple(Variable(name, 0, QUEUE, width=10) for name in names)

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(f"serve_{name}" for name in self.names)

    @property
    def policies(self) -> dict[str, Component]:
        return {"first_in_first_out": OldestFirst(), "hand_coded": MostAtStake()}

    def hand_coded(self, source: Task) -> dict[str, Mapping]:
        """A type maps to the source's type with the nearest utilities; in `partial`, to itself."""
        if not isinstance(source, JobScheduling):
            return {}
        gaps = np.abs(self.utility[:, None] - source.utility).sum(axis=2)
        nearest = dict(zip(self.types, np.take(source.types, gaps.argmin(axis=1)), strict=True))
        # A view reads each source type once, so target types that share one get a view each.
        groups = {s: [t for t in self.types if nearest[t] == s] for s in source.types}
        views = []
        for turn in range(max(map(len, groups.values()))):
            pairs = {group[turn % len(group)]: s for s, group in groups.items() if group}
            views.append(view(pairs, [group[turn] for group in groups.values() if group[turn:]]))
        shared = [t for t in self.types if t in source.types]
        return {
            "hand_coded": Mapping.from_views(self, source, *views),
            "partial": Mapping.from_views(self, source, view({t: t for t in shared}, shared)),
        }

    def reset(self, state: Array, rng: Random) -> None:
        self.now = 0
        self.waiting[:] = 0
        for cell in range(self.kinds * BANDS):
            state[cell], self.earliest[cell] = 0, 0
        for _ in range(QUEUE):
            self.arrive(state, rng)

    def step(self, state: Array, action: int, rng: Random) -> tuple[float, bool]:
        if not self.allowed(state, action):
            raise ValueError("the scheduler was told to serve an empty cell")
        kind, age = action // BANDS, self.oldest(action)
        self.waiting[kind, self.now - age] -= 1
        state[action] -= 1
        self.now += 1
        for band in range(1, min(self.now // BAND + 1, BANDS)):
            for other in range(self.kinds):
                aged = self.waiting[other, self.now - band * BAND]
                state[other * BANDS + band - 1] -= aged
                state[other * BANDS + band] += aged
        if self.now <= ARRIVALS:
            self.arrive(state, rng)
        return self.utility[kind, age], self.now == JOBS

    def allowed(self, state: Array, action: int) -> bool:
        return state[action] > 0

    def arrive(self, state: Array, rng: Random) -> None:
        kind = rng.integer(self.kinds)
        self.waiting[kind, self.now] += 1
        state[kind * BANDS] += 1

    def oldest(self, cell: int) -> int:
        """The age of the oldest job in a cell that is not empty."""
        arrival = max(self.earliest[cell], self.now - (cell % BANDS + 1) * BAND + 1)
        while self.waiting[cell // BANDS, arrival] == 0:
            arrival += 1
        self.earliest[cell] = arrival
        return self.now - arrival


class OldestFirst(Component):
    """Serve the oldest job. Among those of one age, the types take turns."""

    def choose(self, task: JobScheduling, state: Array) -> int:
        choice, best = 0, -1
        for turn in range(len(state)):
            cell = (turn + task.now * BANDS) % len(state)
            if task.allowed(state, cell) and task.oldest(cell) > best:
                choice, best = cell, task.oldest(cell)
        return choice


class MostAtStake(Component):
    """Serve the job that would lose the most utility if it waited `horizon` more steps."""

    horizon: int = 50

    def choose(self, task: JobScheduling, state: Array) -> int:
        choice, best = 0, -1.0
        for cell in range(len(state)):
            if task.allowed(state, cell):
                kind, age = cell // BANDS, task.oldest(cell)
                later = age + min(self.horizon, JOBS - task.now)
                loss = task.utility[kind, age] - task.utility[kind, later]
                if loss > best:
                    choice, best = cell, loss
        return choice
