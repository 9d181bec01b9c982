import importlib
import sys
import textwrap
from dataclasses import replace

import pytest

import headstart
from headstart import HeadstartError
from headstart.approximators.table import Table
from headstart.commands.check import check_arm, check_domain
from headstart.config.arms import Planned
from headstart.config.build import build, instantiate
from headstart.config.composer import Composer
from headstart.core.compile.compiler import kernel, uncompiled
from headstart.core.random import Random
from headstart.core.records import settings
from headstart.learners.base import Budget
from headstart.learners.fixed import RandomPolicy
from headstart.pipeline import Arm

composer = Composer()

# Each option is tried in the first of these runs that takes it, so a new one needs no entry.
RUNS = (
    {"domain": "mountain_car", "transfer_method": "q_reuse", "domain.max_steps": 10},
    {"domain": "cliff", "domain.size": 3, "source.tasks": 3, "domain.discount": 0.5},
    {"domain": "mountain_car"},
    {"domain": "mountain_car_3d", "domain.max_steps": 10},
    {"domain": "mountain_car", "learner": "fitted_rmax"},
    {"domain": "job_scheduling"},
    {"domain": "job_scheduling", "transfer_method": "none"},
    {"domain": "keepaway_3v2"},
)
OPTIONS = [
    (group, option)
    for group in composer.groups
    for option in composer.options(group)
    if group not in ("domain", "study") and option != "file"  # which has no file to read here
    if option not in ("sb3", "fine_tune")  # tests/interop/test_agents.py checks these
]


@pytest.mark.parametrize("name", composer.options("domain"))
def test_our_domains_keep_the_contracts(name, capsys):
    domain = instantiate(composer.resolve(composer.compose({"domain": name}))["domain"], "domain")
    check_domain(domain, steps=5 if name.startswith("keepaway") else 300)
    assert capsys.readouterr().out.count("  ok  ") >= 3


def arm_with(group, option):
    refusals = []
    for run in RUNS:
        if group == "learner":
            run = run | {"transfer_method": "none"}
        try:
            built = build(composer, composer.compose(run | {group: option}))
            built.arm.check()
        except HeadstartError as error:
            refusals.append(str(error))
            continue
        if group not in Planned(overrides={}, built=built).unused or option == "none":
            return built.arm
    raise AssertionError(f"no run takes {group}={option}: {refusals}")


def cheap(part, **small):
    return replace(part, **{key: small[key] for key in small.keys() & settings(part).keys()})


@pytest.mark.parametrize(("group", "option"), OPTIONS)
def test_our_methods_keep_the_contracts(group, option, capsys):
    arm = arm_with(group, option)
    arm.method, arm.mapping = cheap(arm.method, samples=200), cheap(arm.mapping, transitions=120)
    with uncompiled():  # compiling each would take minutes
        check_arm(option, arm, steps=60)
    assert capsys.readouterr().out.count("  ok  ") == 2


def test_a_method_of_ours_compiles_and_then_does_the_same(capsys):
    check_arm("shaping", arm_with("transfer_method", "shaping"), steps=60)
    assert "ok    compiles, and then does the same" in capsys.readouterr().out


DOMAIN = """\
import math
from dataclasses import field, replace

import numpy as np

from headstart import Task, Variable, jit
from headstart.core.model import Model

PAY = {{0: 1.0}}


def plain(x):
    return x


@jit
def broken(x):
    return x + "a"


class Line(Task):
    name: str = "line"
    fuel: int = 9
    max_steps = 20

    variables = (Variable("x", 0, 3, discrete=True),)
    actions = ("stay", "on")

    def reset(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        state[0] += action
        return -1.0, state[0] == 3


class Mine(Line):
{body}
"""
STEP = "def step(self, state, action, rng):\n    "
MODEL = """\
def model(self):
    outcomes = [[[(1.0, s, {pay}, False)], [{on}]] for s in range(3)]
    return Model.from_outcomes(np.arange(3)[:, None], np.eye(3)[0], outcomes, 1.0)"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a domain into a user's folder, and returns its class."""
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])

    def write(body):
        (tmp_path / "line.py").write_text(DOMAIN.format(body=textwrap.indent(body, "    ")))
        (tmp_path / "domain").mkdir()
        (tmp_path / "domain" / "line.yaml").write_text("_target_: line.Mine\n")
        return importlib.import_module("line").Mine

    yield write
    sys.modules.pop("line", None)


