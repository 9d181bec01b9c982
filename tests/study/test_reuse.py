"""A stored result is reused exactly when nothing that its run read has changed."""

import importlib
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import headstart
from headstart.core import source_code
from headstart.core.errors import HeadstartError
from headstart.core.fingerprint import value_digest
from headstart.pipeline import Arm
from headstart.store.results import Store
from headstart.study.report import gather

TASK = """
import functools, importlib, os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import numpy as np
import headstart
{head}
class Pay(headstart.Task):
    level: int = 0
    compiles = False
    actions = ("a", "b")
    variables = (headstart.Variable("x", 0, 1, discrete=True),)

    def __post_init__(self):
        self.pay = {early}

    def reset(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        return float({late}), True
"""
METHOD = """
import headstart

class Mine(headstart.TransferMethod):
    def prior(self, context):
        context.report("source", pay=context.sources[0].experience.episodes["return"][0] + {})
        return headstart.Prior()
"""
READ = "float(Path('pay.txt').read_text())"
WORDS = (
    "--config-dir conf domain=pay transfer_method=none target.episodes=2 threshold.window=1 "
    "replicates=2 threads=1 figures=false tracking=false placebo=false"
)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def restart():
    """Forget her modules, as a new process would."""
    for name in ("pay", "method", "level", "lib", "lib.helper"):
        sys.modules.pop(name, None)
    sys.path_importer_cache.pop(str(Path.cwd()), None)
    importlib.invalidate_caches()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write(tmp_path / "project/conf/domain/pay.yaml", "_target_: pay.Pay\nlevel: 0\n")
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.syspath_prepend("")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    restart()


def task(head="", early="0", late="self.pay"):
    write("pay.py", TASK.format(head=head, early=early, late=late))


def run(*words):
    """The results, and how many arms had to be trained."""
    before = {path: path.stat().st_mtime_ns for path in Path().glob("outputs/results/*/*.npz")}
    results = headstart.run([*WORDS.split(), *words])
    after = {path: path.stat().st_mtime_ns for path in Path().glob("outputs/results/*/*.npz")}
    return results, len({path.parent for path, _ in after.items() - before.items()})


def pay(*words):
    results, trained = run(*words)
    (value,) = set(results.episodes["return"])
    return value, trained


LAZY = "def load():\n    import level\n    return level.PAY"
CACHED = f"@functools.cache\ndef load():\n    return {READ}"
POOL = "def load():\n    with ThreadPoolExecutor() as p:\n        return sum(p.map(np.loadtxt, ['pay.txt']))"  # noqa: E501


@pytest.mark.parametrize(
    ("code", "path", "text"),
    [
        ({"head": f"PAY = {READ}", "late": "PAY"}, "pay.txt", "{}"),
        ({"early": READ}, "pay.txt", "{}"),
        ({"late": READ}, "pay.txt", "{}"),
        ({"head": POOL, "early": "load()"}, "pay.txt", "{}"),
        ({"head": "import lib.helper", "late": "lib.PAY"}, "lib/__init__.py", "PAY = {}"),
        ({"head": LAZY, "late": "load()"}, "level.py", "PAY = {}"),
        ({"late": "importlib.import_module('le' + 'vel').PAY"}, "level.py", "PAY = {}"),
    ],
)
def test_an_edit_retrains_and_undoing_it_does_not(code, path, text):
    task(**code)
    write("lib/helper.py", "")
    seen = []
    for value in (1, 7, 1):
        write(path, text.format(value))
        restart()
        seen.append(pay())
    assert seen == [(1, 1), (7, 1), (1, 0)]
    store = Store("outputs")
    assert [gather(store, m).episodes["return"][0] for m in store.history("pay")] == [1, 7, 1]


@pytest.mark.parametrize(
    ("late", "change"),
    [
        ("len(os.listdir('conf/domain'))", partial(write, "conf/domain/notes.txt", "")),
        ("len(list(Path().iterdir())) - 1", partial(write, "notes.txt", "")),
        ("1 + Path('bonus').exists()", partial(write, "bonus", "")),
        ("os.environ.get('PAY', 1)", lambda: os.environ.update(PAY="2")),
        ("TABLE[5000]", lambda: sys.modules["pay"].TABLE.put(5000, 2)),
        ("importlib.import_module('level').PAY", lambda: vars(sys.modules["level"]).update(PAY=2)),
    ],
)
def test_a_change_between_two_runs_in_one_process(late, change, monkeypatch):
    monkeypatch.setenv("PAY", "1")
    task(head="TABLE = np.ones(10_000)", late=late)
    if "level" in late:
        write("level.py", "PAY = 1")
        importlib.import_module("level")
    first, _ = pay()
    assert pay() == (first, 0)
    change()
    assert pay() == (first + 1, 1)


