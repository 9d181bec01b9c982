"""The result files, which are the truth: figures and MLflow are rebuilt from them.

    experiments/<name>/<id>.json   what was asked for: arms, thresholds, claims, provenance
    results/<key>/<id>.npz         some replicates of the arm with that key, and what they read
    results/<key>/<version>.json   the reads that "<key>-<version>" stands for in an experiment

Files are written once and never changed, so folders from two machines can simply be merged.
docs/results.md gives the formats.
"""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from headstart.analysis.manifest import Manifest
from headstart.analysis.merge import current, merge
from headstart.core.errors import HeadstartError, unknown
from headstart.core.fingerprint import digest
from headstart.core.reads import Reads, changes, conflicts, outputs
from headstart.core.records import Outcome
from headstart.store.files import atomic, folder_name, read_or_set_aside

FORMAT = 2


class Block(NamedTuple):
    """One result file."""

    outcomes: dict[int, Outcome]
    reads: Reads
    written: float


class Store:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self._blocks: dict[Path, Block] = {}
        outputs.add(str(self.folder))

    def outcomes(self, key: str) -> dict[int, Outcome]:
        """The stored replicates that a manifest's key stands for. This runs no user's code."""
        arm, _, version = key.partition("-")
        path = self.folder / "results" / arm / f"{version}.json"
        reads = read_or_set_aside(path, _read_json) if version else {}
        return {} if reads is None else _agreeing(self.blocks(arm).values(), reads)[0]

    def reusable(self, key: str) -> dict[int, Outcome]:
        """The stored replicates of an arm for which nothing that they read has changed."""
        blocks = self.blocks(key).values()
        return _agreeing([block for block in blocks if not any(changes(block.reads))], {})[0]

    def present(self, key: str) -> Reads:
        """Reads, as they are now, that tell an arm's reusable replicates from the outdated ones."""
        reads: Reads = {}
        for block in self.blocks(key).values():
            reads |= dict(islice(changes(block.reads), 1)) or block.reads
        return reads

    def outdated(self, key: str) -> set[Path]:
        """The result files of an arm that read something which has changed since."""
        return {path for path, block in self.blocks(key).items() if any(changes(block.reads))}

    def reads(self, key: str, without: Collection[Path]) -> Reads:
        """All that an arm's replicates read, apart from those in some files."""
        return _agreeing([b for p, b in self.blocks(key).items() if p not in without], {})[1]

    def version(self, key: str, reads: Reads) -> str:
        """The key that stands for those of an arm's replicates that agree with these reads."""
        if not reads:
            return key
        name = digest(sorted(reads.items()))
        path = self.folder / "results" / key / f"{name}.json"
        if read_or_set_aside(path, _read_json) is None:
            _write_json(path, reads)
        return f"{key}-{name}"

    def blocks(self, key: str) -> dict[Path, Block]:
        """Every result file of an arm, oldest first."""
        paths = list((self.folder / "results" / key).glob("[!.]*.npz"))
        for path in paths:
            if path not in self._blocks and (block := read_or_set_aside(path, _read_block)):
                self._blocks[path] = block
        found = [path for path in sorted(paths) if path in self._blocks]
        return {p: self._blocks[p] for p in sorted(found, key=lambda p: self._blocks[p].written)}

    def add(self, key: str, outcomes: dict[int, Outcome], reads: Reads | None = None) -> None:
        block = Block(outcomes, reads or {}, time.time())
        replicates = sorted(outcomes)
        arrays = {"format": np.array(FORMAT), "replicates": np.array(replicates)}
        arrays["reads"] = np.array(json.dumps(block.reads))
        arrays["written"] = np.array(block.written)
        for name in dict.fromkeys(name for outcome in outcomes.values() for name in outcome):
            tables = [outcomes[replicate].get(name, {}) for replicate in replicates]
            arrays[f"rows/{name}"] = np.array([len(next(iter(t.values()), ())) for t in tables])
            for column in next(filter(None, tables), ()):
                joined = np.concatenate([table[column] for table in tables if table])
                arrays[f"{name}/{column}"] = (
                    joined.astype(str) if joined.dtype == object else joined
                )
        unique = digest(replicates, block.reads, block.reads and block.written)[:8]
        stem = f"{replicates[0]}-{replicates[-1]}_{unique}"
        path = self.folder / "results" / key / f"{stem}.npz"
        with atomic(path) as file:
            np.savez(file, allow_pickle=False, **arrays)
        self._blocks[path] = block

    def announce(self, manifest: Manifest, awaited: dict[str, list[int]]) -> None:
        """Note a run that is about to train these replicates, by key, in case it never ends.

        It takes over its name only once one of them is stored.
        """
        manifest.replaces = [each.created for each in self._standing(manifest)]
        data = {"format": FORMAT, "awaited": awaited} | manifest.to_data()
        _write_json(self._announcement(manifest), data)

    def withdraw(self, manifest: Manifest) -> None:
        self._announcement(manifest).unlink(missing_ok=True)

    def save(self, manifest: Manifest) -> None:
        """Make this the experiment that its name stands for. Earlier ones stay on disk."""
        before = self._standing(manifest)
        if [each.id for each in before] != [manifest.id] or self._announcement(before[0]).exists():
            manifest.replaces = [each.created for each in before]
            path = self._folder(manifest.name) / f"{digest(manifest.id, manifest.created)}.json"
            _write_json(path, {"format": FORMAT} | manifest.to_data())
        self.withdraw(manifest)

    def experiments(self, name: str | None = None) -> list[Manifest]:
        """What each name, or the one given, now stands for."""
        by_name = defaultdict(list)
        for manifest in self.history(name):
            by_name[manifest.name].append(manifest)
        return [merge(current(manifests)) for manifests in by_name.values()]

    def history(self, name: str | None = None) -> list[Manifest]:
        """Every experiment that was run, or every one under a name, oldest first."""
        if found := self._manifests(name):
            return found
        if names := {manifest.name for manifest in self._manifests(None)}:
            raise HeadstartError(f"{unknown('experiment', name, names)} (in {self.folder})")
        wanted = "" if name is None else f"unknown experiment '{name}': "
        raise HeadstartError(f"{wanted}nothing has been run in {self.folder}")

    def _manifests(self, name: str | None) -> list[Manifest]:
        """The runs that ended, and those that did not but have stored something."""
        found = {
            manifest.created: manifest
            for manifest, awaited in self._read(name, "started")
            if any(self.outcomes(key).keys() & set(wanted) for key, wanted in awaited.items())
        }
        ended = [manifest for manifest, _ in self._read(name, "json")]
        for manifest in ended:
            found.pop(manifest.created, None)
        return sorted([*found.values(), *ended], key=lambda manifest: manifest.created)

    def _standing(self, new: Manifest) -> list[Manifest]:
        """The runs that a new one replaces: the last that ended, and any started since."""
        ended = [manifest for manifest, _ in self._read(new.name, "json")]
        gone = {new.created, *(c for each in ended for c in (each.created, *each.replaces))}
        started = [each for each, _ in self._read(new.name, "started") if each.created not in gone]
        return current(ended) + started

    def _read(self, name: str | None, suffix: str) -> list[tuple[Manifest, dict[str, list[int]]]]:
        folders = (self.folder / "experiments").glob("*") if name is None else [self._folder(name)]
        paths = [path for folder in folders for path in folder.glob(f"[!.]*.{suffix}")]
        return list(filter(None, (read_or_set_aside(path, _read_manifest) for path in paths)))

    def _folder(self, name: str) -> Path:
        return self.folder / "experiments" / folder_name(name)

    def _announcement(self, manifest: Manifest) -> Path:
        return self._folder(manifest.name) / f"{digest(manifest.created)}.started"


