import numpy as np
import pytest

import headstart
from headstart.config.composer import Composer
from headstart.core.random import Random
from headstart.pipeline import no_cache
from headstart.study.plan import make_plan
from headstart.transfer.auto_budget.budget import recent_share

GRID = ["domain=moved_goal", "transfer_method=q_reuse", "source.episodes=auto"]
COMPOSER = Composer()


def sources(*words):
    arm = make_plan(COMPOSER, [*GRID, *words], False, placebos=False).arms[-1].built.arm
    rng = Random(seed=3, path=(0,))
    context = arm.context(arm.domain.sample(rng.spawn("target")), rng, no_cache)
    return [source.experience for source in context.sources]


@pytest.mark.parametrize(
    ("returns", "share"),
    [
        ([0, 0, 8, 8, 9, 9, 10, 10], 0.2),
        ([0, 0, 8, 8, 9, 9, 9, 11], 0.2 + 0.5**0.5 / 10),
        ([0, 0, 10, 10, 10, 10, 10, 10], 0),
        ([-500] * 8, 1),  # the goal has not been found yet, which is no plateau
        ([-501, -501, -500, -500, -500, -500, -500, -500], 1),
    ],
)
def test_the_recent_share_matches_a_hand_calculation(returns, share):
    assert recent_share({"return": np.array(returns, float)}) == pytest.approx(share)


def test_it_is_the_run_that_the_same_fixed_budget_gives():
    (auto,) = sources("target.steps=100000")
    (fixed,) = sources(f"source.episodes={len(auto.episodes['steps'])}")
    assert len(auto.episodes["steps"]) > 8
    assert auto.steps == fixed.steps == auto.episodes["steps"].sum()
    assert np.array_equal(auto.solution.weights, fixed.solution.weights)


def test_a_dearer_target_buys_more_and_rival_sources_less():
    cheap, dear = (sources(f"target.steps={n}")[0].steps for n in (2000, 2_000_000))
    assert cheap < dear < 0.04 * 2_000_000 / 2  # and the plateau stops it long before the limit
    assert sources("target.steps=4000", "source.tasks=2")[0].steps == cheap


def test_a_source_that_never_improves_stops_near_four_percent_of_the_budget():
    unreachable = "source.settings.domain.max_steps=3"
    assert 4000 <= sources("target.steps=100000", unreachable)[0].steps <= 4000 * 1.2


def test_source_steps_is_a_ceiling():
    assert sources("target.steps=2000000", "source.steps=500")[0].steps == 500


def test_every_source_step_is_in_the_total_time(run):
    row = run(*GRID, "replicates=1", "seed=3").replicates.iloc[-1]
    assert row.total_time - row.time_to_threshold == sources()[0].steps


@pytest.mark.parametrize("word", ["source.episodes=soon", "source.transfer_method=guarded"])
def test_bad_input_is_refused(word):
    with pytest.raises(headstart.SettingError, match=r"source\.episodes"):
        sources(word)
