"""What MLflow shows of an experiment: each arm's run, the overview, and the choice of columns."""

import json
import math
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from headstart.analysis.curves import mean_curve
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.results import Results
from headstart.analysis.verdicts import describe
from headstart.core.fingerprint import digest
from headstart.core.records import flatten

NOTE = "mlflow.note.content"  # the description that MLflow shows, and that the user can edit
ARM, KEY, RESULT, ROW, STATE = (
    f"headstart.{name}" for name in ("arm", "key", "result", "row", "state")
)
COMMAND = ("headstart.command", "mlflow.source.name")  # MLflow shows the second from its last "/"
VIEW = "headstart"
OVERVIEW = "Overview"
CURVES = ("performance_by_episode", "performance_by_steps")
CURVE_POINTS = 100
VISIBLE_LETTERS = 20  # of a run's name, in MLflow's default column and in its legends
TEXT_LIMIT = 5000  # the longest tag or parameter that every MLflow store accepts
HEADLINE = (
    "replicates",
    "reached",
    "time_to_threshold",
    "time_to_threshold_difference",
    "total_time",
    "jumpstart",
    "final_performance",
    "area_difference",
)


@dataclass
class Entry:
    """An arm as an MLflow run."""

    arm: ArmInfo
    name: str
    status: str
    params: dict[str, str]
    points: list[tuple[str, float, int]]  # metric, value, step
    tags: dict[str, str]

    @cached_property
    def digest(self) -> str:
        return digest(self.name, self.status, self.params, self.points, self.tags)


def entries(results: Results) -> list[Entry]:
    """One for each row of the summary."""
    compared = defaultdict(list)
    for row in results.comparisons.to_dict("records"):
        compared[row["arm"]].append(row)
    names = run_names([arm.label for arm in results.arms])
    found: list[Entry] = []
    for arm, row in zip(results.arms, results.summary.to_dict("records"), strict=True):
        numbers = {k: v for k, v in row.items() if k not in arm.columns or k == "replicates"}
        result, stored = describe(results, arm.label), row["replicates"]
        if stored < arm.replicates:
            result = f"Incomplete, {stored} of {arm.replicates} replicates: {result}"
        tags = {ARM: arm.label, KEY: arm.key, "headstart.baseline": arm.baseline}
        tags |= {RESULT: result, NOTE: plain(result), ROW: f"{len(found) + 1:05}"}
        tags |= {STATE: "current"} | dict.fromkeys(COMMAND, arm.command or _command(results))
        tags |= {k: v for k, v in row.items() if k.endswith("_bound") and v in ("<", ">")}
        for pair in compared[arm.label]:
            against = "" if pair["baseline"] == arm.baseline else "_against_placebo"
            metric = pair["metric"] + against
            numbers[f"{metric}_difference"] = pair["difference"]
            numbers |= {f"{metric}_difference_{end}": pair[end] for end in ("low", "high")}
            tags[f"verdict.{metric}"] = pair["verdict"]
        points = [(key, y, 0) for key, y in numbers.items() if isinstance(y, int | float)]
        curve = mean_curve(results.curves[arm.label].values(), arm.scoring, CURVE_POINTS)
        points += [
            (CURVES[arm.scoring.in_steps], y, x) for x, y in zip(curve.x, curve.mean, strict=True)
        ]
        found.append(
            Entry(
                arm,
                names[len(found)],
                "FINISHED" if stored == arm.replicates else "KILLED",
                params(arm),
                [(key, float(y), int(x)) for key, y, x in points if math.isfinite(y)],
                {key: text[:TEXT_LIMIT] for key, text in tags.items()},
            )
        )
    return found


def is_derived(key: str, results: Results) -> bool:
    """Whether `entries` could give a metric or a tag this name, because of some result."""
    metric = re.sub(r"^verdict\.|(_against_placebo)?(_difference(_low|_high)?)?$", "", key)
    return key in CURVES or metric in results.summary.columns


def params(arm: ArmInfo) -> dict[str, str]:
    """An arm's settings. Parameters can never change, so those that only add work are left out."""
    settings = flatten({k: v for k, v in arm.config.items() if k != "choices"}) | arm.columns
    settings = {k: v for k, v in settings.items() if k not in ("replicates", "placebo")}
    return {re.sub(r"[^\w. -]", "_", k): str(v)[:TEXT_LIMIT] for k, v in settings.items()}


