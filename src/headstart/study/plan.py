"""From a command to an experiment: every arm composed, checked and paired with its baseline."""

import shlex
from dataclasses import field
from typing import Any

from headstart.analysis.claims import Claim
from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.fingerprint import digest
from headstart.core.records import Record, describe, flatten, identity
from headstart.plotting import figures
from headstart.study.build import Built, Settings, build, construct
from headstart.study.command import MAX_ARMS, Overrides, Sweep, expand, parse_overrides
from headstart.study.config import Composer, is_hydras
from headstart.study.contracts import check_declarations
from headstart.study.provenance import numerics, provenance

ONCE = (
    "study",
    "name",
    "output_dir",
    "plot_dir",
    "threads",
    "replicates_per_job",
    "figures",
    "tracking",
)
SCRATCH = "scratch"


class Study(Record):
    """The keys of a file in conf/study. Overrides are written as on the command line."""

    settings: str = ""
    arms: dict[str, str | None] = field(default_factory=dict)
    baselines: dict[str, str] = field(default_factory=dict)  # in place of an arm's own scratch
    claims: list[dict[str, Any]] = field(default_factory=list)
    figures: list[dict[str, Any]] = field(default_factory=list)


class Planned(Record):
    overrides: Overrides
    built: Built
    name: str | None = None  # what the study calls it
    swept: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.key = digest(identity(self.built.arm), self.built.settings.seed, numerics())
        self.values = flatten(self.built.config) | self.built.config["choices"]
        arm = repr(describe(self.built.arm))
        self.unused = {g for g, part in self.built.parts.items() if repr(describe(part)) not in arm}
        if not self.built.arm.sources:
            self.unused |= {"source", *self.built.parts} - {"domain", "learner", "approximator"}

    @property
    def extra_groups(self) -> list[str]:
        """Groups that make no part but set other keys, as a user's `experiment` would."""
        return [group for group in self.built.config["choices"] if group not in self.built.parts]

    def column(self, key: str) -> Any:
        """A setting's value, blanked where it has no effect on this arm."""
        if key.partition(".")[0] in self.unused:
            return "none" if key in self.built.parts else None
        if key == "target.episodes" and self.built.settings.target.steps:
            return None
        value = self.values.get(key, self.overrides.get(key))
        return str(value) if isinstance(value, list | dict) else value


class Plan(Record):
    manifest: Manifest
    arms: list[Planned]  # in the manifest's order
    settings: Settings  # of the first arm: those in ONCE are the same for all
    hydra: Overrides


def make_plan(composer: Composer, words: list[str], multirun: bool) -> Plan:
    command = parse_overrides(words, composer.loader)
    for key, values in command.items():
        if len(values) > 1 and (key in ONCE or is_hydras(key)):
            raise SettingError(key, "cannot be swept")
        if len(values) > 1 and not multirun and "study" not in command:
            raise SettingError(
                key, f"has several values. Add -m to sweep, or write a list: [{values[0]},...]"
            )
    chosen = command.get("study", [None])[0]
    top = composer.compose({"study": chosen}) if "study" in command else {"sweep": {}}
    if {"defaults", "hydra", *composer.groups} & set(top.get("study") or ()):
        problem = "sets keys of a run, so it needs `# @package _global_` as its first line"
        raise SettingError("study", f"{chosen}.yaml {problem}")
    study = construct(Study, top.get("study") or {}, "study.")

    def parse(text: str | None) -> Sweep:
        try:
            words = shlex.split(text or "")
        except ValueError as error:
            raise SettingError("study", f"{error} in {text!r}") from None
        return parse_overrides(words, composer.loader)

    common = parse_overrides((f"{k}={v}" for k, v in top["sweep"].items()), composer.loader)
    common |= parse(study.settings)
    sweeps = {
        name: common | parse(text) | command for name, text in (study.arms or {"": ""}).items()
    }
    points = [(name, each) for name, sweep in sweeps.items() for each in expand(sweep)]
    if len(points) > MAX_ARMS:
        raise HeadstartError(f"the study has more than {MAX_ARMS:,} arms, which is the limit")
    arms = [plan_arm(composer, overrides) for _, overrides in points]
    for arm, (name, _) in zip(arms, points, strict=True):
        arm.name, arm.swept = name or None, [k for k, v in sweeps[name].items() if len(v) > 1]

    varied = list({k: None for arm in arms for k in arm.overrides if not is_hydras(k)})
    varied = [k for k in varied if len({repr(arm.overrides.get(k)) for arm in arms}) > 1]
    arms, baselines = _with_baselines(composer, arms, varied, study)
    labels = _labels(arms, varied)
    for name in {*study.baselines, *study.baselines.values()} - {a.name for a in arms} - {*labels}:
        raise SettingError("study.baselines", unknown("arm", name, labels))

    settings, groups = arms[0].built.settings, list(arms[0].built.parts)
    domains = dict.fromkeys(arm.values["domain"] for arm in arms)
    infos = []
    for arm, label, baseline in zip(arms, labels, baselines, strict=True):
        named = study.baselines.get(label) or study.baselines.get(arm.name or "")
        scoring = _scoring(arm.built)
        task = [k for k in varied if k.startswith(("domain.", "threshold.", "target."))]
        infos.append(
            ArmInfo(
                label=label,
                key=arm.key,
                replicates=arm.built.settings.replicates,
                baseline=_match(named, arm, arms, labels) if named else labels[baseline],
                columns={key: arm.column(key) for key in (*groups, *varied)},
                scoring=scoring,
                panel=digest(describe(arm.built.arm.domain), describe(scoring)),
                title=", ".join(filter(None, (_part(arm, key) for key in ("domain", *task)))),
                config={k: v for k, v in arm.built.config.items() if k not in ONCE},
            )
        )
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
        for name in {name for claim in manifest.claims for name in claim.arms()} - set(labels):
            raise SettingError("study.claims", unknown("arm", name, labels))
    hydra = {key: values[0] for key, values in (common | command).items() if is_hydras(key)}
    if "hydra/launcher" in top["sweep"]:
        hydra["study"] = chosen  # for the launcher's settings, which lie in the same file
    return Plan(manifest=manifest, arms=arms, settings=settings, hydra=hydra)


