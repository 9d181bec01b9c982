"""A feature is one folder: the rest imports and runs without it, and imports form no circle."""

import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from os import environ
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
FEATURES = [
    "transfer.potentials",
    "transfer.guard",
    "transfer.rules",
    "transfer.similarity",
    "transfer.auto_budget",
    "mappings.master",
    "learners.neat",
    "learners.fitted_rmax",
    "interop.agents",
    "solutions",
]
SCRIPT = """
import importlib, pkgutil, headstart
for module in pkgutil.walk_packages(headstart.__path__, "headstart."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
results = headstart.run(
    "domain=cliff transfer_method=q_reuse replicates=2 threads=1 source.tasks=1 source.episodes=3 "
    "target.episodes=5 figures=false tracking=false"
)
from headstart.plotting.figures import KINDS
print(headstart.__file__, len(results.episodes) > 0, "trust" in KINDS)
"""


def imports():
    graph = grimp.build_graph("headstart", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def feature_of(module):
    return next((f for f in FEATURES if f"{module}.".startswith(f"headstart.{f}.")), None)


def test_no_modules_import_each_other_and_no_feature_needs_another():
    graph = imports()
    TopologicalSorter(graph).prepare()  # it raises CycleError, which lists the circle
    for module, imported in graph.items():
        if feature := feature_of(module):
            assert set(map(feature_of, imported)) <= {feature, None}, module


def test_the_rest_runs_once_every_feature_is_deleted(tmp_path):
    package = tmp_path / "headstart"
    shutil.copytree(ROOT / "src/headstart", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "conf", package / "conf", dirs_exist_ok=True)
    for feature in FEATURES:
        shutil.rmtree(package / feature.replace(".", "/"))
    (package / "commands/similarity.py").unlink()
    for path in list(package.glob("conf/*/*.yaml")):
        targets = re.findall(r"^_target_: (\S+)", path.read_text("utf-8"), re.MULTILINE)
        if any(map(feature_of, targets)):
            path.unlink()
    for group in ("potential_target", "feature_selector"):
        (package / "conf" / group).rmdir()
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        env=environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith(f"{package / '__init__.py'} True False\n"), done.stderr
