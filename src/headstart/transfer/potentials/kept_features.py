"""Which features each arm kept for its potential, and why."""

import pandas as pd

from headstart.analysis.results import Results

COLUMNS = ["arm", "feature", "kept", "score", "why"]


def summary(results: Results) -> pd.DataFrame:
    """A row for each arm and feature: the share of replicates that kept it, its mean score, and
    the reason most often given.
    """
    if "features" not in results.table_names:
        return pd.DataFrame(columns=COLUMNS)
    groups = results.table("features").groupby(["arm", "feature"], sort=False, as_index=False)
    return groups.agg(
        kept=("kept", "mean"), score=("score", "mean"), why=("why", lambda why: why.mode()[0])
    )


def rows(features: pd.DataFrame) -> list[list[str]]:
    """For the terminal: the arms whose selectors scored the features, or nothing."""
    scored = features.dropna(subset="score")
    if scored.empty or scored.arm.nunique() > 4:  # features.csv has them all
        return []
    lines, previous = [["arm", "feature", "kept in", "mean score", "usual reason"]], None
    for arm, feature, kept, score, why in scored[COLUMNS].itertuples(index=False):
        lines.append(
            [arm * (arm != previous), feature, f"{kept:.0%}", f"{round(score, 9) + 0:.3g}", why]
        )
        previous = arm
    return lines


def printed(results: Results, labels: list[str]) -> list[list[str]]:
    """The same rows, for the arms with these labels."""
    features = summary(results)
    return rows(features[features.arm.isin(labels)])
