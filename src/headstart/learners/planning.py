"""Dynamic programming over many tasks at once (Sutton & Barto 2018, chapter 4).

One Gauss-Seidel backup gives every kind of value:

    Q(s, a) = r(s, a) + γ Σ Pr(s′ | s, a) V(s′),    V(s) = g max_a Q(s, a) + Σ_a π(a | s) Q(s, a).

The best ε-greedy values take g = 1 - ε and π = ε / actions, the optimal ones are the case ε = 0,
and the values of a policy π take g = 0. Sweeps alternate in direction, and stop when the largest
change proves the values to be within the tolerance; at γ = 1 there is no such proof, and they
stop when it is a thousandth of the tolerance.

Tasks whose `successors` are equal are swept in lockstep, one in each lane of a vector register.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import field
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from headstart.core.compile.compiler import Buffer, Component, Constant, Local, kernel, localise
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.model import ROUNDING, Model, spread
from headstart.core.records import Array

LANES = 8
SPAN = 8  # the compiler unrolls this many branches, so more are taken a span at a time
MAX_SWEEPS = 1_000_000
BACKUPS_PER_CALL = 30_000_000  # a few hundredths of a second


class PolicyValues(NamedTuple):
    """A policy for a model, and its values. Both have the shape (states, actions)."""

    values: Array
    policy: Array


class Batch(Component):
    """Models that share their successors. The last axis of every array runs over the models."""

    models: Sequence[Model]
    lanes: Constant[int] = field(init=False)
    states: int = field(init=False)
    actions: Constant[int] = field(init=False)
    spans: Constant[int] = field(init=False)  # of each pair's branches
    branches: Constant[int] = field(init=False)  # in a span
    greedy: Constant[bool] = field(init=False, default=False)  # then `policy` is not read
    successors: Buffer = field(init=False)
    probabilities: Buffer = field(init=False)  # times the discount
    rewards: Buffer = field(init=False)
    v: Buffer = field(init=False)  # kept between calls, so that a similar policy starts warm
    policy: Buffer = field(init=False)
    partial: Local[Buffer] = field(init=False)  # one state's Q, over the branches so far
    fresh: Local[Buffer] = field(init=False)
    change: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        first = self.models[0]
        self.lanes = min(width for width in (1, LANES // 2, LANES) if width >= len(self.models))
        self.states, self.actions, branches = first.successors.shape
        self.branches, self.spans = min(branches, SPAN), -(-branches // SPAN)
        self.successors = self.padded(first.successors).astype(np.int64).ravel() * self.lanes
        self.probabilities = self.pack([self.padded(model.probabilities) for model in self.models])
        self.probabilities *= first.discount
        self.rewards = self.pack([model.rewards for model in self.models])
        # From below, good news crosses the whole task in one sweep; from above, it takes many.
        floor = min(self.rewards.min(), 0) / (1 - first.discount) if first.discount < 1 else 0.0
        self.v, self.policy = np.full(self.states * self.lanes, floor), np.empty_like(self.rewards)
        self.fresh, self.change = np.zeros((2, self.lanes))
        self.partial = np.zeros(self.actions * self.lanes)

    def padded(self, array: Array) -> Array:
        lacking = self.spans * self.branches - array.shape[2]
        return np.pad(array, [(0, 0), (0, 0), (0, lacking)]) if lacking else array

    def pack(self, arrays: Sequence[Array]) -> Array:
        packed = np.zeros((*arrays[0].shape, self.lanes))
        for lane, array in enumerate(arrays):
            packed[..., lane] = array
        return packed.ravel()

    def unpack(self, packed: Array) -> Array:
        return packed.reshape(-1, self.lanes).T[: len(self.models)].copy()

    def values(self, greed: float, tolerance: float) -> Array:
        self.greedy = greed == 1
        self.converge(lambda sweeps, small: self.back_up(sweeps, small, greed), tolerance)
        q = self.rewards.copy()
        self.look_ahead(q)
        return self.unpack(q).reshape(-1, self.states, self.actions)

    def visits(self, tolerance: float) -> Array:
        flow = self.pack([model.start for model in self.models])
        visits = np.zeros_like(flow)
        self.converge(lambda sweeps, small: self.push(sweeps, small, flow, visits), tolerance)
        return self.unpack(visits)

    def converge(self, advance: Callable[[int, float], bool], tolerance: float) -> None:
        discount = self.models[0].discount
        small = tolerance * (1 - discount if discount < 1 else 1e-3)
        sweeps = 2 * max(BACKUPS_PER_CALL // (2 * self.probabilities.size), 1)
        sweeps = min(sweeps, MAX_SWEEPS)
        if not any(advance(sweeps, small) for _ in range(MAX_SWEEPS // sweeps)):
            problem = f"the values have not settled after {MAX_SWEEPS:,} sweeps. Lower the discount"
            raise SettingError("domain.discount", problem)

    def q(self, pair: int, lane: int, total: float, span: int) -> float:
        """`total`, plus the discounted value of one span of the pair's branches."""
        for k in range(self.branches):
            branch = (pair * self.spans + span) * self.branches + k
            onward = self.v[self.successors[branch] + lane]
            total += self.probabilities[branch * self.lanes + lane] * onward
        return total

    @kernel
    def look_ahead(self, q: Array) -> None:
        for i in range(len(q)):
            for span in range(self.spans):
                q[i] = self.q(i // self.lanes, i % self.lanes, q[i], span)

    @kernel
    def back_up(self, sweeps: int, small: float, greed: float) -> bool:
        """Sweep until no value changes by more than `small`. Say whether that happened."""
        batch = localise(self)
        for sweep in range(sweeps):
            for i in range(batch.states):
                batch.back_up_state(batch.states - 1 - i if sweep % 2 else i, greed)
            if batch.settled(small):
                return True
        return False

    def back_up_state(self, state: int, greed: float) -> None:
        # The inner loops unroll, and only locals are written, so loops over lanes are vectorised.
        for i in range(self.actions * self.lanes):
            self.partial[i] = self.rewards[state * self.actions * self.lanes + i]
        for span in range(self.spans - 1):
            for action in range(self.actions):
                for lane in range(self.lanes):
                    i, pair = action * self.lanes + lane, state * self.actions + action
                    self.partial[i] = self.q(pair, lane, self.partial[i], span)
        for lane in range(self.lanes):
            best, mean = -np.inf, 0.0
            for action in range(self.actions):
                i, pair = action * self.lanes + lane, state * self.actions + action
                q = self.q(pair, lane, self.partial[i], self.spans - 1)
                best = q if q > best else best
                mean += self.policy[pair * self.lanes + lane] * q
            self.fresh[lane] = value = best if self.greedy else greed * best + mean
            # Large values cannot settle beyond their last few bits.
            change = abs(value - self.v[state * self.lanes + lane]) - 1e-15 * abs(value)
            self.change[lane] = change if change > self.change[lane] else self.change[lane]
        for lane in range(self.lanes):
            self.v[state * self.lanes + lane] = self.fresh[lane]

    @kernel
    def push(self, sweeps: int, small: float, flow: Array, visits: Array) -> bool:
        """Count the probability in `flow` as visits and pass it on, until little is left."""
        branches = self.spans * self.branches
        for _ in range(sweeps):
            for here in range(len(flow)):
                state, lane = divmod(here, self.lanes)
                mass, flow[here] = flow[here], 0.0
                if mass == 0:
                    continue
                visits[here] += mass
                self.change[lane] += mass
                for pair in range(state * self.actions, (state + 1) * self.actions):
                    taken = mass * self.policy[pair * self.lanes + lane]
                    for branch in range(pair * branches, (pair + 1) * branches):
                        chance = self.probabilities[branch * self.lanes + lane]
                        flow[self.successors[branch] + lane] += taken * chance
            if self.settled(small):
                return True
        return False

    def settled(self, small: float) -> bool:
        largest = 0.0
        for lane in range(self.lanes):
            largest, self.change[lane] = max(largest, self.change[lane]), 0.0
        return largest <= small


class Planner:
    """Solves a list of models, as often as asked. Every answer is a list in the same order.

    models: one `Model` for each task.
    tolerance: how far a value may be from the exact one.

    >>> outcomes = [[[(1.0, 0, 1.0, False)]]]  # one state and one action, which pays 1 for ever
    >>> model = Model.from_outcomes(np.zeros((1, 1)), np.ones(1), outcomes, discount=0.5)
    >>> Planner([model]).optimal()[0].values.round(6)
    array([[2.]])
    """

    def __init__(self, models: Sequence[Model], tolerance: float = 1e-8) -> None:
        self.models, self.tolerance = models, tolerance
        alike = defaultdict(list)
        for i, model in enumerate(models):
            alike[model.discount, model.successors.shape, model.successors.tobytes()].append(i)
        groups = [g[i : i + LANES] for g in alike.values() for i in range(0, len(g), LANES)]
        self.batches = [(group, Batch(models=[models[i] for i in group])) for group in groups]

    def optimal(self, epsilon: float = 0.0) -> list[PolicyValues]:
        """The best ε-greedy policies. Actions that tie share the greedy probability."""
        for model in self.models:
            check_finite(model, greedy=epsilon == 0)
        plans: dict[int, PolicyValues] = {}
        for group, batch in self.batches:
            batch.policy[:] = epsilon / batch.actions
            q = batch.values(1.0 - epsilon, self.tolerance)
            across = np.ascontiguousarray(q.T)  # NumPy is slow to reduce a short last axis
            best = across >= across.max(axis=0) - 2 * self.tolerance
            policy = best * ((1 - epsilon) / best.sum(axis=0)) + epsilon / batch.actions
            plans.update(zip(group, map(PolicyValues, q, policy.T), strict=True))
        return [plans[i] for i in range(len(plans))]

    def evaluate(self, policies: Sequence[Array]) -> list[PolicyValues]:
        """The values of a policy for each model."""
        values = self._each(policies, lambda batch: batch.values(0.0, self.tolerance))
        return list(map(PolicyValues, values, policies))

    def visits(self, policies: Sequence[Array]) -> list[Array]:
        """The discounted number of visits to each state, Σ_t γᵗ Pr(s_t = s), from the start."""
        return self._each(policies, lambda batch: batch.visits(self.tolerance))

    def _each(self, policies: Sequence[Array], solve: Callable[[Batch], Array]) -> list[Array]:
        for model, policy in zip(self.models, policies, strict=True):
            if policy.shape != model.rewards.shape:
                raise HeadstartError(f"this model's policy needs the shape {model.rewards.shape}")
            check_finite(model, policy)
        answers: dict[int, Array] = {}
        for group, batch in self.batches:
            batch.policy = policy = batch.pack([policies[i] for i in group])
            totals = policy.reshape(batch.states, batch.actions, -1).sum(axis=1)[:, : len(group)]
            if not (policy.min() >= 0 and abs(totals - 1).max() <= ROUNDING):
                raise HeadstartError("a policy must be a distribution over actions in each state")
            answers.update(zip(group, solve(batch), strict=True))
        return [answers[i] for i in range(len(answers))]


def check_finite(model: Model, policy: Array | None = None, greedy: bool = False) -> None:
    """Refuse an undiscounted model in which rewards go on for ever, under `policy` or any."""
    if model.discount < 1:
        return
    policy = np.ones(model.rewards.shape) if policy is None else policy
    ends = model.endings() > ROUNDING
    over = (ends * policy).any(axis=1) | _resting(model, policy, greedy)
    can_end = spread(model.transitions(policy).T.tocsr(), over)
    if not can_end.all():
        cause = f"from the state {model.states[~can_end][0].tolist()} it never ends"
    elif greedy and _best_endless_reward(model, ~ends) > ROUNDING:
        cause = "a policy can go on collecting reward for ever"
    else:
        return
    problem = f"the task has no finite value at γ = 1, because {cause}. Use a discount below 1"
    raise SettingError("domain.discount", problem)


def _resting(model: Model, policy: Array, greedy: bool) -> Array:
    """The states from which every reward is 0, or with `greedy` can be: as good as an end."""
    resting = np.ones(len(policy), bool)
    while True:
        stays = (resting[model.successors] | (model.probabilities == 0)).all(axis=2)
        free = stays & (model.rewards == 0)
        still = free.any(axis=1) if greedy else (free | (policy == 0)).all(axis=1)
        if (still == resting).all():
            return resting
        resting = still


def _best_endless_reward(model: Model, endless: Array) -> float:
    """The highest mean reward of a steady flow through pairs that never terminate."""
    pairs = np.flatnonzero(endless)
    rewards = model.rewards.ravel()[pairs]
    if not (rewards > 0).any():
        return 0.0
    n, actions = model.rewards.shape
    leaving = sparse.eye_array(n, format="csr")[pairs // actions]
    balance = (leaving - model.transitions()[pairs]).T
    best = linprog(-rewards, np.ones((1, len(pairs))), [1], balance, np.zeros(n))
    return -best.fun
