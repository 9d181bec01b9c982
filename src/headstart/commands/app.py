"""`headstart` without a sub-command: a run, a sweep, a study, or a question about the config."""

import shlex
from typing import Any

import yaml

from headstart.config.command import parse_flags
from headstart.config.composer import Composer
from headstart.config.questions import answer
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.fingerprint import held


@held()
def main(arguments: list[str]) -> None:
    flags = parse_flags(arguments)
    questions = (flags.help, flags.hydra_help, flags.info, flags.shell_completion)
    if any(questions) or flags.cfg == "hydra":
        answer(arguments)
        return
    if flags.config_path or flags.config_name or getattr(flags, "experimental_rerun", None):
        raise HeadstartError("the main config cannot be replaced. Add your own with --config-dir")

    from headstart.commands.run import run_as_job
    from headstart.study.plan import make_plan

    composer = Composer(flags.config_dir)
    plan = make_plan(composer, flags.overrides, flags.multirun)
    plan.manifest.provenance["command"] = shlex.join(arguments)
    if not flags.cfg:
        run_as_job(composer, plan)
        return
    shown: Any = plan.config | ({"hydra": plan.job.settings()} if flags.cfg == "all" else {})
    for part in filter(None, (flags.package or "").removeprefix("_global_").split(".")):
        keys = shown if isinstance(shown, dict) else ()
        if part not in keys:
            raise SettingError("--package", unknown("key", part, keys))
        shown = shown[part]
    print(yaml.safe_dump(shown, allow_unicode=True, sort_keys=False), end="")
