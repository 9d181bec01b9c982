import pytest
from PIL import Image

from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError
from headstart.study.plan import make_plan

BRIEF = ("domain=keepaway_3v2", "replicates=2", "target.episodes=30", "threshold.window=10")


def arm(*words):
    return make_plan(Composer(), list(words), False, placebos=False).arms[-1].built.arm


def test_the_largest_task_ends_a_chain_from_3v2():
    links = [arm("domain=keepaway_7v6")]
    while links[-1].sources:
        links += links[-1].sources
    assert [link.domain.keepers for link in links] == [7, 6, 5, 4, 3]


def test_the_source_follows_the_targets_approximator():
    target = arm("domain=keepaway_4v3", "source.domain=knight_joust", "approximator.tilings=8")
    source = target.sources[0].approximator
    assert (source.tilings, source.tiles, source.joint) == (8, None, False)


def test_tiles_of_other_widths_are_refused_before_any_work():
    with pytest.raises(HeadstartError, match="would not line up"):
        arm("domain=keepaway_4v3", "approximator.tiles=10", "domain.field_size=30")


def test_a_run_films_its_first_replicate(run, tmp_path):
    transfer = ("transfer_method=value_function", "source.episodes=30", "placebo=false")
    short = (
        "domain.max_steps=30",
        "source.settings.domain.max_steps=30",
    )  # frames are slow to draw
    results = run(*BRIEF, *transfer, *short, "figures=true")
    frames = results.tables["frames"]
    assert set(frames.replicate) == {0} and frames.arm.nunique() == 2
    with Image.open(tmp_path / "plots/keepaway_3v2/episode_scratch.gif") as film:
        assert film.n_frames == frames[frames.arm == "scratch"].cycle.nunique() > 10