def test_her_own_numba_function_follows_its_global():
    task(head="import numba\nPAY = 1\n@numba.njit\ndef load():\n    return PAY", early="load()")
    assert pay() == (1, 1)
    sys.modules["pay"].PAY = 7
    assert pay() == (7, 1)


def test_an_arm_depends_on_what_an_earlier_arm_cached():
    task(head=CACHED, late="load()")
    for value in (1, 7):
        write("pay.txt", str(value))
        assert pay("domain.level=0,1") == (value, 2)


def test_what_her_code_keeps_in_a_global_is_no_edit_and_is_not_passed_off_as_new(caplog):
    task(head="KEPT = {}", early=f"KEPT.get(0) or KEPT.setdefault(0, {READ})")
    write("pay.txt", "1")
    assert [pay("domain.level=0,1"), pay("domain.level=1")] == [(1, 2), (1, 0)]
    write("pay.txt", "7")
    assert pay()[0] == 1 and "pay.txt is no longer as your code read it" in caplog.text
    restart()
    assert pay() == (7, 1)


def test_a_module_edited_after_its_import_is_not_recorded_as_what_ran():
    task(late="1")
    importlib.import_module("pay")
    task(late="7")
    assert pay() == (1, 1)
    restart()
    assert pay() == (7, 1)
    task(head="# A comment\n\ndef plot():\n    'Not used by the task.'", late="7")
    restart()
    assert pay() == (7, 0)


def test_a_source_follows_its_file_and_scratch_outlives_an_edit_to_her_method():
    task(late=f"{READ} if self.level else 0")
    write("conf/transfer_method/mine.yaml", "_target_: method.Mine\n")
    words = ("transfer_method=mine", "+source.settings.domain.level=1", "source.episodes=1")
    seen = []
    for value, extra in ((1, 0), (1, 10), (7, 10)):
        write("pay.txt", str(value))
        write("method.py", METHOD.format(extra))
        restart()
        results, trained = run(*words)
        seen.append((results.tables["source"].pay[0], trained))
    assert seen[:2] == [(1, 2), (11, 1)] and seen[2][0] == 17


def test_a_file_that_changes_during_a_run_is_not_mixed_in(monkeypatch):
    task(late=READ)
    write("pay.txt", "1")
    replicate = Arm.replicate

    def edited_from_outside(self, seed, number, cache):
        if number:
            os.system("echo 77 > pay.txt")
        return replicate(self, seed, number, cache)

    monkeypatch.setattr(Arm, "replicate", edited_from_outside)
    with pytest.raises(HeadstartError, match=r"pay\.txt changed while"):
        run()
    assert set(headstart.load("pay").episodes["return"]) == {1}
    assert pay() == (77, 1)


def test_folders_can_be_moved_and_merged(tmp_path):
    task(head="HERE = Path(__file__).absolute().parent", late="(HERE / 'pay.txt').read_text()")
    write("pay.txt", "1")
    pay("name=first")
    os.chdir(shutil.copytree(".", tmp_path / "copy"))
    restart()
    assert pay("name=first") == (1, 0)
    write("pay.txt", "7")
    assert pay("name=second") == (7, 1)
    shutil.copytree("outputs", merged := tmp_path / "project" / "outputs", dirs_exist_ok=True)
    loaded = [headstart.load(name, merged) for name in ("first", "second")]
    assert [set(each.episodes["return"]) for each in loaded] == [{1}, {7}]


def test_a_library_counts_by_its_version(monkeypatch):
    task(head="import yaml", late="yaml.safe_load('1')")
    assert [pay(), pay()] == [(1, 1), (1, 0)]
    monkeypatch.setattr("headstart.core.fingerprint._library", lambda module: "a later version")
    assert pay() == (1, 1)


@pytest.mark.parametrize(
    "make",
    [
        lambda x: lambda y: x + y,
        lambda x: lambda y=x: y,
        lambda x: partial(max, x),
        lambda x: type("Made", (), {"pay": x}),
        lambda x: np.insert(np.zeros(5000), 2500, x),
        lambda x: {"a", "b", x},
        lambda x: np.random.default_rng(x),
    ],
)
def test_values_hash_alike_only_if_they_are_alike(make):
    assert value_digest(make(1)) == value_digest(make(1)) != value_digest(make(2))


def test_our_code_counts_without_its_comments_and_with_its_lazy_imports(monkeypatch):
    def hashed(text):
        write("module.py", text)
        monkeypatch.setattr(source_code, "_file", lambda name: Path("module.py"))
        return source_code.read.__wrapped__("module").hash

    neat = source_code.with_imports(frozenset(["headstart.learners.neat.learner"]))
    assert source_code.read("headstart.learners.neat.breeding") in neat
    plain = hashed('def f():\n    return "#1"\n')
    assert plain == hashed('"""A."""\n# B\n\ndef f():\n    """C."""\n    return "#1"  # D\'s\n')
    assert plain != hashed('def f():\n    return "#2"\n')
