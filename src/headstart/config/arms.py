"""One arm of an experiment: composed from its overrides, checked, and given a key."""

from dataclasses import field
from functools import cached_property
from typing import Any

from headstart.analysis.manifest import Scoring
from headstart.config.build import Built, build
from headstart.config.command import Overrides
from headstart.config.composer import Composer
from headstart.config.declarations import check_budget, check_declarations
from headstart.config.errors import UnknownOption
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.fingerprint import digest, held
from headstart.core.records import Record, describe, flatten
from headstart.store.keys import arm_key

# Keys that belong to the whole command, and so are the same for all arms.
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


class Planned(Record):
    overrides: Overrides
    built: Built
    name: str | None = None  # what the study calls it
    swept: list[str] = field(default_factory=list)
    is_placebo: bool = False  # of the arm that its overrides give

    def __post_init__(self) -> None:
        self.key = arm_key(self.built.arm, self.built.settings.seed)
        self.values = flatten(self.built.config) | self.built.config["choices"]
        arm = repr(describe(self.built.arm))
        self.unused = {g for g, part in self.built.parts.items() if repr(describe(part)) not in arm}
        if not self.built.arm.sources:
            self.unused |= {"source", *self.built.parts} - {"domain", "learner", "approximator"}

    @property
    def extra_groups(self) -> list[str]:
        """Groups that make no part but set other keys, as a user's `experiment` would."""
        return [group for group in self.built.config["choices"] if group not in self.built.parts]

    def given(self, key: str) -> str:
        """What the arm's overrides say of a key, for comparing with other arms."""
        return repr(key in self.overrides if key.startswith("~") else self.overrides.get(key))

    def column(self, key: str) -> Any:
        """A setting's value, blanked where it has no effect on this arm."""
        if key.partition(".")[0] in self.unused:
            return "none" if key in self.built.parts else None
        if key == "target.episodes" and self.built.settings.target.steps:
            return None
        value = self.values.get(key, self.overrides.get(key))
        if key.startswith("~"):
            value = key in self.overrides or None
        return str(value) if isinstance(value, list | dict) else value

    @cached_property
    def scoring(self) -> Scoring:
        settings, task = self.built.settings, self.built.arm.domain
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

    @cached_property
    def panel(self) -> str:
        """The same for arms that learn one task and are scored alike."""
        return digest(describe(self.built.arm.domain), describe(self.scoring))


def plan_arm(composer: Composer, overrides: Overrides) -> Planned:
    try:
        return checked_arm(composer, overrides)
    except SettingError as error:
        if error.key == "transfer_method" and "learner" in overrides and error.key not in overrides:
            # The chosen learner cannot take the domain's usual method, so it learns from scratch.
            return plan_arm(composer, overrides | {"transfer_method": "none"})
        group = error.key.removeprefix("source.")
        if group not in composer.groups or isinstance(error, UnknownOption):
            raise
        working = [
            o for o in composer.options(group) if _works(composer, overrides | {error.key: o})
        ]
        advice = f". Options that work here: {', '.join(working)}" if working else ""
        raise SettingError(error.key, error.problem.rstrip(".") + advice) from None


@held()
def checked_arm(composer: Composer, overrides: Overrides) -> Planned:
    with composer.surroundings():
        built = build(composer, composer.compose(overrides))
        check_declarations(built.arm)
        built.arm.check()
        check_budget(built.arm, built.settings)
        return Planned(overrides=overrides, built=built)


def _works(composer: Composer, overrides: Overrides) -> bool:
    try:
        checked_arm(composer, overrides)
    except HeadstartError:
        return False
    return True
