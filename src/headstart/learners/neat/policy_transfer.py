"""Policy transfer (Taylor, Whiteson & Stone 2007): evolution goes on from the source's networks.

Each network gets the target's inputs and outputs, and keeps its hidden nodes. With ψ the mapping
on inputs and outputs and the identity on hidden nodes,

    w_target(i → j) = w_source(ψ(i) → ψ(j)).

An input that maps to several variables gets the sum of their links, and an output that maps to
several actions their weighted mean. What is unmapped gets random direct links, as from scratch.
"""

import numpy as np
from scipy.linalg import block_diag

from headstart.core.mapping import UNMAPPED, Mapping
from headstart.learners.neat.learner import Neat
from headstart.learners.neat.population import InitialPopulation, Population
from headstart.learners.prior import AnyPrior, Prior
from headstart.mappings.context import Context
from headstart.transfer.base import TransferMethod


def translate(
    source: Population, mapping: Mapping, inputs: int, spread: float, rng: np.random.Generator
) -> Population:
    """The networks for a target with `inputs` variables. Random links have deviation `spread`."""
    variables = np.zeros((inputs, source.inputs))
    views, theirs = np.nonzero(mapping.variables != UNMAPPED)
    variables[mapping.variables[views, theirs], theirs] = 1
    actions = mapping.actions.sum(axis=0)
    shares = actions.sum(axis=1, keepdims=True)
    actions = actions / np.where(shares == 0, 1, shares)

    same = np.eye(source.hidden)
    rows, columns = block_diag(variables, same), block_diag(actions, same)
    weights, biases = rows @ source.weights @ columns.T, source.biases @ columns.T

    new_inputs, new_outputs = variables.sum(axis=1) == 0, shares[:, 0] == 0
    starts, ends = np.nonzero(new_inputs[:, None] | new_outputs)
    weights[:, starts, ends] = rng.normal(0, spread, (len(source), len(starts)))
    biases[:, np.flatnonzero(new_outputs)] = rng.normal(0, spread, (len(source), new_outputs.sum()))
    return Population(weights=weights, biases=biases, nodes=source.nodes)


class PolicyTransfer(TransferMethod):
    needs = gives = ("population",)
    shares = ("learner",)

    def prior(self, context: Context) -> AnyPrior:
        """Each source that the mapping uses gives an equal share of networks, fittest first."""
        learner, rng = context.learner, context.rng.spawn("new links").numpy()
        assert isinstance(learner, Neat)
        used = [(source.experience.solution, mapping) for source, mapping in context.used_sources()]
        parts = []
        for index, (population, mapping) in enumerate(used):
            assert isinstance(population, Population)
            share = len(range(index, learner.population, len(used)))
            fittest = population.take(np.arange(share) % len(population))
            inputs = len(context.task.variables)
            parts.append(translate(fittest, mapping, inputs, learner.initial_spread, rng))
        return InitialPopulation(population=Population.joined(parts)) if parts else Prior()
