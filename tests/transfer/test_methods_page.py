"""docs/methods.md says which method fits which learner. Arms that are checked must agree."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from headstart import GymnasiumAgent
from headstart.config.build import build
from headstart.config.composer import Composer
from headstart.core.errors import SettingError
from headstart.learners.fitted_rmax.learner import FittedRmax
from headstart.learners.fixed import RandomPolicy
from headstart.learners.neat.learner import Neat
from headstart.learners.td import ExpectedSarsa, QLearning, Sarsa

TEXT = (Path(__file__).parents[2] / "docs" / "methods.md").read_text("utf-8")
PAGE, _, PLACEBOS = TEXT.partition("## Placebos")
DESCRIBED = re.findall(r"^\| `(\w+)` \|[^|\n]+\|$", PAGE, re.MULTILINE)
FITS = {
    method: [re.findall(r"\w+", cell) for cell in cells]
    for method, *cells in re.findall(r"^\| `(\w+)` \|([^|\n]+)\|([^|\n]+)\|$", PAGE, re.MULTILINE)
}


class Idle(GymnasiumAgent):
    setup = train = act = save = load = print


LEARNERS = {
    "TD": [Sarsa(), QLearning(), ExpectedSarsa()],
    "fitted_rmax": [FittedRmax()],
    "neat": [Neat()],
    "fixed": [RandomPolicy()],
    "agent": [Idle()],
}
COMPOSER = Composer()


def works(arm, learner, source_learner):
    sources = tuple(replace(source, learner=source_learner) for source in arm.sources)
    try:
        replace(arm, learner=learner, sources=sources).check()
    except SettingError:
        return False
    return True


def test_every_method_is_in_both_tables():
    assert sorted(DESCRIBED) == sorted(FITS) == sorted(COMPOSER.options("transfer_method"))
    rows = re.findall(r"^\| (`[^|]+)\|", PLACEBOS.partition("\n## ")[0], re.MULTILINE)
    assert set(re.findall(r"\w+", "".join(rows))) == set(FITS) - {"none"}


@pytest.mark.parametrize("method", FITS)
def test_a_method_takes_the_learners_listed_and_no_others(method):
    arm = build(
        COMPOSER, COMPOSER.compose({"domain": "mountain_car", "transfer_method": method})
    ).arm
    targets, sources = FITS[method]
    for ours, learners in LEARNERS.items():
        for theirs, (source_learner, *_) in LEARNERS.items():
            listed = ours in targets and (theirs in sources or not arm.sources)
            for learner in learners:
                assert works(arm, learner, source_learner) == listed, (ours, theirs)
