import pytest
from hypothesis import settings

import headstart

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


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
