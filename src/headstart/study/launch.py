"""Handing jobs to one of Hydra's launchers. Workers write result files and nothing else."""

import logging
import os
import sys
from functools import partial
from typing import NamedTuple

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig

from headstart.config.arms import plan_arm
from headstart.config.command import Overrides
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError, explain
from headstart.store.results import Store
from headstart.study.plan import Plan
from headstart.study.train import GIVE_UP_AFTER, Job, train

ARRAY_SIZE = 1000  # the most that Slurm takes by default


class Order(NamedTuple):
    """A job as plain data, from which a worker builds its arm again."""

    label: str
    key: str
    overrides: Overrides
    replicates: list[int]

    def missing(self, store: Store) -> list[int]:
        stored = store.outcomes(self.key)
        return [replicate for replicate in self.replicates if replicate not in stored]


def launch(composer: Composer, plan: Plan, jobs: list[Job], store: Store) -> list[str]:
    """Run each job in a process of its own. Return what failed, and why."""
    config = composer.hydra_config(plan.hydra | {"output_dir": str(store.folder)}, RunMode.MULTIRUN)
    kind, settings = config.hydra.runtime.choices["hydra/launcher"], plan.settings
    # A cluster's job has cores of its own. On one machine, the jobs between them fill the cores.
    threads = settings.threads if "slurm" in kind else settings.threads or 1
    overrides = {arm.key: arm.overrides | {"threads": threads} for arm in plan.arms}
    orders = [
        Order(job.label, job.key, overrides[job.key], replicates)
        for job in jobs
        for replicates in batches(
            job.replicates, settings.replicates_per_job or len(job.replicates)
        )
    ]
    launcher = Plugins.instance().instantiate_launcher(
        hydra_context=HydraContext(config_loader=composer.loader, callbacks=Callbacks(config)),
        task_function=partial(_work, composer.config_dir, str(store.folder), orders),
        config=config,
    )
    at_once = (os.cpu_count() or 1) if kind == "submitit_local" else ARRAY_SIZE
    waiting = batches(list(range(len(orders))), config.hydra.sweeper.max_batch_size or at_once)
    logging.getLogger("submitit").setLevel(logging.ERROR)  # it warns at each poll without sacct
    print(
        f"Launching {len(orders)} jobs with {kind}. Their logs: {config.hydra.sweep.dir}",
        file=sys.stderr,
    )
    failures, started, deaths = [], 0, 0
    while waiting and deaths < GIVE_UP_AFTER:
        batch = [i for i in waiting.pop(0) if orders[i].missing(store)]
        try:
            returns = launcher.launch([[f"+job={i}"] for i in batch], started) if batch else []
            failures += [failure for each in returns for failure in each.return_value]
        except Exception as error:
            # One killed worker takes the launcher down with it, so halve the batch to isolate it.
            if len(batch) > 1:
                waiting += batches(batch, (len(batch) + 1) // 2)
            else:
                failures.append(f"{orders[batch[0]].label}: its job died: {explain(error)}")
                deaths += 1
        started += len(batch)
    return failures


def batches(items: list[int], size: int) -> list[list[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _work(
    config_dir: str | None, folder: str, orders: list[Order], config: DictConfig
) -> list[str]:
    order = orders[config.job]
    try:
        planned = plan_arm(Composer(config_dir), order.overrides)
        if planned.key != order.key:
            raise HeadstartError(
                "the code or the libraries here differ from those that launched it"
            )
        settings = planned.built.settings
        store = Store(folder)
        job = Job(order.label, order.key, planned.built.arm, settings.seed, order.missing(store))
        return train([job], store, settings.workers)
    except Exception as error:
        return [f"{order.label}: {explain(error)}"]
