"""`headstart import`: other programs' logs as an experiment."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.interop.logs import formats
from headstart.interop.logs.curve import Logged
from headstart.interop.logs.experiment import Question, answer, natural
from headstart.interop.logs.pattern import Names, find, names_in

# The command's keys are a run's where they mean the same. Each has this name in `Question`.
RENAMED = {
    "threshold.value": "threshold",
    "threshold.window": "window",
    "metrics.window": "edge_window",
    "metrics.floor": "floor",
    "source.steps": "source_steps",
    "placebo": "placebos",
}
BY_NAME = ("threshold.value", "source.steps", "placebo")  # as in source.steps.ARM=1000
READING = ("step", "value", "runs")
KEYS = (
    *("name", "baseline", "higher_is_better", "paired", "claims"),
    *("output_dir", "plot_dir", "figures", "tracking", *RENAMED, *READING),
)


def import_logs(pattern: str, words: list[str]) -> Results:
    given = _settings(words)
    step, value, run_pattern = (given.pop(key, None) for key in READING)
    if "claims" in given:
        given["claims"] = _claims(Path(given["claims"]).expanduser())
    try:
        question = Question(**{RENAMED.get(key, key): each for key, each in given.items()})
    except SettingError as error:
        keys = {name: key for key, name in RENAMED.items()}
        raise SettingError(keys.get(error.key, error.key), error.problem) from None

    found = sorted(find(pattern), key=lambda each: natural(str(each[1][0])))
    with ThreadPoolExecutor() as pool:
        logs = list(pool.map(lambda each: formats.read(each[1], step, value), found))
    runs = [
        _named(run, names, run_pattern)
        for (names, _), log in zip(found, logs, strict=True)
        for run in log
    ]
    for run in runs:
        if run.value_name != runs[0].value_name:
            raise HeadstartError(
                f"{runs[0].origin} gives '{runs[0].value_name}', but {run.origin} gives "
                f"'{run.value_name}'. Import one kind of value, or choose it with value="
            )
    return answer(runs, question, shlex.join(["headstart", "import", pattern, *words]))


def _settings(words: list[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals:
            raise HeadstartError(
                f"'{word}' is not a setting like key=value. Put the pattern first, in quotes"
            )
        if section := next((each for each in BY_NAME if key.startswith(f"{each}.")), None):
            if not isinstance(given.setdefault(section, {}), dict):
                raise SettingError(section, "is given both for all and by name. Choose one")
            given[section][key.removeprefix(f"{section}.")] = text
        elif key not in KEYS:
            raise SettingError(key, unknown("key", key, KEYS))
        elif text != "null":
            given[key] = text
    return given


def _claims(path: Path) -> Any:
    try:
        content = yaml.safe_load(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        raise SettingError("claims", f"cannot read {path}: {error}") from None
    return content.get("claims", content) if isinstance(content, dict) else content


def _named(run: Logged, in_path: Names, run_pattern: str | None) -> Logged:
    """The file's path names a run, unless the file itself does."""
    inside = {key: getattr(run, key) for key in ("arm", "replicate", "domain") if getattr(run, key)}
    if run_pattern:
        if (names := names_in(run.replicate, run_pattern)) is None:
            raise SettingError("runs", f"'{run_pattern}' does not match the run {run.origin}")
        inside |= names
    for key in inside.keys() & in_path.keys() - {"replicate"}:
        if inside[key] != in_path[key]:
            problem = (
                f"its path gives the {key} '{in_path[key]}'. Take {{{key}}} out of the pattern"
            )
            raise HeadstartError(f"{run.origin} names its own {key}, and {problem}")
    return run._replace(**(in_path | inside))  # type: ignore[arg-type]
