"""TIMBREL (Taylor, Jong & Stone 2008): source instances fill the gaps in the target's model.

Where the target's own instances weigh too little for a pair (x, a) to be known, the source's
nearest are translated and added until they suffice. Real instances thus displace borrowed ones.

Each view of the mapping that offers a gives one part of a translated instance: a transition of
the source action that it maps a to, near x as the view reads it. The part says how the view's
variables change; variables in no part stay as they are. The instance has the product of its
parts' kernel weights and the mean of their rewards, and ends the episode if all of them do.
"""

from functools import reduce
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree

from headstart.core.errors import SettingError
from headstart.core.mapping import UNMAPPED, Mapping
from headstart.core.records import Array, Record
from headstart.learners.base import Transitions
from headstart.learners.fitted_rmax.grid import FAINTEST, REACH, Grid
from headstart.learners.fitted_rmax.instances import (
    CHANGE,
    DISCOUNT,
    REWARD,
    WEIGHT,
    Lender,
)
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
    transitions: Transitions, variables: Array, actions: Array, grid: Grid, ranks: int
) -> tuple[Array, Array]:
    """The rows of the nearest transitions, and their weights: (points, `actions`, ranks)."""
    theirs = np.flatnonzero(variables != UNMAPPED)
    ours = variables[theirs]
    scale = (grid.breadths / grid.spacing)[ours]
    # A view sees only some of the variables, so many points look the same to it.
    queries, same = np.unique(grid.states[:, ours], axis=0, return_inverse=True)
    found = np.zeros((len(queries), len(actions), ranks), np.int32)
    distances = np.zeros(found.shape)
    for action in np.unique(actions):
        rows = np.flatnonzero(transitions.actions == action)
        tree = KDTree(transitions.states[rows][:, theirs] * scale)
        apart, which = tree.query(queries * scale, range(1, ranks + 1), distance_upper_bound=REACH)
        found[:, actions == action] = np.append(rows, 0)[which][:, None]
        distances[:, actions == action] = apart[:, None]
    return found[same], np.exp(-(distances**2))[same]


def merged(first: Translator, second: Translator) -> Translator:
    """Lends each pair the nearest instances of the two."""
    later = np.where(second.chosen == NO_PART, NO_PART, second.chosen + len(first.parts))
    chosen, weights = np.hstack([first.chosen, later]), np.hstack([first.weights, second.weights])
    order = np.argsort(-weights, axis=1, kind="stable")[:, : first.weights.shape[1]]
    pairs = np.arange(len(order))[:, None]
    return Translator(
        parts=np.vstack([first.parts, second.parts]),
        chosen=chosen[pairs, order],
        weights=weights[pairs, order],
        discount=first.discount,
    )


class SourceInstances(Record):
    prior_kind: ClassVar[str] = "transitions"

    transitions: tuple[Transitions, ...]  # of each source
    mappings: tuple[Mapping, ...]
    discount: float  # the target's
    most_borrowed: int

    def lender(self, grid: Grid) -> Translator:
        sources = zip(self.transitions, self.mappings, strict=True)
        return reduce(merged, (self.translator(*source, grid) for source in sources))

    def translator(self, transitions: Transitions, mapping: Mapping, grid: Grid) -> Translator:
        """Lends one source's instances."""
        views, ranks = max(len(each.variables) for each in self.mappings), self.most_borrowed
        chosen = np.full((grid.size, mapping.actions.shape[1], ranks, views), NO_PART, np.int32)
        weights, lent = np.ones(chosen.shape[:3]), np.zeros(chosen.shape[1], bool)
        for view, variables in enumerate(mapping.variables):
            offered = mapping.actions[view].any(axis=1) & (variables != UNMAPPED).any()
            if offered.any():
                theirs = mapping.actions[view, offered].argmax(axis=1)
                rows, weight = nearest(transitions, variables, theirs, grid, ranks)
                chosen[..., view][:, offered] = view * len(transitions.actions) + rows
                weights[:, offered] *= weight
                lent |= offered
        weights[(weights < FAINTEST) | ~lent[:, None]] = 0
        parts = [as_parts(transitions, each, grid.dimensions) for each in mapping.variables]
        return Translator(
            parts=np.vstack(parts),
            chosen=chosen.reshape(-1, ranks, views),
            weights=weights.reshape(-1, ranks),
            discount=self.discount,
        )


class Timbrel(TransferMethod):
    most_borrowed: Annotated[int, Field(ge=1, le=100)] = 20  # instances, for one pair

    needs = gives = ("transitions",)

    def prior(self, context: Context) -> SourceInstances:
        transitions = tuple(source.experience.transitions for source in context.sources)
        if any(s.steps != 0 and not len(s.experience.transitions.actions) for s in context.sources):
            problem = "timbrel cannot use a source that got an extra action or variable. Use none"
            raise SettingError("source.transfer_method", problem)
        return SourceInstances(
            transitions=transitions,
            mappings=tuple(context.mappings),
            discount=context.task.discount,
            most_borrowed=self.most_borrowed,
        )