def plan_arm(composer: Composer, overrides: Overrides) -> Planned:
    try:
        return _checked(composer, overrides)
    except SettingError as error:
        if error.key == "transfer_method" and "learner" in overrides and error.key not in overrides:
            # She chose a learner that cannot take the domain's usual method, which gives way.
            return plan_arm(composer, overrides | {"transfer_method": "none"})
        group = error.key.removeprefix("source.")
        if group not in composer.groups or "Allowed:" in error.problem:
            raise
        working = [
            o for o in composer.options(group) if _works(composer, overrides | {error.key: o})
        ]
        advice = f". Options that work here: {', '.join(working)}" if working else ""
        raise SettingError(error.key, error.problem.rstrip(".") + advice) from None


def _checked(composer: Composer, overrides: Overrides) -> Planned:
    built = build(composer, composer.compose(overrides))
    check_declarations(built.arm)
    built.arm.check()
    return Planned(overrides=overrides, built=built)


def _works(composer: Composer, overrides: Overrides) -> bool:
    try:
        _checked(composer, overrides)
    except HeadstartError:
        return False
    return True


def _with_baselines(
    composer: Composer, arms: list[Planned], varied: list[str], study: Study
) -> tuple[list[Planned], list[int]]:
    """The distinct arms, each after its scratch baseline, and the position of that baseline."""

    def signature(arm: Planned) -> str:
        scoring = describe(_scoring(arm.built))
        return digest(arm.key, arm.built.settings.replicates, scoring)

    scratches = {signature(arm): arm for arm in reversed(arms) if not arm.built.arm.sources}
    made: dict[str, Planned] = {}
    positions: dict[tuple[str | None, str], int] = {}
    distinct: list[Planned] = []
    baselines: list[int] = []

    def place(arm: Planned, baseline: int | None) -> int:
        if (arm.name, signature(arm)) not in positions:
            positions[arm.name, signature(arm)] = len(distinct)
            baselines.append(len(distinct) if baseline is None else baseline)
            distinct.append(arm)
        return positions[arm.name, signature(arm)]

    for arm in arms:
        baseline = None
        if arm.built.arm.sources and arm.name not in study.baselines:
            overrides = _scratch_overrides(arm)
            if repr(overrides) not in made:
                made[repr(overrides)] = _checked(composer, overrides)
            scratch = made[repr(overrides)]
            baseline = place(scratches.setdefault(signature(scratch), scratch), None)
        place(arm, baseline)
    return distinct, baselines


def _scratch_overrides(arm: Planned) -> Overrides:
    """Scratch keeps its own usual learning settings, but is run and scored like its arm."""
    ours = ("learner", "approximator", "seed", *ONCE, *arm.extra_groups)
    same = ("domain", "target", "threshold", "metrics", "replicates")
    return (
        {group: arm.values[group] for group in ("learner", "approximator")}
        | {key: value for key, value in arm.overrides.items() if key.partition(".")[0] in ours}
        | {key: value for key, value in arm.values.items() if key.partition(".")[0] in same}
        | {"transfer_method": "none"}
    )


def _part(arm: Planned, key: str) -> str:
    """How one setting reads in a label."""
    value = arm.column(key)
    if key in arm.built.parts:
        return "" if value == "none" else value
    short = key.removeprefix("learner.").removeprefix("transfer_method.").removeprefix("domain.")
    return "" if value is None else f"{short}={f'{value:.10g}' if type(value) is float else value}"


def _labels(arms: list[Planned], varied: list[str]) -> list[str]:
    unnamed = [arm for arm in arms if arm.name is None]
    telling = [
        k
        for k in varied
        if k != "transfer_method" and len({repr(a.column(k)) for a in unnamed}) > 1
    ]
    labels: dict[str, None] = {}
    for arm in arms:
        head = arm.name or _part(arm, "transfer_method") or SCRATCH
        parts = [_part(arm, key) for key in (arm.swept if arm.name else telling)]
        label = stem = ", ".join(filter(None, [head, *parts]))
        copies = 1
        while label in labels:  # two baselines that differ only in what their arms brought
            copies += 1
            label = f"{stem} ({copies})"
        labels[label] = None
    return list(labels)


def _match(name: str, arm: Planned, arms: list[Planned], labels: list[str]) -> str:
    """The label of the study's arm `name`, at the same point of any sweep as `arm`."""
    for other, label in zip(arms, labels, strict=True):
        alike = all(other.column(key) in (arm.column(key), None, "none") for key in other.swept)
        if label == name or (other.name == name and alike):
            return label
    raise SettingError("study.baselines", f"no arm '{name}' has the swept settings of '{arm.name}'")


def _scoring(built: Built) -> Scoring:
    settings, task = built.settings, built.arm.domain
    return Scoring(
        threshold=settings.threshold.value,
        window=settings.threshold.window,
        edge_window=settings.metrics.window or settings.threshold.window,
        floor=settings.metrics.floor,
        evaluate_every=settings.target.evaluate_every,
        in_steps=settings.target.steps is not None,
        by_duration=task.scored_by_duration,
        seconds_per_step=task.seconds_per_step,
        block=task.max_steps if task.continuing else None,
    )
