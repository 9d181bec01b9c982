"""What an experiment asked for: all that its analysis needs beside the stored replicates."""

from dataclasses import field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Self

from headstart.analysis.claims import Claim
from headstart.core.fingerprint import digest
from headstart.core.records import Record, settings


class Scoring(Record):
    """How an arm's episodes become performance. None of it affects training."""

    threshold: float | None = None
    window: int = 10
    edge_window: int = 10  # of the initial and the final performance
    floor: float | None = None
    evaluate_every: int | None = None  # if set, greedy episodes are scored and not learning ones
    in_steps: bool = False  # the budget is in steps, so curves run over time and not episodes
    by_duration: bool = False
    seconds_per_step: float | None = None
    block: int | None = None  # the steps that make an "episode" of a continuing task
    # For curves that another program logged.
    value_name: str | None = None
    higher_is_better: bool = True
    paired: bool = True  # replicate r of every arm had the same task and seed

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def point_name(self) -> str:
        """What a window counts."""
        return "logged values" if self.value_name else "episodes"

    @property
    def time_scale(self) -> float:
        """What one step is in the unit of `time_unit`."""
        return self.seconds_per_step / 3600 if self.seconds_per_step else 1.0

    @property
    def time_unit(self) -> str:
        return "simulator hours" if self.seconds_per_step else "environment steps"

    @property
    def performance_name(self) -> str:
        if self.value_name:
            return self.value_name + " (lower is better)" * (not self.higher_is_better)
        if self.by_duration:
            return f"Episode duration ({'s' if self.seconds_per_step else 'steps'})"
        return f"Reward per {self.block:,} steps" if self.block else "Return per episode"

    @property
    def episode_kind(self) -> str:
        if self.value_name:
            return "imported logs"
        return "greedy evaluation" if self.evaluate_every else "learning episodes"


class ArmInfo(Record):
    label: str
    key: str  # under which its replicates are stored
    replicates: int
    baseline: str  # the label of the arm that it is compared with: its own, for scratch
    columns: dict[str, Any]  # its option in each config group, and its value of each swept key
    scoring: Scoring
    panel: str  # arms with the same panel learn the same task and are scored alike
    title: str  # of that panel
    config: dict[str, Any]
    command: str = ""  # a shell command that runs this arm alone, with its baseline
    placebo: str | None = None  # the label of the arm that runs its method without the knowledge


class Manifest(Record):
    name: str
    arms: list[ArmInfo]
    claims: list[Claim] = field(default_factory=list)
    figures: list[dict[str, Any]] = field(default_factory=list)
    labels: dict[str, str | int | float] = field(default_factory=dict)  # for figures and LaTeX
    provenance: dict[str, Any] = field(default_factory=dict)
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    replaces: list[str] = field(default_factory=list)  # when the ones that it follows were created

    @cached_property
    def id(self) -> str:
        """The same for the same request, whenever and wherever it is made."""
        data = self.to_data()
        arms = [arm | {"command": ""} for arm in data["arms"]]  # it names this machine's folders
        return digest(data["name"], arms, data["claims"], data["figures"], data["labels"])

    def to_data(self) -> dict[str, Any]:
        arms = [settings(arm) | {"scoring": settings(arm.scoring)} for arm in self.arms]
        return settings(self) | {"arms": arms, "claims": [settings(c) for c in self.claims]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        arms = [ArmInfo(**arm | {"scoring": Scoring(**arm["scoring"])}) for arm in data["arms"]]
        data = data | {"arms": arms, "claims": [Claim(**claim) for claim in data["claims"]]}
        return cls(**data)
