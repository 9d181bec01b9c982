"""From stored results to tables, figures and MLflow. Nothing here trains, or imports numba."""

import logging
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from headstart.analysis import tables
from headstart.analysis.manifest import Manifest
from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, explain
from headstart.plotting import figures
from headstart.store import tracking
from headstart.store.files import folder_name
from headstart.store.results import Store

log = logging.getLogger(__name__)


def load(name: str, output_dir: str | Path = "outputs") -> Results:
    """The results of the latest experiment with this name."""
    store = Store(output_dir)
    results = gather(store, store.experiments(name)[0])
    for line in results.missing:
        log.warning(line)
    if not results.outcomes:
        raise HeadstartError(f"'{name}' has no finished replicates")
    return results


def gather(store: Store, manifest: Manifest) -> Results:
    outcomes = {}
    for arm in manifest.arms:
        stored = store.outcomes(arm.key)
        if wanted := {r: stored[r] for r in sorted(stored) if r < arm.replicates}:
            outcomes[arm.label] = wanted
    return Results(manifest, outcomes)


def write_files(results: Results, folder: Path) -> list[Path]:
    return figures.save_all(results, folder) + tables.save_all(results, folder)


def remove_outdated(folder: Path, current: list[Path]) -> None:
    """An earlier run's figure or claims would pass for this run's. Other files are left alone."""
    ours = [f"{kind}.{form}" for kind in figures.KINDS for form in ("png", "pdf")]
    for path in {folder / name for name in (*ours, *tables.OPTIONAL)} - set(current):
        path.unlink(missing_ok=True)


def report(
    results: Results, store: Store, plot_dir: str, draw: bool = True, track: bool = True
) -> None:
    """Print the comparison, write its files and index it in MLflow."""
    print(tables.text(results))
    files: list[Path] = []
    if draw:
        folder = Path(plot_dir).expanduser() / folder_name(results.name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Drawn aside and then moved, so that two runs under one name never mix their bytes.
            with TemporaryDirectory(dir=folder, prefix=".") as scratch:
                files = [f.replace(folder / f.name) for f in write_files(results, Path(scratch))]
            remove_outdated(folder, files)
        except OSError as error:
            problem = f"cannot write to {folder}: {error.strerror}"
            raise HeadstartError(f"{problem}. The results are stored") from None
        print("\nFigures and tables:", *(f for f in files if f.suffix != ".pdf"), sep="\n  ")
    if track:
        try:
            with tracking.Index(store.folder) as index:
                index.add(results, files)
        except Exception as error:  # MLflow is only an index, so its failure costs no result
            log.warning(
                f"MLflow was not updated: {explain(error)}\n"
                "The results are stored, and `headstart report` tries again."
            )
    elsewhere = store.folder != Path("outputs").resolve()
    where = f" {shlex.quote(f'output_dir={store.folder}')}" if elsewhere else ""
    print(f"\nBrowse the runs with: headstart ui{where}")


def report_stored(name: str | None, output_dir: str, plot_dir: str, track: bool) -> None:
    """Report the latest experiment with a name, or the latest of every name."""
    for manifest in Store(output_dir).experiments(name):
        store = Store(output_dir)  # a new one each time, so that memory holds one experiment
        results = gather(store, manifest)
        if results.outcomes:
            report(results, store, plot_dir, track=track)
        elif name is None:
            log.warning(f"'{manifest.name}' has no finished replicates")
        else:
            raise HeadstartError(f"'{name}' has no finished replicates")


def index_all(store: Store) -> dict[str, str]:
    """Add to MLflow whatever it lacks. Return each experiment's id there, the latest last."""
    manifests, ids = store.history(), dict[str, str]()
    with tracking.Index(store.folder) as index:
        for manifest in manifests:
            if index.lacks(manifest):
                results = gather(Store(store.folder), manifest)
                if results.outcomes:
                    with TemporaryDirectory() as scratch:
                        index.add(results, write_files(results, Path(scratch)))
            ids.pop(manifest.name, None)
            if found := index.experiment_id(manifest.name):
                ids[manifest.name] = found
    return ids
