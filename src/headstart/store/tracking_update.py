"""Making an experiment's live runs in MLflow equal its table, and losing nothing of the user's.

MLflow cannot change a run's parameters or take back a metric, so an outdated run is deleted and
logged again. That is done only to a run that this output folder logged and that nobody has touched
since. A run that the user has annotated or resumed is updated in place, or is marked as superseded
if the table no longer has its arm.
"""

import re
import socket
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.analysis.results import Results
from headstart.core.fingerprint import digest
from headstart.store import tracking_entries as shown
from headstart.store.exports import UNRECORDED
from headstart.store.tracking import NAME, Index, Run
from headstart.store.tracking_entries import ARM, KEY, NOTE, STATE, Entry

# Three hashes of what we last logged in a run: of the content, of all that she could change, and
# of the name. The second is empty once the run has been updated in place.
LOGGED = "headstart.logged"
FOLDER = "headstart.folder"  # who logged it: the folder's id, host and path
FILES = "headstart.files"  # of the overview's artifacts, those that are ours
WRITTEN = "headstart.note"  # our part of the description of a run that is updated in place
SUPERSEDED = "superseded: "
# The tags and metrics that version 0.1 logged. It kept no hash of them.
OLD_TAG = re.compile(
    r"headstart\.(arm|host|key|baseline)|mlflow\.(runName|source\.name|source\.git\.commit)|"
    r"version\.(python|headstart|numpy|numba|scipy|scikit-learn|hydra-core|mlflow)"
)
OLD_METRIC = re.compile(
    r"(time_to_(threshold|hold)|total_time|final_performance|area)(_low|_high)?|replicates|"
    r"diverged|reached|held|(source|exploration)_time|initial_performance|total_(reward|hours)|"
    r"(hold_)?horizon|floor|jumpstart|area_gain|transfer_ratio|hours_to_threshold|"
    r"performance_by_(episode|steps)"
)


