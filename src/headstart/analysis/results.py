"""An experiment's results as DataFrames. Each is computed when it is first asked for."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import pandas as pd

from headstart.analysis.compare import Pair, comparisons, pairs_to_compare
from headstart.analysis.measures import judge
from headstart.analysis.runs import Runs
from headstart.analysis.summary import summarise


class Results(Runs):
    """What `headstart.run` and `headstart.load` return.

    Every table has the column `arm`, and one for each config group and each swept key.
    docs/statistics.md defines the other columns.
    """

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
    def replicates(self) -> pd.DataFrame:
        """A row of metrics for each replicate."""
        return self._labelled(pd.concat(self._metrics, names=["arm"]).reset_index())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each arm. Times are in environment steps."""
        rows = [summarise(self, a, self._pairs.get((a.label, a.baseline))) for a in self.arms]
        return self._labelled(pd.DataFrame(rows))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """A row for each metric of each arm against its baseline, and against its placebo."""
        return self._labelled(comparisons(self._pairs.values()))

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each claim of a study, with its interval and its verdict."""
        columns = ["claim", "published", "measured", "verdict", "value", "low", "high"]
        return pd.DataFrame([judge(claim, self) for claim in self.manifest.claims], columns=columns)

    def compare(self, a: str, b: str) -> pd.DataFrame:
        """The rows of `comparisons` for any two arms, given by their labels: `a` minus `b`.

        No other comparison is counted in the correction, so `p_holm` equals `p`.
        """
        return self._labelled(comparisons([Pair(self, a, b)]))

    def row(self, label: str) -> dict[str, Any]:
        """One arm's row of the summary."""
        return self._rows[self.arm(label).label]

    def comparison(self, label: str, baseline: str) -> dict[str, dict[str, Any]]:
        """The rows of `comparisons` for an arm and its baseline or its placebo, by metric."""
        return self._comparison_rows.get((label, baseline), {})

    @cached_property
    def _rows(self) -> dict[str, Any]:
        return {row["arm"]: row for row in self.summary.to_dict("records")}

    @cached_property
    def _comparison_rows(self) -> dict[tuple[str, str], dict[str, Any]]:
        rows: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        for row in self.comparisons.to_dict("records"):
            rows[row["arm"], row["baseline"]][row["metric"]] = row
        return rows

    @cached_property
    def _pairs(self) -> dict[tuple[str, str], Pair]:
        return {(pair.arm, pair.baseline): pair for pair in pairs_to_compare(self)}
