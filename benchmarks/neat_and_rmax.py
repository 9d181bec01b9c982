"""NEAT's evaluation against neat-python's network class, and Fitted R-max's growth, on one core.

    OMP_NUM_THREADS=1 python benchmarks/neat_and_rmax.py

NEAT: a generation of evolved job-scheduling networks is scored both ways, from genomes to
fitness. neat-python is timed on its networks alone, in the states that ours met, so it is not
charged for the task or for choosing an action.

Fitted R-max: the time of a step, planning included, as the instances grow tenfold.
"""

import time

import neat

from headstart.core.random import Random
from headstart.domains.job_scheduling import JOBS, JobScheduling
from headstart.domains.mountain_car import MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.loop import complete, interact, prepare
from headstart.learners.neat.evolution import Evolution
from headstart.learners.neat.learner import Neat, Trials
from headstart.learners.neat.population import input_scale
from headstart.learners.prior import Prior


def seconds(function, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def neat_evaluation(episodes):
    task, learner = JobScheduling(), Neat()
    size, cells = learner.population, len(task.actions)
    evolution = Evolution(learner, cells, cells, Random())

    def ours(transitions=0):
        generation = evolution.networks()
        agent = Trials(actions=cells)
        agent.enter(task, generation, generation.take([0]))
        budget = Budget(episodes=size * episodes, transitions=transitions)
        return interact(task, agent, budget, Random())

    for _ in range(10):
        evolution.breed(ours().solution.totals)
    states = ours(transitions=size * episodes * JOBS).transitions.states * input_scale(task)
    inputs = states.reshape(episodes, size, JOBS, cells).swapaxes(0, 1).reshape(size, -1, cells)

    theirs = 0.0
    for genome, rows in zip(evolution.genomes.values(), inputs, strict=True):
        rows = rows.tolist()
        start = time.process_time()
        network = neat.nn.FeedForwardNetwork.create(genome, evolution.config)
        for row in rows:
            network.activate(row)
        theirs += time.process_time() - start
    compiled, steps = seconds(ours, 5), len(states)
    fitness = ours().solution.totals
    breeding = seconds(lambda: evolution.breed(fitness), 5)
    print(
        f"{episodes:3} episodes a network: neat-python {theirs / steps * 1e6:.1f} µs a step, "
        f"ours {compiled / steps * 1e6:.3f} µs: {theirs / compiled:.0f}×. "
        f"Breeding takes {breeding / compiled:.1f}× our evaluation."
    )


def rmax_growth():
    # Random starts keep the agent meeting new states, instead of repeating one episode.
    task, learner = MountainCar3D(start_spread=0.5), FittedRmax(neighbours=4)
    interact(task, learner.agent(task, Prior()), Budget(episodes=1), Random())
    run, total = prepare(task, learner.agent(task, Prior()), Budget(episodes=0), Random()), 0.0
    for instances in (10**4, 10**5, 10**6):
        while run.training.steps < instances:
            run.episodes += max(1, (instances - run.training.steps) // 2000)
            total += seconds(lambda: complete(run, chunk=10_000))
        steps = run.training.steps
        print(f"{steps:9,} instances: {total:.2f} s in all, {total / steps * 1e6:.1f} µs a step")


if __name__ == "__main__":
    for episodes in (5, 20):
        neat_evaluation(episodes)
    rmax_growth()
