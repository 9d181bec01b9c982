import re

import pytest

from headstart import SettingError
from headstart.config.composer import Composer
from headstart.config.declarations import MAX_EPISODES
from headstart.study.plan import make_plan

CLIFF = "domain=cliff transfer_method=none replicates=1 threads=1"


def plan(words):
    return make_plan(Composer(), f"{CLIFF} {words}".split())


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("target.episodes=4", "threshold.window"),
        ("target.steps=4", "threshold.window"),
        ("target.episodes=20 target.evaluate_every=5", "threshold.window"),
        ("target.episodes=20 metrics.window=21", "metrics.window"),
        ("target.episodes=2 metrics.window=3", "metrics.window"),
        ("domain=cliff_continuing target.steps=499", "threshold.window"),
        (f"target.episodes={MAX_EPISODES // 2 + 1} replicates=2", "target.episodes"),
        (f"target.steps={10**16}", "target.steps"),
        (f"transfer_method=q_reuse source.episodes={10**14}", "source.episodes"),
    ],
)
def test_a_budget_is_refused_with_an_override_that_mends_it(words, key):
    with pytest.raises(SettingError) as caught:
        plan(words)
    assert caught.value.key == key
    advice = re.split("such as |use at most ", caught.value.problem)[1]
    assert plan(f"{words} {advice}").arms


@pytest.mark.parametrize(
    "words",
    [
        "target.episodes=5",
        "target.steps=5",
        "domain=cliff_continuing target.steps=500",
        "target.episodes=2 threshold.value=null metrics.window=2",
    ],
)
def test_a_window_that_might_be_filled_is_allowed(words):
    assert plan(words).arms
