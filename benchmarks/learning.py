"""Learning speed against tuned C and JAX, and memory against the number of replicates.

    python benchmarks/learning.py [1 2 3]

Needs gcc, and JAX for its rows. Everything is timed in turn, several times, and medians are
compared. `episodes` is the mean number finished by a seed: equal work gives like counts.
"""

import contextlib
import ctypes
import io
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import headstart

ROUNDS = 3
CAR = (
    "transfer_method=none domain.max_steps=null domain.start_spread=0.1 target.evaluate_every=null "
    "learner.step_size=0.2 learner.epsilon=0.1 learner.epsilon_decay=1 learner.initial_value=0 "
    "approximator.tiles=8"
)
GRID = "learner.step_size=0.1 learner.epsilon=0.1 learner.initial_value=0"
WORKLOADS = {  # settings, steps a seed, seeds
    1: (f"domain=gridworld {GRID}", 100_000, 4000),
    2: (f"domain=mountain_car {CAR} learner.trace_decay=0.9 approximator.tilings=8", 100_000, 1000),
    3: (f"domain=mountain_car_3d {CAR} learner.trace_decay=0.95", 200_000, 200),
}
QUIET = "figures=false tracking=false placebo=false"


def ours(settings, steps, seeds, threads):
    """All of `headstart.run` but figures and MLflow: composing, learning, storing and analysing."""

    def learn():
        with contextlib.redirect_stdout(io.StringIO()):
            sizes = f"target.steps={steps} replicates={seeds} threads={threads}"
            results = headstart.run(f"{settings} {sizes} {QUIET}")
        (curves,) = results.curves.values()
        return seeds, statistics.mean(len(curve.lengths) for curve in curves.values())

    return learn


def tuned_c(workload, steps, seeds):
    with TemporaryDirectory() as folder:
        source, library = Path(__file__).parent / "peers" / "learners.c", Path(folder) / "peer.so"
        flags = [
            "-O3",
            "-march=native",
            "-ffinite-math-only",
            "-fno-signed-zeros",
            "-shared",
            "-fPIC",
            f"-DWORKLOAD={workload}",
        ]
        subprocess.run(["gcc", *flags, source, "-o", library, "-lm"], check=True)
        learn = ctypes.CDLL(str(library)).learn
    learn.restype, learn.argtypes = ctypes.c_long, [ctypes.c_long] * 2
    return lambda: (seeds, learn(seeds, steps) / seeds)


def timed(learn):
    """Its seconds and what it returns, in an empty folder so that it finds nothing stored."""
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        start = time.perf_counter()
        answer = learn()
        return time.perf_counter() - start, *answer


def race(workload):
    settings, steps, seeds = WORKLOADS[workload]
    timed(ours(settings, 10, 2, 1))  # compiled before the clock starts, as the peers are
    entrants = {
        "C, one core": (steps, tuned_c(workload, steps, seeds // 40 * 8)),
        "Headstart, one thread": (steps, ours(settings, steps, seeds, 1)),
        "Headstart, two threads": (steps, ours(settings, steps, seeds, 2)),
    }
    if workload == 1:  # a seed of W1 takes about a millisecond, so its fixed costs show
        for threads, name in ((1, "one thread"), (2, "two threads")):
            entrants[f"the same, 10× the steps, {name}"] = (
                10 * steps,
                ours(settings, 10 * steps, seeds // 10, threads),
            )
    if find_spec("jax"):
        from peers import jax_learners

        fewer = steps // 4 if workload == 3 else steps  # its speed does not depend on progress
        entrants["JAX, two cores"] = fewer, jax_learners.prepare(workload, fewer)

    speeds, episodes = {name: [] for name in entrants}, {}
    for _ in range(ROUNDS):
        for name, (length, learn) in entrants.items():
            seconds, count, episodes[name] = timed(learn)
            speeds[name].append(count * length / seconds / 1e6)
    median = {name: statistics.median(values) for name, values in speeds.items()}
    print(f"\nW{workload:<36} M steps/s  episodes   × C  × JAX  × one thread")
    for name, speed in median.items():
        against = ("C, one core", "JAX, two cores", "Headstart, one thread")
        c, jax, one = (speed / median.get(peer, float("nan")) for peer in against)
        print(f"{name:<37} {speed:9.2f} {episodes[name]:9.0f} {c:5.2f} {jax:6.1f} {one:13.2f}")


def peak_megabytes(replicates):
    settings, steps, _ = WORKLOADS[3]
    words = f"{settings} target.steps={steps} replicates={replicates} threads=2 {QUIET}".split()
    script = "import headstart, resource, sys; headstart.run(sys.argv[1:]); "
    script += "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-c", script, *words, f"output_dir={folder}"]
        return int(subprocess.check_output(command, stderr=subprocess.DEVNULL).split()[-1]) / 1024


if __name__ == "__main__":
    chosen = [int(word) for word in sys.argv[1:]] or list(WORKLOADS)
    if 3 in chosen:  # first, because a child's peak starts at the size of its parent
        _, few, many = map(peak_megabytes, (1, 30, 300))  # the first fills the compile cache
        print(f"W3 peak memory: {few:.0f} MB for 30 replicates, {many / few:.2f}× that for 300")
    for each in chosen:
        race(each)