class Update:
    """The updating of one experiment.

    Args:
        index: An open index.
        results: What the live runs should show.
        history: Every run under this name in the output folder.
    """

    def __init__(self, index: Index, results: Results, history: list[Manifest]) -> None:
        self.index, self.client, self.results = index, index.client, results
        self.experiment = index.open_experiment(results.name)
        self.id = self.experiment.experiment_id
        self.now = int(time.time() * 1000)
        self.owner = f"{index.folder_id} {socket.gethostname()} {index.folder}"
        self.earlier = defaultdict(list)
        for manifest in history:
            for arm in manifest.arms:
                self.earlier[arm.key].append(arm)
        # Version 0.1 attached the figures and tables to each arm's run.
        named = {re.escape(str(f.get("name", f["kind"]))) for m in history for f in m.figures}
        forms = [UNRECORDED.pattern, r"mapping_\w+\.csv", *(rf"{n}\.(png|pdf)" for n in named)]
        self.old_file = re.compile("|".join(forms))

    def apply(self, text: str, files: Path, stamp: str) -> None:
        """`files` holds the tables and figures. `stamp` is what `is_current` will look for."""
        runs = [run for run in self.index.runs(self.id) if self._is_ours(run)]
        overview = next((run for run in runs if FILES in run.data.tags), None)
        entries = shown.entries(self.results)
        self._arms(entries, [run for run in runs if KEY in run.data.tags])
        self._overview(overview, text, files, digest([entry.digest for entry in entries]))
        tags = shown.experiment_tags(self.results, entries) | {_stamp_tag(self.index): stamp}
        for key, value in tags.items():
            if self.experiment.tags.get(key) != value:
                self.client.set_experiment_tag(self.id, key, value)

    def _is_ours(self, run: Any) -> bool:
        tags = run.data.tags
        if FOLDER not in tags:  # logged by version 0.1
            finished = self.index.embedded or run.info.end_time is not None
            return finished and tags.get(KEY) in self.earlier
        folder_id, host, path = tags[FOLDER].split(" ", 2)
        here = path == str(self.index.folder)
        if folder_id == self.index.folder_id:  # this folder, or the one that it was copied from
            return here or self.index.embedded or not Path(path).exists()
        return here and host == socket.gethostname()

    def _arms(self, entries: list[Entry], runs: list[Any]) -> None:
        left, candidates = {run.info.run_id: run for run in runs}, defaultdict(list)
        for run in runs:
            for clue in (run.data.tags[KEY], run.data.tags.get(ARM), run.info.run_name):
                candidates[clue].append(run)
        outdated, new = [], []
        for entry in entries:
            same = (r for r in candidates[entry.arm.label] if _logged(r)[0] == entry.digest)
            if run := next(same, None):
                left.pop(run.info.run_id, None)
            else:
                outdated.append(entry)
        for run in [run for run in left.values() if self._untouched(run)]:
            self.client.delete_run(left.pop(run.info.run_id).info.run_id)
        for entry in outdated:
            settings = shown.params(entry.arm) | {"replicates": str(entry.arm.replicates)}
            fitting = (
                run
                for run in candidates[entry.arm.label] + candidates[entry.arm.key]
                if run.info.run_id in left
                and all(settings.get(k, v)[:1000] == v[:1000] for k, v in run.data.params.items())
            )
            if run := next(fitting, None):
                self._revise(left.pop(run.info.run_id), entry)
            else:
                new.append(entry)
        self._create(new)
        for run in left.values():
            if run.data.tags.get(STATE) != "superseded":
                name = self._name(run, SUPERSEDED + run.info.run_name)[:250]
                ours = digest(name) if name != run.info.run_name else ""
                tags = {STATE: "superseded", NAME: name, LOGGED: f"  {ours}"}
                self.index.log(run.info.run_id, self.now, tags=tags)

    def _create(self, entries: list[Entry]) -> None:
        runs, common = [], shown.provenance_tags(self.results) | {FOLDER: self.owner}
        for entry in entries:
            tags = entry.tags | common | {NAME: entry.name}
            state = _state(tags, entry.params, {key for key, _, _ in entry.points})
            tags[LOGGED] = f"{entry.digest} {state} {digest(entry.name)}"
            # MLflow lists the newest first, so the first row is given the latest time.
            start = self.now - int(entry.tags[shown.ROW])
            runs.append(Run(start, entry.status, entry.params, entry.points, tags))
        locations = self.index.create_runs(self.experiment, runs)
        for entry, location in zip(entries, locations, strict=True):
            self._log_config(location, entry.arm)

    def _revise(self, run: Any, entry: Entry) -> None:
        """Update a run in place. What the user added to it stays."""
        info, before = run.info, run.data.tags
        tags = entry.tags | shown.provenance_tags(self.results) | {FOLDER: self.owner}
        tags[NOTE] = _merged(before.get(NOTE), before.get(WRITTEN) or _own_note(run), tags[NOTE])
        tags |= {WRITTEN: entry.tags[NOTE], NAME: self._name(run, entry.name)}
        for key in before.keys() - tags.keys():
            if re.search(r"^verdict\.|_bound$", key) and shown.is_derived(key, self.results):
                self.client.delete_tag(info.run_id, key)
        for name in self._artifacts(info):
            if FOLDER not in before and self.old_file.fullmatch(name):  # the overview has them now
                self.index.repository(info.artifact_uri).delete_artifacts(name)
        ours = tuple(
            k
            for k in run.data.metrics
            if OLD_METRIC.fullmatch(k) or shown.is_derived(k, self.results)
        )
        self.index.erase_history(info.run_id, ours)
        gone = set() if self.index.is_database else set(ours) - {p[0] for p in entry.points}
        points = entry.points + [(key, float("nan"), 0) for key in gone]
        self.index.log(info.run_id, self.now, points, {} if run.data.params else entry.params, tags)
        self._log_config(info.artifact_uri, entry.arm)
        if info.status != "RUNNING" or info.end_time is None:  # or else she has resumed it
            self.client.set_terminated(info.run_id, entry.status)
        self.client.set_tag(info.run_id, LOGGED, f"{entry.digest}  {digest(entry.name)}")

    def _name(self, run: Any, wanted: str) -> str:
        """A name that the user gave to the run stays."""
        name, labels = run.info.run_name, [a.label for a in self.earlier[run.data.tags[KEY]]]
        return wanted if digest(name) == _logged(run)[2] or name in labels else name

    def _untouched(self, run: Any) -> bool:
        info, data = run.info, run.data
        if FOLDER in data.tags:
            same = _logged(run)[1] == _state(data.tags, data.params, set(data.metrics))
            same &= info.status != "RUNNING" and info.end_time == info.start_time
            return same and self._artifacts(info) <= {"config.yaml"}
        arms = [arm for arm in self.earlier[data.tags[KEY]] if arm.label == info.run_name]
        return (
            info.status == "FINISHED"
            and any(data.params.keys() <= {"replicates", *shown.params(arm)} for arm in arms)
            and all(map(OLD_TAG.fullmatch, data.tags))
            and all(map(OLD_METRIC.fullmatch, data.metrics))
            and all(map(self.old_file.fullmatch, self._artifacts(info) - {"config.yaml"}))
        )

    def _overview(self, run: Any, text: str, files: Path, content: str) -> None:
        """Always updated in place, so that links to it and notes on it last."""
        if run is None:
            tags = {FOLDER: self.owner, FILES: ""}
            run = self.client.create_run(self.id, self.now, tags, shown.OVERVIEW)
        info, before = run.info, run.data.tags
        (files / "report.txt").write_text(text.lstrip("\n") + "\n", encoding="utf-8")
        content = digest(content, text, self.results.manifest.figures)
        present, fresh = self._artifacts(info), {path.name for path in files.iterdir()}
        ours = present & set(before[FILES].split("/"))
        # Figures that this run did not draw are still right if the results are the same.
        names = sorted(fresh | ours if before.get(LOGGED) == content else fresh)
        for name in ours.difference(names):
            self.index.repository(info.artifact_uri).delete_artifacts(name)
        tags = shown.overview_tags(self.results, text, info, names)
        self.index.log(info.run_id, self.now, tags={FILES: "/".join(names)[: shown.TEXT_LIMIT]})
        self.index.repository(info.artifact_uri).log_artifacts(str(files))
        tags |= shown.provenance_tags(self.results) | {FOLDER: self.owner, LOGGED: content}
        note = _merged(before.get(NOTE), before.get(WRITTEN), tags[NOTE])
        self.index.log(info.run_id, self.now, tags=tags | {NOTE: note, WRITTEN: tags[NOTE]})
        if info.status != "RUNNING" or info.end_time is None:
            status = "KILLED" if self.results.missing else "FINISHED"
            self.client.set_terminated(info.run_id, status, end_time=info.start_time)

    def _artifacts(self, info: Any) -> set[str]:
        return {file.path for file in self.index.repository(info.artifact_uri).list_artifacts()}

    def _log_config(self, location: str, arm: ArmInfo) -> None:
        text = yaml.dump(arm.config, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False)
        with TemporaryDirectory() as scratch:
            (path := Path(scratch) / "config.yaml").write_text(text, encoding="utf-8")
            self.index.repository(location).log_artifact(str(path))


