"""`headstart.run`: a command, given from Python."""

from collections.abc import Sequence

from headstart.analysis.results import Results
from headstart.config.command import parse_flags
from headstart.config.composer import Composer
from headstart.study.plan import make_plan
from headstart.study.run import carry_out


def run(arguments: Sequence[str] | str = ()) -> Results:
    """Do what `headstart` does with these arguments, and return the results.

    A sweep needs no -m here. Bad input raises HeadstartError before any work is done.
    """
    flags = parse_flags(arguments)
    composer = Composer(flags.config_dir)
    return carry_out(composer, make_plan(composer, flags.overrides))
