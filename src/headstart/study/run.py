"""A command from start to finish: plan, train what is missing, report."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from headstart.analysis.results import Results
from headstart.config.composer import Composer
from headstart.core import reads
from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import held
from headstart.core.timing import logged_time
from headstart.store.results import Store
from headstart.store.tracking import warming_up
from headstart.study.launch import launch
from headstart.study.plan import Plan
from headstart.study.report import gather, report
from headstart.study.train import Job, train

log = logging.getLogger(__name__)


@held()
def carry_out(composer: Composer, plan: Plan) -> Results:
    settings = plan.settings
    store = Store(settings.output_dir)
    jobs = missing_jobs(plan, store)
    meanwhile = warming_up(store.folder) if settings.tracking else nullcontext()
    with meanwhile, logged_time("learning"), _under_its_name(plan, jobs, store):
        failures = _train(composer, plan, jobs, store)

    results = gather(store, plan.manifest)
    if results.outcomes and not _fruitless(plan, jobs, store):
        report(results, store, settings.plot_dir, settings.figures, settings.tracking)
    if failures:
        raise HeadstartError("some replicates failed; the rest are stored.\n" + "\n".join(failures))
    return results


@held()
def train_missing(composer: Composer, plan: Plan, store: Store) -> list[str]:
    """Run what the store lacks, here or through a launcher. Return what failed, and why.

    Afterwards, each key in the plan's manifest stands for exactly the results of this run.
    """
    return _train(composer, plan, missing_jobs(plan, store), store)


def missing_jobs(plan: Plan, store: Store) -> list[Job]:
    reads.outputs.add(str(Path(plan.settings.plot_dir).expanduser().resolve()))
    jobs, covered = [], dict[str, int]()
    for info, planned in zip(plan.manifest.arms, plan.arms, strict=True):
        stored, start = store.reusable(planned.key), covered.get(planned.key, 0)
        covered[planned.key] = max(start, info.replicates)
        if missing := [r for r in range(start, info.replicates) if r not in stored]:
            built = planned.built
            jobs.append(Job(info.label, planned.key, built.arm, built.settings.seed, missing))
    return jobs


def _train(composer: Composer, plan: Plan, jobs: list[Job], store: Store) -> list[str]:
    outdated = {arm.key: store.outdated(arm.key) for arm in plan.arms}
    try:
        if jobs and plan.launched:
            failures = launch(composer, plan, jobs, store)
        else:
            failures = train(jobs, store, plan.settings.workers)
    finally:
        # An arm with no results still needs a key that leaves out its outdated ones.
        read = {
            key: store.reads(key, paths) or store.present(key) for key, paths in outdated.items()
        }
        for info, arm in zip(plan.manifest.arms, plan.arms, strict=True):
            info.key = store.version(arm.key, read[arm.key])
        vars(plan.manifest).pop("id", None)  # it is a hash of the keys

    for job in jobs:
        blocks = [b for path, b in store.blocks(job.key).items() if path not in outdated[job.key]]
        for name in {n for block in blocks for n in reads.conflicts(read[job.key], block.reads)}:
            failures.append(f"{job.label}: the {name} was not the same for all replicates")
    for name in {name for job in jobs for name, _ in reads.changes(read[job.key])}:
        log.warning(
            f"The {name} is no longer as your code read it. The results are for the old one."
        )
    return failures


@contextmanager
def _under_its_name(plan: Plan, jobs: list[Job], store: Store) -> Iterator[None]:
    """Let a run take over its name from the run before, unless it dies or fails with no result."""
    if jobs:
        keys = {arm.key: store.version(arm.key, store.present(arm.key)) for arm in plan.arms}
        arms = [replace(info, key=keys[info.key]) for info in plan.manifest.arms]
        awaited: dict[str, list[int]] = defaultdict(list)
        for job in jobs:
            awaited[keys[job.key]] += job.replicates
        store.announce(replace(plan.manifest, arms=arms), awaited)
    ended = not (jobs and plan.launched)  # a cluster's jobs run on if this process is stopped
    try:
        yield
        ended = True
    finally:
        if ended and _fruitless(plan, jobs, store):
            store.withdraw(plan.manifest)
        elif ended:
            store.save(plan.manifest)


def _fruitless(plan: Plan, jobs: list[Job], store: Store) -> bool:
    """Whether there was something to train, and none of it is stored."""
    keys = {arm.key: info.key for arm, info in zip(plan.arms, plan.manifest.arms, strict=True)}
    new = (store.outcomes(keys[job.key]).keys() & set(job.replicates) for job in jobs)
    return bool(jobs) and not any(new)
