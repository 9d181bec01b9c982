"""Writes docs/findings.md from the studies' files in plots/. `make reproduce` runs it."""

import csv
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
COLUMNS = ("claim", "published", "measured", "verdict")


def discussion(study: str) -> str:
    """A link to the page that explains a study: the one that links to its findings."""
    for path in sorted((ROOT / "docs").glob("*.md")):
        text = path.read_text(encoding="utf-8")
        if f"(findings.md#{study})" in text:
            return f"[{text.splitlines()[0].removeprefix('# ')}]({path.name})"
    raise SystemExit(f"no page in docs/ links to findings.md#{study}")


def section(study: Path, verdicts: Counter[str]) -> list[str]:
    folder = ROOT / "plots" / study.stem
    summary = study.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
    lines = [f"## {study.stem}", "", f"{summary}. See {discussion(study.stem)}.", ""]
    lines += [f"`headstart study={study.stem}`", ""]
    lines += ["| Claim | Published | Measured [95% interval] | Verdict |", "|---|---|---|---|"]
    with (folder / "claims.csv").open(encoding="utf-8", newline="") as file:
        for claim in csv.DictReader(file):
            verdicts[claim["verdict"]] += 1
            cells = (re.sub(r"([|*<])", r"\\\1", claim[name].removeprefix("'")) for name in COLUMNS)
            lines.append(f"| {' | '.join(cells)} |")
    for figure in sorted(folder.glob("*.png")):
        lines += ["", f"![{figure.stem.replace('_', ' ')}](../plots/{study.stem}/{figure.name})"]
    return [*lines, ""]


def page() -> str:
    verdicts: Counter[str] = Counter()
    studies = sorted((ROOT / "conf" / "study").glob("*.yaml"))
    body = [line for study in studies for line in section(study, verdicts)]
    head = [
        "<!-- Written by docs/findings.py. Do not edit. -->",
        "# Findings",
        "",
        f"Of the {verdicts.total()} claims that the {len(studies)} shipped studies test, "
        f"{verdicts['holds']} hold, {verdicts['does not hold']} do not and "
        f"{verdicts['undecided']} are undecided. [Studies](studies.md#claims) says how a verdict "
        "is computed, and the page linked under each study says why its claims fail.",
        "",
    ]
    return "\n".join(head + body)


if __name__ == "__main__":
    (ROOT / "docs" / "findings.md").write_text(page(), encoding="utf-8")
