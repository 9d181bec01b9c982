"""The rules that each replicate learned from its sources, and the advice they became, as text."""

from pathlib import Path

import pandas as pd

from headstart.analysis.results import Results

REPLICATES = 3  # of each arm; `results.tables` has them all


def save(results: Results, folder: Path) -> list[Path]:
    blocks = []
    for arm in results.arms:
        rules, advice = (results.table_of(arm.label, name) for name in ("rules", "advice"))
        for replicate in rules.replicate.unique()[:REPLICATES]:
            for source, learned in rules[rules.replicate == replicate].groupby("source_task"):
                agreement = learned.coverage @ learned.accuracy
                lines = [f"{arm.label}, replicate {replicate}, source {source}"]
                lines += [f"  Learned, matching {agreement:.0%} of the source's decisions:"]
                lines += listing(learned)
                used = advice[(advice.replicate == replicate) & (advice.source_task == source)]
                for view, translated in used.groupby("view"):
                    lines += [f"  Translated by view {view}:", *listing(translated)]
                blocks.append("\n".join(lines) + "\n")
    path = folder / "rules.txt"
    path.write_text("\n".join(blocks), encoding="utf-8")
    return [path]


def listing(rules: pd.DataFrame) -> list[str]:
    lines = []
    for place, rule in enumerate(rules.to_dict("records")):
        test = "" if place == len(rules) - 1 else "if "
        line = f"    {test}{rule['condition']}: {rule['action']}"
        if "coverage" in rule:
            line += f"  ({rule['coverage']:.0%} of decisions, {rule['accuracy']:.0%} right)"
        lines.append(line)
    return lines
