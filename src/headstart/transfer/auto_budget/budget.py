"""`source.episodes=auto`: train a source while that is likely to save more steps than it costs.

Suppose that a source saves the target a share w of the target's budget H, and that this saving
accrues as the source's returns improve. The second half of its training so far has then saved

    w · H · (the improvement in that half) / (the whole improvement),

and training stops once this is less than the steps that the half took. Uncertainty favours
going on: the improvement gets a standard error added, and until there has been any, the fraction
is 1. So a source never takes much more than 2 w H steps. No target step is spent.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from headstart.core.errors import SettingError
from headstart.core.records import Count, Table
from headstart.learners.base import Budget
from headstart.learners.td import TD
from headstart.pipeline import Arm

WORTH = 0.02  # w, chosen on the development pairs of docs/similarity.md
FIRST_LOOK = 8  # episodes: the fewest whose quarters have a standard error
EARLY = 4  # episodes
GROWTH = 1.2  # of the number of episodes from one look to the next
NEGLIGIBLE = 0.01  # an improvement below this share of the return is none


class AutoBudget(Budget):
    """A source's budget that ends by itself, or at its steps if it has any."""

    target: Budget
    rivals: Count = 1  # source tasks that share the saving, this one included

    def stages(self, log: Callable[[], Table]) -> Iterator[int]:
        due = FIRST_LOOK
        yield due
        while len((episodes := log())["steps"]) == due and self.still_pays(episodes):
            due = math.ceil(GROWTH * due)
            yield due

    def still_pays(self, episodes: Table) -> bool:
        lengths, target = episodes["steps"], self.target
        # A budget in episodes is converted to steps with the length of the first episodes.
        horizon = target.steps or target.episodes * lengths[:EARLY].mean()
        saved = WORTH * horizon / self.rivals * recent_share(episodes)
        return bool(saved >= lengths[len(lengths) // 2 :].sum())


def check_source(source: Arm) -> None:
    if not isinstance(source.learner, TD) or source.method.runs_own_learners():
        problem = "auto works only if one TD learner learns the source. Set a number of episodes"
        raise SettingError("source.episodes", problem)


def recent_share(episodes: Table) -> float:
    """The share of the whole improvement that came in the second half, rounded up for noise."""
    returns = episodes["return"]
    half, quarter = len(returns) // 2, len(returns) // 4
    first = returns[: max(2, len(returns) // 16)]
    then, now = returns[half - quarter : half], returns[-quarter:]
    error = np.sqrt((then.var() + now.var()) / quarter)
    whole = now.mean() - first.mean()
    if not whole > max(error, NEGLIGIBLE * abs(now.mean())):
        return 1.0
    return min((now.mean() - then.mean() + error) / whole, 1.0)