@pytest.mark.parametrize(
    ("body", "cause", "line"),
    [
        ("actions = ['a']", "tuple of names", "class Mine"),
        ("variables = (Variable('x', 0, math.inf),)", "finite", "class Mine"),
        ("def step(self, state, action): ...", r"take \(self, state, action, rng\)", "def step"),
        ("def reset(self, state, rng):\n    state = [0]", "write 'x'", "def reset"),
        (STEP + "return -1.0", r"return \(reward, terminated\)", "def step"),
        (STEP + "return math.nan, True", "paid nan", "def step"),
        (STEP + "state[0] += 1\n    return 0.0, False", "made 'x' 4", "def step"),
        (STEP + "state[0] += 0.5", "cannot hold 0.5", "state[0] += 0.5"),
        (STEP + "self.fuel -= 0.5\n    return 0.0, True", "8.5 in 'fuel'", "def step"),
        (STEP + "x = 1\n    return state[x], True", "IndexError", "return state[x]"),
        (
            STEP + "return np.random.random(), True",
            "different results with the same seed",
            "def step",
        ),
        (
            "def sample(self, rng):\n    return replace(self, fuel=np.random.randint(10**9))",
            "two tasks from one seed",
            "def sample",
        ),
        (
            "def sample(self, rng):\n    self.fuel = rng.integer(99)\n    return self",
            "return a copy",
            "def sample",
        ),
        (MODEL.format(pay=-1, on="(1.0, 0, -1, False)"), "rules out that 'on'", "def model"),
        (MODEL.format(pay=-2, on="(1.0, (s + 1) % 3, -1, s == 2)"), "other rewards", "def model"),
        (
            MODEL.format(pay=-1, on="(0.3, (s + 1) % 3, -1, s == 2), (0.7, s, -1, False)"),
            "other probabilities",
            "def model",
        ),
    ],
)
def test_a_broken_promise_names_its_file_line_and_cause(write, tmp_path, body, cause, line):
    write(body)
    with pytest.raises(HeadstartError, match=cause) as caught:
        headstart.check(["--config-dir", str(tmp_path), "domain=line"])
    assert_points_at(caught.value, tmp_path / "line.py", line)


def assert_points_at(error, path, line):
    text = str(error)
    number = int(text.partition(f'File "{path}", line ')[2].split()[0])
    assert line in path.read_text().splitlines()[number - 1]
    assert "nopython" not in text and len(text.splitlines()) <= 6


def test_code_that_does_something_else_once_compiled_is_found(write):
    overflows = STEP + "self.fuel *= 2**20\n    return 1.0 if self.fuel > 0 else 0.0, True"
    parts = {"learner": RandomPolicy(), "approximator": Table(), "budget": Budget()}
    with pytest.raises(HeadstartError, match="compiled code gave other results"):
        check_arm("overflow", Arm(domain=write(overflows)(), **parts), steps=10)


def test_a_true_model_passes(write, capsys):
    check_domain(write(MODEL.format(pay=-1, on="(1.0, (s + 1) % 3, -1, s == 2)"))())
    assert "ok    agrees with its model" in capsys.readouterr().out


def test_a_state_that_never_changes_is_noted(write, capsys):
    check_domain(write(STEP + "state = state + 1\n    return 0.0, False")(), steps=50)
    assert "never changed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("return plain(1.0), True", "put @headstart.jit above it"),
        ("return PAY[0], True", "`PAY` is a dict"),
        ("return 1.0, self.name == 'x'", "cannot see Mine.name"),
        ("self.visits = 1; return 1.0, True", "has no field 'visits'"),
        ("return state[0.5], True", "an index is a float"),
        ("return rng.rand(), True", "Did you mean 'random'"),
        ("return rng.uniform(), True", "missing a required argument: 'low'"),
        ("return super().step(state, action, rng)", "no super"),
        ("return 1.0, Fals", "'Fals' is not defined"),
        ("import os; return 1.0, True", "cannot import"),
    ],
)
def test_a_compile_failure_names_its_file_line_and_cause(write, tmp_path, statement, cause):
    task = write(STEP + statement)()
    with pytest.raises(HeadstartError, match=cause) as caught:
        one_step(task, task.blank_state(), Random())
    assert_points_at(caught.value, tmp_path / "line.py", statement)


def test_compiled_code_puts_a_whole_float_in_an_int_field_and_refuses_a_fraction(write):
    task = write(STEP + "self.fuel -= 2.0 if self.fuel == 9 else 0.5; return 1.0, True")()
    one_step(task, task.blank_state(), Random())
    assert task.fuel == 7
    with pytest.raises(ValueError, match=r"Mine\.fuel is an int"):
        one_step(task, task.blank_state(), Random())


@kernel
def one_step(task, state, rng):
    return task.step(state, 0, rng)


@pytest.mark.parametrize(
    ("statement", "cause", "line"),
    [
        ("return broken(1.0), True", "has no add", 'x + "a"'),
        ("return 1.0", "returns two", "def step"),
    ],
)
def test_an_ordinary_run_says_the_same(write, tmp_path, run, statement, cause, line):
    write(STEP + statement)
    with pytest.raises(HeadstartError, match=cause) as caught:
        run("--config-dir", str(tmp_path), "domain=line", "replicates=1")
    assert_points_at(caught.value, tmp_path / "line.py", line)


def test_an_outside_agent_guides_compiled_code_as_it_does_python(capsys, request):
    overrides = {"domain": "mountain_car", "domain.max_steps": 30, "source.learner": "climber"}
    theirs = Composer(str(request.config.rootpath / "examples" / "conf"))
    arm = build(theirs, theirs.compose(overrides | {"transfer_method": "jump_start"})).arm
    check_arm("jump_start", arm, steps=60)
    assert "ok    compiles, and then does the same" in capsys.readouterr().out
