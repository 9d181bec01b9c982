"""From a command to an experiment: every arm composed, checked and paired with its baseline."""

import shlex
from dataclasses import field
from typing import Any

from headstart.analysis.claims import Claim
from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.config.arms import ONCE, Planned, plan_arm
from headstart.config.build import Settings, construct
from headstart.config.command import MAX_ARMS, Overrides, Sweep, expand, parse_overrides
from headstart.config.composer import Composer, is_hydras
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import Record
from headstart.plotting import figures
from headstart.store.provenance import provenance
from headstart.study.baselines import named_baseline, with_baselines
from headstart.study.labels import arm_labels, panel_titles


class Study(Record):
    """The keys of a file in conf/study. Overrides are written as on the command line."""

    settings: str = ""
    arms: dict[str, str | None] = field(default_factory=dict)
    baselines: dict[str, str] = field(default_factory=dict)  # in place of an arm's own scratch
    claims: list[dict[str, Any]] = field(default_factory=list)
    figures: list[dict[str, Any]] = field(default_factory=list)


class Plan(Record):
    manifest: Manifest
    arms: list[Planned]  # in the manifest's order
    settings: Settings  # of the first arm: those in ONCE are the same for all
    hydra: Overrides

    @property
    def launched(self) -> bool:
        """Whether one of Hydra's launchers runs the jobs, and not this process."""
        return self.hydra.get("hydra/launcher", "basic") != "basic"


def make_plan(composer: Composer, words: list[str], multirun: bool = True) -> Plan:
    command = parse_overrides(words, composer.loader)
    _check_sweeps(command, multirun)
    chosen = command.get("study", [None])[0]
    study, hydras_sweep = _read_study(composer, chosen)
    common = hydras_sweep | _parse(composer, study.settings)
    sweeps = {
        name: common | _parse(composer, text) | command
        for name, text in (study.arms or {"": ""}).items()
    }
    arms, infos = _paired(composer, _arms(composer, sweeps), study.baselines)

    settings = arms[0].built.settings
    domains = dict.fromkeys(arm.values["domain"] for arm in arms)
    manifest = Manifest(
        name=settings.name or chosen or "+".join(domains)[:80],
        arms=infos,
        claims=[construct(Claim, claim, "study.claims.") for claim in study.claims],
        figures=study.figures,
        provenance=provenance() | {"command": shlex.join(words)},
    )
    figures.check(study.figures)
    # The command line may change a study's arms, and then a claim about one of them is undecided.
    if command.keys() <= set(ONCE):
        labels = {info.label for info in infos}
        for name in {name for claim in manifest.claims for name in claim.arms()} - labels:
            raise SettingError("study.claims", unknown("arm", name, labels))
    hydra = {key: values[0] for key, values in (common | command).items() if is_hydras(key)}
    if "hydra/launcher" in hydras_sweep:
        hydra["study"] = chosen  # for the launcher's settings, which lie in the same file
    if hydra.get("hydra/sweeper", "basic") != "basic":
        raise SettingError("hydra/sweeper", "only the basic sweeper can pair arms with baselines")
    if hydra:
        composer.hydra_config(hydra)  # so that a mistake there is found before any work
    return Plan(manifest=manifest, arms=arms, settings=settings, hydra=hydra)


def _check_sweeps(command: Sweep, multirun: bool) -> None:
    for key, values in command.items():
        if len(values) > 1 and (key in ONCE or is_hydras(key)):
            raise SettingError(key, "cannot be swept")
        if len(values) > 1 and not multirun and "study" not in command:
            raise SettingError(
                key, f"has several values. Add -m to sweep, or write a list: [{values[0]},...]"
            )


def _read_study(composer: Composer, chosen: str | None) -> tuple[Study, Sweep]:
    """A study's own keys, and the sweep that it gives in Hydra's style."""
    if chosen is None:
        return Study(), {}
    config = composer.compose({"study": chosen})
    keys = config.get("study") or {}
    if {"defaults", "hydra", *composer.groups} & set(keys):
        problem = "sets keys of a run, so it needs `# @package _global_` as its first line"
        raise SettingError("study", f"{chosen}.yaml {problem}")
    words = (f"{key}={value}" for key, value in config["sweep"].items())
    return construct(Study, keys, "study."), parse_overrides(words, composer.loader)


def _parse(composer: Composer, text: str | None) -> Sweep:
    try:
        words = shlex.split(text or "")
    except ValueError as error:
        raise SettingError("study", f"{error} in {text!r}") from None
    return parse_overrides(words, composer.loader)


def _arms(composer: Composer, sweeps: dict[str, Sweep]) -> list[Planned]:
    """An arm for each point of each named sweep."""
    points = [(name, each) for name, sweep in sweeps.items() for each in expand(sweep)]
    if len(points) > MAX_ARMS:
        raise HeadstartError(f"the study has more than {MAX_ARMS:,} arms, which is the limit")
    arms = [plan_arm(composer, overrides) for _, overrides in points]
    for arm, (name, _) in zip(arms, points, strict=True):
        arm.name, arm.swept = name or None, [k for k, v in sweeps[name].items() if len(v) > 1]
    return arms


def _paired(
    composer: Composer, asked: list[Planned], named: dict[str, str]
) -> tuple[list[Planned], list[ArmInfo]]:
    """The arms with their baselines added, and what the manifest says of each."""
    given = dict.fromkeys(key for arm in asked for key in arm.overrides if not is_hydras(key))
    varied = [key for key in given if len({repr(arm.overrides.get(key)) for arm in asked}) > 1]
    arms, scratches = with_baselines(composer, asked, named)
    labels, titles = arm_labels(arms, varied), panel_titles(arms, varied)
    for name in {*named, *named.values()} - {arm.name for arm in arms} - {*labels}:
        raise SettingError("study.baselines", unknown("arm", name, labels))

    infos = []
    for arm, label, scratch in zip(arms, labels, scratches, strict=True):
        other = named.get(label) or named.get(arm.name or "")
        infos.append(
            ArmInfo(
                label=label,
                key=arm.key,
                replicates=arm.built.settings.replicates,
                baseline=named_baseline(other, arm, arms, labels) if other else labels[scratch],
                columns={key: arm.column(key) for key in (*arms[0].built.parts, *varied)},
                scoring=arm.scoring,
                panel=arm.panel,
                title=titles[arm.panel],
                config={key: value for key, value in arm.built.config.items() if key not in ONCE},
            )
        )
    return arms, infos
