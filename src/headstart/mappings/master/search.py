"""A search for mappings whose time grows polynomially.

A view π gives each node j of the source's signature a node π(j) of the target's, no two the same:

    cost(π) = Σ_j node_cost(j, π(j)) + w Σ_{j<l} ‖edge_source(j, l) - edge_target(π(j), π(l))‖²

This is a quadratic assignment problem, and simulated annealing solves it. A larger target takes
several views. As in greedy set cover, each has the least cost for each variable that it is the
first to read. A variable keeps its part in later views, so that together they make one χ_X.
"""

import math
from dataclasses import field
from typing import NamedTuple

import numpy as np

from headstart.core.compile.compiler import Component, kernel
from headstart.core.mapping import UNMAPPED
from headstart.core.random import Random
from headstart.core.records import Array
from headstart.mappings.master.signature import STATISTICS, Signature, node_costs

EDGES = 6.0  # w is this over the number of source nodes, so that size does not shift the balance
SWEEPS = 30  # moves in one annealing, for each pair of a source and a target node
HOT, COLD = 0.1, 0.003  # the energy is a logarithm, so these are shares of the cost
MOVES_A_CALL = 200_000


class Matching(Component):
    """One assignment problem, and a view that is being annealed."""

    nodes: Array  # (source nodes, target nodes): costs, infinite for a pair that is not allowed
    source: Array  # edges
    target: Array
    fresh: Array  # for each target node, 1 if it is a variable that no view reads yet
    weight: float = field(init=False)
    reads: Array = field(init=False)
    pairs: Array = field(init=False)  # those allowed

    def __post_init__(self) -> None:
        self.weight = EDGES / len(self.source)
        self.reads = np.full(len(self.source), UNMAPPED)
        self.pairs = np.ascontiguousarray(np.argwhere(np.isfinite(self.nodes)))

    def share(self, j: int, i: int) -> float:
        """What it adds to the view's cost that source node j reads target node i."""
        if i == UNMAPPED:
            return 0.0
        total = 0.0
        for other in range(len(self.reads)):
            k = self.reads[other]
            if other != j and k != UNMAPPED:
                for s in range(STATISTICS):
                    total += (self.source[j, other, s] - self.target[i, k, s]) ** 2
        return self.nodes[j, i] + self.weight * total

    def assign(self, j: int, i: int) -> float:
        """Let j read i. Return the change in cost."""
        change = self.share(j, i) - self.share(j, self.reads[j])
        self.reads[j] = i
        return change

    @kernel
    def cost(self) -> float:
        total = 0.0
        for j in range(len(self.reads)):
            if self.reads[j] != UNMAPPED:  # each edge is in the shares of both its ends
                total += (self.share(j, self.reads[j]) + self.nodes[j, self.reads[j]]) / 2
        return total

    def gain(self) -> int:
        total = 0
        for i in self.reads:
            total += 0 if i == UNMAPPED else self.fresh[i]
        return total

    def price(self, cost: float) -> float:
        return (max(cost, 0.0) + 1e-9) / (self.gain() + 1e-9)

    @kernel
    def anneal(self, moves: int, temperature: float, cooling: float, rng: Random) -> float:
        """Try moves that give j the node i, and i's reader j's old node. Return the price."""
        cost = self.cost()
        price = self.price(cost)
        for _ in range(moves):
            temperature *= cooling
            pair = rng.integer(len(self.pairs))
            j, i = self.pairs[pair, 0], self.pairs[pair, 1]
            old, rival = self.reads[j], UNMAPPED
            for other in range(len(self.reads)):
                rival = other if self.reads[other] == i else rival
            if rival == j or (
                rival != UNMAPPED and old != UNMAPPED and self.nodes[rival, old] == math.inf
            ):
                continue
            trial = cost + self.assign(j, i)
            if rival != UNMAPPED:
                trial += self.assign(rival, old)
            grew = old == UNMAPPED and rival == UNMAPPED  # a fuller view wins at any price
            if grew or self.price(trial) <= price * (1 - rng.random()) ** -temperature:
                cost, price = trial, self.price(trial)
            else:
                self.reads[j] = old
                if rival != UNMAPPED:
                    self.reads[rival] = i
        return price

    def solve(self, restarts: int, rng: Random) -> None:
        """Leave the best view of several annealings in `reads`."""
        moves = SWEEPS * len(self.pairs)
        cooling = (COLD / HOT) ** (1 / moves)
        found = []
        for _ in range(restarts):
            self.reads[:] = UNMAPPED
            for done in range(0, moves, MOVES_A_CALL):
                self.anneal(min(MOVES_A_CALL, moves - done), HOT * cooling**done, cooling, rng)
            price = self.anneal(5 * len(self.pairs), 0.0, 1.0, rng)
            found.append((price, self.reads.tolist()))
        self.reads[:] = min(found)[1]


class Cover(NamedTuple):
    views: Array  # (views, source variables)
    errors: Array  # (views, target actions, source actions): the cost of pairing two actions
    cost: float  # the views' mean cost for a node


def cover(
    target: Signature, source: Signature, allowed: Array, restarts: int, rng: Random
) -> Cover:
    """Views that read every target variable between them.

    `allowed[j, i]` says whether target variable i may stand for source variable j.
    """
    m, n = source.variables, target.variables
    nodes = node_costs(target, source)
    nodes[:m, :n][~allowed] = np.inf
    fresh = (np.arange(len(target.edges)) < n).astype(np.int64)
    views, errors, costs = [], [], []
    while fresh.any():
        matching = Matching(nodes=nodes, source=source.edges, target=target.edges, fresh=fresh)
        matching.solve(restarts, rng)
        costs.append(matching.cost() / (matching.reads != UNMAPPED).sum())
        view = matching.reads[:m]
        readers = np.flatnonzero(view != UNMAPPED)
        read = view[readers]
        kept = nodes[readers, read]
        nodes[:, read], fresh[read] = np.inf, 0
        nodes[readers, read] = kept
        unlike = target.edges[n:, None, read] - source.edges[m:, readers]
        views.append(view)
        errors.append(nodes[m:, n:].T + matching.weight * (unlike**2).sum(axis=(2, 3)))
    return Cover(np.array(views), np.array(errors), float(np.mean(costs)))
