"""Decision lists: ordered rules, of which the first that matches a state names the action.

A rule is a box, low < s ≤ high. The last has no conditions, and is the default.

A list is learned from scikit-learn's decision tree, in the manner of Quinlan's C4.5rules. Each
leaf becomes a rule. As in RIPPER, the rarest action's rules come first and the commonest action
is the default. Rules and conditions are then dropped wherever the list does nearly as well
without them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from headstart.core.compile.compiler import jit, kernel
from headstart.core.mapping import UNMAPPED
from headstart.core.records import Array, Record


class DecisionList(Record):
    low: Array  # (rules, variables), and -inf for no condition
    high: Array
    actions: Array  # (rules,)

    def __len__(self) -> int:
        return len(self.actions)

    def take(self, rules: Array) -> Self:
        return replace(
            self, low=self.low[rules], high=self.high[rules], actions=self.actions[rules]
        )

    def fired(self, states: Array) -> Array:
        """The first rule that matches each state."""
        rules = np.zeros(len(states), np.int64)
        _refire(self.low, self.high, 0, np.ascontiguousarray(states, float), rules)
        return rules

    def predict(self, states: Array) -> Array:
        return self.actions[self.fired(states)]

    def renamed(self, reads: Array, variables: int) -> Self:
        """For a task whose variable `reads[j]` stands for our j-th. Thresholds are not scaled.

        A condition without a counterpart is dropped, and so is a rule that this leaves with none.
        """
        low, high = (np.full((len(self), variables), bound) for bound in (-np.inf, np.inf))
        for j in np.flatnonzero(reads != UNMAPPED):
            low[:, reads[j]] = np.maximum(low[:, reads[j]], self.low[:, j])
            high[:, reads[j]] = np.minimum(high[:, reads[j]], self.high[:, j])
        kept = (np.isfinite(low) | np.isfinite(high)).any(axis=1) & (low < high).all(axis=1)
        kept[-1] = True
        return replace(self, low=low, high=high).take(np.flatnonzero(kept))

    def conditions(self, names: Sequence[str]) -> list[str]:
        """Each rule's, as text."""
        return [
            " and ".join(filter(None, map(condition, names, low, high))) or "otherwise"
            for low, high in zip(self.low, self.high, strict=True)
        ]


def condition(name: str, low: float, high: float) -> str:
    if np.isinf(high):
        return "" if np.isinf(low) else f"{name} > {low:.4g}"
    return f"{name} <= {high:.4g}" if np.isinf(low) else f"{low:.4g} < {name} <= {high:.4g}"


@jit
def matches(low: Array, high: Array, rule: int, state: Array) -> bool:
    failed = False
    for d in range(low.shape[1]):  # all of them, since a wrongly guessed branch costs more
        failed |= (state[d] <= low[rule, d]) | (state[d] > high[rule, d])
    return not failed


@jit
def first_match(low: Array, high: Array, rule: int, state: Array) -> int:
    """The first that matches, from `rule` on. A default must follow, to end the search."""
    while not matches(low, high, rule, state):
        rule += 1
    return rule


@kernel
def _refire(low: Array, high: Array, rule: int, states: Array, fired: Array) -> None:
    """Bring `fired`, the first match of each state, up to date with a change in one rule."""
    for row in range(len(states)):
        if fired[row] == rule:
            fired[row] = first_match(low, high, rule, states[row])
        elif fired[row] > rule and matches(low, high, rule, states[row]):
            fired[row] = rule


def learn_list(
    states: Array, actions: Array, leaves: int, support: int, tolerance: float, seed: int
) -> DecisionList:
    """From a tree of at most `leaves` leaves, with at least `support` examples in each.

    A rule or a condition stays if dropping it would misjudge over `tolerance` of the examples.
    """
    from sklearn.tree import DecisionTreeClassifier  # it takes a second to import

    tree = DecisionTreeClassifier(
        max_leaf_nodes=leaves, min_samples_leaf=support, random_state=seed
    ).fit(states, actions)
    counts, free = np.bincount(actions), np.full(states.shape[1], np.inf)
    default = counts.argmax()
    boxes = [box for box in _leaves(tree, 0, -free, free) if box[2] != default]
    boxes.sort(key=lambda box: (counts[box[2]], box[2], box[3]))
    low, high, advised, _ = map(np.array, zip(*boxes, (-free, free, default, 0), strict=True))
    rules = DecisionList(low=low, high=high, actions=advised)
    return _simplified(rules, states, actions, tolerance)


def _leaves(
    tree: Any, node: int, low: Array, high: Array
) -> Iterator[tuple[Array, Array, int, int]]:
    """The box, the action and the number of examples of each leaf under a node."""
    nodes = tree.tree_
    if nodes.children_left[node] < 0:
        yield low, high, tree.classes_[nodes.value[node].argmax()], nodes.n_node_samples[node]
        return
    cut = np.arange(len(low)) == nodes.feature[node]
    threshold = nodes.threshold[node]
    yield from _leaves(tree, nodes.children_left[node], low, np.where(cut, threshold, high))
    yield from _leaves(tree, nodes.children_right[node], np.where(cut, threshold, low), high)


def _simplified(
    rules: DecisionList, states: Array, actions: Array, tolerance: float
) -> DecisionList:
    """Try deletions, the most harmless first, until each that is left does harm."""
    states = np.ascontiguousarray(states, float)
    bounds, fired, before = np.array([rules.low, rules.high]), rules.fired(states), None

    def agreement(fired: Array) -> float:
        return np.count_nonzero(rules.actions[fired] == actions) / len(actions)

    def attempt(side: int | None, rule: int, variable: int | None) -> tuple[Array, Array]:
        shorter, refired = _without(bounds, side, rule, variable), fired.copy()
        if (shorter != bounds).any():
            _refire(shorter[0], shorter[1], rule, states, refired)
        return shorter, refired

    while bounds is not before:
        before = bounds
        deletions: list[Any] = [(None, rule, None) for rule in range(len(rules) - 1)]
        deletions += np.argwhere(np.isfinite(bounds)).tolist()
        for deletion in sorted(deletions, key=lambda each: -agreement(attempt(*each)[1])):
            shorter, refired = attempt(*deletion)
            if (shorter != bounds).any() and agreement(refired) >= agreement(fired) - tolerance:
                bounds, fired = shorter, refired
    alive = np.flatnonzero(bounds[0, :, 0] < np.inf)
    return replace(rules, low=bounds[0], high=bounds[1]).take(alive)


def _without(bounds: Array, side: int | None, rule: int, variable: int | None) -> Array:
    """Lows and highs without one condition of a rule that has others, or without the rule."""
    bounds = bounds.copy()
    if side is None:
        bounds[:, rule] = np.inf  # it matches nothing
    elif np.isfinite(bounds[:, rule]).sum() > 1:
        bounds[side, rule, variable] = np.inf if side else -np.inf
    return bounds
