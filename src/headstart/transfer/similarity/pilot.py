"""A pilot: a few steps of learning in the target, from which a source's benefit is predicted."""

import numpy as np

from headstart.core.random import Random
from headstart.core.records import Count, Outcome, Table
from headstart.learners.base import Budget
from headstart.pipeline import Arm, Cache, no_cache
from headstart.transfer.placebo import Placebo
from headstart.transfer.similarity.agreement import agreement

MAX_STEPS = 10_000_000  # every transition is kept


class Piloted(Arm):
    """An arm that runs its pilot too, so that the prediction can be compared with the outcome."""

    pilot_steps: Count

    def replicate(self, seed: int, replicate: int, cache: Cache = no_cache) -> Outcome:
        outcome = super().replicate(seed, replicate, cache)
        if isinstance(self.method, Placebo):
            return outcome
        row = pilot(self, self.pilot_steps, seed, replicate, cache)
        if self.sources:  # only a choice of source needs scratch's pilot, so that is charged here
            outcome["run"]["exploration_steps"] += row["cost"] + self.pilot_steps
        return outcome | {"pilot": row}


def pilot(arm: Arm, steps: int, seed: int, replicate: int, cache: Cache = no_cache) -> Table:
    """One row. The pilot has the replicate's target and sources, and its own random stream."""
    rng = Random(seed=seed, path=(replicate,))
    context = arm.context(arm.domain.sample(rng.spawn("target")), rng, cache)
    context.rng = rng.spawn("pilot")
    run = arm.method.learn(context, Budget(steps=steps, transitions=steps, keep_solution=False))
    agreements = [(np.nan, np.nan)]
    if context.sources:
        agreements = [
            agreement(run.transitions, source.experience, mapping)
            for source, mapping in zip(context.sources, context.mappings, strict=True)
        ]
    rewards, dynamics = np.mean(agreements, axis=0)
    lengths, taken = run.episodes["steps"], run.steps or 0
    row = {
        "steps": taken,
        "cost": taken + context.steps,  # a learned mapping explores as well
        "episodes": len(lengths) + 0.5 * (lengths.sum() < taken),  # an unfinished one is half
        "reward": run.transitions.rewards.sum(),
        "rewards_agree": rewards,
        "dynamics_agree": dynamics,
    }
    return {name: np.array([value]) for name, value in row.items()}
