"""From stored results to tables, figures and MLflow. Nothing here trains, or imports numba."""

import logging
import shlex
import shutil
import textwrap
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

from headstart.analysis import table_files, tables
from headstart.analysis.manifest import Manifest
from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, explain
from headstart.core.fingerprint import digest
from headstart.core.records import flatten
from headstart.plotting import figures
from headstart.store.exports import export, exported_from
from headstart.store.files import folder_name
from headstart.store.results import Store
from headstart.store.tracking import Index
from headstart.store.tracking_update import Update, is_current

FIRST_STUDY = "mountain_car_transfer"

log = logging.getLogger(__name__)


def load(name: str, output_dir: str | Path = "outputs") -> Results:
    """The stored results of the latest experiment with this name. Nothing is trained.

    Args:
        name: The experiment's `name`, which defaults to its study's or its domain's.
        output_dir: The `output_dir` that it ran with.

    >>> import headstart
    >>> headstart.load("cliff", output_dir="nowhere")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    headstart.core.errors.HeadstartError: unknown experiment 'cliff': nothing has been run in ...
    """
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
    results = Results(manifest, outcomes)
    results.folder = store.folder
    return results


def write_files(results: Results, folder: Path) -> list[Path]:
    return figures.save_all(results, folder) + table_files.save_all(results, folder)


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
        listed = [path for path in listed if not path.name.endswith((".pdf", "_caption.tex"))]
        print("\nFigures and tables:", *listed, sep="\n  ")
    if notes:
        print("", *notes, sep="\n")
    return paths


def report(
    results: Results, store: Store, plot_dir: str, draw: bool = True, track: bool = True
) -> None:
    """Print the comparison, write its files and index it in MLflow."""
    print(text := tables.text(results), flush=True)
    folder = Path(plot_dir).expanduser() / folder_name(results.name)
    files = export_files(results, store, folder, draw)
    if track:
        try:
            with Index(store.folder) as index, TemporaryDirectory() as scratch:
                for name, path in files.items():
                    shutil.copyfile(path, Path(scratch) / name)
                if not draw:
                    table_files.save_all(results, Path(scratch))
                update = Update(index, results, store.history(results.name))
                update.apply(text, Path(scratch), _stamp(store, results.manifest))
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
    for manifest in stored_experiments(Store(output_dir), name):
        store = Store(output_dir)  # a new one each time, so that memory holds one experiment
        results = gather(store, manifest)
        if results.outcomes:
            report(results, store, plot_dir, track=track)
        elif name is None:
            log.warning(f"'{manifest.name}' has no finished replicates")
        else:
            raise HeadstartError(f"'{name}' has no finished replicates")


def stored_experiments(store: Store, name: str | None) -> list[Manifest]:
    """As `Store.experiments`, but if there are none the error says which study to run."""
    try:
        return store.experiments(name)
    except HeadstartError as error:
        shipped = (resources.files("headstart.conf") / "study").iterdir()
        studies = sorted(file.name[:-5] for file in shipped if file.name.endswith(".yaml"))
        if name in studies:
            advice = f"Run the study first: headstart study={name}"
        elif not any(store.folder.glob("experiments/*")):
            advice = f"Run a study first, as in: headstart study={FIRST_STUDY}\n"
            advice += textwrap.fill(f"The studies are: {', '.join(studies)}.", 100)
        else:
            raise
        raise HeadstartError(f"{error}.\n{advice}") from None


def index_all(store: Store) -> dict[str, str]:
    """Bring MLflow up to date. Return each experiment's id there, the latest last."""
    ids = {}
    with Index(store.folder) as index:
        for manifest in sorted(store.experiments(), key=lambda each: each.created):
            found, stamp = (
                index.client.get_experiment_by_name(manifest.name),
                _stamp(store, manifest),
            )
            if found and found.lifecycle_stage != "active":  # she deleted it
                continue
            if found and is_current(index, found, stamp):
                ids[manifest.name] = found.experiment_id
            elif (results := gather(Store(store.folder), manifest)).outcomes:
                update = Update(index, results, store.history(manifest.name))
                with TemporaryDirectory() as scratch:
                    write_files(results, Path(scratch))
                    update.apply(tables.text(results), Path(scratch), stamp)
                ids[manifest.name] = update.id
    return ids


def _stamp(store: Store, manifest: Manifest) -> str:
    """Changes with an experiment's stored results, and is found without reading them."""
    folders = {store.folder / "results" / arm.key.partition("-")[0] for arm in manifest.arms}
    files = [path for folder in folders for path in folder.glob("[!.]*.npz")]
    return digest(manifest.id, sorted((path.name, path.stat().st_mtime_ns) for path in files))
