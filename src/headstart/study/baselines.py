"""Finding each transfer arm the arm that it is compared with."""

from collections.abc import Container

from headstart.config.arms import ONCE, Planned, checked_arm
from headstart.config.command import Overrides, root_of
from headstart.config.composer import Composer
from headstart.core.errors import SettingError
from headstart.core.fingerprint import digest
from headstart.core.records import describe


def with_baselines(
    composer: Composer, arms: list[Planned], paired: Container[str | None]
) -> tuple[list[Planned], list[int]]:
    """The distinct arms, each after its scratch baseline, and the position of that baseline.

    The arms named in `paired` have another baseline, so no scratch arm is added for them.
    """

    def signature(arm: Planned) -> str:
        return digest(arm.key, arm.built.settings.replicates, describe(arm.scoring))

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
        if arm.built.arm.sources and arm.name not in paired:
            overrides = _scratch_overrides(arm)
            if repr(overrides) not in made:
                made[repr(overrides)] = checked_arm(composer, overrides)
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
        | {key: value for key, value in arm.overrides.items() if root_of(key) in (*ours, *same)}
        | {key: value for key, value in arm.values.items() if root_of(key) in same}
        | {"transfer_method": "none"}
    )


def named_baseline(name: str, arm: Planned, arms: list[Planned], labels: list[str]) -> str:
    """The label of the study's arm `name`, at the same point of any sweep as `arm`."""
    for other, label in zip(arms, labels, strict=True):
        alike = all(other.column(key) in (arm.column(key), None, "none") for key in other.swept)
        if label == name or (other.name == name and alike):
            return label
    raise SettingError("study.baselines", f"no arm '{name}' has the swept settings of '{arm.name}'")
