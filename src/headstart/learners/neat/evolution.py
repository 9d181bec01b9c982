"""NEAT's genetic algorithm (Stanley & Miikkulainen 2002), as neat-python implements it.

neat-python mutates, crosses, speciates and selects. This module gives it its settings and a
random stream of its own, and converts between its genomes and a `Population`.
"""

import gc
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import count
from types import SimpleNamespace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from headstart.core.errors import require
from headstart.core.random import Random
from headstart.core.records import Array, Count, NonNegative, Positive, Probability, Record
from headstart.learners.neat.population import NO_NODE, Population

LARGEST_WEIGHT = 30.0
DRAWING_MODULES = (
    "neat.attributes",
    "neat.genes",
    "neat.genome",
    "neat.reproduction",
    "headstart.learners.neat.breeding",
)

_turn = threading.Lock()


class Genetics(Record):
    """How one generation makes the next."""

    population: Annotated[int, Field(ge=2, le=100_000)] = 50
    survival: Annotated[float, Field(gt=0, le=1)] = 0.2  # the share of a species that breeds
    initial_spread: NonNegative = 1.0  # the standard deviation of a new weight or bias
    mutation_rate: Probability = 0.9  # for each weight and bias
    mutation_power: NonNegative = 0.25  # the standard deviation of a mutation
    add_node: Probability = 0.02  # for each child
    add_link: Probability = 0.1
    compatibility_threshold: Positive = 1.5  # the genetic distance that founds a species
    stagnation: Count = 15  # generations without progress, after which a species dies


@contextmanager
def drawing_from(stream: random.Random) -> Iterator[None]:
    """Make neat-python draw from `stream`, and from nothing that another thread can touch.

    Seeding the `random` module would not do, since any library may draw from it meanwhile.
    """
    with _turn:
        replaced = [
            (module, name, value)
            for module in map(sys.modules.get, DRAWING_MODULES)
            for name, value in vars(module).items()
            if value is random or isinstance(getattr(value, "__self__", None), random.Random)
        ]
        try:
            for module, name, value in replaced:
                setattr(module, name, stream if value is random else getattr(stream, name))
            yield
        finally:
            for module, name, value in replaced:
                setattr(module, name, value)


