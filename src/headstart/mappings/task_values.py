"""The action values of several tasks, in the form that relevance and selection work on.

Task m gives each of its states a weight Pr(s | m), which its actions share equally. Keeping only
some features merges the states into clusters y; actions are never merged. With W_y = Σ Pr(s | m)
and S_y = Σ Pr(s | m) Q_m(s, ·) summed over a cluster and over k tasks, the best potential on those
features is S_y / W_y, and the share of the values' mean square that it *explains* is

    E = (1/k) Σ_y mean_a S_y(a)² / W_y.

The relevance of some features is what E loses when they are dropped. Sums also make it cheap to
leave a task out, so everything here takes time in proportion to the number of values.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import field, replace
from typing import NamedTuple, Self

import numpy as np

from headstart.core.compile.compiler import Component, Constant, jit, kernel
from headstart.core.errors import HeadstartError
from headstart.core.mapping import position
from headstart.core.records import Array
from headstart.core.task import Variable

VALUES_PER_CALL = 30_000_000  # a few hundredths of a second
LARGE = 10_000_000  # values; above this, a second copy takes too much memory


class ValueSample(NamedTuple):
    """One task's values at some of its states."""

    states: Array  # (states, variables)
    values: Array  # (states, actions)
    weights: Array  # (states,): Pr(s | m)


class LeftOut(NamedTuple):
    """How well some features do when each task in turn is left out."""

    pooled: float  # E on all tasks
    explained: Array  # E on the other tasks
    foreseen: Array  # how much the other tasks' potential lowers the squared error on this one


