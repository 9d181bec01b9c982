"""`headstart tune`: each arm gets as many trials as any other, on seeds that are never reported."""

import math
import re
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from headstart.analysis import table_files, tables
from headstart.analysis.curves import curve
from headstart.analysis.manifest import ArmInfo
from headstart.analysis.metrics import measure
from headstart.analysis.numbers import with_interval
from headstart.analysis.statistics import interval
from headstart.commands.tune import search
from headstart.commands.tune.search import Space
from headstart.commands.tune.tuned import write_study
from headstart.config.arms import Planned, plan_arm
from headstart.config.command import MAX_ARMS, Interval, Overrides, parse_flags
from headstart.config.composer import Composer
from headstart.config.errors import UnknownKey
from headstart.core.errors import HeadstartError, SettingError, require, unknown
from headstart.core.fingerprint import held
from headstart.core.records import Record
from headstart.plotting import wording
from headstart.store.exports import export
from headstart.store.files import folder_name
from headstart.store.results import Store
from headstart.study.plan import Plan, make_plan
from headstart.study.run import train_missing

SEED_OFFSET = 1000
USUAL_SPACE = ("learner.step_size=0.03,0.06,0.125,0.25,0.5,1.0",)
USUAL_TRIALS = 20
# Each time is that of an arrival, and less is better. Of the others, more is better.
TIMES = {
    "time_to_threshold": "first_reached",
    "time_to_hold": "first_held",
    "total_time": "first_reached",
}
METRICS = (*TIMES, "area", "final_performance")


class Trial(NamedTuple):
    point: Overrides
    measured: pd.DataFrame  # a row for each replicate


class Tuned(Record):
    """One arm, the part of the space that affects it, and its trials so far."""

    info: ArmInfo
    planned: Planned
    space: dict[str, Any]
    trials: list[Any] = field(default_factory=list)


class Tuning(NamedTuple):
    trials: pd.DataFrame  # a row for each arm and trial; `rank` is 0 for an arm's winner
    study: Path
    warnings: list[str]


@held()
def tune(
    arguments: Sequence[str] | str = (),
    over: Sequence[str] = (),
    trials: int | None = None,
    metric: str | None = None,
) -> Tuning:
    """Tune the arms of a run, sweep or study, scratch included, and write the winners as a study.

    arguments: what `headstart.run` takes as words.
    over: the keys to tune, each as `key=a,b,c` or `key=interval(a,b)`. Default: the step size.
    trials: how many settings Optuna proposes for each arm. Without it, the whole grid is run.
    metric: what to optimise. Default: time_to_threshold, or area if there is no threshold.

    Returns the table of trials, the path of the study, and the warnings.

    >>> tune("domain=cliff", over=["learner.epsilon=0.1"])
    Traceback (most recent call last):
    headstart.core.errors.SettingError: learner.epsilon: tuning needs two values or more, or an interval
    """  # noqa: E501
    flags = parse_flags(arguments)
    composer, space = Composer(flags.config_dir), search.parse_space(over or USUAL_SPACE)
    plan = make_plan(composer, flags.overrides, placebos=False)
    metric = _metric(plan, metric)
    arms = _arms(composer, plan, space)
    if trials is None and any(isinstance(values, Interval) for values in space.values()):
        trials = USUAL_TRIALS
    if trials is not None:
        require("optuna", "tune")
        if not 2 <= trials <= MAX_ARMS:
            raise SettingError("--trials", f"should be from 2 to {MAX_ARMS:,}, not {trials}")
    name = re.sub(r"\W", "_", plan.manifest.name, flags=re.ASCII) + "_tuned"
    folder = Path(flags.config_dir or Path(plan.settings.output_dir).expanduser() / "tuned")

    if trials is None:
        size = max(math.prod(map(len, arm.space.values())) for arm in arms)
        _try(composer, plan, [(arm, p) for arm in arms for p in search.grid(arm.space, size)])
    for _ in range(trials or 0):
        _try(composer, plan, _proposals(arms, metric, trials or 0))

    table = scored(arms, metric, intervals=True)
    winners = [
        arm.trials[rows["rank"].argmin()].point
        for arm, rows in zip(arms, _each(table), strict=True)
    ]
    warnings = [
        f"{arm.info.label}: {warning}"
        for arm, rows, winner in zip(arms, _each(table), winners, strict=True)
        for warning in _warnings(composer, arm, rows, winner, max(len(a.trials) for a in arms))
    ]
    path = write_study(composer, plan, winners, folder / "study" / f"{name}.yaml", flags.overrides)
    _report(plan, table, list(space), metric, warnings)
    again = shlex.join(["headstart", "--config-dir", str(folder), f"study={path.stem}"])
    print(f"\nRun the tuned arms with: {again}")
    return Tuning(table, path, warnings)


