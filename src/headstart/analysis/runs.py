"""An experiment's stored replicates, arm by arm: their curves, their metrics and their tables."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from headstart.analysis.curves import Curve, curve
from headstart.analysis.estimates import Metric
from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.analysis.metrics import PERFORMANCE, measure
from headstart.core.errors import HeadstartError, unknown
from headstart.core.records import Outcome, stack

LOGS = ("run", "episodes", "evaluations")
# For each time, the column that says whether a run arrived. For these, less is better.
TIMES = {"time_to_threshold": "reached", "time_to_hold": "held", "total_time": "reached"}


class Runs:
    """What `Results` knows of each arm alone. Its tables compare the arms."""

    def __init__(self, manifest: Manifest, outcomes: dict[str, dict[int, Outcome]]) -> None:
        self.manifest, self.name = manifest, manifest.name
        self.outcomes = outcomes  # by arm and replicate
        self.arms = [arm for arm in manifest.arms if arm.label in outcomes]
        self._by_label = {arm.label: arm for arm in self.arms}

    def arm(self, label: str) -> ArmInfo:
        if label not in self._by_label:
            raise HeadstartError(unknown("arm", label, self.outcomes).partition(" Allowed")[0])
        return self._by_label[label]

    @cached_property
    def table_names(self) -> list[str]:
        found = {name for arm in self.outcomes.values() for one in arm.values() for name in one}
        return sorted(found.difference(LOGS))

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
        return self._metrics[self.arm(label).label]

    def metric(self, label: str, name: str) -> Metric:
        """One column of those, with what `estimate` must know of the runs that failed."""
        arm, columns = self.arm(label), self._columns[label]
        metric = Metric(
            columns["replicate"],
            columns[name].astype(float),
            scale=(arm.panel, name),
            sign=-1 if name in TIMES else arm.scoring.sign,
            pairing=None if arm.scoring.paired else label,
        )
        if name == "total_time":
            cost = columns["source_time"] + columns["exploration_time"]
            return self.metric(label, "time_to_threshold")._replace(cost=cost)
        if name in TIMES:
            done = TIMES[name]
            return metric._replace(failed=~columns[done], at_once=columns[f"{done}_at_once"])
        if name in PERFORMANCE:
            return metric._replace(failed=np.isnan(metric.values))
        if columns[name].dtype != bool:  # a cost of zero is not a share of zero
            return metric._replace(failed=np.zeros(len(metric.values), bool))
        return metric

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

    def table(self, name: str) -> pd.DataFrame:
        """Every arm's rows of a table."""
        frames = [self.table_of(arm.label, name) for arm in self.arms]
        rows = pd.concat([f for f in frames if len(f)] or frames[:1], ignore_index=True)
        return self._described(rows, np.repeat(np.arange(len(frames)), list(map(len, frames))))

    @cached_property
    def _metrics(self) -> dict[str, pd.DataFrame]:
        return {
            arm.label: measure(self.outcomes[arm.label], self.curves[arm.label], arm.scoring)
            for arm in self.arms
        }

    @cached_property
    def _columns(self) -> dict[str, dict[str, np.ndarray]]:
        """The same as arrays, which are far quicker to look up."""
        return {
            label: {str(name): column.to_numpy() for name, column in frame.reset_index().items()}
            for label, frame in self._metrics.items()
        }

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        labels = pd.Index([arm.label for arm in self.arms])
        return self._described(rows, labels.get_indexer(rows.arm))

    def _described(self, rows: pd.DataFrame, arms: np.ndarray) -> pd.DataFrame:
        """`rows` behind the columns that describe their arms, which are given by position."""
        about = pd.DataFrame([{"arm": arm.label} | arm.columns for arm in self.arms])
        rows = rows.drop(columns="arm", errors="ignore")
        about = about.drop(columns=list(rows), errors="ignore").take(arms).reset_index(drop=True)
        return pd.concat([about, rows], axis=1)
