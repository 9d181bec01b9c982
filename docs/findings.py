"""Writes docs/findings.md from the studies' files in plots/. `make reproduce` runs it."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
STUDIES = sorted((ROOT / "conf" / "study").glob("*.yaml"))
VERDICTS = ("holds", "does not hold", "undecided")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [{k: v.removeprefix("'") for k, v in row.items()} for row in csv.DictReader(file)]


def text(cell):
    return re.sub(r"([|*<])", r"\\\1", cell)


def link(study):
    return f"[{study}](#{study})"


def table(header, lines):
    body = [" | ".join(map(str, line)) for line in (header, ["---"] * len(header), *lines)]
    return [*(f"| {line} |" for line in body), ""]


def claims(study):
    return rows(ROOT / "plots" / study / "claims.csv")


def gains(study):
    """The arms that beat their baseline and have a placebo, by whether they beat that too."""
    path = ROOT / "plots" / study / "comparisons.csv"
    verdicts = defaultdict(dict)
    for row in rows(path) if path.exists() else []:
        against_placebo = row["baseline"] in ("placebo", f"{row['arm']} placebo")
        verdicts[row["arm"], row["metric"]][against_placebo] = row["verdict"]
    found = {}
    for metric in ("area", "time_to_threshold"):  # the later one decides, as in the printed table
        for (arm, name), verdict in verdicts.items():
            if name == metric and verdict.get(False) == "better" and True in verdict:
                found[arm] = verdict[True] == "better"
    return found


def works():
    """Each figure and table of the two works, beside ours."""
    lines = []
    for row in rows(ROOT / "docs" / "works.csv"):
        study, figure = row["study"], row["ours"]
        if not (ROOT / "plots" / study / figure).exists():
            raise SystemExit(f"docs/works.csv names plots/{study}/{figure}, which does not exist")
        ours, command = f"[{figure}](../plots/{study}/{figure})", f"`headstart study={study}`"
        lines.append([row["work"], text(row["published"]), ours, command])
    return table(["Work", "Its figure, table or result", "Ours", "Command"], lines)


def overview():
    every = [(study.stem, claim) for study in STUDIES for claim in claims(study.stem)]
    counts = Counter((bool(claim["published"]), claim["verdict"]) for _, claim in every)
    whose = {"The papers'": True, "Ours": False}
    lines = ["## What held", ""]
    lines += table(
        ["Claims", "Hold", "Do not hold", "Undecided"],
        [[name, *(counts[published, v] for v in VERDICTS)] for name, published in whose.items()],
    )
    lines += ["## What did not", ""]
    for name, published in whose.items():
        lines += [f"**{name}**", ""]
        lines += [
            f"- {text(claim['claim'])} ({link(study)})"
            for study, claim in every
            if claim["verdict"] == "does not hold" and bool(claim["published"]) == published
        ]
        lines.append("")
    found = {study.stem: gains(study.stem) for study in STUDIES}
    real = Counter(beaten for arms in found.values() for beaten in arms.values())
    lines += [
        "## What was only optimism",
        "",
        "A tuned baseline already has its best initial value, so most of what optimism gives is "
        "not counted as a gain. "
        f"{real.total()} arms beat their baseline and have a "
        f"[placebo](statistics.md#is-it-knowledge). {real[True]} of them beat the placebo too. "
        f"These {real[False]} do not clearly beat it, so the level of the values or the way of "
        "exploring may explain their gain:",
        "",
    ]
    for study, arms in found.items():
        if doubtful := [text(arm) for arm, beaten in arms.items() if not beaten]:
            lines.append(f"- {link(study)}: {'; '.join(doubtful)}")
    return [*lines, ""]


def discussion(study):
    """A link to the page that explains a study: the one that links to its findings."""
    for path in sorted((ROOT / "docs").glob("*.md")):
        page = path.read_text(encoding="utf-8")
        if f"(findings.md#{study})" in page:
            return f"[{page.splitlines()[0].removeprefix('# ')}]({path.name})"
    raise SystemExit(f"no page in docs/ links to findings.md#{study}")


def section(study):
    summary = study.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
    lines = [f"## {study.stem}", "", f"{summary}. See {discussion(study.stem)}.", ""]
    lines += [f"`headstart study={study.stem}`", ""]
    for header, columns in (
        (["The paper's claim", "Published"], ["claim", "published"]),
        (["Our claim"], ["claim"]),
    ):
        chosen = [c for c in claims(study.stem) if bool(c["published"]) == ("published" in columns)]
        cells = [[text(c[name]) for name in (*columns, "measured", "verdict")] for c in chosen]
        lines += table([*header, "Measured [95% interval]", "Verdict"], cells) if cells else []
    for figure in sorted((ROOT / "plots" / study.stem).glob("*.png")):
        lines += [f"![{figure.stem.replace('_', ' ')}](../plots/{study.stem}/{figure.name})", ""]
    return lines


def page():
    head = [
        "<!-- Written by docs/findings.py. Do not edit. -->",
        "# Findings",
        "",
        f"The {len(STUDIES)} shipped studies test the two works' claims and our own. "
        "[Statistics](statistics.md#verdicts) says how a verdict is computed, and the page linked "
        "under each study says why its claims fail. Arms whose names begin with `paper` replicate "
        "published settings. The others are compared with a tuned baseline.",
        "",
        "## From the two works to ours",
        "",
        "We worked from the abstract, notes and appendices of Snel & Whiteson's article, and from "
        "the slides of Taylor's defence, so the rows cite those and not numbered figures.",
        "",
    ]
    return "\n".join(head + works() + overview() + [x for s in STUDIES for x in section(s)])


if __name__ == "__main__":
    (ROOT / "docs" / "findings.md").write_text(page(), encoding="utf-8")
