"""A command's `hydra` section at work: its folders, logs, callbacks, environment and launcher."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.core.utils import env_override, run_job
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import OmegaConf, open_dict, read_write
from omegaconf.errors import OmegaConfBaseException

from headstart.config.command import Overrides, as_word, is_hydras
from headstart.config.composer import Composer
from headstart.config.errors import brief
from headstart.config.internals import Callbacks, allowing, apply_override, hydra_context
from headstart.config.usual import Config
from headstart.core.errors import SettingError
from headstart.core.records import flatten


class HydraJob:
    """All arms of a command are one job to Hydra, unless a launcher makes jobs of them."""

    def __init__(self, composer: Composer, overrides: Overrides, multirun: bool) -> None:
        self.composer, self.multirun = composer, multirun
        self.config = composer.hydra_config(overrides)
        self.hydra = self.config.hydra
        self.launcher = self.hydra.runtime.choices["hydra/launcher"]
        if self.hydra.runtime.choices["hydra/sweeper"] != "basic":
            raise SettingError(
                "hydra/sweeper", "only the basic sweeper can pair arms with baselines"
            )
        self.dir_key = "hydra.sweep.dir" if multirun else "hydra.run.dir"
        self.hydra.mode = RunMode.MULTIRUN if multirun else RunMode.RUN
        self.hydra.runtime.cwd = str(Path.cwd())
        self.hydra.job.num, self.hydra.job.id = 0, "0"
        for key, value in overrides.items():
            if not (composer.is_group(key) or is_hydras(key)):
                with suppress(HydraException, TypeError, ValueError):  # the arm's check says why
                    apply_override(self.config, key, value)
        with suppress(OmegaConfBaseException):  # a folder named after its own output_dir
            self.hydra.runtime.output_dir = str(self.folder(self.dir_key))

    def folder(self, key: str) -> Path:
        return Path(OmegaConf.select(self.config, key)).expanduser().absolute()

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """Give `${hydra:...}` and the environment the values that they have in the job."""
        holder: Any = HydraConfig.instance()
        before, holder.cfg = holder.cfg, self.config
        try:
            with env_override(self.hydra.job.env_set):
                yield
        finally:
            holder.cfg = before

    def describe(self, config: Config, words: Sequence[str]) -> None:
        """Hand Hydra the resolved config, which it saves and which its folders' names may use."""
        with open_dict(self.config):
            for key, value in config.items():
                self.config[key] = value.replace("${", r"\${") if key == "name" else value
        self.hydra.overrides.task = [w.replace("${", r"\${") for w in words if not is_hydras(w)]
        try:
            with self.surroundings():
                for section in ("run", "sweep"):
                    self.hydra[section].dir = str(self.folder(f"hydra.{section}.dir"))
        except OmegaConfBaseException as error:
            raise SettingError(str(error.full_key), brief(error).partition("\n")[0]) from None

    def settings(self) -> Any:
        return OmegaConf.to_container(self.hydra)

    @property
    def is_customised(self) -> bool:
        """Whether the job does more than make a folder and keep a log."""
        return bool(self.hydra.callbacks or self.hydra.job.env_set or self.hydra.job.chdir)

    def run(self, task: Callable[[], Any], log: bool = True) -> Any:
        """Call the task as Hydra would, between the callbacks."""
        outcome: list[Any] = []

        def job(_: object) -> Any:
            try:
                outcome.append(task())
            except Exception as error:
                outcome.append(error)
                raise
            return outcome[0]

        with allowing(self._targets()):
            callbacks = self._callbacks()
            event = "on_multirun" if self.multirun else "on_run"
            getattr(callbacks, f"{event}_start")(config=self.config, config_name="config")
            # With a launcher, the callbacks of a job are called in each of its jobs.
            context = self._context(callbacks if self.launcher == "basic" else Callbacks())
            try:
                ended = run_job(job, self.config, self.dir_key, None, context, log)
            except OSError as error:
                problem = f"cannot write to {error.filename}: {error.strerror}"
                raise SettingError("output_dir", problem) from None
            more = {} if self.multirun else {"job_return": ended}
            getattr(callbacks, f"{event}_end")(config=self.config, config_name="config", **more)
        if isinstance(outcome[0], Exception):  # Hydra would announce it with a line of its own
            raise outcome[0]
        return outcome[0]

    def launch(
        self, task: Callable[[int], Any], jobs: dict[int, Overrides], first: int
    ) -> list[Any]:
        """Call the task with each job's number through the launcher, and wait for all of them."""
        # Each job composes its config again, where `${now:...}` and `output_dir` could differ.
        folder = as_word("hydra.sweep.dir", str(self.hydra.sweep.dir))
        with read_write(self.hydra):
            if folder not in self.hydra.overrides.hydra:
                self.hydra.overrides.hydra.append(folder)
        words = [
            self.composer.words(
                {k: v for k, v in overrides.items() if not is_hydras(k) and k != "name"}
                | {"job": number}
            )
            for number, overrides in jobs.items()
        ]
        with allowing(self._targets()), self.surroundings(), _waiting_for_all(self.launcher):
            launcher = Plugins.instance().instantiate_launcher(
                hydra_context=self._context(self._callbacks()),
                task_function=lambda config: task(config.job),
                config=self.config,
            )
            return [each.return_value for each in launcher.launch(words, first)]

    def _callbacks(self) -> Callbacks:
        try:
            return Callbacks(self.config)
        except HydraException as error:
            raise SettingError("hydra.callbacks", brief(error).partition("\n")[0]) from None

    def _context(self, callbacks: Callbacks) -> Any:
        return hydra_context(self.composer.loader, callbacks, self._targets())

    def _targets(self) -> list[str]:
        """The classes that the callbacks and the logging are configured with."""
        sections = ("callbacks", "job_logging", "hydra_logging")
        leaves = flatten({name: OmegaConf.to_container(self.hydra[name]) for name in sections})
        return [
            str(value).removeprefix("ext://")
            for key, value in leaves.items()
            if key.endswith(("._target_", ".class", ".()")) or str(value).startswith("ext://")
        ]


def sweeper_words(hydra: Any) -> list[str]:
    """`hydra.sweeper.params` as overrides."""
    params: Any = OmegaConf.to_container(hydra.sweeper)
    return [f"{key}={value}" for key, value in (params.get("params") or {}).items()]


@contextmanager
def _waiting_for_all(launcher: str) -> Iterator[None]:
    """Hydra's submitit launcher raises at the first dead job, while the others still run.

    It does not give out its jobs, so they are waited for where submitit returns them.
    """
    if not launcher.startswith("submitit"):
        yield
        return
    from unittest.mock import patch

    from submitit import AutoExecutor

    logging.getLogger("submitit").setLevel(logging.ERROR)  # it warns at each poll without sacct
    submit = AutoExecutor.map_array

    def submit_and_wait(*arguments: Any) -> Any:
        jobs = submit(*arguments)
        for job in jobs:
            job.wait()
        return jobs

    with patch.object(AutoExecutor, "map_array", submit_and_wait):
        yield
