import json

import numpy as np
import pandas as pd
import pytest

import headstart
from headstart.commands.importing import import_logs
from headstart.interop.logs.pattern import names_in

STEPS, GAINS = np.arange(100, 1100, 100), {"scratch": 1.0, "fine_tune": 2.0}
QUIET = ["figures=false", "tracking=false"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


def values(arm, seed):
    return GAINS[arm] * STEPS / 100 + seed / 8


def frame(seeds=6):
    rows = [
        (a, r, *p)
        for a in GAINS
        for r in range(seeds)
        for p in zip(STEPS, values(a, r), strict=True)
    ]
    return pd.DataFrame(rows, columns=["arm", "replicate", "step", "value"])


def compared(rows, **settings):
    return headstart.from_curves(rows, "scratch", figures=False, tracking=False, **settings)


def imported(pattern, *words):
    return import_logs(pattern, ["baseline=scratch", "threshold.value=8", *QUIET, *words])


def plain(path, y):
    path.write_text(pd.DataFrame({"step": STEPS, "return": y}).to_csv(index=False))


def spreadsheet(path, y):
    text = pd.DataFrame({" Step": STEPS, "Return": y + 0.0001}).to_csv(
        index=False, sep=";", decimal=","
    )
    path.write_bytes(f"\ufeff# a note\n\n{text};\n".replace("\n", "\r\n").encode())


def monitor(path, y):
    path.write_text(
        '#{"t_start": 0}\n' + pd.DataFrame({"r": y, "l": 100, "t": 1}).to_csv(index=False)
    )


def progress(path, y):
    rows = pd.DataFrame({"rollout/ep_rew_mean": y, "time/total_timesteps": STEPS})
    between = pd.DataFrame({"eval/mean_reward": [99], "time/total_timesteps": [1000]})
    path.write_text(pd.concat([rows, between]).to_csv(index=False))


def evaluations(path, y):
    np.savez(path, timesteps=STEPS, results=np.c_[y - 1, y + 1], ep_lengths=np.ones((10, 2)))


def events(path, y):
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.summary.writer.record_writer import RecordWriter

    with path.open("wb") as file:
        for step, value in zip(STEPS, y, strict=True):
            event = Event(step=step)
            event.summary.value.add(tag="charts/episodic_return", simple_value=value)
            event.summary.value.add(tag="losses/td_loss", simple_value=3)
            RecordWriter(file).write(event.SerializeToString())


@pytest.mark.parametrize(
    ("save", "name"),
    [
        (plain, "curve"),
        (spreadsheet, "curve.csv"),
        (monitor, "monitor.csv"),
        (progress, "progress.csv"),
        (evaluations, "evaluations.npz"),
        (events, "events.out.tfevents.1"),
    ],
)
def test_every_format_gives_the_times_worked_out_by_hand(folder, save, name):
    for arm in GAINS:
        for seed in range(6):
            (path := folder / "logs [1]" / f"{arm}_{seed}" / name).parent.mkdir(parents=True)
            save(path, values(arm, seed))
    results = imported("logs [1]/{arm}_{replicate}/*", "source.steps=50")
    summary = results.summary.set_index("arm")
    assert summary.time_to_threshold.to_dict() == {"scratch": 800, "fine_tune": 400}
    assert summary.total_time.to_dict() == {"scratch": 800, "fine_tune": 450}
    assert summary.final_performance["fine_tune"] == pytest.approx(20 + 2.5 / 8, abs=1e-3)
    assert results.comparison("fine_tune", "scratch")["area"]["verdict"] == "better"
    pd.testing.assert_frame_equal(headstart.load("imported").summary, results.summary)


def test_our_own_episodes_give_the_same_tables_when_they_are_imported(run):
    ours = run(
        "domain=gridworld", "learner.step_size=0.2,0.6", "replicates=6", "target.steps=30000"
    )
    slow, fast = ours.summary.arm
    rows = ours.episodes.rename(columns={"return": "value"})
    rows["step"] = rows.groupby(["arm", "replicate"]).steps.cumsum()
    theirs = headstart.from_curves(rows, slow, -35, 20, paired=True, figures=False, tracking=False)
    same = ["reached", "time_to_threshold", "time_to_threshold_high", "final_performance"]
    pd.testing.assert_frame_equal(ours.summary[same], theirs.summary[same])
    columns = ["difference", "low", "high", "p", "verdict"]
    first, second = (r.compare(fast, slow).set_index("metric")[columns] for r in (ours, theirs))
    assert first.loc["time_to_threshold"].tolist() == second.loc["time_to_threshold"].tolist()
    assert first.verdict["time_to_threshold"] == "better"


def test_one_file_or_frame_can_hold_every_run_in_any_order(write):
    rows = frame().sample(frac=1, random_state=0)
    write("all.csv", rows.rename(columns={"replicate": "seed"}).to_csv(index=False))
    for results in (imported("all.csv"), compared(rows, threshold=8)):
        assert results.summary.time_to_threshold.tolist() == [800, 400]
        assert np.isnan(results.summary.total_time[1])  # nobody said what the source cost


def test_runs_are_paired_only_if_she_says_so():
    rows = frame()
    rows["value"] += 100 * rows.replicate
    verdicts = [
        compared(rows, paired=paired).comparison("fine_tune", "scratch")["area"]["verdict"]
        for paired in (False, True)
    ]
    assert verdicts == ["no clear difference", "better"]
    with pytest.raises(headstart.HeadstartError, match="has replicate '5'"):
        compared(rows[(rows.arm == "scratch") | (rows.replicate < 5)], paired=True)


def test_a_longer_run_of_the_same_learner_is_not_better():
    rng = np.random.default_rng(0)
    rows = [
        (arm, r, step, step / 100 + rng.normal(0, 0.5))
        for arm, runs, steps in (("scratch", 7, range(50, 1001, 50)), ("b", 9, range(50, 5001, 50)))
        for r in range(runs)
        for step in steps
    ]
    results = compared(pd.DataFrame(rows, columns=frame().columns))
    assert set(results.comparisons.verdict) == {"no clear difference"}


def test_domains_claims_placebos_and_figures(folder):
    placebo = frame().query("arm == 'scratch'").assign(arm="noise")
    rows = pd.concat([pd.concat([frame(), placebo]).assign(domain=d) for d in ("near", "far")])
    measure = 'time_to_threshold("fine_tune, far") / time_to_threshold("scratch, far")'
    results = headstart.from_curves(
        rows,
        baseline="scratch",
        threshold={"near": 4, "far": 8},
        placebos={"fine_tune": "noise"},
        claims=[{"claim": "It is faster", "measure": measure, "below": 0.6}],
        tracking=False,
    )
    assert results.summary.time_to_threshold.tolist() == [400, 200, 400, 800, 400, 800]
    assert results.claims.verdict.tolist() == ["holds"]
    assert results.comparison("fine_tune, far", "noise, far")["area"]["verdict"] == "better"
    assert (folder / "plots/imported/learning_curves.png").stat().st_size


def test_the_monitor_files_of_parallel_environments_are_merged_in_time(write):
    for index, (start, rows) in enumerate([(0, "1,10,1\n3,10,5"), (2, "2,20,1\n9,20,4")]):
        write(f"scratch/{index}.monitor.csv", f"#{json.dumps({'t_start': start})}\nr,l,t\n{rows}\n")
    results = imported("{arm}/*.csv")
    assert results.episodes["return"].tolist() == [1, 2, 3, 9]
    assert results.summary.time_to_threshold[0] == 60


def chart(spread):
    columns = {"global_step": STEPS}
    for arm in GAINS:
        for seed in range(2):
            name, y = f"{arm}-s{seed} - reward", values(arm, seed)
            columns |= {name: y, f"{name}__MIN": y - spread, f"{name}__MAX": y + spread}
    return pd.DataFrame(columns).to_csv(index=False)


def test_a_charts_export_is_read_by_the_names_of_its_runs(write):
    write("export.csv", chart(0))
    summary = imported("export.csv", "runs={arm}-s{replicate}").summary
    assert summary[["replicates", "time_to_threshold"]].to_numpy().tolist() == [[2, 800], [2, 400]]


def test_a_run_that_logs_nan_has_diverged(write):
    write("scratch.csv", "step,return\n1,nan\n2,9\n3,nan\n")
    assert imported("{arm}.csv").summary.diverged[0] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("step,return\n", "has no values"),
        ("step,return,reward\n1,2,3\n", "'return', 'reward'. Choose one with value="),
        ("step,return,return\n1,2,3\n", "'return', 'return'"),
        ("time,a,b\n1,2,3\n", "Set step= to one of 'time', 'a', 'b'"),
        ("My results\nstep,return\n1,2\n", "line 1: 'My results' is not a header"),
        ("step,return\n1,2\n2,3\n1,2\n", "step 1 twice"),
        ("step,return\n1,2\n\nTotal,5\n", "line 4: 'Total' under 'step'"),
        ("step;return\n1.000;2\n2.000;3\n", "thousands or decimals"),
        ("step,return\n1,2,5\n2,3,5\n", "more cells than its header"),
        ("step,return\n1,2\n2,3,5\n", "Expected 2 fields in line 3"),
        ("step,return\n0.5,2\n", "the step 0.5"),
        ("step,return\n1,2\n".encode("utf-16"), "not UTF-8"),
        (chart(1), "its seeds are lost"),
    ],
)
def test_what_is_ambiguous_is_refused_by_file_and_cause(write, folder, text, cause):
    write("logs/scratch.csv", text)
    with pytest.raises(headstart.HeadstartError) as error:
        imported("logs/{arm}.csv")
    assert "logs/scratch.csv" in str(error.value) and cause in str(error.value)
    assert not (folder / "outputs").exists()


@pytest.mark.parametrize(("row", "cause"), [("Scratch,2,3", "spelling"), ("Total,3,5", "totals")])
def test_a_stray_row_makes_no_arm(write, row, cause):
    write("all.csv", f"arm,step,return\nscratch,1,2\nscratch ,2,3\n{row}\n")
    with pytest.raises(headstart.HeadstartError, match=cause):
        imported("all.csv")


def test_two_logs_for_one_seed_are_both_named(write):
    for attempt in ("first", "second"):
        write(f"scratch/0/{attempt}/curve.csv", "step,return\n1,2\n")
    with pytest.raises(headstart.HeadstartError, match=r"(?s)2 logs.*first/curve.*second/curve"):
        imported("{arm}/{replicate}")


def test_a_pattern_that_reads_a_name_in_two_ways_is_refused():
    assert names_in("ppo_2_12.csv", "{arm}_{replicate}.csv") == {"arm": "ppo_2", "replicate": "12"}
    with pytest.raises(headstart.HeadstartError, match="can read"):
        names_in("cart_pole_ppo", "{domain}_{arm}")
