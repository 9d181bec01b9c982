"""What Hydra's manual promises, with plain Hydra as the reference."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import hydra
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from omegaconf import OmegaConf
from submitit import AutoExecutor

import headstart
from headstart import cli
from headstart.config.command import as_word, expand, parse_flags, parse_overrides
from headstart.config.composer import Composer
from headstart.config.differences import from_config
from headstart.config.internals import VERSION_BASE, allowing
from headstart.core.records import describe
from headstart.study.plan import make_plan

COMPOSER = Composer()
TINY = ["replicates=2", "threads=1", "figures=false", "tracking=false"]
GRID = ["domain=gridworld", "domain.size=3", "target.episodes=20", *TINY]


def composed(words):
    with hydra.initialize_config_module("headstart.conf", **VERSION_BASE):
        return hydra.compose("config", words)


def settings_in(config):
    """Without what only serves composing."""
    return {
        key: settings_in(node) if isinstance(node, dict) else node
        for key, node in config.items()
        if key not in ("choices", "handlers", "study", "usual")
    }


def assert_same_as_hydra(words):
    hydras = OmegaConf.to_container(composed(words), resolve=True)
    (overrides,) = expand(parse_overrides(words))
    assert settings_in(COMPOSER.resolve(COMPOSER.compose(overrides))) == settings_in(hydras)


def arms_of(plan):
    return [describe(arm.built.arm) for arm in plan.arms]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.fixture
def main(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["headstart", *words])
        cli.main()
        return capsys.readouterr().out

    return call


def covering_runs():
    """Few runs that between them choose every option of every group."""
    options = {group: COMPOSER.options(group) for group in COMPOSER.groups}
    for i in range(max(map(len, options.values()))):
        words = [f"{group}={names[i % len(names)]}" for group, names in options.items()]
        yield words + ["mapping.path=some.csv"] * ("mapping=file" in words)


@pytest.mark.parametrize("words", [*covering_runs()], ids=" ".join)
def test_every_option_and_study_composes_as_in_plain_hydra(words):
    assert_same_as_hydra(words)


OVERRIDES = [
    "domain=keepaway_3v2",
    "domain=cliff",
    "transfer_method=rules",
    "source.domain=knight_joust",
    "source.episodes=7",
    "target.episodes=${source.episodes}",
    "threshold={value:-20}",
    "threshold={window:3}",
    "threshold.value=4",
    "learner={epsilon:0.5}",
    "++learner.epsilon=0.25",
    "name=run_${seed}",
]


@settings(max_examples=10)
@given(st.lists(st.sampled_from(OVERRIDES), min_size=3, max_size=8))
def test_generated_overrides_compose_as_in_plain_hydra(words):
    assert_same_as_hydra(words)


@pytest.mark.parametrize(
    "words",
    [
        "transfer_method=guarded transfer_method.base=shaping",
        "domain=keepaway_3v2 transfer_method=rules source.domain=knight_joust",
        "~threshold.value ~domain.max_steps +source.settings.learner.epsilon=0.3",
        "domain=gymnasium +domain.kwargs={a:1} +domain.kwargs={b:[2]} ~domain.kwargs.a",
    ],
)
def test_guards_sources_and_deletions_compose_as_in_plain_hydra(words):
    assert_same_as_hydra(words.split())


@pytest.mark.parametrize(
    "words", ["domain=job_scheduling", "mapping=master transfer_method=guarded"]
)
def test_hydra_instantiates_the_parts_that_run(words):
    cfg, built = composed(words.split()), make_plan(COMPOSER, words.split()).arms[1].built
    for group, part in built.parts.items():
        with allowing(["headstart.*"]):
            assert describe(hydra.utils.instantiate(cfg[group])) == describe(part)


@pytest.mark.parametrize("resolved", [False, True])
@pytest.mark.parametrize(
    "words", ["learner=random", "domain=keepaway_4v3 ~domain.max_steps", "transfer_method=guarded"]
)
def test_a_config_gives_the_arms_that_its_words_give(words, resolved):
    cfg = composed([*words.split(), "+mine=1"])
    if resolved:
        OmegaConf.resolve(cfg)
    composer, overrides = from_config(cfg)
    plan = make_plan(composer, [as_word(*each) for each in overrides.items()])
    assert arms_of(plan) == arms_of(make_plan(COMPOSER, words.split()))


def test_a_config_with_a_study_gives_its_arms():
    words = ["study=mountain_car_transfer", "replicates=7"]
    assert from_config(composed(words))[1] == {"study": "mountain_car_transfer", "replicates": 7}


def test_a_config_with_an_option_from_elsewhere_runs_beside_scratch(tmp_path, folders):
    write(
        tmp_path / "conf/domain/small.yaml",
        "defaults: [gridworld, _self_]\nsize: 3\n"
        "usual: {target: {episodes: 20}, with: {small: {learner: {epsilon: 0.3}}}}",
    )
    search = f"hydra.searchpath=[file://{tmp_path}/conf]"
    cfg = composed([search, "domain=small", "transfer_method=q_reuse", *TINY, *folders])
    assert cfg.learner.epsilon == 0.3
    arms = headstart.run(cfg).manifest.arms
    assert [arm.label for arm in arms][:2] == ["scratch", "q_reuse"]
    assert {(a.config["domain"]["size"], a.config["learner"]["epsilon"]) for a in arms} == {
        (3, 0.3)
    }


def test_the_example_application_runs_with_one_store(tmp_path):
    script = Path(__file__).parents[2] / "examples/hydra_app/experiment.py"
    words = [*GRID, "transfer_method=q_reuse", "boldness=0.3", "hydra.job.chdir=true"]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, script, *words], cwd=tmp_path, env=environment, check=True)
    arms = headstart.load("gridworld", tmp_path / "outputs").manifest.arms
    assert [arm.config["learner"]["epsilon"] for arm in arms][:2] == [0.3, 0.3]


EXPERIMENT = """# @package _global_
defaults:
  - override /domain: gridworld
  - override /hydra/launcher: {launcher}
