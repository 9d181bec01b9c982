"""What `source.load` does to an arm: saved solutions take the place of its sources."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from headstart.config.usual import Config, is_open
from headstart.core.errors import HeadstartError, SettingError
from headstart.core.fingerprint import file_digest
from headstart.core.random import Random
from headstart.core.records import Count, Record, describe, flatten, parts, settings
from headstart.core.task import Task, differences, is_limit
from headstart.learners.base import Budget, Learner
from headstart.mappings.context import Source
from headstart.pipeline import Arm, Cache, no_cache
from headstart.solutions import files
from headstart.store.sources import pack

GYMNASIUM = "headstart.interop.gymnasium."
NAMING_CODE = ("id", "wrappers", "vary")  # settings by which a Gymnasium task imports and calls


class File(Record):
    path: str
    digest: str  # so that results are keyed by what it holds
    learner: Learner


class Saved(Arm):
    """Files as a source. They are dealt out in turn, `each` to a replicate."""

    files: tuple[File, ...]
    each: Count

    def check(self) -> None:
        """Nothing is learned, and the files were checked when they were found."""

    def as_source(self, task: Task, rng: Random, cache: Cache, target: Task) -> Source:
        replicate, *_, index = rng.path
        file = self.files[(replicate * self.each + index) % len(self.files)]
        with _naming(file.path):
            if file_digest(file.path) != file.digest:
                raise HeadstartError("it changed during the run")
            contents = files.read(Path(file.path), lambda *_: None)
        repeats = contents.task.unshuffled().same_as(target.unshuffled())
        return Source(
            task=contents.task,
            learner=contents.learner,
            approximator=contents.approximator,
            learn=lambda: contents.experience,
            budget=Budget(transitions=len(contents.experience.transitions.actions)),
            method=contents,
            origin={"file": Path(file.path).name, "digest": file.digest[:20], "is_target": repeats},
        )


def with_saved_sources(arm: Arm, given: str | list[str], composed: Config) -> Arm:
    if not arm.sources:
        return arm
    section = composed["source"]
    named = not is_open(section["domain"]) and section["domain"] is not None
    named |= isinstance(section["settings"], dict) and "domain" in section["settings"]
    found, target = list[File](), arm.domain.sample(Random())
    for path in _paths(given):
        with _naming(path):
            digest = file_digest(path) or ""
            contents = files.read(path, lambda about, records: _vet(about, records, arm.sources))
            _check_task(contents, arm.sources, named)
            if digest in (each.digest for each in found):
                raise HeadstartError("it is given twice, or is a copy of another of the files")
            found.append(File(path=str(path.absolute()), digest=digest, learner=contents.learner))
            _check_use(_with(arm, found[-1:]), target)
    return _with(arm, found)


def _check_use(arm: Arm, target: Task) -> None:
    """Refuse an arm's one file if it does not fit. The whole arm's check finds any other fault."""
    context = arm.context(target, Random(), no_cache)
    arm.mapping.check(context)
    try:
        arm.method.check(context)
    except SettingError as error:
        fits = set(arm.method.gives) & set(arm.learner.takes)
        about_file = error.key.startswith("source.") or error.key in ("transfer_method", "mapping")
        if fits and about_file and error.key != "source.tasks":
            raise


def _with(arm: Arm, found: list[File]) -> Arm:
    first, each = arm.sources[0], min(len(arm.sources) * arm.source_tasks, len(found))
    saved = Saved(
        domain=first.domain,
        learner=found[0].learner,
        approximator=arm.approximator,
        budget=Budget(episodes=0),
        files=tuple(found),
        each=each,
    )
    return replace(arm, sources=(saved,), source_tasks=each)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except HeadstartError as error:
        raise SettingError("source.load", f"cannot use {path}: {error}") from None


def _paths(given: str | list[str]) -> Iterator[Path]:
    for name in [given] if isinstance(given, str) else given:
        if name and (path := Path(name).expanduser()).is_dir():
            inside = sorted(p for p in path.iterdir() if p.is_file() and p.name[0] != ".")
            if not inside:
                raise SettingError("source.load", f"the folder {path} holds no file")
            yield from inside
        elif name and path.is_file():
            yield path
        else:
            raise SettingError("source.load", f"there is no file or folder '{name}'")


def _vet(about: dict[str, Any], records: files.Records, sources: tuple[Arm, ...]) -> None:
    """A file must not make us import or call anything that the command has not named."""
    domains = [part for s in sources for part in parts(s.domain) if isinstance(part, Task)]
    tasks = [*domains, *(domain.sample(Random()) for domain in domains)]
    known = [{key: pack(settings(task).get(key), {}) for key in NAMING_CODE} for task in tasks]
    for record in (fields for name, fields in records if name.startswith(GYMNASIUM)):
        if {key: record.get(key) for key in NAMING_CODE} not in known:
            task = about["task"].get("task", about["task"])
            raise HeadstartError(
                f"it was learned on {task.get('id')} with the wrappers {task.get('wrappers')}, "
                "which is not this run's source. If it should be, set source.domain=gymnasium, "
                "source.settings.domain.id and source.settings.domain.wrappers to those"
            )


def _check_task(contents: files.Contents, sources: tuple[Arm, ...], named: bool) -> None:
    """It must be of the source's kind. If the command names the source, it must be that one."""
    task, problem = contents.task.unshuffled(), ""
    for source in sources:
        expected = source.domain.unshuffled().sample(Random())
        related = isinstance(task, type(expected)) or isinstance(expected, type(task))
        if not (related and (task.names, task.actions) == (expected.names, expected.actions)):
            continue
        odd = differences(task, expected) - source.draws.drawn_settings - {"class", "version"}
        odd = {key for key in odd if not is_limit(key)}
        if not (named and odd) or task.same_as(expected):
            return
        theirs, ours = flatten(describe(task)), flatten(describe(expected))
        problem = ", ".join(f"{k}={theirs.get(k)} and not {ours.get(k)}" for k in sorted(odd))
    if problem:
        raise HeadstartError(f"its task has {problem}, so it is not the source that was named")
    raise HeadstartError(
        f"it was learned on {contents.domain} ({', '.join(task.names[:6])}), which is not this "
        f"run's source ({type(expected).__name__}: {', '.join(expected.names[:6])}). If it should "
        f"be, set source.domain={contents.domain}, and any source.settings.domain that it had"
    )