def _metric(plan: Plan, metric: str | None) -> str:
    timed = all(info.scoring.threshold is not None for info in plan.manifest.arms)
    if metric not in (None, *METRICS):
        raise SettingError("--metric", unknown("metric", metric, METRICS))
    if metric in TIMES and not timed:
        raise SettingError("--metric", f"{metric} needs threshold.value")
    return metric or ("time_to_threshold" if timed else "area")


def _arms(composer: Composer, plan: Plan, space: Space) -> list[Tuned]:
    """Checks both ends of every range for every arm, so that a bad value costs no training."""
    arms = [
        Tuned(info=info, planned=planned, space={})
        for info, planned in zip(plan.manifest.arms, plan.arms, strict=True)
    ]
    groups = {*composer.groups, "source"} - {"domain", "study"}
    for key, values in space.items():
        if key.partition(".")[0] not in groups or key == "transfer_method":
            raise SettingError(key, "defines the comparison, so it is not tuned. Sweep it instead")
        refusal = SettingError(key, "affects none of the arms")
        for arm in arms:
            try:
                ends = values[:2] if isinstance(values, Interval) else values
                tried = [plan_arm(composer, arm.planned.overrides | {key: end}) for end in ends]
            except UnknownKey as error:
                refusal = error
            else:
                replaced = key == "learner.initial_value" and tried[0].built.arm.method.sets_values
                if len({each.key for each in tried}) > 1 and not replaced:
                    arm.space[key] = values
        if not any(key in arm.space for arm in arms):
            raise refusal
    return arms


def _proposals(arms: list[Tuned], metric: str, trials: int) -> list[tuple[Tuned, Overrides]]:
    if not arms[0].trials:
        return [(arm, search.propose(arm.space, [], [], trials)) for arm in arms]
    return [
        (arm, search.propose(arm.space, [t.point for t in arm.trials], list(rows["rank"]), trials))
        for arm, rows in zip(arms, _each(scored(arms, metric)), strict=True)
        if arm.space
    ]


def _try(composer: Composer, plan: Plan, wanted: list[tuple[Tuned, Overrides]]) -> None:
    """Train what the store lacks of these trials, and add each to its arm."""
    planned, infos = [], []
    for arm, point in wanted:
        seed = arm.planned.built.settings.seed + SEED_OFFSET
        planned.append(plan_arm(composer, arm.planned.overrides | point | {"seed": seed}))
        label = ", ".join([arm.info.label, *(f"{key}={value}" for key, value in point.items())])
        infos.append(replace(arm.info, label=label, key=planned[-1].key))
    batch = replace(plan, arms=planned, manifest=replace(plan.manifest, arms=infos))
    if failures := train_missing(composer, batch, Store(plan.settings.output_dir)):
        raise HeadstartError("some trials failed; the rest are stored.\n" + "\n".join(failures))
    for (arm, point), info in zip(wanted, batch.manifest.arms, strict=True):
        stored = Store(plan.settings.output_dir).outcomes(info.key)
        outcomes = {r: stored[r] for r in range(info.replicates)}
        curves = {r: curve(outcome, info.scoring) for r, outcome in outcomes.items()}
        arm.trials.append(Trial(point, measure(outcomes, curves, info.scoring)))


