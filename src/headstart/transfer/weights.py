"""Copying weights from one task's function to another's, through a mapping.

Every function here takes weights whose layouts `headstart.transfer.value_function` has found to
agree. Agent k inherits from the source's agent k, and extra agents from the source's in turn.
"""

import numpy as np

from headstart.approximators.base import Trainable, ValueFunction
from headstart.approximators.linear import Features, Linear
from headstart.approximators.mapped import tabulate
from headstart.approximators.network import Networks
from headstart.approximators.rbf import Gaussians
from headstart.approximators.table import Cells
from headstart.approximators.tiles import Tilings
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array


def parents(target: Linear | Networks, source: Linear | Networks) -> Array:
    return np.arange(target.agents) % source.agents


def axes(features: Features) -> list[Array]:
    """For each variable, what a place along it adds to a feature's index in each tiling.

    The places of two variables coincide if their widths and lower ends do.
    """
    if isinstance(features, Tilings):
        blocks = np.split(features.lookup, features.first[1:])
        return [block.reshape(-1, features.tilings) for block in blocks]
    assert isinstance(features, Gaussians)
    return [
        features.first[d // features.group_size]
        + features.stride[d] * np.arange(features.grid.count(variable))[:, None]
        for d, variable in enumerate(features.variables)
    ]


def mean_weights(target: Linear, sources: list[tuple[Linear, Mapping]]) -> Array:
    """The mean of the sources' weights. A mapping that has been scaled counts for more or less."""
    assert isinstance(target.features, Tilings | Gaussians)
    weights = np.zeros_like(target.weights)
    scales = [mapping.actions.sum(axis=(0, 2)).max() for _, mapping in sources]
    for (source, mapping), scale in zip(sources, scales, strict=True):
        if target.features.group_size > 1:  # these weights carry the mapping's scale already
            weights += joint_weights(target, source, mapping) / len(sources)
        else:
            weights += separate_weights(target, source, mapping) * scale / sum(scales)
    return weights


def separate_weights(target: Linear, source: Linear, mapping: Mapping) -> Array:
    """w_target[i, place, a] = w_source[χ_X(i), place, χ_A(a)], for features of one variable each.

    Where a variable or an action has several counterparts, it takes their weighted mean.
    """
    ours, theirs = axes(target.features), axes(source.features)
    inherited = source.weights[parents(target, source)]
    # Where a view does not map an action, use the mean of all views for that action.
    silent = ~mapping.actions.any(axis=2, keepdims=True)
    actions = np.where(silent, mapping.actions.mean(axis=0), mapping.actions)
    weights = np.zeros_like(target.weights)
    for i, axis in enumerate(ours):
        links = np.argwhere(mapping.variables == i)
        total = actions[links[:, 0]].sum(axis=(0, 2))[:, None]
        for view, j in links:
            shares = actions[view] / np.where(total, total, 1)
            places = min(len(axis), len(theirs[j]))
            features, first = np.unique(axis[:places], return_index=True)
            weights[:, features] += inherited[:, theirs[j][:places].ravel()[first]] @ shares.T
    return weights


def joint_weights(target: Linear, source: Linear, mapping: Mapping) -> Array:
    """Each feature takes, from each view, the weight of the source's feature at its centre."""
    ours, theirs = axes(target.features), axes(source.features)
    inherited = source.weights[parents(target, source)]
    weights = np.zeros_like(target.weights)
    for tiling in range(ours[0].shape[1]):
        centres = np.ix_(*(middles(axis[:, tiling]) for axis in ours))
        features = sum(axis[places, tiling] for axis, places in zip(ours, centres, strict=True))
        for variables, actions in zip(mapping.variables, mapping.actions, strict=True):
            read = np.zeros_like(features)
            for i, axis in zip(variables, theirs, strict=True):
                places = len(axis) // 2 if i == UNMAPPED else centres[i].clip(max=len(axis) - 1)
                read += axis[places, tiling]
            weights[:, features] += inherited[:, read] @ actions.T
    return weights


def middles(indices: Array) -> Array:
    """The middle of each run of equal indices."""
    _, first, lengths = np.unique(indices, return_index=True, return_counts=True)
    return first + lengths // 2


def copy_networks(target: Networks, source: Networks, mapping: Mapping) -> None:
    """Action a starts from the network of χ_A(a), with variable i's links from those of χ_X(i).

    The copied units ignore unmapped variables. Further units and unmapped actions stay untrained.
    """
    links = np.zeros((target.inputs, source.inputs))
    for view, j in np.argwhere(mapping.variables != UNMAPPED):
        links[mapping.variables[view, j], j] = 1
    # Each task scales its variables by their ranges, so correct the links to keep raw units.
    gain = links * source.scale / target.scale[:, None]
    shift = (links * (target.middle[:, None] - source.middle) * source.scale).sum(axis=0)
    ours, units = target.layers, slice(source.hidden)
    for a, b in np.argwhere(mapping.actions.any(axis=0)):
        u, c, v, bias = (layer[parents(target, source), b] for layer in source.layers)
        ours[0][:, a, :, units], ours[1][:, a, units] = gain @ u, c + shift @ u
        ours[2][:, a, units], ours[3][:, a] = v, bias


def add_to_table(values: ValueFunction, scale: float, table: Trainable) -> None:
    """Add a function's values, times `scale`, to those of a table."""
    assert isinstance(table, Linear) and isinstance(table.features, Cells)
    states = table.features.states()
    for agent in range(table.agents):
        table.weights[agent] += scale * tabulate(values, states, table.actions, agent)
