"""Tile coding (Albus's CMAC), over all variables jointly or over one variable at a time.

Tiling t is shifted along its d-th variable by t·m_d / tilings of a tile. The multipliers m_d are
the odd numbers coprime to the number of tilings: equal shifts would generalise along the
diagonal only. Tiles are never hashed, so distant states never share a weight.
"""

import math
from dataclasses import field
from functools import lru_cache
from itertools import count, islice
from typing import Annotated

import numpy as np
from pydantic import Field

from headstart.approximators.base import MAX_WEIGHTS, Approximator, check_size
from headstart.approximators.linear import Features, Linear, linear
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.errors import SettingError
from headstart.core.random import Random
from headstart.core.records import Array, Count
from headstart.core.task import Task, Variable


def tile_width(variable: Variable, tiles: int | None) -> float:
    if variable.discrete:
        return 1.0
    if tiles is not None:
        return (variable.high - variable.low) / tiles
    if variable.width is None:
        problem = f"must be a number such as 8, because the variable '{variable.name}' has no width"
        raise SettingError("approximator.tiles", problem)
    return variable.width


def tile_count(variable: Variable, tiles: int | None) -> int:
    """The tiles of one tiling along a variable. The extra one covers the shifts."""
    return math.ceil((variable.high - variable.low) / tile_width(variable, tiles) - 1e-9) + 1


class Tilings(Features):
    """A variable is first cut into *notches*, `tilings` to a tile, in which no feature changes.

    A feature's index is then a sum of one entry of `lookup` for each variable that it covers.
    Features of one tile position are adjacent, which keeps the active ones close in memory.
    """

    variables: tuple[Variable, ...]
    tilings: Constant[int]
    tiles: int | None
    joint: bool
    groups: Constant[int] = field(init=False)  # sets of variables that are tiled together
    group_size: Constant[int] = field(init=False)
    low: Buffer = field(init=False)
    scale: Buffer = field(init=False)  # notches to a unit
    last: Buffer = field(init=False)  # each variable's last notch
    first: Buffer = field(init=False)  # where each variable's entries start in `lookup`
    lookup: Buffer = field(init=False)
    rows: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        n = len(self.variables)
        self.groups, self.group_size = (1, n) if self.joint else (n, 1)
        self.active = self.groups * self.tilings
        layout = _layout(self.variables, self.tilings, self.tiles, self.group_size)
        self.size, self.low, self.scale, self.last, self.first, self.lookup = layout
        self.rows = np.zeros(n, np.int64)

    def encode(self, state: Array, on: Buffer) -> None:
        for d in range(self.groups * self.group_size):
            notch = int((state[d] - self.low[d]) * self.scale[d])
            self.rows[d] = self.first[d] + min(max(notch, 0), self.last[d]) * self.tilings
        for group in range(self.groups):
            for t in range(self.tilings):
                index = 0
                for d in range(group * self.group_size, (group + 1) * self.group_size):
                    index += self.lookup[self.rows[d] + t]
                on[group * self.tilings + t] = index


@lru_cache(maxsize=32)
def _layout(
    variables: tuple[Variable, ...], tilings: int, tiles: int | None, group_size: int
) -> tuple[int, Array, Array, Array, Array, Array]:
    multipliers = list(islice((m for m in count(1, 2) if math.gcd(m, tilings) == 1), group_size))
    tiling = np.arange(tilings)
    size, stride, blocks, scales = 0, tilings, [], []
    for d, variable in enumerate(variables):
        place, cells = d % group_size, tile_count(variable, tiles)
        if variable.discrete:  # each value is its own tile in every tiling
            block = np.arange(cells)[:, None].repeat(tilings, axis=1)
        else:
            shifts = (tilings - 1 - tiling) * multipliers[place] % tilings
            block = (np.arange((cells - 1) * tilings)[:, None] + shifts) // tilings
        scales.append(1.0 if variable.discrete else tilings / tile_width(variable, tiles))
        blocks.append(block * stride + (size + tiling if place == 0 else 0))
        stride *= cells
        if place == group_size - 1:
            size, stride = size + stride, tilings
    notches = np.array([len(block) for block in blocks])
    low = np.array([variable.low for variable in variables], float)
    first = (np.cumsum(notches) - notches) * tilings
    lookup = np.concatenate(blocks, axis=None).astype(np.int32)
    return size, low, np.array(scales), notches - 1, first, lookup


class Tiles(Approximator):
    """Tile coding.

    tilings: the number of shifted grids.
    tiles: tiles across each continuous variable's range. None takes each variable's `width`.
    joint: tile all variables together, or each on its own.
    clear_traces: taking an action clears the other actions' traces in the active tiles.

    >>> Tiles(tilings=4, tiles=2).features((Variable("x", 0, 1),)).size  # one spare tile for shifts
    12
    """

    tilings: Annotated[int, Field(ge=1, le=256)] = 8
    tiles: Count | None = 8
    joint: bool = True
    clear_traces: bool = False

    def check(self, task: Task) -> None:
        counts = [tile_count(variable, self.tiles) for variable in task.variables]
        features = self.tilings * (math.prod(counts) if self.joint else sum(counts))
        lookup = sum(counts) * self.tilings**2
        pairs = len(task.actions) * task.agents
        remedy = "Use approximator=network"
        if max(self.tilings * sum(counts) * pairs, lookup) <= MAX_WEIGHTS:
            remedy = "Set approximator.joint=false, which tiles each variable on its own"
        elif not any(variable.discrete for variable in task.variables):
            remedy = "Lower approximator.tiles and approximator.tilings"
        check_size(max(features * pairs, lookup), remedy)

    def features(self, variables: tuple[Variable, ...]) -> Tilings:
        return Tilings(
            variables=variables, tilings=self.tilings, tiles=self.tiles, joint=self.joint
        )

    def build(self, task: Task, traced: bool, rng: Random) -> Linear:
        features = self.features(task.variables)
        return linear(features, task.agents, len(task.actions), traced, self.clear_traces)
