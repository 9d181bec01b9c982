import logging
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from PIL import Image

from headstart.analysis import table_files
from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.analysis.results import Results
from headstart.analysis.titles import Titles
from headstart.core.errors import HeadstartError, SettingError
from headstart.plotting import figures
from headstart.plotting.animation import save_gif

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def outcome(returns, length=10, source=0.0, diverged=False, **tables):
    run = {"steps": length * len(returns), "source_steps": source, "exploration_steps": 0}
    episodes = {"steps": np.full(len(returns), length), "return": np.array(returns, float)}
    tables |= {"run": {k: [v] for k, v in (run | {"diverged": diverged}).items()}}
    tables |= {"episodes": episodes}
    return {name: {k: np.array(v) for k, v in table.items()} for name, table in tables.items()}


def results(arms, titles=None, listed=(), source=None, threshold=5, labels=None):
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
            placebo=f"{label} placebo" if f"{label} placebo" in arms else None,
        )
        for label, runs in arms.items()
    ]
    manifest = Manifest(name="test", arms=infos, figures=list(listed), labels=labels or {})
    return Results(manifest, {label: dict(enumerate(runs)) for label, runs in arms.items()})


def climbing(steps, source=0.0, n=6):
    """Runs whose return rises by 1 in each episode, and whose episodes take about `steps`."""
    return [outcome(range(10), steps + r - (n - 1) / 2, source) for r in range(n)]


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")


def bars(axes):
    """Where each horizontal bar starts and ends, by row."""
    boxes = [box.get_bbox() for box in axes.patches if isinstance(box, Rectangle)]
    return [(round((box.y0 + box.y1) / 2, 2), box.x0, box.x1) for box in boxes]


@pytest.fixture(scope="module")
def three():
    return results(
        {"scratch": climbing(100), "ours": climbing(25, 200), "ours placebo": climbing(50, 200)}
    )


@pytest.fixture(scope="module")
def features():
    k = np.array([1, 2, 4])
    curves = {"feature": ["noise"] * 3 + ["goal_x"] * 3, "k": [*k, *k]}
    curves |= {"relevance": [*8 / k, *2 + 1 / k]}
    limits = {"feature": ["noise", "goal_x"], "extrapolation": ["jackknife"] * 2}
    limits |= {"limit": [0.0, 2.0], "amplitude": [8.0, 1.0]}
    kept = {"feature": ["noise", "goal_x"], "kept": [False, True]}
    return results({"a": [outcome([9], k_relevance=curves, limits=limits, features=kept)] * 2})


@pytest.mark.parametrize("kind", ["learning_curves", "time_to_threshold"])
def test_a_figure_has_a_page_width_legible_type_and_nothing_cut_off(kind):
    arms = {f"{i} " + "a very long name " * i: [outcome([0, i, 9])] * 2 for i in range(7)}
    figure = results(arms, {label: f"task {len(label) % 3} " * 9 for label in arms}).plot(kind)
    assert figure.get_figwidth() == 6.75 and figure.get_figheight() <= 8.5
    assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 7
    boxes = [part.get_tightbbox() for part in (*figure.axes, *figure.legends)]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_her_style_wins_and_is_left_as_it_was(three):
    hers = {"font.size": 12, "font.family": "monospace", "figure.figsize": (4, 3)}
    with mpl.rc_context(hers | {"axes.prop_cycle": mpl.cycler(color=["red", "green"])}):
        before = dict(mpl.rcParams)
        figure = three.plot("learning_curves")
        assert dict(mpl.rcParams) == before
    (axes,) = figure.axes
    assert (axes.title.get_size(), axes.title.get_family()) == (12, ["monospace"])
    assert figure.get_figwidth() == 4 and axes.lines[1].get_color() == "red"


def test_figures_are_drawn_into_her_axes(three, features):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    note = left.text(0, 0, "$x$")
    assert three.plot("time_to_threshold", ax=left) is figure
    assert features.plot("k_relevance", ax=right) is figure
    assert figure.axes == [left, right] and bars(left) and right.lines
    assert note.get_text() == "$x$" and "95" in figure.caption


def test_several_panels_share_one_axes_or_take_one_each():
    found = results({"a": climbing(9), "b": climbing(9)}, {"b": "other"})
    one, two = Figure().subplots(), Figure().subplots(2)
    assert [a.get_title() for a in found.plot("learning_curves", one).axes[1:]] == ["Task", "Other"]
    assert [a.get_title() for a in found.plot("learning_curves", two).axes] == ["Task", "Other"]