def is_current(index: Index, experiment: Any, stamp: str) -> bool:
    """Whether the latest update of an experiment from this folder had this stamp, and finished."""
    return experiment.tags.get(_stamp_tag(index)) == stamp


def _stamp_tag(index: Index) -> str:
    return f"mlflow.headstart.{index.folder_id}"  # the UI hides tags that begin with "mlflow."


def _state(tags: dict[str, str], params: dict[str, str], metrics: set[str]) -> str:
    others = sorted(pair for pair in tags.items() if pair[0] != LOGGED)
    return digest(others, sorted(params), sorted(metrics))


def _logged(run: Any) -> list[str]:
    """The three hashes in LOGGED. The first two are void if we were killed while logging it."""
    content, state, name = run.data.tags.get(LOGGED, "  ").split(" ")
    return [content, state, name] if run.info.end_time is not None else ["", "", name]


def _own_note(run: Any) -> str:
    return shown.plain(run.data.tags.get(shown.RESULT, ""))


def _merged(note: str | None, old: str | None, new: str) -> str:
    """A description with our part of it renewed, if the user has left that part as it was."""
    if not note:
        return new
    renewed = note.replace(old, new, 1) if old else note
    return renewed if len(renewed) <= 8000 else note.replace(old or "", "", 1)  # MLflow's limit
