"""Mappings as data: a CSV file of names, which a person can read, edit and pass back in.

    source_task,view,kind,target,source,weight
    0,0,variable,x,x,1
    0,1,variable,y,x,1
    0,0,action,west,left,0.5

Only `kind`, `target` and `source` are required. Every variable and action of the target needs a
row, so that none is dropped by mistake; the source `none` leaves one unmapped on purpose.
"""

import csv
import io
import math
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from headstart.core.errors import HeadstartError, SettingError, unknown
from headstart.core.mapping import UNMAPPED, Mapping, position
from headstart.core.records import Table
from headstart.core.task import Task
from headstart.mappings.context import Context, MappingFinder

NONE = "none"
REQUIRED = ("kind", "target", "source")
DEFAULTS = {"source_task": "", "view": "", "weight": "1"}

Row = dict[str, str]


def names(task: Task) -> dict[str, tuple[str, ...]]:
    return {"variable": task.names, "action": task.actions}


def rows(mapping: Mapping, target: Task, source: Task) -> Table:
    """The mapping's own table, and a row for each of the target's names that it leaves out."""
    table = {name: column.tolist() for name, column in mapping.table(target, source).items()}
    mapped = set(zip(table["kind"], table["target"], strict=True))
    for kind, known in names(target).items():
        for name in known:
            if (kind, name) not in mapped:
                for column, cell in zip(table.values(), (0, kind, name, NONE, 0.0), strict=True):
                    column.append(cell)
    return {name: np.array(column) for name, column in table.items()}


class MappingFile(MappingFinder):
    path: str
    text: str | None = None  # read from `path`; as a setting, it makes an edit change the key

    def __post_init__(self) -> None:
        if self.text is None:
            try:
                self.text = Path(self.path).expanduser().read_text(encoding="utf-8-sig")
            except OSError as error:
                raise SettingError("path", f"cannot read {self.path}: {error.strerror}") from None
            except UnicodeDecodeError:
                raise SettingError("path", f"{self.path} must be saved as CSV in UTF-8") from None

    def check(self, context: Context) -> None:
        self.find(context)

    def find(self, context: Context) -> list[Mapping]:
        try:
            lines = dict(parse(self.text or ""))
            mappings = [
                build(part, context.task, source.task)
                for part, source in zip(
                    by_source(lines, len(context.sources)), context.sources, strict=True
                )
            ]
            if not any(mapping.actions.any() for mapping in mappings):
                raise HeadstartError("no action is mapped, so nothing would be transferred")
            return mappings
        except (HeadstartError, csv.Error) as error:
            raise SettingError("mapping.path", f"{self.path}: {error}") from None


def parse(text: str) -> Iterator[tuple[int, Row]]:
    """The rows below the header, by line. Titles, comments and other columns are skipped."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        records = ([cell.strip() for cell in record] for record in reader)
        headers = (["_".join(cell.lower().split()) for cell in record] for record in records)
        if header := next((cells for cells in headers if set(REQUIRED) <= set(cells)), None):
            break
    else:
        raise HeadstartError(f"no line names the columns {', '.join(REQUIRED)}")
    others = set(header) - {*REQUIRED, *DEFAULTS}
    for name in (*REQUIRED, *DEFAULTS):
        if header.count(name) > 1:
            raise HeadstartError(f"the column '{name}' comes twice")
        if name not in header and (misspelt := get_close_matches(name, others, cutoff=0.75)):
            raise HeadstartError(unknown("column", misspelt[0], (*REQUIRED, *DEFAULTS)))
    for record in records:
        if not any(record) or record[0].startswith("#"):
            continue
        if any(record[len(header) :]):
            raise HeadstartError(f"line {reader.line_num} has more cells than the header")
        row = DEFAULTS | {name: cell for name, cell in zip(header, record, strict=False) if cell}
        for name in REQUIRED:
            if name not in row:
                raise HeadstartError(f"line {reader.line_num}: the {name} is missing")
        yield reader.line_num, row


def number(row: Row, column: str, line: int) -> float:
    try:
        value = float(
            row[column].replace(",", ".")
        )  # a decimal comma, as no number here is in the thousands
    except ValueError:
        value = math.nan
    whole = column != "weight"
    if not 0 <= value < math.inf or (whole and not value.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise HeadstartError(
            f"line {line}: the {column} should be {kind} from 0 up, not '{row[column]}'"
        )
    return value


def by_source(lines: dict[int, Row], sources: int) -> list[dict[int, Row]]:
    """Each source's rows. A row with no `source_task` is for all, as is a file about only one."""
    owners = {n: number(row, "source_task", n) for n, row in lines.items() if row["source_task"]}
    found = sorted(set(owners.values()))
    if len(found) <= 1:
        return [lines] * sources
    if found != list(range(sources)):
        listed = ", ".join(f"{index:g}" for index in found)
        raise HeadstartError(f"it maps the source tasks {listed}, but this run has {sources}")
    return [{n: row for n, row in lines.items() if owners.get(n, s) == s} for s in range(sources)]


def build(lines: dict[int, Row], target: Task, source: Task) -> Mapping:
    """A row with no view belongs to every view."""
    labels = {n: number(row, "view", n) for n, row in lines.items() if row["view"]}
    views = sorted(set(labels.values())) or [0]
    ours, theirs = names(target), names(source)
    variables = np.full((len(views), len(source.variables)), UNMAPPED)
    actions = np.zeros((len(views), len(target.actions), len(source.actions)))
    for line, row in lines.items():
        kind, weight = row["kind"].lower(), number(row, "weight", line)
        chosen = [views.index(labels[line])] if line in labels else slice(None)
        try:
            position("kind", kind, tuple(ours))
            i = position(f"target {kind}", row["target"], ours[kind])
            if row["source"].lower() == NONE and row["source"] not in theirs[kind]:
                continue
            j = position(f"source {kind}", row["source"], (*theirs[kind], NONE))
            if kind == "action":
                if actions[chosen, i, j].any():
                    raise HeadstartError("this pair of actions is already in the view")
                actions[chosen, i, j] = weight
            elif weight != 1:
                raise HeadstartError(f"a variable's weight can only be 1, not {weight:g}")
            elif (variables[chosen, j] != UNMAPPED).any():
                raise HeadstartError(
                    f"the source's '{row['source']}' is already taken in this view. "
                    f"Give '{row['target']}' another view"
                )
            else:
                variables[chosen, j] = i
        except HeadstartError as error:
            raise HeadstartError(f"line {line}: {error}") from None
    listed = {(row["kind"].lower(), row["target"]) for row in lines.values()}
    missing = [f"{k} '{name}'" for k in ours for name in ours[k] if (k, name) not in listed]
    if missing:
        raise HeadstartError(
            f"no row maps the target's {', '.join(missing)}. "
            f"To leave one unmapped, give it the source '{NONE}'"
        )
    for view, reads, weights in zip(views, variables, actions, strict=True):
        if weights.any() and (reads == UNMAPPED).all():
            raise HeadstartError(f"view {view:g} maps actions but no variable")
    return Mapping(variables=variables, actions=actions)
