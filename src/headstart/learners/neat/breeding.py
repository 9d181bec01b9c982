"""The parts of neat-python that we specialise. They breed the same children as its own.

Nearly all of a genome's genes are links, for which neat-python looks up every attribute and
setting by name. Ours know theirs, and draw the same random numbers.
"""

from math import copysign
from random import gauss, random
from types import SimpleNamespace
from typing import Any

from neat.genes import DefaultConnectionGene, DefaultNodeGene
from neat.genome import DefaultGenome, DefaultGenomeConfig
from neat.reproduction import DefaultReproduction

STAYS_DISABLED = 0.75  # the chance for a link that is disabled in either parent


class Link(DefaultConnectionGene):
    """Its weight is perturbed but never replaced, and mutation leaves it enabled or disabled."""

    def __init__(
        self, key: tuple[int, int], innovation: int, weight: float = 0.0, enabled: bool = True
    ) -> None:
        self.key, self.innovation, self.weight, self.enabled = key, innovation, weight, enabled

    def crossover(self, other: "Link") -> "Link":
        weight = self.weight if random() > 0.5 else other.weight
        enabled = self.enabled if random() > 0.5 else other.enabled
        if not (self.enabled and other.enabled) and random() < STAYS_DISABLED:
            enabled = False
        return Link(self.key, self.innovation, weight, enabled)

    def mutate(self, config: Any) -> None:
        if random() < config.weight_mutate_rate:
            self.weight += gauss(0.0, config.weight_mutate_power)
            if abs(self.weight) > config.weight_max_value:
                self.weight = copysign(config.weight_max_value, self.weight)


class Genome(DefaultGenome):
    @classmethod
    def parse_config(cls, settings: dict[str, Any]) -> DefaultGenomeConfig:
        genes = {"node_gene_type": DefaultNodeGene, "connection_gene_type": Link}
        return DefaultGenomeConfig(settings | genes)

    def configure_crossover(self, first: "Genome", second: "Genome", config: Any) -> None:
        # A child has the links of its fitter parent, and so no cycle. Searching for one after
        # every link would take longer than all the rest of evolution.
        super().configure_crossover(first, second, SimpleNamespace(feed_forward=False))


class Reproduction(DefaultReproduction):
    @staticmethod
    def compute_spawn(fitness: list[float], before: list[int], size: int, least: int) -> list[int]:
        # neat-python corrects for rounding by at most one child a species, and fails where that
        # is not enough, as when many small species were each rounded up to `least`.
        spawn = DefaultReproduction.compute_spawn(fitness, before, size, least)
        while sum(fewer := [max(least, n - 1) for n in spawn]) > size and fewer != spawn:
            spawn = fewer
        return spawn