domain:
  size: ${{oc.decode:${{oc.env:SIZE}}}}
target: {{episodes: 20}}
hydra:
  job: {{env_set: {{SIZE: "3"}}}}
  callbacks: {{tell: {{_target_: telling.Tell}}}}
  sweeper: {{params: {{learner.epsilon: "0.05,0.2"}}}}
"""
CALLBACK = """
from hydra.experimental.callback import Callback

class Tell(Callback):
    pass

for event in ("multirun_start", "multirun_end", "job_start", "run_start"):
    def tell(self, event=event, **_):
        with open("told", "a") as file:
            print(event, file=file)
    setattr(Tell, f"on_{event}", tell)
"""


@pytest.mark.parametrize(("launcher", "jobs"), [("basic", 1), ("joblib", 2)])
def test_the_hydra_section_of_an_experiment_file_counts(main, launcher, jobs):
    write("conf/experiment/mine.yaml", EXPERIMENT.format(launcher=launcher))
    write("telling.py", CALLBACK)
    in_process = ["hydra.launcher.n_jobs=1"] * (launcher == "joblib")
    main("-m", "--config-dir", "conf", "+experiment=mine", *TINY, *in_process)
    told = Path("told").read_text().split()
    assert told == ["multirun_start", *["job_start"] * jobs, "multirun_end"]
    results = headstart.load("gridworld")
    assert results.summary["learner.epsilon"].tolist() == [0.05, 0.2]
    assert results.manifest.arms[0].config["domain"]["size"] == 3
    assert results.manifest.provenance["command"].startswith("-m --config-dir conf +experiment")
    assert "SIZE" not in os.environ


def test_a_dead_job_does_not_launch_its_running_siblings_again(run, monkeypatch):
    launched = []

    def submit(executor, launcher, overrides, *_):
        def job(words):
            number = int(words[-1].partition("=")[2])
            launched.append(number)

            def results():
                if number == 0:
                    raise RuntimeError("killed")
                failures = launcher.task_function(SimpleNamespace(job=number))
                return [SimpleNamespace(return_value=failures)]

            # As on a cluster, a job is not done until it has been waited for.
            return SimpleNamespace(results=results, wait=results if number else lambda: None)

        return [job(words) for words in overrides]

    monkeypatch.setattr(AutoExecutor, "map_array", submit)
    with pytest.raises(headstart.HeadstartError, match="its job died: RuntimeError: killed"):
        run(
            *GRID,
            "replicates_per_job=1",
            "hydra/launcher=submitit_local",
            "hydra.sweeper.max_batch_size=2",
        )
    assert launched == [0, 1, 0]


def test_a_launchers_settings_take_new_keys():
    words = ["hydra/launcher=submitit_slurm", "+hydra.launcher.additional_parameters.account=lab"]
    plan = make_plan(COMPOSER, words)
    assert plan.launched and plan.job.hydra.launcher.additional_parameters == {"account": "lab"}


def test_chdir_keeps_one_store_and_hydras_resolver_works(main, tmp_path):
    main(*GRID, "hydra.job.chdir=true", "name=${hydra:job.name}", "plot_dir=${hydra:runtime.cwd}")
    assert list(tmp_path.rglob("experiments")) == [tmp_path / "outputs" / "experiments"]
    assert len(headstart.load("headstart").summary) == 1


def test_glob_sweeps_a_group():
    arms = make_plan(COMPOSER, ["domain=gridworld", "learner=glob(*sarsa)"]).manifest.arms
    assert [arm.columns["learner"] for arm in arms] == ["expected_sarsa", "sarsa"]


@pytest.mark.parametrize("start", ["", "check ", "tune --trials 3 "])
def test_completion_follows_sub_commands_and_the_config_dir(main, monkeypatch, start):
    write("conf/domain/river.yaml", "size: 3")
    monkeypatch.setenv("COMP_LINE", f"headstart {start}--config-dir conf domain=ri")
    assert main("-sc", "query=bash").split() == ["domain=ringworld", "domain=river"]


STUDY = """# @package _global_
defaults: [{override /domain: gridworld}]
replicates: 3
study:
  arms:
    slow: learner.step_size=0.01
    it's "fast": transfer_method=q_reuse source.episodes=4,5 source.settings.domain.slip=0
    own: transfer_method=q_reuse ~domain.slip
  baselines: {it's "fast": slow}
"""


def test_an_arms_command_plans_that_arm_and_its_baseline_alone(main):
    write("my conf/study/mine.yaml", STUDY)
    whole = make_plan(Composer("my conf"), ["study=mine", "name=a, b=${c"]).manifest
    keys = {arm.label: arm.key for arm in whole.arms}
    for arm in whole.arms:
        program, *words = shlex.split(arm.command)
        flags = parse_flags(words)
        alone = make_plan(Composer(flags.config_dir), flags.overrides, flags.multirun).manifest
        assert {each.key for each in alone.arms} == {arm.key, keys[arm.baseline]}
        assert {each.replicates for each in alone.arms} == {3}
        assert (program, alone.name) == ("headstart", f"{whole.name} {arm.label}")
