"""The `headstart` command. Each branch imports what it needs, so that --help answers at once."""

import argparse
import atexit
import gc
import os
import sys
from typing import Any

from headstart.core.errors import HeadstartError, SettingError, unknown


def main() -> None:
    # The libraries make a million objects that are never garbage. Searching them would cost a
    # second while they are imported, and another on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    command, *rest = sys.argv[1:] or [""]
    try:
        if command in COMMANDS:
            COMMANDS[command](rest)
        elif command.isalpha():
            raise HeadstartError(unknown("command", command, COMMANDS))
        else:
            experiment(sys.argv[1:])
        sys.stdout.flush()
    except HeadstartError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # as after `| head`. Flushing on the way out would fail again
        os._exit(141)
    except KeyboardInterrupt:
        print(
            "\nStopped. Finished replicates are stored; the same command resumes.", file=sys.stderr
        )
        sys.stdout.flush()
        os._exit(130)  # a thread that is compiling cannot be interrupted, so do not wait for it


def experiment(arguments: list[str]) -> None:
    from headstart.commands import app

    app.main(arguments)


def report(arguments: list[str]) -> None:
    """Draw figures and tables again from stored results, for one experiment or for all."""
    from headstart.study.report import report_stored

    given = _parse(report, arguments, output_dir="outputs", plot_dir="plots", tracking="true")
    if given.tracking not in ("true", "false"):
        raise SettingError("tracking", "should be true or false")
    report_stored(given.name, given.output_dir, given.plot_dir, given.tracking == "true")


def ui(arguments: list[str]) -> None:
    """Browse the runs in MLflow, served on this machine only."""
    from headstart.commands.ui import ui as serve

    given = _parse(ui, arguments, output_dir="outputs", port=None)
    if given.port is not None and not given.port.isdecimal():
        raise SettingError("port", f"should be a number, not '{given.port}'")
    serve(given.name, given.output_dir, given.port and int(given.port))


def list_options(arguments: list[str]) -> None:
    """Show every option of every config group, or of the group NAME."""
    from headstart.config.composer import Composer

    given = _parse(list_options, arguments, config_dir=None)
    composer = Composer(given.config_dir)
    if given.name not in (None, *composer.groups):
        raise HeadstartError(unknown("group", given.name, composer.groups))
    for group in [given.name] if given.name else composer.groups:
        print(group)
        for option in composer.options(group):
            print(f"  {option:<28} {composer.summary(group, option)}")


def check(arguments: list[str]) -> None:
    """Try the domains and methods of a run against the contracts that the built-in ones keep."""
    _, rest = _run_parser(check).parse_known_args(arguments)
    from headstart.commands.check import check as check_run

    check_run(rest)


def similarity(arguments: list[str]) -> None:
    """Rank the candidates in source.domain=[A,B,...], or in any sweep, from short pilots."""
    _, rest = _run_parser(similarity).parse_known_args(arguments)
    from headstart.commands.similarity import similarity as rank_sources

    rank_sources(rest)


def tune(arguments: list[str]) -> None:
    """Tune every arm of a run or study with equal effort, on seeds of their own."""
    parser = _run_parser(tune)
    parser.add_argument(
        "--over",
        action="append",
        default=[],
        metavar="KEY=VALUES",
        help="a,b,c or interval(a,b) or tag(log,interval(a,b)); repeat it for more keys. "
        "Default: learner.step_size from 0.03 to 1",
    )
    parser.add_argument("--trials", type=int, help="for each arm, by Optuna; without it, a grid")
    parser.add_argument("--metric", help="default: time_to_threshold, or area without a threshold")
    given, rest = parser.parse_known_args(arguments)
    from headstart.commands.tune.command import tune as tune_arms

    tune_arms(rest, given.over, given.trials, given.metric)


def import_logs(arguments: list[str]) -> None:
    """Compare the learning curves that another program logged, and store them as an experiment."""
    parser = argparse.ArgumentParser("headstart import", description=import_logs.__doc__)
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help="the files, in quotes, such as 'logs/{arm}/seed_{replicate}/*.csv'. "
        "It may also hold {domain}",
    )
    parser.add_argument(
        "settings",
        nargs="*",
        metavar="KEY=VALUE",
        help="baseline=ARM, name=, step= and value= (a column or a tag), threshold.value=, "
        "threshold.window=, higher_is_better=, paired=, source.steps=, and others",
    )
    given = parser.parse_args(arguments)
    from headstart.commands.importing import import_logs as read_and_report

    read_and_report(given.pattern, given.settings)


def _run_parser(command: Any) -> argparse.ArgumentParser:
    """For a sub-command that also takes what a run takes."""
    usage = f"headstart {sys.argv[1]} [options] [--config-dir DIR] [GROUP=OPTION | KEY=VALUE ...]"
    return argparse.ArgumentParser(usage=usage, description=command.__doc__, allow_abbrev=False)


def _parse(command: Any, arguments: list[str], **defaults: str | None) -> argparse.Namespace:
    """A sub-command's NAME and settings, given as --some-key VALUE or some_key=VALUE."""
    parser = argparse.ArgumentParser(f"headstart {sys.argv[1]}", description=command.__doc__)
    parser.add_argument("name", nargs="?", metavar="NAME")
    flags = {key: "--" + key.replace("_", "-") for key in defaults}
    for key, default in defaults.items():
        parser.add_argument(flags[key], default=default, help=f"or {key}=...; default: {default}")
    words = []
    for word in arguments:
        key, equals, value = word.partition("=")
        if equals and key in (*flags, "name"):
            word = f"{flags[key]}={value}" if key in flags else value
        words.append(word)
    return parser.parse_intermixed_args(words)


COMMANDS = {
    "check": check,
    "import": import_logs,
    "list": list_options,
    "report": report,
    "similarity": similarity,
    "tune": tune,
    "ui": ui,
}
