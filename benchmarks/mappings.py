"""The time that learning a mapping takes, beside one run of learning the target from scratch.

    OMP_NUM_THREADS=1 python benchmarks/mappings.py

The time covers the random actions, the model and the search. A source that is needed is learned
beforehand, and a first call leaves compiling out. Each figure is the median of three, in CPU time.
"""

import math
import statistics
import time
from collections.abc import Callable
from functools import cache

from headstart.config.build import build
from headstart.config.composer import Composer
from headstart.core.random import Random
from headstart.mappings.context import Context
from headstart.pipeline import Arm, no_cache

COMPOSER = Composer()
SHUFFLES = 25


def arm(domain: str, **overrides: object) -> Arm:
    return build(COMPOSER, COMPOSER.compose({"domain": domain} | overrides)).arm


def context(transfer: Arm, seed: int) -> Context:
    rng = Random(seed=seed)
    return transfer.context(transfer.domain.sample(rng), rng, no_cache)


def seconds(work: Callable[[int], object]) -> float:
    times = []
    for seed in range(4):
        start = time.process_time()
        work(seed)
        times.append(time.process_time() - start)
    return statistics.median(times[1:])


@cache
def scratch_seconds(domain: str) -> float:
    scratch = arm(domain, transfer_method="none")
    return seconds(lambda seed: scratch.replicate(seed, 0))


def compare(domain: str, mapping: str, yardstick: str, learn_source: bool = False) -> None:
    contexts = [context(arm(domain, mapping=mapping), seed) for seed in range(4)]
    if learn_source:
        assert all(one.sources[0].experience for one in contexts)
    finding = seconds(lambda seed: contexts[seed].mappings)
    n, m = len(contexts[0].task.names), len(contexts[0].sources[0].task.names)
    print(
        f"{domain}, {mapping}: {m}^{n} = 10^{n * math.log10(m):.0f} state mappings in "
        f"{finding:.3f} s, {finding / scratch_seconds(yardstick):.2f} of a {yardstick} scratch run",
        flush=True,
    )


def planted_shuffles() -> None:
    overrides = {"target.shuffle": True, "mapping.match_widths": False}
    transfer = arm("keepaway_3v2", transfer_method="q_reuse", mapping="master", **overrides)
    recovered = 0
    for seed in range(SHUFFLES):
        found = context(transfer, seed)
        table = found.mappings[0].table(found.task, found.sources[0].task)
        recovered += (table["target"] == table["source"]).all()
    print(f"keepaway_3v2: {recovered} of {SHUFFLES} shuffles of all variables and actions undone")


if __name__ == "__main__":
    for mapping in ("master", "master_paper", "classifier"):
        compare("mountain_car_3d", mapping, "mountain_car_3d_paper", learn_source=True)
    for keepers in range(4, 8):
        compare(f"keepaway_{keepers}v{keepers - 1}", "master", "keepaway_4v3")
    planted_shuffles()
