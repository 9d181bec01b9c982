"""Readable titles for options, settings, arms and tasks, in figures and LaTeX tables.

An arm's label is a list of parts, such as `q_reuse, source.episodes=3000`. Each part gets its
title by itself, so that this one reads "Q-value reuse, 3,000 source episodes".
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from headstart.analysis.manifest import ArmInfo
from headstart.analysis.markup import with_math
from headstart.analysis.runs import Runs

# By config group. Any other option reads as its name, with spaces for underscores.
OPTIONS = {
    "domain": {
        "cliff_continuing": "continuing cliff",
        "job_scheduling_2_types": "job scheduling (2 types)",
        "knight_joust": "Knight Joust",
        "moved_goal_large": "moved goal (large)",
        "ringworld": "Ringworld",
    },
    "learner": {
        "expected_sarsa": "Expected Sarsa",
        "fitted_rmax": "Fitted R-max",
        "hand_coded": "hand-coded policy",
        "neat": "NEAT",
        "q_learning": "Q-learning",
        "random": "random policy",
        "sarsa": "Sarsa",
    },
    "approximator": {"network": "neural network", "rbf": "RBF", "tiles": "tile coding"},
    "transfer_method": {
        "guarded": "guarded transfer",
        "max_q_init": "MaxQInit",
        "none": "scratch",
        "policy": "policy transfer",
        "q_reuse": "Q-value reuse",
        "representation": "representation transfer",
        "rules": "rule transfer",
        "timbrel": "TIMBREL",
        "value_function": "value function transfer",
    },
    "mapping": {
        "average_actions": "averaged actions",
        "average_both": "averaged states and actions",
        "classifier": "classifier mapping",
        "file": "mapping from a file",
        "hand_coded": "hand-coded mapping",
        "identity": "identity mapping",
        "master": "MASTER",
        "master_paper": "MASTER as published",
        "partial": "partial mapping",
        "per_plane": "per-plane mapping",
        "shuffled": "shuffled mapping",
    },
    "potential_target": {
        "cross_task": "cross-task Φ",
        "on_policy": "on-policy Φ",
        "optimal": "optimal Φ",
    },
    "feature_selector": {
        "all": "all features",
        "cross_validated": "cross-validation",
        "fixed": "fixed features",
        "fs_tek": "FS-TEK",
        "pooled": "pooled relevance",
    },
}
FAMILIES = {  # of domains: the pattern of a name, and its title. The rest of the name is a variant.
    r"keepaway_(\dv\d)": r"\1 Keepaway",
    r"mountain_car_3d": "3D Mountain Car",
    r"mountain_car": "2D Mountain Car",
}
SYMBOLS = {"epsilon": "ε", "step_size": "α", "trace_decay": "λ", "discount": "γ"}
PHRASES = {
    "source.domain": "from {}",
    "source.episodes": "{} source episodes",
    "source.steps": "{} source steps",
    "source.tasks": "{} source tasks",
    "target.episodes": "{} episodes",
    "target.steps": "{} steps",
    "threshold.value": "threshold {}",
    "id": "{}",
}


class Task(NamedTuple):
    """Arms that can share a panel."""

    title: str
    arms: list[ArmInfo]
    names: dict[str, str]  # by label, without what the title says


def option(name: str, group: str = "") -> str:
    """The title of an option. Without a group, the first that knows the name is taken.

    >>> option("q_reuse"), option("keepaway_3v2_flat_reward"), option("my_method")
    ('Q-value reuse', '3v2 Keepaway (flat reward)', 'my method')
    """
    for titles in [OPTIONS[group]] if group in OPTIONS else OPTIONS.values():
        if name in titles:
            return titles[name]
    for pattern, title in FAMILIES.items():
        if match := re.fullmatch(pattern + r"(?:_(?P<variant>\w+))?", name):
            variant = f" ({match['variant'].replace('_', ' ')})" if match["variant"] else ""
            return match.expand(title) + variant
    if not re.fullmatch(r"[A-Za-z]\w*", name):
        return name
    return re.sub(r"\b(\d)d\b", r"\1D", name.replace("_", " "))


def setting(key: str) -> str:
    """The title of a key, such as "source α" for `source.settings.learner.step_size`."""
    *path, last = key.lstrip("+~").split(".")
    owners = [word for word in path if word in ("source", "target", "threshold", "metrics")]
    return " ".join([*owners, SYMBOLS.get(last, last.replace("_", " "))])


def capital(text: str) -> str:
    return text[0].upper() + text[1:] if re.match(r"[a-z]{2}", text) else text


def parts(label: str) -> list[str]:
    return re.split(r", (?![^\[]*\])", label)  # not at the commas of a list


class Titles:
    """The titles of one experiment. `labels` holds the user's own, which win over the study's."""

    def __init__(
        self, runs: Runs | None = None, labels: Mapping[str, str | float] | None = None
    ) -> None:
        given = {**(runs.manifest.labels if runs else {}), **(labels or {})}
        self.labels = {key: with_math(str(text)) for key, text in given.items()}
        self.owners = {arm.placebo: arm for arm in (runs.arms if runs else ()) if arm.placebo}
        self.asked: set[str] = set()  # all that a label could have renamed so far

    def own(self, name: str) -> str | None:
        """The user's label for a name, if she gave one."""
        self.asked.add(name)
        return self.labels.get(name)

    def word(self, name: str) -> str:
        """The title of a variable or an action."""
        return self.own(name) or name.replace("_", " ")

    def phrase(self, label: str, arm: ArmInfo | None = None, without: Sequence[str] = ()) -> str:
        """The title of a label, without some of its later parts."""
        if (own := self.own(label)) is not None:
            return own
        head, *rest = parts(label)
        text = ", ".join(self._part(p, arm) for p in (head, *rest) if p is head or p not in without)
        return text if head in self.labels else capital(text)

    def arm(self, arm: ArmInfo, without: Sequence[str] = ()) -> str:
        if (owner := self.owners.get(arm.label)) and self.own(arm.label) is None:
            return "Placebo" if arm.label == "placebo" else f"{self.arm(owner, without)}: placebo"
        return self.phrase(arm.label, arm, without)

    def task(self, arms: Sequence[ArmInfo]) -> Task:
        """The later parts that all of the arms' labels share move to the title."""
        later = [parts(self.owners.get(arm.label, arm).label)[1:] for arm in arms]
        shared = [part for part in later[0] if all(part in own for own in later)]
        said = list(dict.fromkeys(parts(arms[0].title) + shared))
        names = {arm.label: self.arm(arm, said) for arm in arms}
        if len(set(names.values())) < len(names):
            names = {label: self.own(label) or label for label in names}
        return Task(self.phrase(", ".join(said), arms[0]), list(arms), names)

    def _part(self, part: str, arm: ArmInfo | None) -> str:
        if (own := self.own(part)) is not None:
            return own
        key, _, value = part.partition("=")
        if not (value and re.fullmatch(r"[+~]*[\w.]+", key)):
            groups = [g for g, chosen in (arm.columns if arm else {}).items() if chosen == part]
            # A study's name for an arm is kept, unless it is the name of one of the arm's options.
            return option(part, *groups[:1]) if groups or "_" in part or not arm else part
        if value.isdecimal() and len(value) < 20:
            value = f"{int(value):,}"
        elif (group := key.rpartition(".")[2]) in (*OPTIONS, "base"):
            value = re.sub(r"\w+", lambda m: option(m[0], group), re.sub(r"[][']", "", value))
        if (own := self.own(key)) is not None or key not in PHRASES:
            return f"{own or setting(key)} = {value}"
        phrase = PHRASES[key].format(value.replace("auto", "automatic"))
        return phrase.removesuffix("s") if value == "1" else phrase
