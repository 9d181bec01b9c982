import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import headstart
from headstart.commands.check import check_arm, check_domain
from headstart.config.arms import plan_arm
from headstart.config.composer import Composer
from headstart.core.compile.compiler import uncompiled
from headstart.study.plan import make_plan

EXAMPLES = Path(__file__).parents[1] / "examples"
CONF = str(EXAMPLES / "conf")


def arm(**overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return plan_arm(Composer(CONF), dotted | {"threshold.window": 1}).built.arm


def test_the_study_keeps_the_contracts(capsys):
    plan = make_plan(Composer(CONF), ["study=crossing", "source.tasks=2"], multirun=True)
    check_domain(plan.arms[0].built.arm.domain)
    with uncompiled():
        for info, planned in zip(plan.manifest.arms, plan.arms, strict=True):
            check_arm(info.label, planned.built.arm, steps=100)
    assert capsys.readouterr().out.count("  ok  ") == 3 + 5 * 2


def test_the_tutorials_method_compiles_and_then_does_the_same(capsys):
    check_arm("advice", arm(domain="river", transfer_method="advice"), steps=100)
    assert "ok    compiles, and then does the same" in capsys.readouterr().out


def test_the_notebook_runs_and_a_debugger_sees_the_same_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = runpy.run_path(str(EXAMPLES / "notebook.py"), run_name="__main__")
    assert (tmp_path / "trust.png").stat().st_size > 0
    assert cells["results"].summary.jumpstart.iloc[2] > 0
    assert cells["low"].summary.arm.tolist() == ["scratch", "StartLow", "placebo"]
    assert cells["low"].summary.source_time.iloc[1] > 0

    words = [*cells["river"], "transfer_method=advice", "replicates=2", "target.episodes=10"]
    words += ["source.episodes=10", "threshold.window=5", "placebo=false", "threads=1"]
    subprocess.run(
        [sys.executable, "-m", "headstart", *words, "output_dir=plain"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        check=True,
    )
    compiled = headstart.run(words).episodes
    assert len(compiled) == 40
    pd.testing.assert_frame_equal(headstart.load("river", "plain").episodes, compiled)


def test_her_selector_finds_the_sensor_and_her_target_is_used():
    cliff = {"domain": "cliff", "domain__size": 4, "target__episodes": 1, "source__tasks": 6}
    cliff |= {"feature_selector": "best_alone", "potential_target": "short_sighted"}
    mine = arm(**cliff, potential_target__discount=0.0)
    with uncompiled():
        features = mine.replicate(0, 0)["features"]
        model = mine.domain.model()
        (plan,) = mine.method.target.solve([model], None)
    assert features["feature"][features["kept"]].tolist() == ["sensor"]
    assert plan.values == pytest.approx(model.rewards)
    with pytest.raises(headstart.HeadstartError, match="needs sources with a model"):
        arm(**cliff, transfer_method__sources="learned")


def test_her_mapping_links_namesakes():
    mine = arm(
        domain="river",
        transfer_method="advice",
        mapping="namesakes",
        source__domain="gridworld",
        source__tasks=1,
        source__episodes=1,
        target__episodes=1,
    )
    with uncompiled():
        table = mine.replicate(0, 0)["mapping"]
    assert table["target"].tolist() == ["x", "y", "north", "east", "south", "west"]
    assert np.array_equal(table["target"], table["source"])
