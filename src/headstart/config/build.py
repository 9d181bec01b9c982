"""From a resolved config to checked objects."""

import os
from dataclasses import field, fields
from importlib import import_module
from typing import Annotated, Any, Literal

from hydra.utils import get_method
from pydantic import Field

from headstart.approximators.base import Approximator
from headstart.config.composer import Composer
from headstart.config.errors import UnknownKey, UnknownOption
from headstart.config.usual import Config
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.records import Count, Natural, Record, annotations, flatten
from headstart.core.task import Task
from headstart.domains.shuffled import ShuffledTask
from headstart.learners.base import Budget, Learner
from headstart.mappings.context import MappingFinder
from headstart.pipeline import Arm
from headstart.transfer.base import Scratch, TransferMethod

KINDS = {
    "domain": Task,
    "learner": Learner,
    "approximator": Approximator,
    "transfer_method": TransferMethod,
    "mapping": MappingFinder,
}
MAX_CHAIN = 10


class SourceSettings(Record):
    domain: str | Annotated[list[str], Field(min_length=1)] | None = None
    learner: str | None = None
    approximator: str | None = None
    transfer_method: str
    tasks: Annotated[int, Field(ge=1, le=10_000)]
    episodes: Natural | Literal["auto"]
    steps: Natural | None = None
    transitions: Annotated[int, Field(ge=0, le=10_000_000)]
    load: str | Annotated[list[str], Field(min_length=1)] | None = None
    settings: dict[str, Any] = field(default_factory=dict)


class TargetSettings(Record):
    episodes: Count
    steps: Count | None = None
    evaluate_every: Count | None = None
    shuffle: bool
    pilot: Count | None = None


class ThresholdSettings(Record):
    value: float | None = None
    window: Count


class MetricSettings(Record):
    window: Count | None = None
    floor: float | None = None


class Settings(Record):
    """The keys of conf/headstart.yaml. Its comments say what they mean."""

    name: Annotated[str, Field(min_length=1, max_length=80)] | None = None
    seed: Natural
    replicates: Annotated[int, Field(ge=1, le=1_000_000)]
    placebo: bool | None = None
    threads: Annotated[int, Field(ge=1, le=1024)] | None = None
    replicates_per_job: Count | None = None
    output_dir: Annotated[str, Field(min_length=1)]
    plot_dir: Annotated[str, Field(min_length=1)]
    figures: bool
    tracking: bool
    source: SourceSettings
    target: TargetSettings
    threshold: ThresholdSettings
    metrics: MetricSettings

    @property
    def workers(self) -> int:
        cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        return self.threads or len(cores or ()) or os.cpu_count() or 1


class Built(Record):
    """One run's config, and the objects that it describes."""

    composed: Config  # with its interpolations unresolved
    config: Config
    settings: Settings
    parts: dict[str, Record]  # by group
    arm: Arm


def build(
    composer: Composer, composed: Config, budget: Budget | None = None, depth: int = 0
) -> Built:
    config = composer.resolve(composed)
    handlers = config.pop("handlers")
    # The transfer method comes last: it may hold other groups, whose errors should name them.
    groups = sorted((g for g in composer.groups if g in config), key="transfer_method".__eq__)
    for key in config.keys() - {*groups, *annotations(Settings), "choices"}:
        raise UnknownKey(key, unknown("key", key, [*composer.groups, *annotations(Settings)]))
    for group in groups:
        if not (isinstance(config[group], dict) and "_target_" in config[group]):
            problem = "needs a `_target_` that names a class, or `# @package _global_` at its top"
            raise SettingError(group, f"{config['choices'][group]}.yaml {problem}")
    parts: dict[str, Any] = {group: instantiate(config[group], group) for group in groups}
    for group, kind in KINDS.items():
        if not isinstance(parts[group], kind):
            raise SettingError(f"{group}._target_", f"should name a subclass of {kind.__name__}")
    settings = construct(Settings, {k: config[k] for k in annotations(Settings) if k in config}, "")

    method, source, target = parts["transfer_method"], settings.source, settings.target
    arm = Arm(
        domain=ShuffledTask(task=parts["domain"]) if target.shuffle else parts["domain"],
        learner=parts["learner"],
        approximator=parts["approximator"],
        budget=budget or _target_budget(target),
    )
    names = source.domain if isinstance(source.domain, list) else [source.domain]
    for group in ("domain", "learner", "approximator", "transfer_method"):
        for name in names if group == "domain" else [getattr(source, group)]:
            if name is not None and name not in composer.options(group):
                raise UnknownOption(
                    f"source.{group}", unknown("option", name, composer.options(group))
                )
    if not isinstance(method, Scratch):  # scratch keeps no trace of a source, so all arms share it
        if depth == MAX_CHAIN:
            raise HeadstartError("source.transfer_method: the chain of sources never ends")
        arm.method, arm.mapping, arm.source_tasks = method, parts["mapping"], source.tasks
        each = _source_budget(source)
        arm.sources = tuple(
            _source(composer, composed, name, source, method, each, depth) for name in names
        )
    leaves = flatten(config)
    for handler in handlers:
        key, _, wanted = handler["when"].partition("=")
        if leaves.get(key) == wanted if wanted else leaves.get(key) is not None:
            arm = get_method(handler["call"])(arm, leaves[key], composed)
    return Built(composed=composed, config=config, settings=settings, parts=parts, arm=arm)


