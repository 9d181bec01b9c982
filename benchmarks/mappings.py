"""The time that learning a mapping takes, beside one run of learning the target from scratch.

    OMP_NUM_THREADS=1 python benchmarks/mappings.py

The time covers the random actions, the model and the search. The source is learned beforehand,
and a first call of everything leaves compiling out. Each figure is the median of three.
"""

import math
import statistics
import time
from collections.abc import Callable

from headstart.core.random import Random
from headstart.pipeline import Arm, no_cache
from headstart.study.build import build
from headstart.study.config import Composer

KEEPAWAYS = [f"keepaway_{n}v{n - 1}" for n in range(4, 8)]


def seconds(prepare: Callable[[int], Callable[[], object]]) -> float:
    times = []
    for seed in range(4):
        work = prepare(seed)
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times[1:])


def compare(composer: Composer, domain: str, mapping: str, **more: object) -> None:
    def arm(**overrides: object) -> Arm:
        return build(composer, composer.compose({"domain": domain} | overrides)).arm

    transfer, scratch = arm(mapping=mapping, **more), arm(transfer_method="none")

    def find(seed: int) -> Callable[[], object]:
        context = transfer.context(transfer.domain, Random(seed=seed), no_cache)
        assert context.sources[0].experience
        return lambda: context.mappings

    finding = seconds(find)
    learning = seconds(lambda seed: lambda: scratch.replicate(seed, 0))
    n, m = len(transfer.domain.names), len(transfer.sources[0].domain.names)
    size = f"{m}^{n} = 1e{n * math.log10(m):.0f}"
    times = f"{finding:8.3f} {learning:8.3f} {finding / learning:5.2f}"
    print(f"{domain:16} {mapping:13} {size:>14} {times}", flush=True)


if __name__ == "__main__":
    composer = Composer()
    print(
        f"{'target':16} {'mapping':13} {'state mappings':>14} {'find, s':>8} {'scratch':>8} ratio"
    )
    for mapping in ("master", "master_paper", "classifier"):
        compare(composer, "mountain_car_3d", mapping)
    for domain in KEEPAWAYS:  # the search does not use what the source learned
        compare(composer, domain, "master", **{"source.episodes": 0})
