"""`Results.solution`. A run keeps only its episodes, so the replicate is learned once more."""

import shlex
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from headstart.analysis.results import Results
from headstart.config.arms import Planned
from headstart.config.command import parse_flags
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import held
from headstart.core.random import Random
from headstart.pipeline import no_cache
from headstart.solutions.files import Contents
from headstart.solutions.solution import Solution, ValuedSolution
from headstart.store.sources import SourceCache
from headstart.study.placebos import placebo_of
from headstart.study.plan import make_plan


@held()
def solution(results: Results, label: str, replicate: int) -> Solution:
    results.arm(label)
    if (stored := results.outcomes[label].get(replicate)) is None:
        numbers = sorted(results.outcomes[label])
        problem = f"'{label}' has no replicate {replicate!r}"
        raise HeadstartError(f"{problem}. They run from {numbers[0]} to {numbers[-1]}")
    built = _planned(results, label).built
    kept = built.settings.source.transitions
    arm = replace(built.arm, budget=replace(built.arm.budget, keep_solution=True, transitions=kept))
    rng = Random(seed=built.settings.seed, path=(replicate,))
    task = arm.domain.sample(rng.spawn("target"))
    cache = SourceCache(results.folder) if results.folder else no_cache
    with threadpool_limits(1):
        experience = arm.as_source(task, rng, cache, task).experience
    for name in ("episodes", "evaluations"):
        log, before = getattr(experience, name), stored.get(name, {})
        if not all(np.array_equal(log[c], before[c], equal_nan=True) for c in before.keys() & log):
            raise HeadstartError(
                f"replicate {replicate} of '{label}' did not repeat its stored {name}, so what it "
                "learned cannot be recovered. The code, a library, an input file or the machine "
                "has changed since. Run the experiment again"
            )
    if experience.solution is None:
        raise HeadstartError(f"{type(arm.learner).__name__} returned no solution")
    choices = built.config["choices"]
    contents = Contents(
        task=task,
        learner=arm.learner,
        approximator=arm.approximator,
        experience=replace(experience, tables={}),
        withholds=built.parts["transfer_method"].withholds,  # type: ignore[attr-defined]
        domain=choices["domain"],
        learner_option=choices["learner"],
    )
    return (ValuedSolution if "values" in arm.learner.offers else Solution)(contents)


def _planned(results: Results, label: str) -> Planned:
    """The arm, as its own command builds it. Older results have only the experiment's command."""
    info = results.arm(label)
    if not info.config:
        raise HeadstartError(f"'{label}' was imported from logs, so it has no solution")
    words = shlex.split(info.command)[1:] or shlex.split(results.manifest.provenance["command"])
    flags = parse_flags(words)
    plan = make_plan(Composer(flags.config_dir), flags.overrides, placebos=False)
    if not info.command:
        labels = [each.label for each in plan.manifest.arms]
        if label not in labels:
            raise HeadstartError(f"its command no longer has an arm '{label}'. Run it again")
        return plan.arms[labels.index(label)]
    is_placebo = any(other.placebo == label for other in results.manifest.arms)
    return placebo_of(plan.arms[-1]) if is_placebo else plan.arms[-1]
