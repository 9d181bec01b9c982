"""From a command to an experiment: every arm composed, checked and paired with its baseline."""

import shlex
from dataclasses import field
from typing import Any

from headstart.analysis.claims import Claim
from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.config.arms import ONCE, Planned, plan_arm
from headstart.config.build import Settings, construct
from headstart.config.command import (
    MAX_ARMS,
    Overrides,
    Sweep,
    expand,
    is_hydras,
    merged,
    parse_overrides,
    root_of,
)
from headstart.config.composer import Composer
from headstart.config.job import HydraJob, sweeper_words
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.fingerprint import held
from headstart.core.records import Record
from headstart.plotting import figures
from headstart.store.provenance import provenance
from headstart.study.baselines import named_baseline, with_baselines
from headstart.study.commands import arm_command, folder_flags
from headstart.study.labels import arm_labels, panel_titles
from headstart.study.placebos import wants_placebo, with_placebos


class Study(Record):
    """The keys of a file in conf/study. Overrides are written as on the command line."""

    settings: str = ""
    arms: dict[str, str | None] = field(default_factory=dict)
    baselines: dict[str, str] = field(default_factory=dict)  # in place of an arm's own scratch
    claims: list[dict[str, Any]] = field(default_factory=list)
    figures: list[dict[str, Any]] = field(default_factory=list)
    labels: dict[str, str | int | float] = field(default_factory=dict)  # for figures and LaTeX


class Plan(Record):
    manifest: Manifest
    arms: list[Planned]  # in the manifest's order
    settings: Settings  # of the first arm: those in ONCE are the same for all
    config: dict[str, Any]  # of the last arm that was asked for, as `--cfg job` shows it
    job: HydraJob

    @property
    def launched(self) -> bool:
        """Whether one of Hydra's launchers runs the jobs, and not this process."""
        return self.job.launcher != "basic"


@held()
def make_plan(
    composer: Composer, words: list[str], multirun: bool | None = None, placebos: bool = True
) -> Plan:
    """`multirun` is the flag -m. With None, a sweep needs no flag.

    `placebos` is false for the commands that have no use for them, whatever the settings say.
    """
    for paths in parse_overrides(w for w in words if w.startswith("hydra.searchpath=")).values():
        if not isinstance(paths[0], list):
            raise SettingError("hydra.searchpath", "should be a list, such as [file://conf]")
        composer.search(paths[0])
    command = parse_overrides(words, composer.loader)
    _check_once(command)
    fixed = {key: values[0] for key, values in command.items() if len(values) == 1}
    study, chosen = _read_study(composer, fixed)
    hydra = composer.hydra_config(fixed).hydra
    multirun = bool(chosen) or getattr(hydra.mode, "name", "") == "MULTIRUN" or multirun
    if multirun is False:
        _check_single(command)
    # As in Hydra, the sweeper's parameters count only in a sweep, and the command line wins.
    params = sweeper_words(hydra) if multirun is not False else []
    common = merged(parse_overrides(params, composer.loader), _parse(composer, study.settings))
    given = {key: values for key, values in command.items() if not key.startswith("study.")}
    sweeps = {
        name: merged(merged(common, _parse(composer, text)), given)
        for name, text in (study.arms or {"": ""}).items()
    }
    points = [(name, each) for name, sweep in sweeps.items() for each in expand(sweep)]
    if len(points) > MAX_ARMS:
        raise HeadstartError(f"the study has more than {MAX_ARMS:,} arms, which is the limit")
    job = HydraJob(composer, points[0][1], bool(multirun) or len(points) > 1)
    composer.surroundings = job.surroundings
    asked = [plan_arm(composer, overrides) for _, overrides in points]
    for arm, (name, _) in zip(asked, points, strict=True):
        arm.name, arm.swept = name or None, [k for k, v in sweeps[name].items() if len(v) > 1]
    _check_one_launcher(composer, asked, job)

    settings = asked[0].built.settings
    domains = dict.fromkeys(arm.values["domain"] for arm in asked)
    name = settings.name or chosen or "+".join(domains)[:80]
    single = len(points) == 1 and not (chosen or study.arms)
    arms, infos = _paired(composer, name, asked, study.baselines, single)
    if placebos:
        arms, infos = with_placebos(arms, infos, single)
    flags = ["-m"] * (job.multirun and not chosen) + folder_flags(composer)
    manifest = Manifest(
        name=name,
        arms=infos,
        claims=[construct(Claim, claim, "study.claims.") for claim in study.claims],
        figures=study.figures,
        labels=study.labels,
        provenance=provenance() | {"command": shlex.join([*flags, *words])},
    )
    figures.check(study.figures)
    # The command line may change a study's arms, and then a claim about one of them is undecided.
    if placebos and command.keys() <= set(ONCE):
        labels = {info.label for info in infos}
        for label in {label for claim in manifest.claims for label in claim.arms()} - labels:
            raise SettingError("study.claims", unknown("arm", label, labels))
    config = asked[-1].built.config | {"name": name}
    job.describe(config, words)
    return Plan(manifest=manifest, arms=arms, settings=settings, config=config, job=job)


