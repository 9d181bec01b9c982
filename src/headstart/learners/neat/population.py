"""Policy networks of any feed-forward shape, held as plain arrays and run in compiled code.

A state variable is divided by the largest magnitude in its range, so zero stays zero. Hidden
node h reads the inputs and the hidden nodes before it, and output a reads all of them:

    y_h = σ(5 (b_h + Σ_i w_ih y_i)),    q_a = b_a + Σ_i w_ia y_i.

The allowed action with the highest output is taken. The outputs are not squashed: that would
leave their order alone, except for the ties it makes where it saturates.
"""

import math
from collections.abc import Sequence
from dataclasses import field, replace
from typing import ClassVar, Self

import numpy as np

from headstart.approximators.base import ValueFunction
from headstart.approximators.mapped import tabulate
from headstart.core.compile.compiler import Buffer, Constant
from headstart.core.records import Array, Record
from headstart.core.task import Task

NO_NODE = -1


class Population(Record):
    """Networks side by side. In one that evolution returns, the fittest comes first.

    The rows of a network's weights are the inputs and then the hidden nodes; the columns are the
    outputs and then the hidden nodes. A weight of zero is no link.
    """

    weights: Array  # (networks, inputs + hidden, outputs + hidden)
    biases: Array  # (networks, outputs + hidden)
    # (networks, hidden): numbers from 0 that name a node across networks, so that crossover can
    # line them up. A network with fewer nodes than the largest ends with NO_NODE.
    nodes: Array

    @classmethod
    def blank(cls, networks: int, inputs: int, outputs: int, hidden: int = 0) -> Self:
        return cls(
            weights=np.zeros((networks, inputs + hidden, outputs + hidden)),
            biases=np.zeros((networks, outputs + hidden)),
            nodes=np.full((networks, hidden), NO_NODE),
        )

    @classmethod
    def joined(cls, parts: Sequence["Population"]) -> Self:
        """The networks of populations that evolved apart, and so share no hidden node."""
        hidden = max(part.hidden for part in parts)
        whole = cls.blank(sum(map(len, parts)), parts[0].inputs, parts[0].outputs, hidden)
        start = 0
        for part in parts:
            networks, (rows, columns) = slice(start, start + len(part)), part.weights.shape[1:]
            renamed = part.nodes + whole.nodes.max(initial=NO_NODE) + 1
            whole.weights[networks, :rows, :columns] = part.weights
            whole.biases[networks, :columns] = part.biases
            whole.nodes[networks, : part.hidden] = np.where(part.nodes == NO_NODE, NO_NODE, renamed)
            start += len(part)
        return whole

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def hidden(self) -> int:
        return self.nodes.shape[1]

    @property
    def inputs(self) -> int:
        return self.weights.shape[1] - self.hidden

    @property
    def outputs(self) -> int:
        return self.weights.shape[2] - self.hidden

    def take(self, networks: Array) -> Self:
        return replace(
            self,
            weights=self.weights[networks],
            biases=self.biases[networks],
            nodes=self.nodes[networks],
        )

    def compiled(self, task: Task) -> "PolicyNetworks":
        return PolicyNetworks(
            inputs=self.inputs,
            outputs=self.outputs,
            weights=np.ascontiguousarray(self.weights, float),
            biases=np.ascontiguousarray(self.biases, float),
            sizes=(self.nodes != NO_NODE).sum(axis=1),
            scale=input_scale(task),
        )

    def evaluate(self, task: Task, states: Array, network: int = 0) -> Array:
        """One network's outputs in each of `states`."""
        states = np.reshape(states, (len(states), self.inputs))
        return tabulate(self.take(np.array([network])).compiled(task), states, self.outputs)


def input_scale(task: Task) -> Array:
    """What each variable is multiplied by. One without bounds is left as it is."""
    largest = np.array([max(abs(v.low), abs(v.high)) for v in task.variables], float)
    return 1 / np.where(np.isfinite(largest) & (largest > 0), largest, 1.0)


class InitialPopulation(Record):
    """The networks from which evolution starts, repeated or cut to the size of its population."""

    population: Population

    prior_kind: ClassVar[str] = "population"


class PolicyNetworks(ValueFunction):
    """A population as compiled code runs it.

    Its values are the first network's outputs, which rank actions but predict no return.
    """

    inputs: Constant[int]
    outputs: Constant[int]
    weights: Array
    biases: Array
    sizes: Array  # the hidden nodes of each network
    scale: Buffer
    signal: Buffer = field(init=False)  # of the inputs and the hidden nodes

    def __post_init__(self) -> None:
        self.signal = np.zeros(self.weights.shape[1])

    def activate(self, network: int, state: Array, q: Buffer) -> None:
        """Write a network's outputs into `q`."""
        weights, biases = self.weights[network], self.biases[network]
        for i in range(self.inputs):
            self.signal[i] = state[i] * self.scale[i]
        for h in range(self.sizes[network]):
            total = biases[self.outputs + h]
            for i in range(self.inputs + h):
                total += weights[i, self.outputs + h] * self.signal[i]
            self.signal[self.inputs + h] = 1 / (1 + math.exp(min(-5 * total, 60.0)))
        for a in range(self.outputs):
            q[a] = biases[a]
        for i in range(self.inputs + self.sizes[network]):
            signal = self.signal[i]
            for a in range(self.outputs):
                q[a] += weights[i, a] * signal

    def values(self, agent: int, state: Array, q: Buffer) -> None:
        self.activate(0, state, q)