def run_names(labels: list[str]) -> list[str]:
    """The labels. If some begin alike, each is numbered and its values come before its keys.

    >>> run_names(["scratch", "q_reuse"])
    ['scratch', 'q_reuse']
    >>> run_names(["shaping, step_size=0.1", "shaping, step_size=0.2"])
    ['1 shaping, 0.1 (step_size)', '2 shaping, 0.2 (step_size)']
    """
    if len({label[:VISIBLE_LETTERS] for label in labels}) == len(labels):
        return [label[:250] for label in labels]
    names, digits, key = [], len(str(len(labels))), re.compile(r"(?<=, )([\w.]+)=")
    for number, label in enumerate(labels, 1):
        keys = ", ".join(key.findall(label))
        names.append(f"{number:0{digits}} {key.sub('', label)}{f' ({keys})' * bool(keys)}"[:250])
    return names


def provenance_tags(results: Results) -> dict[str, str]:
    made = results.manifest.provenance
    tags = {f"version.{name}": version for name, version in made.get("versions", {}).items()}
    commits = {"mlflow.source.git.commit": "commit", "headstart.commit": "headstart_commit"}
    return tags | {tag: made[key] for tag, key in commits.items() if made.get(key)}


def overview_tags(results: Results, text: str, run: Any, files: list[str]) -> dict[str, str]:
    """Of the run that holds what concerns all arms: claims, figures and the printed table."""
    result = f"Table, verdicts and figures of {len(results.arms)} arms"
    claims = results.claims
    if len(claims):
        result += f"; {(claims.verdict == 'holds').sum()} of {len(claims)} claims hold"
    page = f"#/experiments/{run.experiment_id}/runs/{run.run_id}/artifacts"
    links = [f"[{name}]({page}/{name})" for name in files if re.fullmatch(r"\w+\.(png|txt)", name)]
    blocks = [f"{result}: {', '.join(links[:20])}"]
    blocks += [
        f"- **{claim.verdict}**: {plain(claim.claim)} Measured: {plain(claim.measured)}"
        for claim in claims.itertuples()
    ]
    room = TEXT_LIMIT - len("\n\n".join(blocks)) - 100
    table = textwrap.indent(text.strip("\n").partition("\n\n== Claims")[0], "    ")
    if len(table) > room:
        table = table[: max(room, 0)].rpartition("\n")[0] + "\n    ... (report.txt has the rest)"
    note = "\n\n".join([*blocks, "Results:", table])
    tags = {RESULT: result, NOTE: note, ROW: "00000", STATE: "current"}
    tags |= dict.fromkeys(COMMAND, _command(results))
    return {key: value[:TEXT_LIMIT] for key, value in tags.items()}


def experiment_tags(results: Results, logged: list[Entry]) -> dict[str, str]:
    """The saved view that `link` opens: the table's rows in order, with its main columns."""
    metrics = {key for entry in logged for key, _, _ in entry.points}
    first = results.arms[0].columns
    swept = [key for key in first if any(arm.columns[key] != first[key] for arm in results.arms)]
    name, result = "attributes.`Run Name`", f"tags.`{RESULT}`"
    columns = [result, *(f"metrics.`{key}`" for key in HEADLINE if key in metrics)]
    columns += [f"params.`{key}`" for key in swept[:10] if key != "replicates"]
    longest = max(len(entry.name) for entry in logged)
    state = {
        "selectedColumns": columns,
        "columnOrder": [name, *columns],
        "columnWidths": {name: min(max(90 + 7 * longest, 190), 420), result: 760},
        "searchFilter": f"tags.`{STATE}` = 'current'",
        "orderByKey": f"tags.`{ROW}`",
        "orderByAsc": True,
    }
    view = {"name": "Headstart's table", "createdAt": 0, "state": json.dumps(state)}
    return {
        f"mlflow.sharedViewState.{VIEW}": json.dumps(view),
        "mlflow.experimentKind": "custom_model_development",
    }


def link(address: str, experiment: str) -> str:
    """Without `workflowType`, MLflow opens on its page for language models."""
    query = f"workflowType=machine_learning&viewStateShareKey={VIEW}"
    return f"{address.rstrip('/')}/#/experiments/{experiment}/runs?{query}"


def _command(results: Results) -> str:
    """Of the whole experiment. Version 0.1 recorded no command for an arm, and dropped -m."""
    program = "headstart" if results.arms[0].command else "headstart -m"
    return f"{program} {results.manifest.provenance.get('command', '')}".strip()


def plain(text: str) -> str:
    """So that Markdown shows it as it is. An underscore within a word means nothing there."""
    text = text.replace("<", "&lt;")
    return re.sub(r"[\\`*]|(?<!\w)_|\](?=\()", r"\\\g<0>", text)
