import gc
from pathlib import Path

import pytest
from hypothesis import settings

import headstart
from headstart.config.composer import Composer

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # as the command does: the libraries hold a million lasting objects


@pytest.fixture(autouse=True, scope="session")
def shared_compositions():
    """Hydra takes 0.1 s to compose the same shipped files, and the tests ask thousands of times."""

    def shared(method, place):
        known = {}

        def compose(composer, words):
            if composer.config_dir or composer.search_path:
                return method(composer, words)
            if (key := (words, place())) not in known:
                known[key] = method(composer, words)
            return known[key]

        return compose

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Composer, "_load_once", shared(Composer._load_once, Path.cwd))
        patch.setattr(Composer, "_plain_once", shared(Composer._plain_once, lambda: None))
        yield


@pytest.fixture(autouse=True)
def no_tracking_server(monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


@pytest.fixture
def folders(tmp_path):
    return [f"output_dir={tmp_path / 'outputs'}", f"plot_dir={tmp_path / 'plots'}"]


@pytest.fixture
def run(folders):
    """`headstart.run` in a scratch folder, with no figures, MLflow or placebo unless asked."""
    quiet = ["figures=false", "tracking=false", "placebo=false"]
    return lambda *words: headstart.run([*folders, *quiet, *words])
