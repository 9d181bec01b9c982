"""`headstart.run`: a command, given from Python."""

from collections.abc import Sequence
from pathlib import Path

from headstart.analysis.results import Results
from headstart.config.command import as_word, parse_flags
from headstart.config.composer import Composer
from headstart.config.differences import DictConfig, from_config
from headstart.core.fingerprint import held
from headstart.study.plan import Plan, make_plan
from headstart.study.run import carry_out


@held()
def run(arguments: Sequence[str] | str | DictConfig = ()) -> Results:
    """Do what the `headstart` command does, and return the results.

    arguments: the command's words, as a list or in one string. A sweep needs no -m here. It may
        also be a config that Hydra composed from Headstart's, whose other keys are then ignored.

    Each transfer arm is paired with scratch. Bad input raises HeadstartError before any work.

    >>> run("domain=cliff learner.epsilon=0.1,2")
    Traceback (most recent call last):
    headstart.core.errors.SettingError: learner.epsilon: should be less than or equal to 1, not 2
    """
    if isinstance(arguments, DictConfig):
        composer, overrides = from_config(arguments)
        words = [as_word(key, value) for key, value in overrides.items()]
        return carry_out(composer, make_plan(composer, words))
    flags = parse_flags(arguments)
    composer = Composer(flags.config_dir)
    plan = make_plan(composer, flags.overrides, flags.multirun or None)
    if plan.job.is_customised:
        return run_as_job(composer, plan, log=False)  # the caller's logging stays as it is
    return carry_out(composer, plan)


def run_as_job(composer: Composer, plan: Plan, log: bool = True) -> Results:
    settings = plan.settings
    if plan.job.hydra.job.chdir:  # all runs share one store, wherever their jobs work
        settings.output_dir = str(Path(settings.output_dir).expanduser().absolute())
        settings.plot_dir = str(Path(settings.plot_dir).expanduser().absolute())
    return plan.job.run(lambda: carry_out(composer, plan), log)
