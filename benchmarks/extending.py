"""What a user's own domain and a Gymnasium environment cost, as ratios of CPU time within one run.

python benchmarks/extending.py
"""

import inspect
import random
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from types import ModuleType

import gymnasium

from headstart import Random
from headstart.approximators.table import Table
from headstart.approximators.tiles import Tiles
from headstart.domains import gridworld, mountain_car
from headstart.interop.gymnasium.domain import Gymnasium
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import QLearning, Sarsa

ROUNDS = 7
RIVER = (Path(__file__).parents[1] / "examples" / "river.py").read_text()


def loaded(name, source):
    """Source as a module. Only its name decides whether it is compiled as ours or as a user's."""
    sys.modules[name] = module = ModuleType(name)
    exec(source, vars(module))
    return module


def learn(task, learner, approximator, steps):
    learner.learn(task, approximator, Prior(), Budget(steps=steps, keep_solution=False), Random())


def plain_loop(steps):
    """Q-learning as it is usually written, but on lists, which are quicker than NumPy here."""
    env, rng = gymnasium.make("FrozenLake-v1"), random.Random(0)
    q = [[0.0] * 4 for _ in range(16)]
    state, _ = env.reset(seed=0)
    for _ in range(steps):
        row = q[state]
        action = rng.randrange(4) if rng.random() < 0.1 else row.index(max(row))
        state, reward, terminated, truncated, _ = env.step(action)
        row[action] += 0.1 * (reward + 0.99 * max(q[state]) * (not terminated) - row[action])
        if terminated or truncated:
            state, _ = env.reset()


def nanoseconds(*runs):
    """For each (function, steps), the median time of a step. The runs take turns."""
    times = [[] for _ in runs]
    for _ in range(ROUNDS + 1):  # the first round compiles
        for samples, (function, steps) in zip(times, runs, strict=True):
            start = time.process_time()
            function(steps)
            samples.append((time.process_time() - start) / steps * 1e9)
    return [median(samples[1:]) for samples in times]


print(f"{'ns per step':<24}{'built in':>10}{'hers':>10}{'ratio':>8}")
for name, source, learner, approximator, steps in (
    ("River", RIVER, Sarsa(), Table(), 5_000_000),
    ("Gridworld", inspect.getsource(gridworld), QLearning(), Table(), 5_000_000),
    ("MountainCar", inspect.getsource(mountain_car), Sarsa(trace_decay=0.9), Tiles(), 500_000),
):
    tasks = [getattr(loaded(f"{owner}.{name}", source), name)() for owner in ("headstart", "her")]
    ours, hers = nanoseconds(*((partial(learn, t, learner, approximator), steps) for t in tasks))
    print(f"{name:<24}{ours:>10.1f}{hers:>10.1f}{hers / ours:>8.2f}", flush=True)

lakes = [Gymnasium(id="FrozenLake-v1", use_table=use).sample(Random()) for use in (True, False)]
table, stepped, plain = nanoseconds(
    (partial(learn, lakes[0], QLearning(), Table()), 5_000_000),
    (partial(learn, lakes[1], QLearning(), Table()), 20_000),
    (plain_loop, 20_000),
)
print(f"\n{'FrozenLake':<24}{'ns':>10}{'speed-up':>10}")
for name, cost in (("plain loop", plain), ("from its table", table), ("stepped", stepped)):
    print(f"{name:<24}{cost:>10.1f}{plain / cost:>10.2f}")
