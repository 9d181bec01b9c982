"""A network for each action: one layer of sigmoid units, and a linear output.

    Q(s, a) = b_a + Σ_h v_ah · sigmoid(c_ah + Σ_i u_aih x_i),

where x is the state with each variable's range scaled to [-1, 1]. With g the gradient of
Q(s, a), marking a pair changes the trace by

    e ← e + (1 - e·g) g / |g|².

A step of α δ e then moves Q(s, a) by α δ to first order, as in the linear approximators, so the
same step sizes suit all of them. For a table, this rule is the replacing trace.
"""

import math
from dataclasses import field

import numpy as np

from headstart.approximators.base import Approximator, Trainable, ValueFunction, check_size
from headstart.core.compile.compiler import Buffer, Constant, Local
from headstart.core.random import Random
from headstart.core.records import Array, Count, Positive
from headstart.core.task import Task, Variable

CUTOFF = 0.01  # a network's trace is dropped once it has decayed by this much


class Networks(ValueFunction):
    variables: tuple[Variable, ...]
    agents: Constant[int]
    actions: Constant[int]
    hidden: Constant[int]
    inputs: Constant[int] = field(init=False)
    size: Constant[int] = field(init=False)  # the weights of one network: u, c, v and b
    store: Buffer = field(init=False)
    middle: Buffer = field(init=False)
    scale: Buffer = field(init=False)
    x: Local[Buffer] = field(init=False)  # ends in a 1, which makes c the last row of u
    units: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.inputs = len(self.variables)
        self.size = (self.inputs + 2) * self.hidden + 1
        self.store = np.zeros(self.agents * self.actions * self.size)
        self.middle = np.array([(v.low + v.high) / 2 for v in self.variables])
        self.scale = np.array([2 / ((v.high - v.low) or 1) for v in self.variables])
        self.x, self.units = np.ones(self.inputs + 1), np.zeros(self.hidden)

    @property
    def layers(self) -> tuple[Array, Array, Array, Array]:
        """Views of u, c, v and b. The first two axes of each are agent and action."""
        networks = self.store.reshape(self.agents, self.actions, self.size)
        rows = networks[..., :-1].reshape(self.agents, self.actions, -1, self.hidden)
        return rows[:, :, :-2], rows[:, :, -2], rows[:, :, -1], networks[..., -1]

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        for i in range(self.inputs):
            self.x[i] = (state[i] - self.middle[i]) * self.scale[i]
        for action in range(self.actions):
            q[action] = self.forward((agent * self.actions + action) * self.size)

    def forward(self, first: int) -> float:
        """The output of the network whose weights start at `first`. It fills `units`."""
        for h in range(self.hidden):  # outermost: the inner loop unrolls, and this one vectorises
            drive = 0.0
            for i in range(self.inputs + 1):
                drive += self.store[first + i * self.hidden + h] * self.x[i]
            self.units[h] = drive
        outputs = first + (self.inputs + 1) * self.hidden
        total = self.store[outputs + self.hidden]
        for h in range(self.hidden):
            self.units[h] = 1 / (1 + math.exp(-self.units[h]))
            total += self.store[outputs + h] * self.units[h]
        return total


class TrainableNetworks(Networks, Trainable):
    traces: Buffer = field(init=False)
    strength: Buffer = field(init=False)  # of each network's trace: 1 when marked, 0 if dropped
    gradient: Buffer = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.traces, self.gradient = np.zeros_like(self.store), np.ones(self.size)
        self.strength = np.zeros(self.agents * self.actions)

    def finite(self) -> bool:
        return bool(np.isfinite(self.store).all())

    def raised(self, value: float, actions: int) -> "TrainableNetworks":
        self.layers[3][:] += value
        return self

    def frozen(self) -> Networks:
        copy = Networks(
            variables=self.variables, agents=self.agents, actions=self.actions, hidden=self.hidden
        )
        copy.store[:] = self.store
        return copy

    def mark(self, agent: int, action: int) -> float:
        network = agent * self.actions + action
        first = network * self.size
        value = self.forward(first)
        norm, overlap = self.backward(first), 0.0
        if self.strength[network]:
            for k in range(self.size):
                overlap += self.traces[first + k] * self.gradient[k]
        share = (1 - overlap) / norm
        for k in range(self.size):
            self.traces[first + k] += share * self.gradient[k]
        self.strength[network] = 1.0
        return value

    def backward(self, first: int) -> float:
        """Fill `gradient` after `forward`, and return its squared length. It overwrites `units`."""
        outputs = (self.inputs + 1) * self.hidden
        norm, slopes = 1.0, 0.0
        for h in range(self.hidden):
            unit = self.gradient[outputs + h] = self.units[h]
            self.units[h] = self.store[first + outputs + h] * unit * (1 - unit)
            norm += unit**2
            slopes += self.units[h] ** 2
        for i in range(self.inputs + 1):
            x = self.x[i]
            norm += slopes * x**2
            for h in range(self.hidden):
                self.gradient[i * self.hidden + h] = self.units[h] * x
        return norm

    def update(self, agent: int, step: float, decay: float) -> None:
        for network in range(agent * self.actions, (agent + 1) * self.actions):
            if self.strength[network]:
                kept = decay if self.strength[network] * decay >= CUTOFF else 0.0
                self.strength[network] *= kept
                for k in range(network * self.size, (network + 1) * self.size):
                    self.store[k] += step * self.traces[k]
                    self.traces[k] *= kept


class Network(Approximator):
    """Each hidden unit starts as a ridge in a random direction, through a random state.

    All actions start with the same ridges, and with outputs near zero. With different ridges,
    actions would generalise differently, and that alone would make the agent prefer some.
    """

    hidden: Count = 30
    steepness: Positive = 32.0  # |u| of an untrained unit, times the number of variables

    def check(self, task: Task) -> None:
        weights = (len(task.variables) + 2) * self.hidden * len(task.actions) * task.agents
        check_size(weights, "Lower approximator.hidden")

    def build(self, task: Task, traced: bool, rng: Random) -> TrainableNetworks:
        function = TrainableNetworks(
            variables=task.variables,
            agents=task.agents,
            actions=len(task.actions),
            hidden=self.hidden,
        )
        draws, shape = rng.spawn("weights").numpy(), (function.inputs, self.hidden)
        slopes = draws.normal(size=shape)
        slopes *= self.steepness / function.inputs / np.linalg.norm(slopes, axis=0)
        u, c, v, _ = function.layers
        u[:], c[:] = slopes, (slopes * draws.uniform(-0.7, 0.7, shape)).sum(axis=0)
        v[:] = draws.normal(0, 0.01, v.shape)
        return function
