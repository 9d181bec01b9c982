"""Handing jobs to one of Hydra's launchers. Workers write result files and nothing else."""

import os
import sys
from contextlib import chdir
from functools import partial
from typing import NamedTuple

from headstart.config.arms import plan_arm
from headstart.config.command import Overrides
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError, explain
from headstart.core.fingerprint import held
from headstart.store.results import Store
from headstart.study.placebos import placebo_of
from headstart.study.plan import Plan
from headstart.study.train import GIVE_UP_AFTER, Job, train

ARRAY_SIZE = 1000  # the most that Slurm takes by default


class Order(NamedTuple):
    """A job as plain data, from which a worker builds its arm again."""

    label: str
    key: str
    overrides: Overrides
    is_placebo: bool
    replicates: list[int]

    def missing(self, store: Store) -> list[int]:
        stored = store.reusable(self.key)
        return [replicate for replicate in self.replicates if replicate not in stored]


class Place(NamedTuple):
    """Where a worker finds what the command found."""

    cwd: str
    config_dir: str | None
    search_path: tuple[str, ...]
    store: str


def launch(composer: Composer, plan: Plan, jobs: list[Job], store: Store) -> list[str]:
    """Run each job in a process of its own. Return what failed, and why."""
    kind, hydra, settings = plan.job.launcher, plan.job.hydra, plan.settings
    # A cluster's job has cores of its own. On one machine, the jobs between them fill the cores.
    threads = settings.threads if "slurm" in kind else settings.threads or 1
    overrides = {arm.key: arm.overrides | {"threads": threads} for arm in plan.arms}
    placebos = {arm.key for arm in plan.arms if arm.is_placebo}
    orders = [
        Order(job.label, job.key, overrides[job.key], job.key in placebos, replicates)
        for job in jobs
        for replicates in batches(
            job.replicates, settings.replicates_per_job or len(job.replicates)
        )
    ]
    place = Place(hydra.runtime.cwd, composer.config_dir, composer.search_path, str(store.folder))
    work = partial(_work, place, orders)
    at_once = (os.cpu_count() or 1) if kind == "submitit_local" else ARRAY_SIZE
    waiting = batches(list(range(len(orders))), hydra.sweeper.max_batch_size or at_once)
    print(
        f"Launching {len(orders)} jobs with {kind}. Their logs: {hydra.sweep.dir}",
        file=sys.stderr,
    )
    failures, started, deaths = [], 0, 0
    while waiting and deaths < GIVE_UP_AFTER:
        batch = [i for i in waiting.pop(0) if orders[i].missing(store)]
        try:
            numbered = {i: orders[i].overrides for i in batch}
            returns = plan.job.launch(work, numbered, started) if batch else []
            failures += [failure for each in returns for failure in each]
        except Exception as error:
            # The launcher does not say which job died, so halve what is left to find it.
            if len(batch) > 1:
                waiting += batches(batch, (len(batch) + 1) // 2)
            else:
                failures.append(f"{orders[batch[0]].label}: its job died: {explain(error)}")
                deaths += 1
        started += len(batch)
    return failures


def batches(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@held()
def _work(place: Place, orders: list[Order], number: int) -> list[str]:
    order = orders[number]
    try:
        with chdir(place.cwd):
            planned = plan_arm(Composer(place.config_dir, place.search_path), order.overrides)
        planned = placebo_of(planned) if order.is_placebo else planned
        if planned.key != order.key:
            raise HeadstartError(
                "the code or the libraries here differ from those that launched it"
            )
        settings = planned.built.settings
        store = Store(place.store)
        job = Job(order.label, order.key, planned.built.arm, settings.seed, order.missing(store))
        return train([job], store, settings.workers)
    except Exception as error:
        return [f"{order.label}: {explain(error)}"]
