import numpy as np
import pandas as pd
import pytest

from headstart.approximators.tiles import Tiles
from headstart.core.errors import SettingError
from headstart.core.mapping import Mapping, View
from headstart.core.random import Random
from headstart.core.records import identity
from headstart.domains.mountain_car import MountainCar, MountainCar3D
from headstart.learners.base import Budget
from headstart.learners.td import Sarsa
from headstart.mappings.file import MappingFile, rows
from headstart.pipeline import Arm, no_cache

TEXT = """view,kind,target,source,weight
0,variable,x,x,1
0,variable,x_velocity,x_velocity,1
1,variable,y,x,1
1,variable,y_velocity,x_velocity,1
,action,neutral,neutral,
0,action,west,left,0.5
0,action,east,right,1
1,action,south,left,1
,action,north,none,
"""


def read(path, text, sources=1):
    path.write_bytes(text.encode())
    parts = {"learner": Sarsa(), "approximator": Tiles(), "budget": Budget()}
    source, finder = Arm(domain=MountainCar(), **parts), MappingFile(path=str(path))
    arm = Arm(domain=MountainCar3D(), mapping=finder, sources=(source,) * sources, **parts)
    return arm.context(arm.domain, Random(), no_cache).mappings


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace(",", ";").replace("0.5", "0,5"),
        TEXT.replace(",", "\t"),
        TEXT.replace("weight", "weight,remarks").replace("0.5", "0.5,not sure"),
        TEXT.replace(",", " , ").replace("kind", "Kind").replace("action", "Action"),
        "My mapping,,,,\n\n" + TEXT.replace("\n", ",\n") + ",,,,\n# the end",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    (mapping,) = read(tmp_path / "m.csv", text)
    assert mapping.variables.tolist() == [[0, 2], [1, 3]]
    expected = np.zeros((2, 5, 3))
    expected[:, 0, 1], expected[0, 1, 0], expected[0, 2, 2], expected[1, 3, 0] = 1, 0.5, 1, 1
    assert (mapping.actions == expected).all()


def test_what_is_written_is_read_back_for_each_source(tmp_path):
    target, source = MountainCar3D(), MountainCar()
    written = [
        target.hand_coded(source)["per_plane"].scaled(1 / 3),
        Mapping.from_views(target, source, View({"y": "x"}, {"north": "right"})),
    ]
    tables = [
        pd.DataFrame(rows(m, target, source)).assign(source_task=i) for i, m in enumerate(written)
    ]
    text = pd.concat(tables).to_csv(index=False)
    for before, after in zip(written, read(tmp_path / "m.csv", text, sources=2), strict=True):
        assert (before.variables == after.variables).all()
        assert (before.actions == after.actions).all()
    with pytest.raises(SettingError, match="source tasks 0, 1, but this run has 3"):
        read(tmp_path / "m.csv", text, sources=3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,variable,y,x,1\n", "", "no row maps the target's variable 'y'"),
        ("y,x,1", "y,,1", "line 4: the source is missing"),
        ("west", "wets", "line 7: unknown target action 'wets'. Did you mean 'west'"),
        ("east,right", "east,rihgt", "line 8: unknown source action 'rihgt'"),
        ("1,variable,y,", "0,variable,y,", "line 4: the source's 'x' is already taken"),
        ("east,right", "west,left", "line 8: this pair of actions is already"),
        ("0.5", "half", "line 7: the weight should be a number"),
        ("0.5", "0,5", "line 7 has more cells than the header"),
        ("1,action", "2,action", "view 2 maps actions but no variable"),
        ("weight", "wieght", "unknown column 'wieght'"),
        ("kind", "sort", "no line names the columns"),
    ],
)
def test_a_slip_is_named(tmp_path, old, new, message):
    with pytest.raises(SettingError, match=f"m.csv: {message}"):
        read(tmp_path / "m.csv", TEXT.replace(old, new))


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    path = tmp_path / "m.csv"
    with pytest.raises(SettingError, match=r"cannot read .*m\.csv"):
        MappingFile(path=str(path))
    path.write_text(TEXT, encoding="utf-16")
    with pytest.raises(SettingError, match="UTF-8"):
        MappingFile(path=str(path))


def test_an_edit_changes_the_result_key(tmp_path):
    path, keys = tmp_path / "m.csv", []
    for text in (TEXT, TEXT, TEXT.replace("0.5", "0.6")):
        path.write_text(text)
        keys.append(identity(MappingFile(path=str(path))))
    assert keys[0] == keys[1] != keys[2]
