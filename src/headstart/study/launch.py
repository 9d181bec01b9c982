"""Handing jobs to one of Hydra's launchers. Workers write result files and nothing else."""

from functools import partial
from typing import NamedTuple

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig

from headstart.core.errors import HeadstartError, explain
from headstart.study.command import Overrides
from headstart.study.config import Composer
from headstart.study.plan import Plan, plan_arm
from headstart.study.store import Store
from headstart.study.train import Job, train


class Order(NamedTuple):
    """A job as plain data, from which a worker builds its arm again."""

    label: str
    key: str
    overrides: Overrides
    replicates: list[int]


def launch(composer: Composer, plan: Plan, jobs: list[Job], store: Store) -> list[str]:
    """Run each job in a process of its own. Return what failed, and why."""
    overrides = {arm.key: arm.overrides for arm in plan.arms}
    orders = [Order(job.label, job.key, overrides[job.key], job.replicates) for job in jobs]
    config = composer.hydra_config(plan.hydra | {"output_dir": str(store.folder)}, RunMode.MULTIRUN)
    launcher = Plugins.instance().instantiate_launcher(
        hydra_context=HydraContext(config_loader=composer.loader, callbacks=Callbacks(config)),
        task_function=partial(_work, composer.config_dir, str(store.folder), orders),
        config=config,
    )
    try:
        returns = launcher.launch([[f"+job={i}"] for i in range(len(orders))], initial_job_idx=0)
        return [failure for each in returns for failure in each.return_value]
    except Exception as error:  # a worker was killed; what the others stored is still reported
        return [f"the launcher failed: {explain(error)}"]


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
        job = Job(order.label, order.key, planned.built.arm, settings.seed, order.replicates)
        return train([job], Store(folder), settings.workers)
    except Exception as error:
        return [f"{order.label}: {explain(error)}"]