@pytest.mark.parametrize(
    ("kind", "options", "problem"),
    [
        ("curves", {}, "learning_curves"),
        ("learning_curves", {"arms": ["our"]}, "Did you mean 'ours'"),
        ("learning_curves", {"width": "wide"}, "column"),
        ("potentials", {}, "nothing"),
    ],
)
def test_plot_says_what_is_wrong(three, kind, options, problem):
    with pytest.raises(HeadstartError, match=problem):
        three.plot(kind, **options)


def test_the_sources_are_stacked_on_the_target_and_a_placebo_lies_by_its_arm(three):
    (axes,) = three.plot("time_to_threshold").axes
    assert bars(axes) == [(0, 0, 600), (1, 0, 150), (1, 150, 350), (1.72, 0, 300)]
    row = three.row("ours")
    interval = [row["time_to_threshold_low"], row["time_to_threshold_high"]]
    assert interval in [list(line.get_xdata()) for line in axes.lines]


def test_bounds_are_marked_and_an_arm_that_never_arrived_has_no_bar():
    late, never = outcome([0, 0, 9, 9]), outcome([0] * 4)
    arms = {"a": [late] * 4, "never": [never] * 4, "seldom": [late] + [never] * 3}
    found = results(arms | {"at once": [outcome([9])] * 4})
    (axes,) = found.plot("time_to_threshold").axes
    assert [row for row, _, _ in bars(axes)] == [0, 2, 3]
    assert [t.get_text() for t in axes.texts] == ["30", "none of 4 arrived", "> 37.5 (1/4)", "≤ 10"]
    assert [box.get_height() for box in found.plot("stacked_times").axes[0].patches] == [
        30,
        37.5,
        10,
    ]


@pytest.mark.parametrize(("threshold", "panels"), [(None, 2), (11.5, 2), (5, 1)])
def test_published_times_share_an_axis_only_with_their_own_threshold(three, threshold, panels):
    options = {"published": {"ours": 77}, "published_threshold": threshold}
    ours, *theirs = three.plot("time_to_threshold", **options).axes
    assert any(list(line.get_xdata()) == [77] for line in ours.lines) == (panels == 1)
    assert [bars(axes) for axes in theirs] == [[(0, 0, 77)]] * (panels - 1)


def test_the_ratio_of_times_is_drawn_for_each_threshold_that_gives_no_bound():
    late_start = [outcome([4, 4, 4, 4, 4, 5, 6, 7, 7, 7], 25 + r) for r in (-1, 0, 1)]
    found = results({"scratch": climbing(100), "ours": late_start, "ours placebo": climbing(100)})
    ours, placebo = (line.get_xydata() for line in found.plot("time_ratio").axes[0].lines[:2])
    assert 4 < ours[0, 0] < 4.5 and 6.5 < ours[-1, 0] <= 7 and 5 in ours[:, 0]
    np.testing.assert_allclose(ours[:, 1], 25 / 98.5)  # on the three replicates that both have
    np.testing.assert_allclose(placebo[:, 1], 1)
    with pytest.raises(HeadstartError, match="nothing"):
        results({"scratch": climbing(100), "ours": [outcome([9] * 10)] * 6}).plot("time_ratio")


def test_k_relevance_joins_each_curve_to_its_limit_and_says_which_were_kept(features):
    (axes,) = features.plot("k_relevance", labels={"goal_x": "compass"}).axes
    dashed = [line.get_ydata()[[0, -1]] for line in axes.lines if line.get_linestyle() == "--"]
    np.testing.assert_allclose(dashed, [[2, 0], [2.25, 2]], atol=1e-6)
    limits = [line for line in axes.lines if line.get_zorder() == 3]
    assert [line.get_mfc() == line.get_color() for line in limits] == [False, True]
    assert [text.get_text() for text in axes.texts] == ["noise", "compass"]


def test_very_low_returns_get_a_logarithmic_axis_that_hides_no_mean():
    found = results({"a": [outcome([-5000, -30, -20, -10])] * 2}, threshold=-15)
    (axes,) = found.plot("learning_curves").axes
    points = (axes.transData - axes.transAxes).transform(axes.lines[0].get_xydata())
    low, _, last, top = points[:, 1]
    assert 0 < low < last < top - 0.05 < 0.95
    assert "log scale" in axes.get_ylabel()
    assert found.plot("learning_curves", linear=True).axes[0].get_yscale() == "linear"


def test_of_a_crowd_both_the_best_and_the_worst_arm_are_named():
    said = words(results({f"<{i}>": [outcome([i, i])] for i in range(30)}).plot("learning_curves"))
    assert "<1>" in said and "<29>" in said and "<2>" not in said and "Other arms" in said


