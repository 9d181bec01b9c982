"""Policy search with NEAT: a network's fitness is its mean return over a few episodes.

The networks of a generation take turns, an episode each, in the one interaction loop. Every such
episode counts against the budget and appears in the learning curve. Greedy evaluation follows
the fittest network of the last whole generation.
"""

from contextlib import closing
from dataclasses import field, replace

import numpy as np

from headstart.approximators.base import Approximator, ValueFunction
from headstart.core.compile.compiler import Buffer, Local
from headstart.core.errors import require
from headstart.core.random import Random
from headstart.core.records import Array, Count
from headstart.core.task import Task
from headstart.learners.agent import Agent
from headstart.learners.base import Budget, Experience, Learner
from headstart.learners.loop import complete, experience, prepare
from headstart.learners.neat.evolution import Evolution, Genetics
from headstart.learners.neat.imitation import imitate
from headstart.learners.neat.population import (
    NO_NODE,
    InitialPopulation,
    PolicyNetworks,
    Population,
)
from headstart.learners.prior import AnyPrior, Prior

GENERATIONS = ("generation", "best_fitness", "mean_fitness", "species", "hidden_nodes")


class Trials(Agent):
    """Gives each of a generation's networks an episode in turn, and adds up their returns.

    All of a task's agents share the network.
    """

    guide: Prior = field(default_factory=Prior)
    networks: PolicyNetworks = field(init=False)  # the generation, and then the champion
    size: int = field(init=False, default=0)
    turn: int = field(init=False, default=0)
    totals: Buffer = field(init=False)
    q: Local[Buffer] = field(init=False)

    def __post_init__(self) -> None:
        self.q = np.zeros(self.actions)

    def enter(self, task: Task, generation: Population, champion: Population) -> None:
        """Begin a generation. The champion takes no turn, and plays the greedy episodes."""
        self.networks = Population.joined([generation, champion]).compiled(task)
        self.size, self.turn, self.totals = len(generation), 0, np.zeros(len(generation))

    def act(self, task: Task, state: Array, rng: Random) -> int:
        action = self.follow(self.turn, task, state, rng)
        return self.guide.advise(task.actor(), state, self.q, action, rng)

    def exploit(self, task: Task, state: Array, rng: Random) -> int:
        return self.follow(self.size, task, state, rng)

    def follow(self, network: int, task: Task, state: Array, rng: Random) -> int:
        self.networks.activate(network, state, self.q)
        self.mask(task, state, self.q)
        return self.greedy(task, state, self.q, rng)

    def score(self, total: float) -> None:
        self.guide.score(total)
        self.totals[self.turn] += total
        self.turn = (self.turn + 1) % self.size


class Neat(Genetics, Learner):
    """The solution is the last `Population` that was scored in full, with the fittest first."""

    episodes_per_network: Count = 5

    takes = ("population", "choices", "guide")
    offers = ("preferences", "policy", "transitions", "population")

    @property
    def compared_episodes(self) -> int:
        return self.population * self.episodes_per_network

    def check(self, task: Task, approximator: Approximator) -> None:
        require("neat", "neat")

    def learn(
        self, task: Task, approximator: Approximator, prior: AnyPrior, budget: Budget, rng: Random
    ) -> Experience:
        start = prior.population if isinstance(prior, InitialPopulation) else None
        inputs, actions = len(task.variables), len(task.actions)
        evolution = Evolution(self, inputs, actions, rng.spawn("evolution"), start)
        ranked = generation = evolution.networks()
        agent = Trials(actions=actions, guide=prior if isinstance(prior, Prior) else Prior())
        with closing(prepare(task, agent, budget, rng)) as run:
            last, rows = run.episodes, []
            while True:
                agent.enter(task, generation, ranked.take(np.arange(1)))
                end = run.training.episodes + len(generation) * self.episodes_per_network
                run.episodes = min(end, last)
                complete(run)
                if run.training.episodes < end:
                    break
                fitness = agent.totals / self.episodes_per_network
                ranked = generation.take(np.argsort(-fitness, kind="stable"))
                species, hidden = len(evolution.species.species), np.sum(ranked.nodes[0] != NO_NODE)
                rows.append((evolution.generation, fitness.max(), fitness.mean(), species, hidden))
                if end == last or run.training.finished:
                    break
                evolution.breed(fitness)
                generation = evolution.networks()
        table = {name: np.array([row[i] for row in rows]) for i, name in enumerate(GENERATIONS)}
        solution = ranked if budget.keep_solution else None
        return replace(experience(task, run), solution=solution, tables={"generations": table})

    def imitating(
        self, task: Task, states: Array, choices: Array
    ) -> tuple[AnyPrior, ValueFunction]:
        network = imitate(task, states, choices)
        return InitialPopulation(population=network), network.compiled(task)

    def uninformed(
        self, task: Task, approximator: Approximator, level: float, rng: Random
    ) -> Population:
        return Evolution(self, len(task.variables), len(task.actions), rng).networks()