def _target_budget(target: TargetSettings) -> Budget:
    return Budget(
        episodes=0 if target.steps else target.episodes,
        steps=target.steps,
        evaluate_every=target.evaluate_every,
        keep_solution=False,
    )


def _source_budget(source: SourceSettings) -> Budget:
    counted = source.steps is None and isinstance(source.episodes, int)
    episodes = int(source.episodes) if counted else 0
    return Budget(episodes=episodes, steps=source.steps, transitions=source.transitions)


def _source(
    composer: Composer,
    target: Config,
    domain: str | None,
    source: SourceSettings,
    method: TransferMethod,
    budget: Budget,
    depth: int,
) -> Arm:
    """A source has its own domain's usual settings, except in the groups that it shares."""
    shared = {*method.shares, *(("domain", "learner", "approximator") if domain is None else ())}
    chosen = {"domain": domain, "learner": source.learner, "approximator": source.approximator}
    chosen = {group: option for group, option in chosen.items() if option is not None}
    overrides = chosen | {"transfer_method": source.transfer_method} | flatten(source.settings)
    shared -= overrides.keys()
    try:
        inherited = {group: target["choices"][group] for group in shared}
        composed = composer.compose(inherited | overrides, like={g: target[g] for g in shared})
        return build(composer, composed, budget, depth + 1).arm
    except SettingError as error:
        raise type(error)(f"source.settings.{error.key}", error.problem) from None


def instantiate(node: Any, key: str) -> Any:
    """The record that a config node names as its `_target_`; any other node as it is."""
    if not (isinstance(node, dict) and "_target_" in node):
        return node
    module, _, name = str(node["_target_"]).rpartition(".")
    try:
        cls = getattr(import_module(module), name)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise SettingError(f"{key}._target_", f"cannot load {node['_target_']}: {error}") from None
    if not (isinstance(cls, type) and issubclass(cls, Record)):
        raise SettingError(
            f"{key}._target_", f"{name} is not a subclass of one of Headstart's parts"
        )
    given = {k: instantiate(v, f"{key}.{k}") for k, v in node.items() if k != "_target_"}
    return construct(cls, given, f"{key}.")


def construct(cls: Any, given: Config, prefix: str) -> Any:
    """`cls(**given)`, with sections made into records and errors naming the whole key."""
    try:
        given = {str(name): value for name, value in given.items()}
        known = [each.name for each in fields(cls) if each.init]
        for name in given.keys() - {*known}:
            raise UnknownKey(name, unknown("key", name, known))
        for name, hint in annotations(cls).items():
            if isinstance(given.get(name), dict) and hint in SECTIONS:
                given[name] = construct(hint, given[name], f"{name}.")
            elif name in given and hint in SECTIONS:
                raise SettingError(name, "is a section. Set one of its keys")
        return cls(**given)
    except SettingError as error:
        key = error.key if error.key.startswith(prefix) else prefix + error.key
        raise type(error)(key, error.problem) from None


SECTIONS = (SourceSettings, TargetSettings, ThresholdSettings, MetricSettings)
