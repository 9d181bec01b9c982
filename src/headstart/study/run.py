"""A command from start to finish: plan, train what is missing, report."""

from contextlib import nullcontext

from headstart.analysis.results import Results
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError
from headstart.core.timing import logged_time
from headstart.store.results import Store
from headstart.store.tracking import warming_up
from headstart.study.launch import launch
from headstart.study.plan import Plan
from headstart.study.report import gather, report
from headstart.study.train import Job, train


def carry_out(composer: Composer, plan: Plan) -> Results:
    settings = plan.settings
    store = Store(settings.output_dir)
    store.save(plan.manifest)
    meanwhile = warming_up(store.folder) if settings.tracking else nullcontext()
    with meanwhile, logged_time("learning"):
        failures = train_missing(composer, plan, store)

    results = gather(store, plan.manifest)
    if results.outcomes:
        report(results, store, settings.plot_dir, settings.figures, settings.tracking)
    if failures:
        raise HeadstartError("some replicates failed; the rest are stored.\n" + "\n".join(failures))
    return results


def train_missing(composer: Composer, plan: Plan, store: Store) -> list[str]:
    """Run what the store lacks, here or through a launcher. Return what failed, and why."""
    jobs = missing_jobs(plan, store)
    if jobs and plan.launched:
        return launch(composer, plan, jobs, store)
    return train(jobs, store, plan.settings.workers)


def missing_jobs(plan: Plan, store: Store) -> list[Job]:
    jobs, covered = [], dict[str, int]()
    for info, planned in zip(plan.manifest.arms, plan.arms, strict=True):
        stored, start = store.outcomes(info.key), covered.get(info.key, 0)
        covered[info.key] = max(start, info.replicates)
        if missing := [r for r in range(start, info.replicates) if r not in stored]:
            built = planned.built
            jobs.append(Job(info.label, info.key, built.arm, built.settings.seed, missing))
    return jobs
