"""How the time and memory of feature selection grow with state-action pairs and with tasks.

    OMP_NUM_THREADS=1 python benchmarks/selection.py

The tasks share their states, which have 20 binary features and 4 actions. Four features matter
across tasks, four only within a task, and the rest not at all. Memory is the peak beyond the
values given, which take 8 bytes each.
"""

import argparse
import time
import tracemalloc

import numpy as np

from headstart.core.task import Variable
from headstart.mappings.task_values import TaskValues, ValueSample
from headstart.transfer.potentials.selectors import CrossValidated, FsTek

FEATURES, ACTIONS = 20, 4
VARIABLES = [Variable(f"f{i}", 0, 1, discrete=True) for i in range(FEATURES)]
SIZES = [(10_000, 50), (100_000, 50), (100_000, 25), (100_000, 12), (1_000_000, 50)]


def samples(pairs, tasks, rng):
    n = pairs // ACTIONS
    numbers = np.sort(rng.choice(2**FEATURES, n, replace=False))
    states = (numbers[:, None] >> np.arange(FEATURES) & 1).astype(np.int8)
    shared = states[:, :4] @ rng.normal(size=(4, ACTIONS))
    own, weights = states[:, 4:8] - 0.5, np.full(n, 1 / n)
    return [
        ValueSample(states, shared + own @ rng.normal(size=(4, ACTIONS)), weights)
        for _ in range(tasks)
    ]


def measure(selector, given, rng):
    tracemalloc.start()
    start = time.process_time()
    decisions = selector.select(TaskValues.from_samples(VARIABLES, given), rng)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak, [decision.feature for decision in decisions if decision.kept]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-pairs", type=int, default=1_000_000)
    limit, rng = parser.parse_args().max_pairs, np.random.default_rng(0)
    measure(FsTek(), samples(100, 3, rng), rng)  # compiles
    print("selector            pairs  tasks  seconds  ns a value     MB  bytes a value  kept")
    for pairs, tasks in (size for size in SIZES if size[0] <= limit):
        given, n = samples(pairs, tasks, rng), pairs * tasks
        for selector in (CrossValidated(), FsTek()):
            seconds, peak, kept = measure(selector, given, rng)
            print(
                f"{type(selector).__name__:15}{pairs:10,}{tasks:7}{seconds:9.2f}"
                f"{seconds / n * 1e9:12.0f}{peak / 1e6:7.0f}{peak / n:15.1f}  {' '.join(kept)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
