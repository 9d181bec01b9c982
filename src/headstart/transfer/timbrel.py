"""TIMBREL (Taylor, Jong & Stone 2008): source instances fill the gaps in the target's model.

Where the target's own instances weigh too little for a pair (x, a) to be known, the source's
nearest are translated and added until they suffice. Real instances thus displace borrowed ones.

Each view of the mapping that offers a gives one part of a translated instance: a transition of
the source action that it maps a to, near x as the view reads it. The part says how the view's
variables change; variables in no part stay as they are. The instance has the product of its
parts' kernel weights and the mean of their rewards, and ends the episode if all of them do.
"""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree

from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array
from headstart.learners.base import Learner, Transitions
from headstart.learners.fitted_rmax import FittedRmax
from headstart.learners.grid import FAINTEST, REACH, Grid
from headstart.learners.instances import (
    CHANGE,
    DISCOUNT,
    REWARD,
    WEIGHT,
    BorrowedInstances,
    Lender,
)
from headstart.learners.prior import Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod

NO_PART = -1


class Translator(Lender):
    """Puts an instance together from its parts when the model asks for it."""

    parts: Array  # instances as rows, with NaN for the change in a variable outside the view
    chosen: Array  # (pairs, ranks, views): a row of `parts`, or NO_PART
    weights: Array  # (pairs, ranks), falling to zero where no more are within reach
    discount: float

    def lend(self, pair: int, rank: int, instance: Array) -> bool:
        if rank == self.weights.shape[1] or self.weights[pair, rank] == 0:
            return False
        instance[WEIGHT] = self.weights[pair, rank]
        for column in range(REWARD, len(instance)):
            total, terms = 0.0, 0
            for part in self.chosen[pair, rank]:
                if part != NO_PART and not np.isnan(self.parts[part, column]):
                    total += self.parts[part, column]
                    terms += 1
            instance[column] = total / max(terms, 1)
        if instance[DISCOUNT]:  # some part goes on
            instance[DISCOUNT] = self.discount
        return True


def as_parts(transitions: Transitions, variables: Array, dimensions: int) -> Array:
    """Source transitions as one view sees them, in the target's variables."""
    parts = np.full((len(transitions.actions), CHANGE + dimensions), np.nan)
    parts[:, REWARD], parts[:, DISCOUNT] = transitions.rewards, ~transitions.terminated
    changes = transitions.next_states - transitions.states
    for ours in np.unique(variables[variables != UNMAPPED]):
        parts[:, CHANGE + ours] = changes[:, variables == ours].mean(axis=1)
    return parts


def nearest(
    transitions: Transitions, variables: Array, action: int, grid: Grid, ranks: int
) -> tuple[Array, Array]:
    """For each grid point, the nearest transitions of a source action, and their weights."""
    theirs = np.flatnonzero(variables != UNMAPPED)
    ours, rows = variables[theirs], np.flatnonzero(transitions.actions == action)
    scale = (grid.breadths / grid.spacing)[ours]
    # A view sees only some of the variables, so many points look the same to it.
    queries, same = np.unique(grid.states[:, ours], axis=0, return_inverse=True)
    tree = KDTree(transitions.states[rows][:, theirs] * scale)
    distances, found = tree.query(queries * scale, range(1, ranks + 1), distance_upper_bound=REACH)
    return np.append(rows, 0)[found][same], np.exp(-(distances**2))[same]


class SourceInstances(BorrowedInstances):
    transitions: tuple[Transitions, ...]  # of each source
    mappings: tuple[Mapping, ...]
    discount: float  # the target's
    most_borrowed: int

    def lender(self, grid: Grid) -> Translator:
        views = max(len(mapping.variables) for mapping in self.mappings)
        actions, ranks = self.mappings[0].actions.shape[1], self.most_borrowed
        parts: list[Array] = []
        # The first half of the ranks holds the nearest so far, and the second half the next source.
        chosen = np.full((grid.size, actions, 2 * ranks, views), NO_PART, np.int32)
        weights = np.zeros(chosen.shape[:3])
        new_chosen, new_weights = chosen[:, :, ranks:], weights[:, :, ranks:]
        for transitions, mapping in zip(self.transitions, self.mappings, strict=True):
            new_chosen[:], new_weights[:] = NO_PART, 1.0
            for view, variables in enumerate(mapping.variables):
                start, shares = sum(map(len, parts)), mapping.actions[view]
                parts.append(as_parts(transitions, variables, grid.dimensions))
                for a in np.flatnonzero(shares.any(axis=1) & (variables != UNMAPPED).any()):
                    rows, weight = nearest(transitions, variables, shares[a].argmax(), grid, ranks)
                    new_chosen[:, a, :, view] = start + rows
                    new_weights[:, a] *= weight
            new_weights[(new_weights < FAINTEST) | (new_chosen == NO_PART).all(axis=-1)] = 0
            order = np.argsort(-weights, axis=2, kind="stable")[:, :, :ranks]
            chosen[:, :, :ranks] = np.take_along_axis(chosen, order[..., None], axis=2)
            weights[:, :, :ranks] = np.take_along_axis(weights, order, axis=2)
        return Translator(
            parts=np.concatenate(parts),
            chosen=chosen[:, :, :ranks].reshape(-1, ranks, views).copy(),
            weights=weights[:, :, :ranks].reshape(-1, ranks).copy(),
            discount=self.discount,
        )


class Timbrel(TransferMethod):
    most_borrowed: Annotated[int, Field(ge=1, le=100)] = 20  # instances, for one pair

    learners = (FittedRmax,)
    source_learners = (Learner,)

    def prior(self, context: Context) -> Prior:
        transitions = tuple(source.experience.transitions for source in context.sources)
        if any(s.steps != 0 and not len(s.experience.transitions.actions) for s in context.sources):
            raise SettingError("source.transitions", "timbrel needs the source to record some")
        return SourceInstances(
            transitions=transitions,
            mappings=tuple(context.mappings),
            discount=context.task.discount,
            most_borrowed=self.most_borrowed,
        )
