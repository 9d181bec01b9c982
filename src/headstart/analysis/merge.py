"""One experiment from several that ran under one name on different machines."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from headstart.analysis.manifest import ArmInfo, Manifest
from headstart.core.fingerprint import digest
from headstart.core.records import describe, flatten


def current(manifests: list[Manifest]) -> list[Manifest]:
    """Those that no later run replaced. A run replaces only what its own folder then held."""
    replaced = {created for manifest in manifests for created in manifest.replaces}
    return [manifest for manifest in manifests if manifest.created not in replaced]


def merge(manifests: list[Manifest]) -> Manifest:
    """The arms of all, each once, with the labels and columns that tell them apart."""
    if len(manifests) == 1:
        return manifests[0]
    arms: dict[str, ArmInfo] = {}
    baselines: dict[str, str] = {}
    for manifest in manifests:
        ids = {arm.label: digest(arm.key, arm.panel) for arm in manifest.arms}
        for arm in manifest.arms:
            known = arms.get(ids[arm.label], arm)
            arms[ids[arm.label]] = replace(known, replicates=max(known.replicates, arm.replicates))
            baselines.setdefault(ids[arm.label], ids[arm.baseline])

    values = {i: _settings(arm) for i, arm in arms.items()}
    columns = dict.fromkeys(key for arm in arms.values() for key in arm.columns)
    namesakes, labels = defaultdict(list), {}
    for i, arm in arms.items():
        namesakes[arm.label].append(i)
    for label, group in namesakes.items():
        shared = [key for key in values[group[0]] if all(key in values[i] for i in group)]
        differing = [key for key in shared if len({str(values[i][key]) for i in group}) > 1]
        columns |= dict.fromkeys(differing)
        for i in group:
            labels[i] = ", ".join([label, *(f"{key}={values[i][key]}" for key in differing[:2])])
            if list(labels.values()).count(labels[i]) > 1:  # alike but for the code that ran them
                labels[i] += f" ({i[:6]})"

    return replace(
        manifests[-1],
        arms=[
            replace(
                arm,
                label=labels[i],
                baseline=labels[baselines[i]],
                columns={key: values[i].get(key) for key in columns},
            )
            for i, arm in arms.items()
        ],
        claims=list({str(describe(c)): c for each in manifests for c in each.claims}.values()),
        labels={name: text for each in manifests for name, text in each.labels.items()},
        figures=list({str(f): f for each in manifests for f in each.figures}.values()),
    )


def _settings(arm: ArmInfo) -> dict[str, Any]:
    leaves = flatten({key: node for key, node in arm.config.items() if key != "choices"})
    plain = {k: v for k, v in leaves.items() if "_target_" not in k and k != "replicates"}
    return (
        arm.columns
        | {k: str(v) if isinstance(v, list | dict) else v for k, v in plain.items()}
        | arm.columns
    )