def _agreeing(blocks: Iterable[Block], reads: Reads) -> tuple[dict[int, Outcome], Reads]:
    """The replicates of the blocks that agree with these reads and with each other."""
    outcomes: dict[int, Outcome] = {}
    for block in blocks:
        if not conflicts(reads, block.reads):
            outcomes, reads = block.outcomes | outcomes, reads | block.reads
    return outcomes, reads


def _write_json(path: Path, data: Any) -> None:
    with atomic(path) as file:
        file.write(json.dumps(data, indent=1).encode())


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _check_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise HeadstartError(f"{path} has format {version}, which needs a newer Headstart")


def _read_manifest(path: Path) -> tuple[Manifest, dict[str, list[int]]]:
    data = _read_json(path)
    _check_format(data.pop("format"), path)
    awaited = data.pop("awaited", {})
    return Manifest.from_data(data), awaited


def _read_block(path: Path) -> Block:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    _check_format(int(arrays.pop("format")), path)
    reads, written = json.loads(str(arrays.pop("reads", "{}"))), float(arrays.pop("written", 0))
    outcomes: dict[int, Outcome] = {
        replicate: {} for replicate in arrays.pop("replicates").tolist()
    }
    for entry, values in arrays.items():
        name, _, column = entry.partition("/")
        if name != "rows":
            pieces = np.split(values, np.cumsum(arrays[f"rows/{name}"])[:-1])
            for outcome, piece in zip(outcomes.values(), pieces, strict=True):
                outcome.setdefault(name, {})[column] = piece
    return Block(outcomes, reads, written)
