"""How often 95% intervals cover the truth, and how often equal arms get a verdict.

python benchmarks/calibration.py [SIMULATIONS]
"""

import sys

import numpy as np
from scipy import integrate, stats

from headstart.analysis.estimates import Metric, difference, estimate
from headstart.analysis.summary import time_interval

SIMULATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
SIZES = (3, 6, 10, 25)
BUDGET = stats.lognorm(0.5).ppf(0.2)  # four runs in five have not arrived by then


def times(values, budget=np.inf):
    never = values > budget
    return Metric(np.arange(len(values)), np.minimum(values, budget), "", never, never & False)


# Each draws one arm's metric, and has a known mean.
CASES = {
    "Normal": (lambda rng, n: times(rng.normal(10, 1, n)), 10),
    "Lognormal, σ = 1": (lambda rng, n: times(rng.lognormal(0, 1, n)), np.exp(0.5)),
    "Lognormal, σ = 0.5, 80% censored": (
        lambda rng, n: times(rng.lognormal(0, 0.5, n), BUDGET),
        integrate.quad(stats.lognorm(0.5).sf, 0, BUDGET)[0],
    ),
    "One run in ten is 20 times slower": (
        lambda rng, n: times(rng.normal(10, 1, n) * np.where(rng.random(n) < 0.1, 20, 1)),
        29,
    ),
    "A share of 0.9": (lambda rng, n: Metric(np.arange(n), 1.0 * (rng.random(n) < 0.9)), 0.9),
}


def covers(draw, truth, rng, n):
    metric = draw(rng, n)
    if metric.failed is None:
        _, low, high, *_ = estimate(lambda means: (means[0], 1.0), [metric])
    else:
        _, low, high = time_interval(metric)
    return low <= truth <= high


def decided(draw, truth, rng, n):
    found = estimate(difference, [draw(rng, n), draw(rng, n)])
    return found.lies(below=0) in ("inside", "outside")


for title, trial in (("Coverage", covers), ("Verdicts between equal arms", decided)):
    print(f"\n| {title} | " + " | ".join(f"n = {n}" for n in SIZES) + " |")
    for name, (draw, truth) in CASES.items():
        rng = np.random.default_rng(0)
        shares = [np.mean([trial(draw, truth, rng, n) for _ in range(SIMULATIONS)]) for n in SIZES]
        print(f"| {name} | " + " | ".join(f"{share:.3f}" for share in shares) + " |", flush=True)
