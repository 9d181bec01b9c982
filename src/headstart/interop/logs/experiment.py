"""Logged curves as an experiment, which is stored and reported like a run of ours."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from dataclasses import field
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from headstart.analysis.claims import Claim
from headstart.analysis.manifest import ArmInfo, Manifest, Scoring
from headstart.analysis.results import Results
from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.fingerprint import digest
from headstart.core.records import Count, NonNegative, Outcome, Record
from headstart.interop.logs.curve import Logged, in_order
from headstart.store.provenance import provenance
from headstart.store.results import Store
from headstart.study.report import report

Arms = dict[tuple[str, str], dict[str, Logged]]  # by domain and arm, and then by replicate


class Question(Record):
    """What is asked of the curves. docs/importing.md explains each setting."""

    baseline: str | None = None
    name: Annotated[str, Field(min_length=1, max_length=80)] = "imported"
    threshold: float | dict[str, float] | None = None  # or one for each domain
    window: Count = 1
    edge_window: Count | None = None
    floor: float | None = None
    higher_is_better: bool = True
    paired: bool = False
    source_steps: NonNegative | dict[str, NonNegative] | None = None  # or one for each arm
    placebos: dict[str, str] = field(default_factory=dict)
    claims: list[dict[str, Any]] = field(default_factory=list)
    output_dir: Annotated[str, Field(min_length=1)] = "outputs"
    plot_dir: Annotated[str, Field(min_length=1)] = "plots"
    figures: bool = True
    tracking: bool = True


def answer(runs: list[Logged], question: Question, command: str = "") -> Results:
    """Check the runs, store them under the question's name, and report them."""
    arms = _grouped([in_order(run) for run in runs], question)
    several = len({domain for domain, _ in arms}) > 1
    infos, outcomes = [], {}

    def label(arm: str, domain: str) -> str:
        return f"{arm}, {domain}" if several else arm

    for (domain, arm), replicates in arms.items():
        cost = 0.0 if arm == question.baseline else _of(question.source_steps, arm, np.nan)
        stored = {i: _outcome(run, cost) for i, run in enumerate(replicates.values())}
        outcomes[label(arm, domain)] = stored
        scoring, placebo = _scoring(question, domain, replicates), question.placebos.get(arm)
        infos.append(
            ArmInfo(
                label=label(arm, domain),
                key=_key(stored),
                replicates=len(stored),
                baseline=label(question.baseline or arm, domain),
                placebo=label(placebo, domain) if placebo else None,
                columns={"domain": domain or question.name},
                scoring=scoring,
                panel=digest(domain),
                title=domain or question.name,
                config={"imported": {"arm": arm, "value": scoring.value_name}},
                command=command,
            )
        )
    claims = [Claim(**claim) for claim in question.claims]
    for named in {named for claim in claims for named in claim.arms()} - {*outcomes}:
        raise SettingError("claims", unknown("arm", named, outcomes))
    # Our commit and the user's say nothing of how another program made its logs.
    made = provenance() | {"commit": None, "command": command.removeprefix("headstart ")}
    manifest = Manifest(name=question.name, arms=infos, claims=claims, provenance=made)

    store = Store(question.output_dir)
    for info in infos:
        if len(store.outcomes(info.key)) < info.replicates:
            store.add(info.key, outcomes[info.label])
    store.save(manifest)
    results = Results(manifest, outcomes)
    report(results, store, question.plot_dir, question.figures, question.tracking)
    return results