def test_titles_are_readable_and_say_only_what_tells_arms_apart():
    car = "mountain_car_3d, threshold.value=8"
    titles = {
        "q_reuse, mountain_car_3d, source.settings.domain.goal=[1, 2], epsilon=0.1": car,
        "my_method, mountain_car_3d, source.episodes=3000, epsilon=0.1": car,
        "mine, mountain_car_3d, step_size=0.5, epsilon=0.1": car,
    }
    found = results({label: [outcome([1])] for label in titles}, titles, labels={"mine": "ours"})
    task = Titles(found).task(found.arms)
    assert task.title == "3D Mountain Car, threshold 8, ε = 0.1"
    assert list(task.names.values()) == [
        "Q-value reuse, source goal = [1, 2]",
        "My method, 3,000 source episodes",
        "ours, α = 0.5",
    ]


@pytest.fixture(scope="module")
def awkward():
    arms = {"=1+1": climbing(100), r"_a $\oops$ 5% é & #1": climbing(50), "[b]": climbing(9, 1e7)}
    arms |= {"c": climbing(9, np.nan), "c placebo": climbing(70), "never": [outcome([0])] * 6}
    labels = {"[b]": r"$\alpha_1$ costs \$5", "c": r"$\input{x}$", "nevr": "typo"}
    return results(arms, {"never": "{other}~^"}, labels=labels)


def test_only_labels_are_mathematics_and_bad_mathematics_stays_text(awkward, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        assert len(figures.save_all(awkward, tmp_path)) == 9
    assert "Did you mean 'never'" in caplog.text
    said = words(awkward.plot("learning_curves"))
    assert r"_a \$\oops\$" in said and r"$\alpha_1$ costs \$5" in said and r"\$\input" in said
    table_files.save_all(awkward, tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv").arm[0] == "'=1+1"
    tex = (tmp_path / "summary.tex").read_text()
    assert r"\_a \$\textbackslash{}oops\$ 5\% é" in tex and r"$\alpha_1$ costs \$5" in tex
    assert r"\input" not in tex


def test_the_latex_tables_have_labels_intervals_and_verdicts(three, tmp_path):
    table_files.save_all(three, tmp_path)
    tex = (tmp_path / "summary.tex").read_text()
    times, performance = re.findall(r"\\raggedright Ours &.*", tex)
    assert r"\label{tab:test:times}" in tex and "resizebox" not in tex
    assert (times.count("{[}"), performance.count("{[}")) == (3, 4)
    assert r"\textit{better} 150" in times and "beats placebo" in times


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_tables_and_captions_compile_and_fit_the_page(awkward, tmp_path):
    table_files.save_all(awkward, tmp_path)
    caption = awkward.plot("time_to_threshold", note=r"With $\gamma=1$ & 5%.").caption
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{summary}"
        rf"\begin{{figure}}\caption{{{caption}}}\end{{figure}}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


@pytest.mark.parametrize("run", [outcome([0, 0]), outcome([9], diverged=True), outcome([])])
def test_only_figures_with_something_to_show_are_saved(run, tmp_path):
    listed = [{"kind": kind} for kind in figures.FIGURES]
    paths = figures.save_all(results({"a": [run]}, listed=listed), tmp_path)
    assert [path.name.removeprefix("learning_curves") for path in paths] == [
        ".png",
        ".pdf",
        "_caption.tex",
    ]
    assert r"\label{fig:test:learning_curves}" in paths[2].read_text()


def test_curves_where_lower_is_better_get_the_same_ratio():
    found = results({"scratch": climbing(100), "ours": climbing(25)}, threshold=-5)
    for arm in found.arms:
        arm.scoring = replace(arm.scoring, higher_is_better=False, paired=False)
        for run in found.outcomes[arm.label].values():
            run["episodes"]["return"] *= -1
    np.testing.assert_allclose(found.plot("time_ratio").axes[0].lines[0].get_ydata(), 0.25)


def test_the_tasks_of_one_source_domain_are_pooled():
    table = {"source_task": [0, 1, 2, 3], "kind": ["variable"] * 4, "target": ["x"] * 4}
    table |= {"source": ["u", "v", "u", "u"]}
    source = {"tasks": 2, "domain": ["near", "far"]}
    found = results({"a": [outcome([1], mapping_file=table)]}, source=source)
    near, far = found.plot("variable_mapping").axes
    assert "from near" in near.get_title() and "from far" in far.get_title()
    assert [[t.get_text() for t in axes.texts] for axes in (near, far)] == [["50%"] * 2, ["100%"]]


def test_a_flat_potential_gets_no_colour_bar_and_is_shown_once():
    table = {"across": ["x"] * 2, "up": ["y"] * 2, "x": [0.0, 1.0], "y": [0.0, 0.0]}
    run = outcome([1], potential=table | {"value": [3.0, 3.0], "greedy": ["", ""]})
    (axes,) = results({"a": [run], "b": [run]}).plot("potentials").axes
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
