"""Adding a placebo arm after each transfer arm that asks for one."""

from dataclasses import replace

from headstart.analysis.manifest import ArmInfo
from headstart.config.arms import Planned
from headstart.transfer.placebo import Placebo

PLACEBO = "placebo"


def wants_placebo(arm: Planned, usual: bool) -> bool:
    asked = arm.built.settings.placebo
    return bool(arm.built.arm.sources) and (usual if asked is None else asked)


def placebo_of(planned: Planned) -> Planned:
    arm = replace(planned.built.arm, method=Placebo(method=planned.built.arm.method))
    return replace(planned, built=replace(planned.built, arm=arm), is_placebo=True)


def with_placebos(
    arms: list[Planned], infos: list[ArmInfo], usual: bool
) -> tuple[list[Planned], list[ArmInfo]]:
    """A placebo has its arm's settings, baseline and command."""
    only = sum(bool(arm.built.arm.sources) for arm in arms) == 1
    taken = {info.label for info in infos}
    pairs = []
    for arm, info in zip(arms, infos, strict=True):
        pairs.append((arm, info))
        if wants_placebo(arm, usual):
            label = PLACEBO if only else f"{info.label} {PLACEBO}"
            while label in taken:  # a study has an arm of that name
                label += " (2)"
            placebo, columns = placebo_of(arm), info.columns | {"transfer_method": PLACEBO}
            pairs.append((placebo, replace(info, label=label, key=placebo.key, columns=columns)))
            info.placebo = label
    return [arm for arm, _ in pairs], [info for _, info in pairs]
