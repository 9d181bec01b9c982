"""From stored results to tables, figures and MLflow. Nothing here trains, or imports numba."""

import logging
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from headstart.analysis import tables
from headstart.analysis.manifest import Manifest
from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, explain
from headstart.core.fingerprint import digest
from headstart.core.records import flatten
from headstart.plotting import figures
from headstart.store import tracking
from headstart.store.exports import export, exported_from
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


def export_files(results: Results, store: Store, folder: Path, draw: bool) -> dict[str, Path]:
    """Bring a folder of figures and tables into line with the results. Return them by name."""
    about = {"experiment": results.manifest.id, "results": digest(results.summary.to_csv())}
    if not draw:
        shown = exported_from(folder)
        if shown == about or not any(folder.glob("summary*")):
            return {}
        stored = {each.id for each in store.history(results.name) + store.experiments(results.name)}
        if shown and shown["experiment"] not in stored:  # so they could not be drawn again
            print(f"\nThe files in {folder} are not from this run, or from any in {store.folder}.")
            return {}
    named = {str(value) for arm in results.arms for value in flatten(arm.config).values()}
    inputs = {Path(text).expanduser().resolve() for text in named if text.endswith(".csv")}
    try:
        paths, notes = export(
            folder,
            lambda scratch: draw and write_files(results, scratch),
            inputs=inputs,
            about=about if draw else None,
        )
    except HeadstartError as error:
        raise HeadstartError(f"{error}. The results are stored") from None
    if paths:
        listed = sorted(paths.values(), key=lambda path: path.suffix != ".png")
        print("\nFigures and tables:", *(p for p in listed if p.suffix != ".pdf"), sep="\n  ")
    if notes:
        print("", *notes, sep="\n")
    return paths


def report(
    results: Results, store: Store, plot_dir: str, draw: bool = True, track: bool = True
) -> None:
    """Print the comparison, write its files and index it in MLflow."""
    print(tables.text(results), flush=True)
    folder = Path(plot_dir).expanduser() / folder_name(results.name)
    files = list(export_files(results, store, folder, draw).values())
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
