"""An experiment's results as DataFrames. Each is computed when it is first asked for."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from headstart.analysis.compare import compare, summarise
from headstart.analysis.curves import Curve, curve
from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.analysis.metrics import measure
from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Outcome, stack

LOGS = ("run", "episodes", "evaluations")


class Results:
    """Every table has the column `arm`, and one for each config group and each swept key."""

    def __init__(self, manifest: Manifest, outcomes: dict[str, dict[int, Outcome]]) -> None:
        self.manifest, self.name = manifest, manifest.name
        self.outcomes = outcomes  # by arm and replicate
        self.arms = [arm for arm in manifest.arms if arm.label in outcomes]

    def __repr__(self) -> str:
        return f"<Results of '{self.name}': {', '.join(self.outcomes)}>"

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each learning episode in the target, counted from 0."""
        return self.table("episodes")

    @cached_property
    def evaluations(self) -> pd.DataFrame:
        """A row for each greedy episode. `episode` is the learning episode that it followed."""
        return self.table("evaluations")

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Diagnostics by name, such as "mapping" and "features"."""
        return {name: self.table(name) for name in self.table_names}

    @cached_property
    def table_names(self) -> list[str]:
        found = {name for arm in self.outcomes.values() for one in arm.values() for name in one}
        return sorted(found.difference(LOGS))

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """A row of metrics for each replicate."""
        return self._labelled(pd.concat(self._metrics.values()).reset_index())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each arm. Times are in environment steps."""
        rows = [
            summarise(a, self._metrics[a.label], self._metrics.get(a.baseline)) for a in self.arms
        ]
        return self._labelled(pd.DataFrame(rows))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """A row for each arm and metric: the paired difference from the arm's baseline."""
        return self._labelled(compare(self.arms, self._metrics))

    @cached_property
    def claims(self) -> pd.DataFrame:
        columns = ["claim", "published", "measured", "verdict", "value", "low", "high"]
        return pd.DataFrame([claim.judge(self) for claim in self.manifest.claims], columns=columns)

    @cached_property
    def curves(self) -> dict[str, dict[int, Curve]]:
        return {
            arm.label: {r: curve(one, arm.scoring) for r, one in self.outcomes[arm.label].items()}
            for arm in self.arms
        }

    @cached_property
    def panels(self) -> list[list[ArmInfo]]:
        """The arms, grouped so that those in a group learn one task and are scored alike."""
        groups = defaultdict(list)
        for arm in self.arms:
            groups[arm.panel].append(arm)
        return list(groups.values())

    @property
    def missing(self) -> list[str]:
        return [
            f"{arm.label}: {arm.replicates - stored} of {arm.replicates} replicates are missing"
            for arm in self.manifest.arms
            if (stored := len(self.outcomes.get(arm.label, ()))) < arm.replicates
        ]

    def metrics_of(self, label: str) -> pd.DataFrame:
        """One arm's metrics, indexed by replicate."""
        if label not in self.outcomes:
            raise HeadstartError(unknown("arm", label, self.outcomes).partition(" Allowed")[0])
        return self._metrics[label]

    def table_of(self, label: str, name: str) -> pd.DataFrame:
        """One arm's rows of a table, without the columns that describe the arm."""
        tables = {r: one[name] for r, one in self.outcomes[label].items() if one.get(name)}
        if not tables:
            return pd.DataFrame({"replicate": np.empty(0, int)})
        sizes = [len(next(iter(table.values()))) for table in tables.values()]
        columns = {"replicate": np.repeat(list(tables), sizes)}
        if name in ("episodes", "evaluations"):
            every = next(iter(self.curves[label].values())).every if name == "evaluations" else 1
            columns["episode"] = np.concatenate([np.arange(1, n + 1) * every - 1 for n in sizes])
        return pd.DataFrame(columns | stack(list(tables.values())), copy=False)

    @cached_property
    def _metrics(self) -> dict[str, pd.DataFrame]:
        frames: dict[str, pd.DataFrame] = {}
        for panel in self.panels:
            curves = {arm.label: self.curves[arm.label] for arm in panel}
            measured = measure(self.outcomes, curves, panel[0].scoring).set_index("replicate")
            frames |= dict(iter(measured.groupby("arm", sort=False)))
        return {arm.label: frames[arm.label] for arm in self.arms}

    def table(self, name: str) -> pd.DataFrame:
        frames = [self.table_of(arm.label, name) for arm in self.arms]
        rows = pd.concat([f for f in frames if len(f)] or frames[:1], ignore_index=True)
        return self._described(rows, np.repeat(np.arange(len(frames)), list(map(len, frames))))

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._described(rows, pd.Index(list(self.outcomes)).get_indexer(rows.arm))

    def _described(self, rows: pd.DataFrame, arms: np.ndarray) -> pd.DataFrame:
        """`rows` behind the columns that describe their arms, which are given by position."""
        about = pd.DataFrame([{"arm": arm.label} | arm.columns for arm in self.arms])
        rows = rows.drop(columns="arm", errors="ignore")
        about = about.drop(columns=list(rows), errors="ignore").take(arms).reset_index(drop=True)
        return pd.concat([about, rows], axis=1)
