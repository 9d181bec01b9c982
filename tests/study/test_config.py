import pytest

import headstart
from headstart.config.composer import Composer
from headstart.core.errors import HeadstartError
from headstart.study.plan import make_plan

COMPOSER = Composer()


def plan(words, composer=COMPOSER):
    return make_plan(composer, words.split(), multirun=True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            "learner.stepsize=1",
            "learner.stepsize: unknown key 'stepsize'. Did you mean 'step_size'",
        ),
        ("+learner.alpah=1", "learner.alpah: unknown key .* Allowed: epsilon, "),
        ("replicate=3", "replicate: unknown key 'replicate'. Did you mean 'replicates'"),
        ("target.epsiodes=3", "target.epsiodes: unknown key"),
        ("domain=mountan_car", "domain: unknown option 'mountan_car'. Did you mean 'mountain_car'"),
        ("source.domain=car", "source.domain: unknown option 'car'"),
        ("source.settings.learner.epsilon=2", "source.settings.learner.epsilon: should be less"),
        ("learner.step_size=nan", "learner.step_size: should be a finite number"),
        ("learner.epsilon=0.1,1.5", "learner.epsilon: should be less than or equal to 1, not 1.5"),
        ("replicates=0", "replicates: should be greater than or equal to 1"),
        ("replicates=true", "replicates: should be a number"),
        ("tracking=2", "tracking: should be a valid boolean"),
        ("seed=range(0)", "seed: the sweep has no values"),
        ("seed=range(1000000000)", "more than 10,000 arms"),
        ("transfer_method=null", "transfer_method: unknown option 'null'. .*none"),
        ("~learner", "learner: cannot be left out"),
        ("~learner.alpha", "learner.alpha.* does not exist"),
        ("hydra.job.chdri=true", "hydra.job.chdri"),
        ("target=5", "target: is a section"),
        ("approximator=table", "continuous variable 'x'.*Options that work here: .*tiles"),
        ("approximator.tiles=5000", "approximator: .* weights are too many for memory"),
        ("mapping=identity", "mapping: identity needs .*Options that work here: .*hand_coded"),
        ("learner=random transfer_method=q_reuse", "transfer_method: QReuse needs .*here: none"),
        ("transfer_method=shaping transfer_method.form=look_back learner=q_learning", "on-policy"),
        ("learner.epsilon=${nothing}", "learner.epsilon: .*nothing"),
    ],
)
def test_bad_input_is_refused_with_its_key(words, message):
    with pytest.raises(HeadstartError, match=message):
        plan(words)


def test_bad_input_leaves_nothing_behind(run, tmp_path):
    with pytest.raises(HeadstartError):
        run("learner.epsilon=0.1,7")
    with pytest.raises(HeadstartError, match="unknown experiment 'absent'"):
        headstart.load("absent", tmp_path / "outputs")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("domain", COMPOSER.options("domain"))
def test_every_domain_alone_is_a_run(domain):
    if domain == "gymnasium":
        domain += " domain.id=FrozenLake-v1"
    manifest = plan(f"domain={domain}").manifest
    assert manifest.arms[0].columns["transfer_method"] == "none"


@pytest.mark.parametrize("study", COMPOSER.options("study"))
def test_every_study_builds_and_its_claims_name_its_arms(study):
    manifest = plan(f"study={study}").manifest
    assert manifest.claims
    assert {arm for claim in manifest.claims for arm in claim.arms()} <= {
        a.label for a in manifest.arms
    }


def test_usual_values_differ_by_arm_and_given_ones_do_not():
    def step_sizes(words):
        return [arm.config["learner"]["step_size"] for arm in plan(words).manifest.arms]

    assert step_sizes("placebo=false") == [0.8, 0.1]
    assert step_sizes("learner.step_size=0.3") == [0.3, 0.3, 0.3]
    assert plan("learner.step_size=0.3").arms[1].built.arm.sources[0].learner.step_size == 0.5


def test_the_usual_method_gives_way_to_a_learner_that_cannot_take_it():
    assert [arm.label for arm in plan("learner=random").manifest.arms] == ["scratch"]


def folder_with(tmp_path, name, content):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Composer(str(tmp_path))


