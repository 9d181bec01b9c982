"""Dynamic programming against QuantEcon's DiscreteDP, on one core.

    OMP_NUM_THREADS=1 python benchmarks/planning.py

Solves 1,000 sparse tasks of 400 states and 4 actions to 1e-8, at γ = 0.95. Each is a slippery
20 × 20 grid with its own goal, slip and step costs. Building the models is not timed on either
side; our packing of them into batches is.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse

from headstart.core.model import Model
from headstart.domains.gridworld import EAST, NORTH
from headstart.learners.planning import Planner

SIZE, TOLERANCE = 20, 1e-8
METHODS = ("value_iteration", "policy_iteration", "modified_policy_iteration")


def grid(rng):
    cells = np.indices((SIZE, SIZE)).reshape(2, -1).T
    moved = np.clip(cells[:, None] + np.column_stack((EAST, NORTH)), 0, SIZE - 1) @ [SIZE, 1]
    successors = np.repeat(moved[:, None], 4, axis=1)
    slip = rng.uniform(0.1, 0.3)
    return Model(
        states=cells,
        start=np.full(SIZE**2, 1 / SIZE**2),
        rewards=-rng.uniform(0.5, 1.5, (SIZE**2, 4)),
        successors=successors,
        probabilities=((1 - slip) * np.eye(4) + slip / 4) * (successors != rng.integers(SIZE**2)),
        discount=0.95,
    )


def unshared(model, rng):
    """The same task with its branches in an order of its own, which rules out lockstep."""
    order = rng.random(model.successors.shape).argsort(axis=2)
    successors, probabilities = (
        np.take_along_axis(array, order, 2) for array in (model.successors, model.probabilities)
    )
    return replace(model, successors=successors, probabilities=probabilities)


def quantecon(model):
    """In its sparse form, with one more state for termination."""
    n, actions = model.rewards.shape
    ends = sparse.csr_array(np.maximum(model.endings(), 0).reshape(-1, 1).round(12))
    q = sparse.block_array([[model.transitions(), ends], [None, [[1.0]]]], format="csr")
    pairs = np.arange(n * actions + 1)
    return DiscreteDP(np.append(model.rewards, 0), q, model.discount, *divmod(pairs, actions))


def timed(solve, problems):
    solve(problems[:17])  # compiles
    start = time.process_time()
    answers = solve(problems)
    return time.process_time() - start, np.array(answers)


def ours(models):
    return [plan.values for plan in Planner(models, TOLERANCE).optimal()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1000)
    rng = np.random.default_rng(0)
    models = [grid(rng) for _ in range(parser.parse_args().tasks)]
    problems = list(map(quantecon, models))
    seconds, values = {}, {}
    for method in METHODS:

        def theirs(problems, method=method):
            return [p.solve(method, epsilon=TOLERANCE, max_iter=10_000).v[:-1] for p in problems]

        seconds[method], values[method] = timed(theirs, problems)
        print(f"QuantEcon, {method:27}{seconds[method]:6.2f} s")
    for name, tasks in [("lockstep", models), ("one by one", [unshared(m, rng) for m in models])]:
        spent, q = timed(ours, tasks)
        error = abs(q.max(axis=2) - values["policy_iteration"]).max()
        ratio = min(seconds.values()) / spent
        print(f"Headstart, {name:27}{spent:6.2f} s  {ratio:.1f}× their best, error {error:.0e}")


if __name__ == "__main__":
    main()
