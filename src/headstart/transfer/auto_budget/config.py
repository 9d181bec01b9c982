"""What `source.episodes=auto` does to an arm."""

from dataclasses import replace

from headstart.core.errors import SettingError
from headstart.learners.base import Budget
from headstart.pipeline import Arm
from headstart.transfer.auto_budget.budget import AutoBudget, check_source


def with_auto_budget(arm: Arm, *_: object) -> Arm:
    if arm.sources and arm.budget.steps is None and not arm.budget.episodes:
        raise SettingError("source.episodes", "auto needs a target with a budget in numbers")
    # Only the length of the target's budget matters, so arms that differ otherwise share sources.
    length = Budget(episodes=arm.budget.episodes, steps=arm.budget.steps)
    sources = []
    for source in arm.sources:
        check_source(source)
        budget = AutoBudget(
            episodes=0,
            steps=source.budget.steps,
            transitions=source.budget.transitions,
            target=length,
            rivals=len(arm.sources) * arm.source_tasks,
        )
        sources.append(replace(source, budget=budget))
    return replace(arm, sources=tuple(sources))