class TaskValues(Component):
    """Build one with `from_samples`. Task m owns the rows from `first[m]` to `first[m + 1]`."""

    names: tuple[str, ...]  # the features
    cells: Array  # (states, features): each feature's value or bin, counted from 0
    first: Array
    cell: Array  # (rows,): an index into `cells`
    sums: Array  # (rows, 1 + actions): Pr(s | m), then Pr(s | m) Q_m(s, ·), centred
    width: Constant[int] = field(init=False)  # 1 + actions
    known: dict[frozenset[str], LeftOut] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.width = self.sums.shape[1]

    @classmethod
    def from_samples(
        cls, variables: Sequence[Variable], samples: Sequence[ValueSample], bins: int = 6
    ) -> Self:
        """Continuous variables are cut into `bins` bins, which hold equally many states."""
        for sample in samples:
            _check(sample, len(variables), samples[0].values.shape[-1])
        samples = [_visited(sample) for sample in samples]
        cuts = [
            None if v.discrete else _cuts([s.states[:, d] for s in samples], bins)
            for d, v in enumerate(variables)
        ]
        first = np.cumsum([0, *(len(sample.weights) for sample in samples)])
        # Without the mean, differences between sums of squares keep their digits.
        mean = np.mean([sample.weights @ sample.values for sample in samples], axis=0)
        sums = np.empty((first[-1], 1 + len(mean)))
        cell = np.empty(first[-1], np.int64)
        blocks: list[Array] = []  # tasks in a row that have the same states share one block
        start = end = 0
        for m, (states, values, weights) in enumerate(samples):
            if m == 0 or not np.array_equal(states, samples[m - 1].states):
                blocks.append(_codes(variables, cuts, states))
                start, end = end, end + len(states)
            rows = slice(first[m], first[m + 1])
            cell[rows] = np.arange(start, end)
            sums[rows, 0], sums[rows, 1:] = weights, weights[:, None] * (values - mean)
        codes = np.concatenate(blocks)
        labels, examples = number(codes)
        names = tuple(variable.name for variable in variables)
        return cls(names=names, cells=codes[examples], first=first, cell=labels[cell], sums=sums)

    @property
    def tasks(self) -> int:
        return len(self.first) - 1

    @property
    def variance(self) -> float:
        """What all features explain: the scale against which a relevance is large or small."""
        return self.left_out(self.names).pooled

    def without(self, features: Collection[str]) -> tuple[str, ...]:
        dropped = self.columns(features)
        return tuple(name for d, name in enumerate(self.names) if d not in dropped)

    def columns(self, features: Iterable[str]) -> list[int]:
        return [position("feature", name, self.names) for name in features]

    def keeping(self, features: Sequence[str]) -> Self:
        """The same values on these features alone. States that they cannot tell apart merge."""
        codes = self.cells[:, self.columns(features)]
        labels, examples = number(codes)
        if self.sums.size > LARGE and 2 * len(examples) > len(codes):
            return replace(self, names=tuple(features), cells=codes)  # not worth a copy
        own, touched = np.zeros((len(examples), self.width)), np.empty_like(examples)
        cells, sums = [], []
        for task in range(self.tasks):
            cells.append(np.sort(touched[: self._gather(task, labels, own, touched)]))
            sums.append(own.take(cells[-1], axis=0))
            own[cells[-1]] = 0.0
        return replace(
            self,
            names=tuple(features),
            cells=codes[examples],
            first=np.cumsum([0, *map(len, cells)]),
            cell=np.concatenate(cells),
            sums=np.concatenate(sums),
        )

    def explained(self, features: Iterable[str], counts: Array) -> Array:
        """E for each row of `counts`, which says how often each task occurs in a sequence."""
        labels, order = self.clusters(features)
        totals = np.empty((len(order), self.width))
        chunks = min(len(counts), 1 + len(counts) * self.sums.size // VALUES_PER_CALL)
        parts = np.array_split(np.ascontiguousarray(counts, float), chunks)
        return np.concatenate([self._explained(labels, order, totals, part) for part in parts])

    def pooled(self, features: Iterable[str]) -> float:
        """E on all tasks."""
        return float(self.explained(sorted(features), np.ones((1, self.tasks)))[0])

    def left_out(self, features: Iterable[str]) -> LeftOut:
        key = frozenset(features)
        if key not in self.known:
            labels, order = self.clusters(sorted(key))
            totals = np.empty((len(order), self.width))
            (pooled,) = self._explained(labels, order, totals, np.ones((1, self.tasks)))
            lost, foreseen = self._leave_out(labels, totals, totals.take(order, 0).sum(axis=0))
            others = (self.tasks * pooled - lost) / max(self.tasks - 1, 1)
            self.known[key] = LeftOut(float(pooled), others, foreseen)
        return self.known[key]

    def clusters(self, features: Iterable[str]) -> tuple[Array, Array]:
        """Each cell's cluster, and the clusters in the order of their features.

        They are numbered as the rows meet them, so that a pass over the rows runs through memory.
        """
        labels, examples = number(self.cells[:, self.columns(features)])
        order = np.full(len(examples), -1)
        self._meet(labels, order)
        return order[labels], order

    def rows(self, task: int) -> tuple[Array, Array]:
        start, end = self.first[task], self.first[task + 1]
        return self.cell[start:end], self.sums[start:end]

    @kernel
    def _meet(self, labels: Array, order: Array) -> None:
        met = 0
        for cell in self.cell:
            if order[labels[cell]] < 0:
                order[labels[cell]] = met
                met += 1
                if met == len(order):
                    return

    @kernel
    def _gather(self, task: int, labels: Array, own: Array, touched: Array) -> int:
        """Sum a task's rows into `own`, which starts at 0. List its clusters, and count them."""
        cell, sums = self.rows(task)
        count = 0
        for row in range(len(cell)):
            y = _cluster(labels, cell[row])
            if own[y, 0] == 0:
                touched[count] = y
                count += 1
            for j in range(self.width):
                own[y, j] += sums[row, j]
        return count

    @kernel
    def _explained(self, labels: Array, order: Array, totals: Array, counts: Array) -> Array:
        explained = np.zeros(len(counts))
        for i in range(len(counts)):
            totals.fill(0.0)
            for task, times in enumerate(counts[i]):
                if times:
                    cell, sums = self.rows(task)
                    for row in range(len(cell)):
                        y = _cluster(labels, cell[row])
                        for j in range(self.width):
                            totals[y, j] += times * sums[row, j]
            total = 0.0
            for cluster in order:
                if totals[cluster, 0] > 0:
                    for a in range(1, self.width):
                        total += totals[cluster, a] ** 2 / totals[cluster, 0]
            explained[i] = total / (counts[i].sum() * (self.width - 1))
        return explained

    @kernel
    def _leave_out(self, labels: Array, totals: Array, overall: Array) -> Array:
        """For each task, what Σ S²/W loses without it, and how well the others predict it."""
        own, touched = np.zeros_like(totals), np.empty(len(totals), np.int64)
        results = np.empty((2, len(self.first) - 1))
        for task in range(len(self.first) - 1):
            lost = foreseen = 0.0
            elsewhere, subtracted = overall.copy(), False
            for i in range(self._gather(task, labels, own, touched)):
                y = np.uint64(touched[i])
                rest = totals[y, 0] - own[y, 0]
                seen = rest > 1e-12 * totals[y, 0]
                if not (seen or subtracted):
                    subtracted = True
                    for row in self.rows(task)[1]:
                        for j in range(self.width):
                            elsewhere[j] -= row[j]
                for a in range(1, self.width):
                    # Like the potential itself, fall back on the mean where no other task has been.
                    mean = _ratio(totals[y, a] - own[y, a], rest)
                    guess = mean if seen else _ratio(elsewhere[a], elsewhere[0])
                    lost += totals[y, a] ** 2 / totals[y, 0] - seen * rest * mean**2
                    foreseen += guess * (2 * own[y, a] - own[y, 0] * guess)
                    own[y, a] = 0.0
                own[y, 0] = 0.0
            results[0, task] = lost / (self.width - 1)
            results[1, task] = foreseen / (self.width - 1)
        return results


@jit
def _cluster(labels: Array, cell: int) -> np.uint64:
    return np.uint64(labels[np.uint64(cell)])  # unsigned, to spare the tests for negative indices


@jit
def _ratio(total: float, weight: float) -> float:
    return total / weight if weight > 0 else 0.0


def number(codes: Array) -> tuple[Array, Array]:
    """A number from 0 for each row, shared by equal rows, and the index of one row with each."""
    keys, size = np.zeros(len(codes), np.int64), 1
    for column in np.ascontiguousarray(codes.T):
        radix = int(column.max()) + 1
        if size * radix > 2**62:
            keys, size = np.unique(keys, return_inverse=True)[1], len(codes)
        keys, size = keys * radix + column, size * radix
    if size <= 8 * len(keys):  # then counting is quicker than sorting
        labels = np.cumsum(np.bincount(keys) > 0)[keys] - 1
    else:
        labels = np.unique(keys, return_inverse=True)[1]
    examples = np.empty(labels.max() + 1, np.int64)
    examples[labels] = np.arange(len(codes))
    return labels, examples


def _check(sample: ValueSample, variables: int, actions: int) -> None:
    states, values, weights = sample
    n = weights.size
    if (states.shape, values.shape, weights.shape) != ((n, variables), (n, actions), (n,)):
        raise HeadstartError(
            f"a task with {n} weights needs states of shape {(n, variables)} and values of "
            f"{(n, actions)}, not {states.shape} and {values.shape}"
        )
    if not ((weights >= 0).all() and abs(weights.sum() - 1) <= 1e-6):
        raise HeadstartError(
            "each task's weights must be a probability distribution: at least 0, and summing "
            f"to 1. One task's sum to {weights.sum():g}, with a least of {weights.min(initial=1):g}"
        )
    if not (np.isfinite(values).all(axis=1) | (weights == 0)).all():
        raise HeadstartError("values must be finite wherever their weight is above 0")


def _visited(sample: ValueSample) -> ValueSample:
    visited = sample.weights > 0
    return sample if visited.all() else ValueSample(*(array[visited] for array in sample))


def _cuts(columns: list[Array], bins: int) -> Array:
    return np.quantile(np.concatenate(columns), np.arange(1, bins) / bins)


def _codes(variables: Sequence[Variable], cuts: list[Array | None], states: Array) -> Array:
    columns = []
    for variable, cut, x in zip(variables, cuts, states.T, strict=True):
        if cut is None and not variable.low <= x.min() <= x.max() <= variable.high:
            raise HeadstartError(f"'{variable.name}' has left the range that its task declares")
        code = np.rint(x - variable.low) if cut is None else np.searchsorted(cut, x)
        columns.append(code.astype(np.min_scalar_type(int(code.max()))))
    return np.column_stack(columns)
