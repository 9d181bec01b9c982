import gc
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import neat
import numpy as np
import pytest
from scipy.special import expit

from headstart.approximators.tiles import Tiles
from headstart.core.random import Random
from headstart.domains.job_scheduling import JobScheduling
from headstart.learners.base import Budget
from headstart.learners.neat.evolution import Evolution
from headstart.learners.neat.learner import Neat
from headstart.learners.neat.population import InitialPopulation, Population
from headstart.learners.prior import Prior

TASK = JobScheduling(types=(1, 3))
STATES = np.random.default_rng(0).uniform(0, 30, (20, 8))
GROWING = Neat(
    population=10, episodes_per_network=2, add_node=0.8, add_link=0.9, compatibility_threshold=1.5
)


def learn(budget, learner=GROWING, prior=None, seed=0):
    return learner.learn(TASK, Tiles(), prior or Prior(), budget, Random(seed=seed))


def evolved(start=None):
    evolution, rng = Evolution(GROWING, 8, 8, Random(), start), np.random.default_rng(0)
    for _ in range(25):
        evolution.breed(np.array([len(g.nodes) + rng.random() for g in evolution.genomes.values()]))
    return evolution


def test_compiled_networks_compute_what_neat_pythons_do():
    # The second round starts from arrays, as transfer does.
    evolution = evolved(start=evolved().networks())
    population = evolution.networks()
    assert population.weights[:, 8:, 8:].any(), "no hidden node feeds another"
    for n, genome in enumerate(evolution.genomes.values()):
        network = neat.nn.FeedForwardNetwork.create(genome, evolution.config)
        expected = [network.activate(state / 100) for state in STATES]
        assert expit(5 * population.evaluate(TASK, STATES, n)) == pytest.approx(np.array(expected))


def test_our_genome_breeds_the_children_that_neat_pythons_own_does(monkeypatch):
    def weights():
        evolution = Evolution(replace(GROWING, mutation_power=30.0), 3, 2, Random())
        for _ in range(25):
            evolution.breed(abs(evolution.networks().weights).sum(axis=(1, 2)))
        return evolution.networks().weights

    ours = weights()
    assert (ours.min(), ours.max()) == (-30, 30) and gc.isenabled()
    monkeypatch.setattr("headstart.learners.neat.breeding.Genome", neat.DefaultGenome)
    assert np.array_equal(weights(), ours)


def test_a_population_of_many_small_species_keeps_its_size():
    evolution = Evolution(Neat(population=30, compatibility_threshold=0.4), 2, 3, Random())
    assert len(evolution.species.species) > 20
    evolution.breed(100.0 * (np.arange(30) == 0))
    assert len(evolution.networks()) == 30


def test_a_population_comes_back_from_genomes_unchanged():
    before = evolved().networks()
    after = Evolution(GROWING, 8, 8, Random(), before).networks()
    for n in range(len(before)):
        assert after.evaluate(TASK, STATES, n) == pytest.approx(before.evaluate(TASK, STATES, n))


def test_joined_populations_keep_their_outputs_and_share_no_node():
    first, second = evolved().networks(), Population.blank(1, 8, 8)
    whole = Population.joined([first, second, first])
    assert (whole.evaluate(TASK, STATES, -1) == first.evaluate(TASK, STATES, -1)).all()
    assert set(whole.nodes[:10].flat) & set(whole.nodes[11:].flat) <= {-1}


def test_fitness_is_the_mean_return_of_a_networks_own_episodes():
    experience = learn(Budget(episodes=47))
    returns, table = experience.episodes["return"], experience.tables["generations"]
    assert (len(returns), experience.steps) == (47, 47 * 200)
    fitness = returns[:40].reshape(2, 2, 10).mean(axis=1)
    assert table["best_fitness"] == pytest.approx(fitness.max(axis=1))


def test_the_fittest_network_leads_the_solution_and_plays_the_greedy_episodes():
    start = Population.blank(10, 8, 8)
    start.biases[:] = [0, 1, 2, 3, 0, 1, 2, 3]  # the oldest first: about -10,000
    start.biases[6] = [0, 0, 2, 1, 4, 3, -1, -1]  # the urgent first: about -5,000
    budget = Budget(episodes=25, evaluate_every=1)
    experience = learn(budget, prior=InitialPopulation(population=start))
    assert (experience.solution.biases[0] == start.biases[6]).all()
    greedy = experience.evaluations["return"]
    assert greedy[:20].mean() < -9000 and greedy[20:].mean() > -6000


def test_a_budget_in_steps_is_kept():
    experience = learn(Budget(steps=5050))
    assert (experience.steps, len(experience.episodes["return"])) == (5050, 25)


def test_evolution_improves_the_schedule():
    returns = learn(Budget(episodes=800), Neat(population=20)).episodes["return"]
    assert returns[-100:].mean() > returns[:100].mean() + 2500


def test_results_depend_neither_on_threads_nor_on_the_random_module():
    def curve(seed):
        return learn(Budget(episodes=120), seed=seed).episodes["return"].tolist()

    def meddle():
        while not done.wait(1e-4):
            random.random()

    state = random.getstate()
    alone = list(map(curve, range(3)))
    assert random.getstate() == state and neat.genes.random is random.random
    assert alone[0] != alone[1]
    done, interval = threading.Event(), sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(4) as pool:
        pool.submit(meddle)
        try:
            assert list(pool.map(curve, range(3))) == alone
        finally:
            done.set()
            sys.setswitchinterval(interval)
