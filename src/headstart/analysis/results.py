"""An experiment's results as DataFrames. Each is computed when it is first asked for."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import pandas as pd

from headstart.analysis import across_tasks
from headstart.analysis.compare import Pair, comparisons, pairs_to_compare
from headstart.analysis.measures import judge
from headstart.analysis.runs import Runs
from headstart.analysis.summary import summarise

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results(Runs):
    """What `headstart.run` and `headstart.load` return.

    Every table has the column `arm`, and one for each config group and each swept key.
    docs/statistics.md defines the other columns.

    >>> import headstart, tempfile
    >>> rows = [(arm, run, step, gain * step + run) for arm, gain in [("scratch", 1), ("ours", 3)]
    ...         for run in range(6) for step in range(1, 11)]
    >>> frame = pd.DataFrame(rows, columns=["arm", "replicate", "step", "value"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     results = headstart.from_curves(frame, "scratch", output_dir=folder, figures=False,
    ...                                     tracking=False)  # doctest: +ELLIPSIS
    <BLANKLINE>
    ...
    >>> results.compare("ours", "scratch").set_index("metric").verdict["area"]
    'better'
    >>> results.aggregate().set_index("method").probability_of_improvement.to_dict()
    {'scratch': nan, 'ours': 1.0}
    >>> figure = results.plot("learning_curves", labels={"ours": "Our method"})
    >>> [text.get_text() for text in figure.legends[0].texts]
    ['Scratch', 'Our method']
    """

    folder: Path | None = None  # of the store that they were read from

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

    def aggregate(
        self, metric: str = "area", by: str | None = None, ranges: across_tasks.Ranges | None = None
    ) -> pd.DataFrame:
        """A row for each method, across all tasks, with 95% intervals.

        `iqm` is the interquartile mean of its normalised scores. `probability_of_improvement` is
        the chance that one of its runs beats one of its baseline's on the same task.

        Args:
            metric: "area", "final_performance" or "initial_performance".
            by: The column that tells methods apart, such as "transfer_method". By default a
                method is the arms whose labels differ only in the task.
            ranges: For each task, the scores that count as 0 and as 1. By default they are the
                floor and the baseline's mean.
        """
        return across_tasks.aggregate(across_tasks.methods(self, metric, by, ranges))

    def performance_profile(
        self, metric: str = "area", by: str | None = None, ranges: across_tasks.Ranges | None = None
    ) -> pd.DataFrame:
        """For each method and normalised `score`, the `share` of its runs that score above it.

        The arguments are those of `aggregate`.
        """
        return across_tasks.profile(across_tasks.methods(self, metric, by, ranges))

    def plot(self, kind: str, ax: Any = None, **options: Any) -> "Figure":
        """Draw a figure, and return it. Its `caption` is LaTeX.

        Args:
            kind: Such as "learning_curves", "time_to_threshold" or "k_relevance".
            ax: The matplotlib axes to draw into, or a list of them with one for each panel.
                By default a new figure is made, as wide as a paper's column or page.
            options: `arms`, `labels`, `width`, `height`, `title`, `xlabel`, `ylabel`, `note`,
                and the kind's own. docs/figures.md describes them.
        """
        # By name, since plotting is built on analysis.
        return resolve_name("headstart.plotting.figures:plot")(self, kind, ax, options)

    def solution(self, arm: str, replicate: int = 0) -> Any:
        """What one run learned, with `act(state)`, `save(path)` and, if it has them, `values`.

        The replicate is learned again, and must repeat its stored episodes. See docs/solutions.md.
        """
        return resolve_name("headstart.solutions.relearn:solution")(self, arm, replicate)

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