@contextmanager
def without_collection() -> Iterator[None]:
    """Genes form no cycles, but so many new objects would set off the collector again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def configuration(genetics: Genetics, inputs: int, outputs: int) -> Any:
    """What `neat.Config` would hold, which itself can only be read from a file."""
    neat = require("neat", "neat")
    from headstart.learners.neat.breeding import Genome  # it needs the extra

    evolving = {
        "init_mean": 0.0,
        "init_stdev": genetics.initial_spread,
        "mutate_rate": genetics.mutation_rate,
        "mutate_power": genetics.mutation_power,
        "replace_rate": 0.0,
        "min_value": -LARGEST_WEIGHT,
        "max_value": LARGEST_WEIGHT,
    }
    constant = evolving | {"init_mean": 1.0, "init_stdev": 0.0, "mutate_rate": 0.0}
    attributes: dict[str, dict[str, Any]] = {
        "weight": evolving,
        "bias": evolving,
        "response": constant,
        "enabled": {"default": "true", "mutate_rate": 0.0},
        "activation": {"default": "sigmoid", "options": "sigmoid", "mutate_rate": 0.0},
        "aggregation": {"default": "sum", "options": "sum", "mutate_rate": 0.0},
    }
    genome = {
        "num_inputs": inputs,
        "num_outputs": outputs,
        "num_hidden": 0,
        "feed_forward": "true",
        "initial_connection": "full_direct",
        "compatibility_disjoint_coefficient": 1.0,
        "compatibility_weight_coefficient": 0.5,
        "node_add_prob": genetics.add_node,
        "conn_add_prob": genetics.add_link,
        "node_delete_prob": 0.0,
        "conn_delete_prob": 0.0,
        "single_structural_mutation": "false",
    } | {f"{name}_{key}": v for name, items in attributes.items() for key, v in items.items()}
    return SimpleNamespace(
        genome_type=Genome,
        genome_config=Genome.parse_config(genome),
        species_set_config=neat.DefaultSpeciesSet.parse_config(
            {"compatibility_threshold": genetics.compatibility_threshold}
        ),
        # The best species is spared, so that the population cannot die out.
        stagnation_config=neat.DefaultStagnation.parse_config(
            {"max_stagnation": genetics.stagnation, "species_elitism": 1}
        ),
        reproduction_config=neat.DefaultReproduction.parse_config(
            {"elitism": 1, "survival_threshold": genetics.survival}
        ),
    )


class Evolution:
    """A population in the course of evolution: score `networks()`, `breed`, and repeat."""

    def __init__(
        self,
        genetics: Genetics,
        inputs: int,
        outputs: int,
        rng: Random,
        start: Population | None = None,
    ) -> None:
        neat = require("neat", "neat")
        from headstart.learners.neat.breeding import Reproduction

        self.size, self.inputs, self.outputs = genetics.population, inputs, outputs
        self.generation = 0
        self.stream = random.Random(rng.bits())
        self.config = config = configuration(genetics, inputs, outputs)
        silence = neat.reporting.ReporterSet()
        stagnation = neat.DefaultStagnation(config.stagnation_config, silence)
        self.breeder = Reproduction(config.reproduction_config, silence, stagnation)
        self.species = neat.DefaultSpeciesSet(config.species_set_config, silence)
        config.genome_config.innovation_tracker = self.breeder.innovation_tracker
        with drawing_from(self.stream), without_collection():
            if start is None:
                self.genomes = self.breeder.create_new(
                    config.genome_type, config.genome_config, self.size
                )
            else:
                genomes = [self.genome(start, n % len(start)) for n in range(self.size)]
                self.genomes = {genome.key: genome for genome in genomes}
                unused = outputs + int(start.nodes.max(initial=NO_NODE)) + 1
                config.genome_config.node_indexer = count(unused)
        self.species.speciate(config, self.genomes, 0)

    def breed(self, fitness: Array) -> None:
        """Replace the networks, whose `fitness` is given in their order, with their offspring."""
        for genome, value in zip(self.genomes.values(), fitness.tolist(), strict=True):
            genome.fitness = value
        with drawing_from(self.stream), without_collection():
            self.genomes = self.breeder.reproduce(
                self.config, self.species, self.size, self.generation
            )
        self.generation += 1
        self.species.speciate(self.config, self.genomes, self.generation)

    def networks(self) -> Population:
        hidden = max(len(genome.nodes) for genome in self.genomes.values()) - self.outputs
        population = Population.blank(len(self.genomes), self.inputs, self.outputs, hidden)
        for n, genome in enumerate(self.genomes.values()):
            links = [link for link in genome.connections.values() if link.enabled]
            before: dict[int, list[int]] = {key: [] for key in genome.nodes if key >= self.outputs}
            for start, end in genome.connections if before else ():
                if start in before and end in before:
                    before[end].append(start)
            order = list(TopologicalSorter(before).static_order())
            starts, ends = self.keys(order)
            row, column = ({key: i for i, key in enumerate(keys)} for keys in (starts, ends))
            rows = [row[link.key[0]] for link in links]
            columns = [column[link.key[1]] for link in links]
            population.weights[n, rows, columns] = [link.weight for link in links]
            population.biases[n, : len(ends)] = [genome.nodes[key].bias for key in ends]
            population.nodes[n, : len(order)] = [key - self.outputs for key in order]
        return population

    def genome(self, population: Population, n: int) -> Any:
        config = self.config.genome_config
        genome = self.config.genome_type(next(self.breeder.genome_indexer))
        hidden = [self.outputs + node for node in population.nodes[n].tolist() if node != NO_NODE]
        starts, ends = self.keys(hidden)
        for key, bias in zip(ends, population.biases[n].tolist(), strict=False):
            genome.nodes[key] = genome.create_node(config, key)
            genome.nodes[key].bias = bias
        weights = population.weights[n].tolist()
        for i, j in np.argwhere(population.weights[n]).tolist():
            genome.add_connection(config, starts[i], ends[j], weights[i][j], True)
        return genome

    def keys(self, hidden: list[int]) -> tuple[list[int], list[int]]:
        """neat-python's names for the rows and for the columns of a network's weights."""
        config = self.config.genome_config
        return config.input_keys + hidden, config.output_keys + hidden
