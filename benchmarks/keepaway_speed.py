"""Simulator cycles a second on one core, with learning: python benchmarks/keepaway_speed.py

Each row is the best of three runs of five simulator hours from scratch, at the usual settings,
in processor time and after compilation. The rows take turns, so that they share any drift.
"""

import time

from headstart.approximators.network import Network
from headstart.approximators.rbf import Rbf
from headstart.approximators.tiles import Tiles
from headstart.core.random import Random
from headstart.domains.keepaway.task import Keepaway
from headstart.learners.base import Budget
from headstart.learners.prior import Prior
from headstart.learners.td import Sarsa

CYCLES = 180_000
APPROXIMATORS = {
    "tiles": Tiles(tilings=32, tiles=None, joint=False),
    "rbf": Rbf(tiles=None, centres=4, sigma=0.25, joint=False),
    "network": Network(hidden=30),
}
ROWS = [(keepers, "tiles") for keepers in range(3, 8)] + [(4, "rbf"), (4, "network")]


def speed(keepers: int, approximator: str, cycles: int) -> float:
    task = Keepaway(keepers=keepers, takers=keepers - 1)
    learner = Sarsa(step_size=0.125, epsilon=0.01)
    budget, start = Budget(steps=cycles), time.process_time()
    experience = learner.learn(task, APPROXIMATORS[approximator], Prior(), budget, Random())
    return experience.steps / (time.process_time() - start)


def main() -> None:
    best = dict.fromkeys(ROWS, 0.0)
    for cycles in (1, CYCLES, CYCLES, CYCLES):  # the first round compiles
        for row in ROWS:
            best[row] = max(best[row], speed(*row, cycles))
    print("task  approximator  cycles a second  against 4v3 with tiles")
    for (keepers, approximator), rate in best.items():
        ratio = rate / best[4, "tiles"]
        print(f"{keepers}v{keepers - 1}   {approximator:12}  {rate:15,.0f}  {ratio:22.2f}")


if __name__ == "__main__":
    main()