def scored(arms: list[Tuned], metric: str, intervals: bool = False) -> pd.DataFrame:
    """A row for each trial, with its rank within its arm.

    A run that never arrives counts as long as the longest run of any trial on its task, so that a
    trial cannot win by failing quickly. One that arrives as soon as its window is full counts as 0.
    """
    horizons: dict[str, float] = {}
    for arm in arms:
        longest = max(trial.measured.steps.max() for trial in arm.trials)
        horizons[arm.info.panel] = max(longest, horizons.get(arm.info.panel, 0))
    frames = []
    for arm in arms:
        rows = []
        for point, measured in arm.trials:
            values = measured[TIMES.get(metric, metric)]
            row = {"arm": arm.info.label, "task": arm.info.title, "tuned_keys": len(point)}
            if metric in TIMES:
                row["arrived"] = int(values.count())
                at_once = measured[TIMES[metric].removeprefix("first_") + "_at_once"]
                values = values.mask(at_once.eq(True), 0).fillna(horizons[arm.info.panel])
            if metric == "total_time":
                if measured.source_time.isna().any():
                    raise SettingError("--metric", "a solved source has no time to add to a total")
                values = values + measured.source_time + measured.exploration_time
            row |= {"score": values.mean(), "area": measured.area.mean()}
            if intervals:
                _, row["low"], row["high"] = interval(values.to_numpy(float))
            rows.append(row | {"replicates": len(values), "failed": measured.area.isna().sum()})
        frame = pd.DataFrame(rows)
        loss = frame.score if metric in TIMES else -frame.score
        frame["rank"] = np.lexsort((-frame.area, loss, frame.failed)).argsort()
        points = pd.DataFrame([trial.point for trial in arm.trials], dtype=object)
        frames.append(pd.concat([frame, points], axis=1))
    return pd.concat(frames, ignore_index=True)


def _each(table: pd.DataFrame) -> list[pd.DataFrame]:
    return [rows for _, rows in table.groupby("arm", sort=False)]


def _warnings(
    composer: Composer, arm: Tuned, rows: pd.DataFrame, winner: Overrides, most: int
) -> list[str]:
    best, warnings = rows.iloc[rows["rank"].argmin()], []
    for key, value in winner.items():
        if (end := search.edge(arm.space[key], value)) is not None:
            try:
                further = search.beyond(arm.space[key], end)
                plan_arm(composer, arm.planned.overrides | winner | {key: further})
            except HeadstartError:
                continue  # nothing lies beyond, as with epsilon=0
            warnings.append(f"{key}={value} lies on the edge of what was tried. Widen the range")
    if len(rows) < most:
        warnings.append(f"it had {len(rows)} of {most} trials, as few of the keys affect it")
    if "arrived" in rows and not rows.arrived.any():
        warnings.append("no trial reached the threshold, so the area under the curve decided")
    if best.failed:
        warnings.append("even the winner has replicates that diverged or finished no episode")
    return warnings


def _report(
    plan: Plan, table: pd.DataFrame, keys: list[str], metric: str, warnings: list[str]
) -> None:
    lines = [["arm", "trials", *keys, metric.replace("_", " ")]]
    for rows in _each(table):
        best = rows.iloc[rows["rank"].argmin()]
        chosen = ["" if best[key] is np.nan else str(best[key]) for key in keys]
        score = with_interval(best.score, best.low, best.high)
        lines.append([best.arm, str(len(rows)), *chosen, score])
    note = f"Means of {wording.replicates(table.replicates)} on tuning seeds, with 95% intervals."
    if metric in TIMES:
        note += " A run that never arrives counts as long as the longest run,"
        note += " and one that arrives as soon as its window is full as 0."
    print(tables.aligned(lines), "", textwrap.fill(note, 100), sep="\n")
    print("The best of many trials looks better than it is, so report the study's scores instead.")
    for warning in warnings:
        print(f"Warning: {warning}.")
    folder = Path(plan.settings.plot_dir).expanduser() / folder_name(f"{plan.manifest.name}_tuning")
    label = metric.replace("_", " ").capitalize() + " (steps)" * (metric in TIMES)
    note += " Lines join the best trial at each value, and stars are the winners."

    def write(to: Path) -> None:
        if plan.settings.figures:
            from headstart.commands.tune.sensitivity import save_sensitivity

            save_sensitivity(table, keys, label, note, to, plan.manifest)
            table_files.write_csv(table.drop(columns="tuned_keys"), to / "trials.csv")

    if plan.settings.figures or folder.exists():  # an earlier tuning's files would look current
        paths, notes = export(folder, write)
        if shown := [path for path in paths.values() if path.suffix in (".png", ".csv")]:
            print("\nFigure and table:", *shown, sep="\n  ")
        for line in notes:
            print(line)