def _check_once(command: Sweep) -> None:
    for key, values in command.items():
        if len(values) > 1 and (key in ONCE or is_hydras(key)):
            raise SettingError(key, "cannot be swept")


def _check_single(command: Sweep) -> None:
    for key, values in command.items():
        if len(values) > 1:
            raise SettingError(
                key, f"has several values. Add -m to sweep, or write a list: [{values[0]},...]"
            )


def _check_one_launcher(composer: Composer, arms: list[Planned], job: HydraJob) -> None:
    """Only files that the arms choose, and their own overrides, can make them differ in it."""
    own = [
        {k: v for k, v in arm.overrides.items() if is_hydras(k) or k in arm.extra_groups}
        for arm in arms
    ]
    for overrides in list({repr(each): each for each in own}.values())[1:]:
        other = composer.hydra_config(overrides).hydra.runtime.choices["hydra/launcher"]
        if other != job.launcher:
            problem = f"some arms ask for {job.launcher} and others for {other}"
            raise SettingError("hydra/launcher", f"{problem}. Choose one on the command line")


def _read_study(composer: Composer, fixed: Overrides) -> tuple[Study, str | None]:
    """The keys of the study, which overrides can change like any others, and its name."""
    own = {k: v for k, v in fixed.items() if composer.is_group(k) or root_of(k) == "study"}
    config = composer.compose(own)
    keys, chosen = config.get("study") or {}, config["choices"].get("study")
    if {"defaults", "hydra", *composer.groups} & set(keys):
        problem = "sets keys of a run, so it needs `# @package _global_` as its first line"
        raise SettingError("study", f"{chosen}.yaml {problem}")
    return construct(Study, keys, "study."), chosen


def _parse(composer: Composer, text: str | None) -> Sweep:
    try:
        words = shlex.split(text or "")
    except ValueError as error:
        raise SettingError("study", f"{error} in {text!r}") from None
    return parse_overrides(words, composer.loader)


def _paired(
    composer: Composer, name: str, asked: list[Planned], named: dict[str, str], single: bool
) -> tuple[list[Planned], list[ArmInfo]]:
    """The arms with their baselines added, and what the manifest says of each."""
    given = dict.fromkeys(key for arm in asked for key in arm.overrides if not is_hydras(key))
    given.pop("placebo", None)
    varied = [key for key in given if len({arm.given(key) for arm in asked}) > 1]
    arms, scratches = with_baselines(composer, asked, named)
    labels, titles = arm_labels(arms, varied), panel_titles(arms, varied)
    for label in {*named, *named.values()} - {arm.name for arm in arms} - {*labels}:
        raise SettingError("study.baselines", unknown("arm", label, labels))

    infos = []
    for arm, label, scratch in zip(arms, labels, scratches, strict=True):
        other = named.get(label) or named.get(arm.name or "")
        baseline = named_baseline(other, arm, arms, labels) if other else labels[scratch]
        partner = arms[labels.index(baseline)] if other else None
        infos.append(
            ArmInfo(
                label=label,
                key=arm.key,
                replicates=arm.built.settings.replicates,
                baseline=baseline,
                columns={key: arm.column(key) for key in (*arms[0].built.parts, *varied)},
                scoring=arm.scoring,
                panel=arm.panel,
                title=titles[arm.panel],
                config={key: value for key, value in arm.built.config.items() if key not in ONCE},
                command=arm_command(
                    composer, f"{name} {label}", arm, partner, wants_placebo(arm, single)
                ),
            )
        )
    return arms, infos
