"""Fitted R-max's model: what each action does at each grid point, by the instances nearest to it.

An instance is a transition (s, a, r, s′). For a point x, it has the weight wᵢ = k(sᵢ, x), and
says that a pays rᵢ and leads to x + (s′ᵢ - sᵢ). What follows is worth γᵢ, which is zero if the
episode ended. With I(s, y) the weight of point y in the interpolation of s,

    R(x, a) = Σᵢ wᵢ rᵢ / Σᵢ wᵢ,    P(y | x, a) = Σᵢ wᵢ γᵢ I(x + s′ᵢ - sᵢ, y) / Σᵢ wᵢ.

The pair (x, a) is *known* once the weights add up to a threshold.

Nothing ever searches the instances. A new one is offered to the few points within the kernel's
reach, and each keeps its nearest `neighbours`. A step therefore costs no more after a million
instances than after a thousand.
"""

from dataclasses import field
from typing import Protocol, runtime_checkable

import numpy as np

from headstart.core.compile.compiler import Buffer, Component
from headstart.core.records import Array
from headstart.learners.fitted_rmax.grid import Grid
from headstart.learners.prior import AnyPrior

# The columns of an instance. CHANGE is the first of those that hold s′ - s.
WEIGHT, REWARD, DISCOUNT, CHANGE = range(4)


class Lender(Component):
    """Instances from elsewhere, for the pairs that are not known. This one has none."""

    def lend(self, pair: int, rank: int, instance: Array) -> bool:
        """Write out the pair's instance of this rank by nearness, and say whether there is one."""
        return False


@runtime_checkable
class Lending(AnyPrior, Protocol):
    """A prior of the kind "transitions"."""

    def lender(self, grid: Grid) -> Lender: ...


class InstanceModel(Component):
    """A pair is numbered point × actions + action."""

    grid: Grid
    actions: int
    neighbours: int
    threshold: float
    lender: Lender = field(default_factory=Lender)
    # For each pair, its instances:
    instances: Array = field(init=False)  # an empty slot has no weight
    farthest: Buffer = field(init=False)  # the slot of least weight
    evidence: Buffer = field(init=False)  # the weight of all that were ever within reach
    stale: Buffer = field(init=False)  # whether it has to be fitted again
    # and its fit:
    known: Buffer = field(init=False)
    rewards: Buffer = field(init=False)
    staying: Buffer = field(init=False)  # P(x | x, a)
    fanout: Buffer = field(init=False)  # the number of other successors
    successors: Array = field(init=False)
    chances: Array = field(init=False)
    # Every difference y - x between the numbers of a successor and its point, so far.
    moves: Buffer = field(init=False)
    move_count: int = field(init=False, default=0)
    move_seen: Buffer = field(init=False)
    mass: Buffer = field(init=False)  # zero, except while a pair is fitted
    outcome: Array = field(init=False)
    borrowed: Array = field(init=False)

    def __post_init__(self) -> None:
        size, dimensions = self.grid.size, self.grid.dimensions
        pairs = size * self.actions
        self.instances = np.zeros((pairs, self.neighbours, CHANGE + dimensions))
        self.farthest, self.fanout = np.zeros((2, pairs), np.int64)
        self.evidence, self.rewards, self.staying = np.zeros((3, pairs))
        self.stale, self.known = np.ones(pairs, np.uint8), np.zeros(pairs, np.uint8)
        room = successor_room(size, dimensions, self.neighbours)
        self.successors = np.zeros((pairs, room), np.uint32)
        self.chances = np.zeros((pairs, room))
        self.moves, self.move_seen = np.zeros(2 * size, np.int64), np.zeros(2 * size, np.uint8)
        self.mass, self.outcome = np.zeros(size), np.zeros(dimensions)
        self.borrowed = np.zeros((self.neighbours + 1, CHANGE + dimensions))

    def offer(self, pair: int, weight: float, instance: Array) -> bool:
        """Tell a pair of an instance within its reach. Return whether that changed its model."""
        changed = self.evidence[pair] < self.threshold
        self.evidence[pair] += weight
        if weight > self.instances[pair, self.farthest[pair], WEIGHT]:
            rows, slot, changed = self.instances, self.farthest[pair], True
            for column in range(len(instance)):
                rows[pair, slot, column] = instance[column]
            rows[pair, slot, WEIGHT] = weight
            for other in range(self.neighbours):
                slot = other if rows[pair, other, WEIGHT] < rows[pair, slot, WEIGHT] else slot
            self.farthest[pair] = slot
        if changed:
            self.stale[pair] = 1
        return changed

    def fit(self, pair: int) -> None:
        """Work out R and P, borrowing instances for as long as the weight falls short."""
        self.stale[pair], self.fanout[pair], self.rewards[pair] = 0, 0, 0.0
        evidence, loans = self.evidence[pair], 0
        while evidence < self.threshold:
            # As with the pair's own instances, all add evidence but only the nearest are kept.
            row = self.borrowed[min(loans, self.neighbours)]
            if not self.lender.lend(pair, loans, row):
                break
            evidence += row[WEIGHT]
            loans += 1
        loans = min(loans, self.neighbours)
        self.known[pair] = evidence >= self.threshold
        if not self.known[pair]:
            return
        total = 0.0
        for i in range(loans + self.neighbours):
            instance = self.borrowed[i] if i < loans else self.instances[pair, i - loans]
            total += self.add(pair, instance)

        point = pair // self.actions
        self.rewards[pair] /= total
        self.staying[pair], self.mass[point] = self.mass[point] / total, 0.0
        for i in range(self.fanout[pair]):
            successor = np.int64(self.successors[pair, i])
            self.chances[pair, i], self.mass[successor] = self.mass[successor] / total, 0.0
            if not self.move_seen[successor - point + self.grid.size]:
                self.move_seen[successor - point + self.grid.size] = 1
                self.moves[self.move_count] = successor - point
                self.move_count += 1

    def add(self, pair: int, instance: Array) -> float:
        """Add an instance to the sums of the pair that is being fitted, and return its weight."""
        grid, point, weight = self.grid, pair // self.actions, instance[WEIGHT]
        self.rewards[pair] += weight * instance[REWARD]
        if instance[DISCOUNT]:
            for d in range(grid.dimensions):
                self.outcome[d] = grid.states[point, d] + instance[CHANGE + d]
            for i in range(grid.corners(self.outcome)):
                successor = grid.found[i]
                if self.mass[successor] == 0 and successor != point:
                    self.successors[pair, self.fanout[pair]] = successor
                    self.fanout[pair] += 1
                self.mass[successor] += weight * instance[DISCOUNT] * grid.weights[i]
        return weight


def successor_room(points: int, dimensions: int, neighbours: int) -> int:
    """The most successors that a pair can have, from its own instances and borrowed ones."""
    return min(points, 2 * neighbours * 2**dimensions)
