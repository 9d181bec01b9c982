"""Editing a user's code must change the key of her results, and what compiled code does."""

import importlib
import subprocess
import sys
from types import ModuleType

import pytest

from headstart import Random
from headstart.core.compile.compiler import kernel
from headstart.core.fingerprint import held
from headstart.core.records import identity
from headstart.interop.gymnasium.domain import Gymnasium

HELPER = """
from headstart import jit

@jit
def pay():
    return {}
"""
DOMAIN = """
from headstart import Task

class Mine(Task):
    discount = 0.5

    def step(self, state, action, rng):
        return pay(), True
"""
IMPORT = "try:\n    from .wages import pay\nexcept ImportError:\n    from wages import pay\n"


@kernel
def reward(task, rng):
    return task.step(0, 0, rng)[0]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "wages.py").write_text(HELPER.format(1.0))
    (tmp_path / "mine.py").write_text(IMPORT + DOMAIN)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name in ("wages", "mine"):
        sys.modules.pop(name, None)


def test_the_key_follows_her_file_and_its_helper_and_nothing_else(folder):
    def key():
        code = "import mine, headstart.core.records as r; print(r.identity(mine.Mine()))"
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder)

    first = key()
    (folder / "plots.py").write_text("unrelated = True")
    assert key() == first
    (folder / "wages.py").write_text(HELPER.format(20.0))
    second = key()
    (folder / "mine.py").write_text(IMPORT + DOMAIN.replace("True", "False"))
    assert len({first, second, key()}) == 3


def test_the_key_follows_a_data_file_that_a_setting_names(folder):
    (folder / "mine.py").write_text(IMPORT + DOMAIN + "\n    layout: str = ''\n")
    task = importlib.import_module("mine").Mine(layout=str(maze := folder / "maze.txt"))
    keys = []
    for text in ("..#", "..##", "..#"):
        maze.write_text(text)
        keys.append(identity(task))
    assert keys[0] == keys[2] != keys[1]
    assert identity(type(task)(layout="~nobody\0" * 999)) not in keys  # text that is no path


def test_a_reloaded_helper_is_new_code(folder):
    mine = importlib.import_module("mine")
    before = identity(mine.Mine())
    assert reward(mine.Mine(), Random()) == 1
    (folder / "wages.py").write_text(HELPER.format(20.0))
    assert identity(mine.Mine()) == before  # the old code is still what runs
    importlib.reload(sys.modules["wages"])
    importlib.reload(mine)
    assert identity(mine.Mine()) != before
    assert reward(mine.Mine(), Random()) == 20


def test_a_cell_that_is_edited_is_new_code(monkeypatch):
    monkeypatch.setitem(sys.modules, "cells", cells := ModuleType("cells"))
    keys, rewards = set(), []
    for cell in (HELPER.format(1.0) + DOMAIN, HELPER.format(2.0), DOMAIN.replace("pay()", "3.0")):
        exec(cell, vars(cells))
        assert identity(cells.Mine()) == identity(cells.Mine())
        keys.add(identity(cells.Mine()))
        rewards.append(reward(cells.Mine(), Random()))
    assert len(keys) == 3 and rewards == [1, 2, 3]
    assert cells.Mine().discount == 0.5  # although it has no annotation


@pytest.mark.parametrize("decorator", ["jit", "__import__('numba').njit"])
def test_compiled_code_follows_a_global(folder, decorator):
    text = HELPER.format("PAY").replace("@jit", f"PAY = 1.0\n@{decorator}")
    (folder / "wages.py").write_text(text)
    mine = importlib.import_module("mine")
    for value in (1.0, 7.0):
        sys.modules["wages"].PAY = value
        with held():
            assert reward(mine.Mine(), Random()) == value


def test_the_key_follows_her_gymnasium_environment(folder):
    text = (
        "import gymnasium\nfrom gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "class Pond(FrozenLakeEnv): {}\ngymnasium.register('Pond-v0', 'mine:Pond')"
    )
    (folder / "mine.py").write_text(text.format("pass"))
    before = identity(Gymnasium(id="mine:Pond-v0"))
    assert identity(Gymnasium(id="mine:Pond-v0")) == before
    (folder / "mine.py").write_text(text.format("deep = True"))
    with pytest.warns(UserWarning, match="Overriding"):
        importlib.reload(sys.modules["mine"])
    assert identity(Gymnasium(id="mine:Pond-v0")) != before