SWEEP = """# @package _global_
defaults:
  - override /domain: gridworld
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      learner.epsilon: 0.1,0.2
"""
STUDY = "settings: domain=gridworld\narms:\n  a: seed=1\n  b: seed=2\nbaselines: {b: a}\n"


@pytest.mark.parametrize(
    "content",
    [SWEEP, SWEEP.replace("\n", "\r\n"), STUDY, "\ufeff# é\r\n" + STUDY.replace("\n", " \r\n")],
)
def test_a_users_study_works_as_people_save_it(tmp_path, content):
    arms = plan("study=mine", folder_with(tmp_path, "study/mine.yaml", content)).manifest.arms
    assert [arm.columns["domain"] for arm in arms] == ["gridworld"] * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("domain/gridworld.yaml", "size: 3", "name of a built-in option"),
        ("study/mine.yml", STUDY, r"must end in \.yaml"),
        ("domains/mine.yaml", "size: 3", "Did you mean 'domain'"),
        ("study/mine.yaml", "\ufeff" + SWEEP, "byte order mark"),
        ("study/mine.yaml", "# A note\n" + SWEEP, "another line precedes it"),
        ("study/mine.yaml", SWEEP.partition("_\n")[2].partition("world\n")[2], "needs `# @package"),
        ("study/mine.yaml", STUDY.encode("utf-16"), "not UTF-8"),
        ("study/mine.yaml", STUDY.replace("  ", "\t"), "line 3.*not tabs"),
        ("study/mine.yaml", STUDY + "arms: {}", "duplicate key"),
        ("study/mine.yaml", "# @package _global_\nreplicates: 010", "reads 010 as 8"),
        ("study/mine.yaml", STUDY.replace("arms", "arm"), "Did you mean 'arms'"),
        (
            "study/mine.yaml",
            STUDY + "claims: [{claim: x, measure: area('c'), above: 0}]",
            "arm 'c'",
        ),
    ],
)
def test_a_file_that_would_be_ignored_or_misread_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(HeadstartError, match=message):
        plan("study=mine", folder_with(tmp_path, name, content))


def test_a_misspelt_usual_key_is_refused(tmp_path):
    content = "defaults: [gridworld, _self_]\nusual: {learner: {stepsize: 1}}"
    with pytest.raises(HeadstartError, match=r"Did you mean 'learner\.step_size'"):
        plan("domain=mine", folder_with(tmp_path, "domain/mine.yaml", content))


def test_a_title_names_a_threshold_or_budget_only_to_tell_panels_apart(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "mine.yaml").write_text(
        "settings: transfer_method=none threshold.window=1\n"
        "arms:\n"
        "  a: domain=mountain_car target.steps=9 threshold.value=8,7\n"
        "  b: domain=gridworld domain.size=5 target.steps=3\n"
    )
    arms = make_plan(Composer(str(tmp_path)), ["study=mine"]).manifest.arms
    cars = [f"mountain_car, threshold.value={value}" for value in (8, 7)]
    assert [arm.title for arm in arms] == [*cars, "gridworld, size=5"]


@pytest.mark.parametrize(
    ("words", "placebos"),
    [
        ("", {"q_reuse": "placebo"}),
        ("placebo=false", {}),
        ("seed=1,2", {}),
        (
            "seed=1,2 placebo=true",
            {f"q_reuse, seed={s}": f"q_reuse, seed={s} placebo" for s in "12"},
        ),
        (
            "study.arms.a=placebo\\=true study.arms.b=source.episodes\\=5",
            {"a": "a placebo"},
        ),
    ],
)
def test_a_single_run_gets_a_placebo_and_a_sweep_does_if_asked(words, placebos):
    made = plan(f"domain=gridworld transfer_method=q_reuse {words}")
    infos = {info.label: info for info in made.manifest.arms}
    arms = {label: arm.built.arm for label, arm in zip(infos, made.arms, strict=True)}
    assert {label: info.placebo for label, info in infos.items() if info.placebo} == placebos
    for label, placebo in placebos.items():
        assert infos[placebo].columns == infos[label].columns | {"transfer_method": "placebo"}
        assert infos[placebo].baseline == infos[label].baseline
        assert infos[placebo].key != infos[label].key
        assert arms[placebo].method.method is arms[label].method
