"""A CSV file's columns as numbers, or a message that says why they are not."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd

from headstart.core.errors import HeadstartError
from headstart.core.records import Array

LABELS = {"arm": "arm", "replicate": "replicate", "seed": "replicate", "domain": "domain"}
BLANKS = ["", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None"]
GROUPED = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # 1.500 and 1,500 mean different things in different places


class Sheet:
    """The header is the first line that is neither empty nor a comment."""

    def __init__(self, path: Path) -> None:
        self.path, self.comments = path, list[str]()
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                if line.strip(",;\t \n") and not line.startswith("#"):
                    break
                self.comments.append(line)
            else:
                raise HeadstartError(f"{path} is empty")
            first_row = file.readline()
        self.separator = max(",;\t", key=re.sub(r'"[^"]*"', "", line).count)
        header, *rows = csv.reader(
            [line, first_row], delimiter=self.separator, skipinitialspace=True
        )
        self.header = [name.strip() for name in header]
        self.names = list(filter(None, self.header))
        if len(self.names) < 2:
            raise HeadstartError(
                f"{path}, line {len(self.comments) + 1}: '{line.strip()[:60]}' is not a header of "
                "two columns or more. Delete the lines above the header, or begin them with #"
            )
        if rows and len(rows[0]) > len(header):  # pandas would shift the columns in silence
            raise HeadstartError(f"{path}: its rows have more cells than its header has names")
        texts = [i for i, name in enumerate(self.header) if name.lower() in LABELS]
        try:
            self.rows = pd.read_csv(
                path,
                encoding="utf-8-sig",
                sep=self.separator,
                skiprows=len(self.comments),
                skip_blank_lines=False,  # so that a row's position tells its line
                skipinitialspace=True,
                keep_default_na=False,
                na_values=BLANKS,
                low_memory=False,
                # Files with semicolons often have decimal commas, so their numbers are read below.
                dtype=str if self.separator == ";" else dict.fromkeys(texts, str) or None,
            )
        except pd.errors.ParserError as error:
            raise HeadstartError(f"{path}: {str(error).rpartition(': ')[2].strip()}") from None

    def column(self, name: str) -> pd.Series:
        if self.header.count(name) > 1:
            raise HeadstartError(f"{self.path} has two columns called '{name}'. Rename one")
        return self.rows[self.rows.columns[self.header.index(name)]]

    def numbers(self, name: str) -> Array:
        """NaN where a cell is blank, and infinite where it reads "nan" after any number."""
        column = self.column(name)
        if column.dtype.kind in "iufb":
            return column.to_numpy(float)
        cells = column.dropna().astype(str).str.strip().str.replace("\N{MINUS SIGN}", "-")
        cells = cells[cells != ""]
        marked = cells[cells.str.contains("[.,]")]
        has_commas = marked.str.contains(",").any()
        if len(marked) and marked.str.fullmatch(GROUPED).all():
            if has_commas or self.separator == ";":
                self._refuse(marked, name, "could hold thousands or decimals. Save plain numbers")
        elif has_commas and not marked.str.contains(".", regex=False).any():
            cells = cells.where(cells.str.count(",") > 1, cells.str.replace(",", "."))
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        undefined = cells.str.lower().isin(["nan", "-nan"])
        if len(odd := cells[numbers.isna() & ~undefined]):
            self._refuse(odd, name, "is not a plain number")
        numbers[undefined & (numbers.notna().cumsum() > 0)] = np.inf
        return numbers.reindex(column.index).to_numpy(float)

    def _refuse(self, cells: pd.Series, name: str, problem: str) -> None:
        line = cells.index[0] + len(self.comments) + 2
        raise HeadstartError(
            f"{self.path}, line {line}: '{cells.iloc[0]}' under '{name}' {problem}"
        )
