import os
from pathlib import Path

import pytest

from headstart.store.exports import LOCAL_RECORD, RECORD, export
from headstart.study import report

GRID = ("domain=gridworld", "transfer_method=none", "target.episodes=20", "replicates=2")


def put(folder, files, **options):
    def write(scratch):
        for name, text in files.items():
            (scratch / name).write_text(text)

    return export(folder, write, **options)


def held(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*") if path.is_file()}


def test_only_our_unchanged_files_are_replaced_or_removed(tmp_path):
    put(tmp_path, dict.fromkeys(["a.csv", "b.csv", "c.csv", "d.csv"], "old"))
    hers = dict.fromkeys(["b.csv", "d.csv", "trust.pdf", "e.csv", "e_new.csv"], "hers")
    for name, text in hers.items():
        (tmp_path / name).write_text(text)
    for version in ("second", "third"):
        paths, notes = put(tmp_path, dict.fromkeys(["a.csv", "b.csv", "e.csv"], version))
        ours = ["a.csv", "b_new.csv", "e_new_new.csv"]
        assert held(tmp_path) == hers | dict.fromkeys(ours, version)
        assert [path.name for path in paths.values()] == ours
        assert all(name in str(notes) for name in ("b_new.csv", "d.csv"))
        assert ("c.csv" in str(notes)) == (version == "second")
    (tmp_path / "b.csv").unlink()
    put(tmp_path, {"b.csv": "last"})
    assert held(tmp_path) == hers | {"b.csv": "last"}


def test_inputs_links_and_other_exports_stay(tmp_path):
    put(tmp_path, {"mapping.csv": "old", "link.csv": "old"})
    put(tmp_path, {"other.csv": "old"}, tidy=False)
    (tmp_path / "link.csv").unlink()
    (tmp_path / "link.csv").symlink_to("mapping.csv")
    assert "other.csv" in held(tmp_path)
    put(tmp_path, {"link.csv": "new"}, inputs={tmp_path / "mapping.csv"})
    assert held(tmp_path) == {"mapping.csv": "old", "link.csv": "old", "link_new.csv": "new"}


def test_an_interrupted_export_still_knows_its_files(tmp_path, monkeypatch):
    put(tmp_path, {"a": "1", "b": "1"})
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(
            Path, "replace", lambda old, new: replace(old, new) if old.name != "b" else 1 / 0
        )
        put(tmp_path, {"a": "2", "b": "2"})
    assert put(tmp_path, {"a": "3", "b": "3"}).notes == []
    assert held(tmp_path) == {"a": "3", "b": "3"}


def test_files_from_before_there_was_a_record_are_set_aside_unless_edited(tmp_path):
    times = {"paper.pdf": 1, "trust.png": 10, "summary.csv": 11, "summary.tex": 12}
    for name, time in (times | {"mapping_a.csv": 13, "rules.txt": 99}).items():
        (tmp_path / name).write_text("old")
        os.utime(tmp_path / name, (time, time))
    put(tmp_path, {"summary.csv": "new", "mapping_a.csv": "new"})
    assert set(held(tmp_path / "earlier")) == {"trust.png", "summary.csv", "summary.tex"}
    kept = dict.fromkeys(["paper.pdf", "mapping_a.csv", "rules.txt"], "old")
    assert held(tmp_path) == kept | {"summary.csv": "new", "mapping_a_new.csv": "new"}


def test_a_run_without_figures_leaves_no_outdated_table(run, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(report.figures, "save_all", lambda *_: [])
    summary = tmp_path / "plots" / "gridworld" / "summary.csv"
    run(*GRID, "figures=true")
    run(*GRID)
    assert summary.exists()  # it is still right
    run(*GRID, "seed=1", f"output_dir={tmp_path / 'elsewhere'}")
    assert summary.exists() and "not from this run" in capsys.readouterr().out
    run(*GRID, "seed=1")
    assert not summary.exists() and "summary.csv" in capsys.readouterr().out


def test_committed_files_are_replaced_in_a_clone_and_after_git_restores_them(tmp_path):
    put(tmp_path, {"a.png": "committed", "a.pdf": "ignored"})
    committed = {name: (tmp_path / name).read_bytes() for name in ("a.png", RECORD)}
    for name in ("a.pdf", LOCAL_RECORD):
        (tmp_path / name).unlink()
    for version in ("in the clone", "after git restore"):
        for name, content in committed.items():
            (tmp_path / name).write_bytes(content)
        files = dict.fromkeys(["a.png", "a.pdf"], version)
        assert put(tmp_path, files).notes == [] and held(tmp_path) == files
