import numpy as np
import pytest

from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.analysis.results import Results


def make_outcome(returns, length=10, source=0.0, diverged=False, steps=None):
    lengths = np.broadcast_to(length, len(returns))
    run = {"steps": steps or lengths.sum(), "source_steps": source, "exploration_steps": 0}
    return {
        "run": {name: np.array([value]) for name, value in (run | {"diverged": diverged}).items()},
        "episodes": {"steps": lengths, "return": np.array(returns, float)},
    }


def make_results(arms, claims=(), placebos=None, **scoring):
    """The first arm is the baseline of all."""
    scoring = Scoring(**{"threshold": 5, "window": 2, "edge_window": 2} | scoring)
    common = {"baseline": next(iter(arms)), "scoring": scoring, "panel": "", "title": "task"}
    common |= {"columns": {}, "config": {}}
    infos = [
        ArmInfo(label=a, key=a, replicates=len(runs), placebo=(placebos or {}).get(a), **common)
        for a, runs in arms.items()
    ]
    manifest = Manifest(name="test", arms=infos, claims=list(claims))
    return Results(manifest, {label: dict(enumerate(runs)) for label, runs in arms.items()})


@pytest.fixture(scope="session")
def outcome():
    return make_outcome


@pytest.fixture(scope="session")
def results():
    return make_results
