"""Writing into folders that the user also works in, such as plots/NAME.

A record in the folder holds a checksum of each file that we wrote. Only a file that still matches
its checksum is ever replaced or removed.
"""

import hashlib
import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from filelock import FileLock

from headstart.core.errors import HeadstartError
from headstart.store.files import atomic

# The record is kept twice. One copy can be committed with the files, so that a clone knows them.
# The other still knows the files that git ignores after git has restored the first.
RECORD, LOCAL_RECORD = ".headstart.json", ".headstart.local.json"
EARLIER = "earlier"
# What version 0.1 wrote, with no record of it.
UNRECORDED = re.compile(
    r"summary\.(csv|tex)|(comparisons|claims|features)\.csv|rules\.txt|episode\.gif|"
    r"(learning_curves|time_to_threshold|stacked_times|source_budget|potentials|best_target|"
    r"features|source_tasks|k_relevance|(state|action)_errors|action_votes|variable_mapping|"
    r"trust|similarity)\.(png|pdf)"
)


class Exported(NamedTuple):
    paths: dict[str, Path]  # where each file is now, by the name under which it was written
    notes: list[str]  # for the user: what was removed, moved or left alone


def export(
    folder: Path,
    write: Callable[[Path], object],
    *,
    tidy: bool = True,
    inputs: Collection[Path] = (),
    about: dict[str, str] | None = None,
) -> Exported:
    """Put the files that `write` makes into `folder`, and lose nothing of the user's.

    If a file's name is taken by one that the user made or edited, ours becomes NAME_new.

    Args:
        folder: Where the files go.
        write: Writes the files into the empty folder that it is given.
        tidy: Whether to remove the files that we wrote earlier and do not write now.
        inputs: Resolved paths that the run read. They count as the user's, whoever wrote them.
        about: What the files show. `exported_from` gives it back.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".") as scratch:
            write(Path(scratch))
            with FileLock(folder / ".headstart.lock"):
                return _move_in(sorted(Path(scratch).iterdir()), folder, tidy, inputs, about or {})
    except OSError as error:
        raise HeadstartError(f"cannot write to {folder}: {error.strerror}") from None


def exported_from(folder: Path) -> dict[str, str]:
    """The `about` of the latest export to a folder."""
    return _read_record(folder)["about"]


def _move_in(
    fresh: list[Path], folder: Path, tidy: bool, inputs: Collection[Path], about: dict[str, str]
) -> Exported:
    before, notes = _read_record(folder)["files"], []
    if tidy and not (folder / LOCAL_RECORD).exists():
        notes += _set_aside_unrecorded(folder, {file.name for file in fresh}, before, inputs)

    def ours(path: Path) -> bool:
        return _checksum(path) in before.get(path.name, ()) and path.resolve() not in inputs

    paths, now = {}, {}
    for file in fresh:
        path, content = folder / file.name, _checksum(file)
        while _checksum(path) not in (None, content) and not ours(path):
            path = path.with_stem(f"{path.stem}_new")
        if path.name != file.name:
            notes.append(
                f"{folder / file.name} is yours (you made, edited or used it), so it was not "
                f"updated. The current version is {path.name}."
            )
        paths[file.name], now[path.name] = path, [content]

    # Both versions are recorded while files move, so that a crash does not make them the user's.
    _write_record(folder, before | {n: before.get(n, []) + now[n] for n in now}, {})
    for file in fresh:
        file.replace(paths[file.name])
    others = [p for p in sorted(folder.iterdir()) if p.name in before and p.name not in now]
    if tidy:
        if outdated := [path for path in others if ours(path)]:
            notes.append(f"Removed an earlier run's files from {folder}: {_names(outdated)}.")
        for path in outdated:
            path.unlink()
        others = [path for path in others if path not in outdated]
        if kept := [path for path in others if path.name not in paths]:
            notes.append(
                f"Kept in {folder} because you edited or used them, though they are from an "
                f"earlier run: {_names(kept)}."
            )
    _write_record(folder, {path.name: before[path.name] for path in others} | now, about)
    return Exported(paths, notes)


def _set_aside_unrecorded(
    folder: Path, wanted: set[str], recorded: dict[str, Any], inputs: Collection[Path]
) -> list[str]:
    """Clear a folder of what version 0.1 wrote there. It wrote these two tables last.

    Dates are weaker evidence than checksums, so the files are moved and not removed.
    """
    csv, tex = folder / "summary.csv", folder / "summary.tex"
    if not (csv.is_file() and tex.is_file()) or _checksum(tex) in recorded.get(tex.name, ()):
        return []
    written = min(tex.stat().st_mtime, csv.stat().st_mtime + 5)  # in case she edited summary.tex
    old = [
        path
        for path in sorted(folder.iterdir())
        if (path.name in wanted or UNRECORDED.fullmatch(path.name))
        and path.lstat().st_mtime <= written
        and path.resolve() not in inputs
    ]
    aside = folder / EARLIER
    while aside.exists():
        aside /= EARLIER
    aside.mkdir()
    for path in old:
        path.rename(aside / path.name)
    return [f"Moved the files of an earlier version of Headstart to {aside}: {_names(old)}."]


def _checksum(path: Path) -> str | None:
    """Of a file's content. It is None if nothing is there, and empty for a link or a folder."""
    if path.is_symlink() or path.is_dir():
        return ""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.exists() else None


def _read_record(folder: Path) -> dict[str, Any]:
    record: dict[str, Any] = {"about": {}, "files": {}}
    for path in (folder / LOCAL_RECORD, folder / RECORD):
        with suppress(OSError, ValueError, KeyError):  # then its files count as the user's
            copy = json.loads(path.read_bytes())
            record["about"] = copy["about"]
            for name, checksums in copy["files"].items():
                record["files"][name] = sorted({*record["files"].get(name, ()), *checksums})
    return record


def _write_record(folder: Path, files: dict[str, Any], about: dict[str, str]) -> None:
    text = json.dumps({"about": about, "files": files}, indent=1, sort_keys=True) + "\n"
    for name in (RECORD, LOCAL_RECORD):
        with atomic(folder / name) as file:
            file.write(text.encode())


def _names(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths)
