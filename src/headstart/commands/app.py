"""The Hydra application: Hydra answers questions about configs, and runs get its log folder."""

import sys

import hydra
import yaml
from hydra._internal.callbacks import Callbacks
from hydra.core.utils import run_job
from hydra.types import HydraContext
from omegaconf import OmegaConf, open_dict, read_write

from headstart.config.command import parse_flags
from headstart.config.composer import PACKAGE, Composer
from headstart.core.errors import HeadstartError, SettingError, unknown


def main(arguments: list[str]) -> None:
    flags = parse_flags(arguments)
    if (
        flags.help
        or flags.hydra_help
        or flags.info
        or flags.shell_completion
        or flags.cfg == "hydra"
    ):
        sys.argv[1:] = arguments
        hydra.main(f"pkg://{PACKAGE}", "config", version_base="1.3")(lambda config: None)()
        return
    if flags.config_path or flags.config_name or flags.experimental_rerun:
        raise HeadstartError("the main config cannot be replaced. Add your own with --config-dir")

    from headstart.study.plan import make_plan
    from headstart.study.run import carry_out

    composer = Composer(flags.config_dir)
    multirun = flags.multirun or "hydra.mode=MULTIRUN" in flags.overrides
    plan = make_plan(composer, flags.overrides, multirun)
    folders = {"output_dir": plan.settings.output_dir}
    config = composer.hydra_config(plan.hydra | folders)
    resolved = next(reversed(plan.arms)).built.config
    if flags.cfg:
        shown = resolved | {"name": plan.manifest.name}
        if flags.cfg == "all":
            shown["hydra"] = OmegaConf.to_container(config.hydra)
        for part in filter(None, (flags.package or "").removeprefix("_global_").split(".")):
            if not isinstance(shown, dict) or part not in shown:
                raise SettingError(
                    "--package", unknown("key", part, shown if isinstance(shown, dict) else ())
                )
            shown = shown[part]
        print(yaml.safe_dump(shown, allow_unicode=True, sort_keys=False), end="")
        return

    with read_write(config.hydra):
        config.hydra.overrides.task = [word.replace("${", r"\${") for word in flags.overrides]
    with open_dict(config):
        config.update({key: value for key, value in resolved.items() if key != "name"})
    errors: list[Exception] = []

    def task(_: object) -> None:
        try:
            carry_out(composer, plan)
        except Exception as error:  # Hydra would announce it with a line of its own
            errors.append(error)

    context = HydraContext(config_loader=composer.loader, callbacks=Callbacks(config))
    try:
        run_job(task, config, "hydra.run.dir", None, context)
    except OSError as error:
        raise SettingError(
            "output_dir", f"cannot write to {error.filename}: {error.strerror}"
        ) from None
    if errors:
        raise errors[0]
