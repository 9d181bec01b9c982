import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image

from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.analysis.results import Results
from headstart.core.errors import SettingError
from headstart.plotting import figures, learning_curves, mappings, sheet, times, wording
from headstart.plotting.animation import save_gif
from headstart.transfer.potentials.figures import potentials

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def house_style():
    with sheet.house_style():
        yield


def outcome(returns, length=10, source=0.0, diverged=False, **tables):
    run = {"steps": length * len(returns), "source_steps": source, "exploration_steps": 0}
    episodes = {"steps": np.full(len(returns), length), "return": np.array(returns, float)}
    tables |= {"run": {k: [v] for k, v in (run | {"diverged": diverged}).items()}}
    tables |= {"episodes": episodes}
    return {name: {k: np.array(v) for k, v in table.items()} for name, table in tables.items()}


def results(arms, titles=None, listed=(), source=None, threshold=5):
    infos = [
        ArmInfo(
            label=label,
            key=label,
            replicates=len(runs),
            baseline=next(iter(arms)),
            columns={},
            config={"source": source},
            scoring=Scoring(threshold=threshold, window=1),
            panel=(title := (titles or {}).get(label, "task")),
            title=title,
        )
        for label, runs in arms.items()
    ]
    manifest = Manifest(name="test", arms=infos, figures=list(listed))
    return Results(manifest, {label: dict(enumerate(runs)) for label, runs in arms.items()})


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")


@pytest.mark.parametrize("draw", [learning_curves.draw, times.time_to_threshold])
def test_long_names_are_neither_cut_off_nor_drawn_over_another_panel(draw):
    arms = {f"{i} " + "a very long name " * i: [outcome([0, i, 9])] * 2 for i in range(7)}
    figure = draw(results(arms, {label: f"task {len(label) % 3} " * 9 for label in arms}))
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends, *figure.texts)]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(("slow", "scale"), [(30, "linear"), (1000, "log")])
def test_times_are_drawn_where_they_are_on_an_axis_that_suits_them(slow, scale):
    arms = {"scratch": [outcome([9], slow)] * 2, "ours": [outcome([9], 10, source=5)] * 2}
    means, shares = times.time_to_threshold(results(arms)).axes
    target, total = (line.get_xdata() for line in means.lines[:2])
    np.testing.assert_equal([target, total], [[slow, 10], [np.nan, 15]])
    assert means.get_xscale() == shares.get_xscale() == scale


def test_very_low_returns_get_a_logarithmic_axis_that_hides_no_mean():
    found = results({"a": [outcome([-5000, -30, -20, -10])] * 2}, threshold=-15)
    (axes,) = learning_curves.draw(found).axes
    points = (axes.transData - axes.transAxes).transform(axes.lines[0].get_xydata())
    low, _, last, top = points[:, 1]
    assert 0 < low < last < top - 0.05 < 0.95
    assert "log scale" in axes.get_ylabel()
    assert learning_curves.draw(found, linear=True).axes[0].get_yscale() == "linear"


def test_of_a_crowd_both_the_best_and_the_worst_arm_are_named():
    figure = learning_curves.draw(results({f"<{i}>": [outcome([i, i])] for i in range(30)}))
    assert "<1>" in words(figure) and "<29>" in words(figure) and "22 others" in words(figure)


def test_titles_and_names_say_only_what_tells_them_apart():
    car = "car, threshold.value="
    titles = {
        "a, car, source.settings.domain.goal=[1, 2], epsilon=0.1": car + "8",
        "b, car, epsilon=0.1": car + "8",
        "c": car + "7",
        "d": "grid, size=5",
    }
    tasks = wording.tasks(results({label: [outcome([1])] for label in titles}, titles))
    expected = ["car, threshold 8, epsilon=0.1", "car, threshold 7", "grid, size=5"]
    assert [task.title for task in tasks] == expected
    assert list(tasks[0].names.values()) == ["a, source goal=[1, 2]", "b"]


@pytest.mark.parametrize("run", [outcome([0, 0]), outcome([9], diverged=True), outcome([])])
def test_only_figures_with_something_to_show_are_saved(run, tmp_path):
    listed = [{"kind": kind} for kind in figures.FIGURES if kind != "stacked_times"]
    paths = figures.save_all(results({"a": [run]}, listed=listed), tmp_path)
    assert [path.name for path in paths] == ["learning_curves.png", "learning_curves.pdf"]


def test_the_tasks_of_one_source_domain_are_pooled():
    table = {"source_task": [0, 1, 2, 3], "kind": ["variable"] * 4, "target": ["x"] * 4}
    table |= {"source": ["u", "v", "u", "u"]}
    source = {"tasks": 2, "domain": ["near", "far"]}
    found = results({"a": [outcome([1], mapping_file=table)]}, source=source)
    near, far = mappings.variable_mapping(found).axes
    assert "from near" in near.get_title() and "from far" in far.get_title()
    assert [[t.get_text() for t in axes.texts] for axes in (near, far)] == [["50%"] * 2, ["100%"]]


def test_a_flat_potential_gets_no_colour_bar_and_is_shown_once():
    table = {"across": ["x"] * 2, "up": ["y"] * 2, "x": [0.0, 1.0], "y": [0.0, 0.0]}
    run = outcome([1], potential=table | {"value": [3.0, 3.0], "greedy": ["", ""]})
    (axes,) = potentials.draw(results({"a": [run], "b": [run]})).axes
    assert not axes.child_axes and "Φ = 3 throughout" in words(axes)


def test_a_film_shows_each_player_where_it_was(tmp_path):
    rows = [(0, "keeper", -5, 5), (0, "taker", 5, -5), (1, "keeper", 5, -5), (1, "taker", -5, 5)]
    frames = pd.DataFrame(rows, columns=["cycle", "kind", "x", "y"]).assign(field_size=20)
    save_gif(frames, tmp_path / "film.gif")
    blue, orange = (0, 114, 178), (213, 94, 0)
    with Image.open(tmp_path / "film.gif") as film:
        for cycle, expected in enumerate([[blue, orange], [orange, blue]]):
            film.seek(cycle)
            assert [film.convert("RGB").getpixel(p) for p in ((111, 131), (289, 309))] == expected


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ({"kind": "learning_curve"}, "learning_curves"),
        ({"kind": "potentials", "arm": "a"}, "arms"),
        ({"kind": "potentials", "arms": "a"}, "valid list"),
        ({"kind": "stacked_times", "published": {"a": "soon"}}, "valid number"),
        ({"kind": "rules", "arms": []}, "option"),
    ],
)
def test_a_bad_entry_is_refused(entry, problem):
    with pytest.raises(SettingError, match=problem):
        figures.check([entry])


def test_checking_a_kind_does_not_load_matplotlib():
    code = "import sys; from headstart.plotting.figures import check; check([{'kind': 'trust'}])"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'matplotlib' not in sys.modules"], check=True
    )