def _grouped(runs: list[Logged], question: Question) -> Arms:
    """Each domain's baseline comes first, and each arm's replicates in their natural order."""
    arms: Arms = defaultdict(dict)
    for run in runs:
        if not run.arm:
            problem = "Put {arm} in the pattern, or give the file a column called arm"
            raise HeadstartError(f"nothing says which arm {run.origin} is of. {problem}")
        if other := arms[run.domain, run.arm].get(run.replicate):
            raise HeadstartError(f"{other.origin} and {run.origin} are two runs for one replicate")
        arms[run.domain, run.arm][run.replicate] = run
    names, domains = {arm for _, arm in arms}, list(dict.fromkeys(domain for domain, _ in arms))
    _check_spelling(arms)
    if question.baseline is None and len(names) > 1:
        raise SettingError("baseline", f"should name one of the arms: {', '.join(sorted(names))}")
    question.baseline = question.baseline or min(names)
    for key, given, kind, known in (
        ("baseline", [question.baseline], "arm", names),
        ("source_steps", question.source_steps, "arm", names),
        ("placebos", [*question.placebos, *question.placebos.values()], "arm", names),
        ("threshold", question.threshold, "domain", domains),
    ):
        for name in set(given if isinstance(given, list | dict) else ()) - {*known}:
            raise SettingError(key, unknown(kind, name, known))
    for (domain, arm), replicates in arms.items():
        if (baseline := arms.get((domain, question.baseline))) is None:
            raise SettingError("baseline", f"'{question.baseline}' has no runs in {domain}")
        if question.paired and (odd := replicates.keys() ^ baseline.keys()):
            problem = f"only one of '{arm}' and '{question.baseline}' has replicate '{min(odd)}'"
            raise SettingError("paired", f"needs the same replicates in every arm, but {problem}")
    order = sorted(arms, key=lambda key: (domains.index(key[0]), key[1] != question.baseline))
    return {key: {r: arms[key][r] for r in sorted(arms[key], key=natural)} for key in order}


def _check_spelling(arms: Arms) -> None:
    """A slip in one row's name would make a new arm of it, and leave a gap in the real one."""
    for field_name in ("arm", "domain"):
        seen: dict[str, str] = {}
        for run in (run for replicates in arms.values() for run in replicates.values()):
            name = getattr(run, field_name)
            plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if (first := seen.setdefault(plain, name)) != name:
                problem = f"the {field_name}s '{first}' and '{name}' differ only in spelling"
                raise HeadstartError(f"{run.origin}: {problem}. Make them the same, or rename one")
            if plain == "total" and len(run.steps) == 1:
                raise HeadstartError(f"{run.origin} looks like a row of totals. Delete it")


def natural(text: str) -> list[Any]:
    """A key that sorts seed_2 before seed_10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", text))]


def _scoring(question: Question, domain: str, replicates: dict[str, Logged]) -> Scoring:
    longest = max(replicates.values(), key=lambda run: len(run.steps))
    for key, window in (("threshold", question.window), ("metrics", question.edge_window or 1)):
        if window > len(longest.steps):
            problem = f"is {window:,}, but {longest.origin} has only {len(longest.steps):,} values"
            raise SettingError(f"{key}.window", problem)
    return Scoring(
        threshold=_of(question.threshold, domain, None),
        window=question.window,
        edge_window=question.edge_window or question.window,
        floor=question.floor,
        in_steps=True,
        value_name=longest.value_name,
        higher_is_better=question.higher_is_better,
        paired=question.paired,
    )


def _of(setting: Any, name: str, default: Any) -> Any:
    """A setting that is given either once or by name."""
    value = setting.get(name) if isinstance(setting, dict) else setting
    return default if value is None else value


def _outcome(run: Logged, source_steps: float) -> Outcome:
    """Each logged value is kept as an episode that lasted since the value before it."""
    row = {
        "steps": run.steps[-1],
        "source_steps": source_steps,
        "exploration_steps": 0,
        "diverged": np.isinf(run.values).any(),
    }
    return {
        "run": {name: np.array([value]) for name, value in row.items()},
        "episodes": {"steps": np.diff(run.steps, prepend=0), "return": run.values},
        "logs": {"name": np.array([run.replicate]), "origin": np.array([run.origin])},
    }


def _key(outcomes: dict[int, Outcome]) -> str:
    hashed = hashlib.sha256()
    for outcome in outcomes.values():
        for column in (column for table in outcome.values() for column in table.values()):
            hashed.update(str(len(column)).encode())
            hashed.update(np.ascontiguousarray(column).view(np.uint8).data)
    return hashed.hexdigest()[:20]
