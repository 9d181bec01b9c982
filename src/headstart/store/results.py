"""The result files, which are the truth: figures and MLflow are rebuilt from them.

    experiments/<name>/<id>.json   what was asked for: arms, thresholds, claims, provenance
    results/<key>/<id>.npz         some replicates of the arm with that key

Files are written once and never changed, so folders from two machines can simply be merged.
docs/results.md gives the formats.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from headstart.analysis.manifest import Manifest
from headstart.analysis.merge import current, merge
from headstart.core.errors import HeadstartError, unknown
from headstart.core.fingerprint import digest
from headstart.core.records import Outcome
from headstart.store.files import atomic, folder_name, read_or_set_aside

FORMAT = 1


class Store:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self._blocks: dict[Path, dict[int, Outcome]] = {}

    def outcomes(self, key: str) -> dict[int, Outcome]:
        """Every stored replicate of an arm."""
        found: dict[int, Outcome] = {}
        for path in sorted((self.folder / "results" / key).glob("[!.]*.npz")):
            if path not in self._blocks:
                self._blocks[path] = read_or_set_aside(path, _read_block) or {}
            found |= self._blocks[path]
        return found

    def add(self, key: str, outcomes: dict[int, Outcome]) -> None:
        replicates = sorted(outcomes)
        arrays = {"format": np.array(FORMAT), "replicates": np.array(replicates)}
        for name in dict.fromkeys(name for outcome in outcomes.values() for name in outcome):
            tables = [outcomes[replicate].get(name, {}) for replicate in replicates]
            arrays[f"rows/{name}"] = np.array([len(next(iter(t.values()), ())) for t in tables])
            for column in next(filter(None, tables), ()):
                joined = np.concatenate([table[column] for table in tables if table])
                arrays[f"{name}/{column}"] = (
                    joined.astype(str) if joined.dtype == object else joined
                )
        stem = f"{replicates[0]}-{replicates[-1]}_{digest(replicates)[:8]}"
        path = self.folder / "results" / key / f"{stem}.npz"
        with atomic(path) as file:
            np.savez(file, allow_pickle=False, **arrays)
        self._blocks[path] = outcomes

    def save(self, manifest: Manifest) -> None:
        """Make this the experiment that its name stands for. Earlier ones stay on disk."""
        before = current(self._manifests(manifest.name))
        if [each.id for each in before] != [manifest.id]:
            manifest.replaces = [each.created for each in before]
            name = f"{digest(manifest.id, manifest.created)}.json"
            with atomic(self.folder / "experiments" / folder_name(manifest.name) / name) as file:
                file.write(json.dumps({"format": FORMAT} | manifest.to_data(), indent=1).encode())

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
        root = self.folder / "experiments"
        folders = root.glob("*") if name is None else [root / folder_name(name)]
        paths = [path for folder in folders for path in folder.glob("[!.]*.json")]
        found = filter(None, (read_or_set_aside(path, _read_manifest) for path in paths))
        return sorted(found, key=lambda manifest: manifest.created)


def _check_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise HeadstartError(f"{path} has format {version}, which needs a newer Headstart")


def _read_manifest(path: Path) -> Manifest:
    data = json.loads(path.read_bytes())
    _check_format(data.pop("format"), path)
    return Manifest.from_data(data)


def _read_block(path: Path) -> dict[int, Outcome]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    _check_format(int(arrays.pop("format")), path)
    outcomes: dict[int, Outcome] = {
        replicate: {} for replicate in arrays.pop("replicates").tolist()
    }
    for entry, values in arrays.items():
        name, _, column = entry.partition("/")
        if name != "rows":
            pieces = np.split(values, np.cumsum(arrays[f"rows/{name}"])[:-1])
            for outcome, piece in zip(outcomes.values(), pieces, strict=True):
                outcome.setdefault(name, {})[column] = piece
    return outcomes
