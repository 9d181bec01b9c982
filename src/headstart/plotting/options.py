"""The options that every kind of figure takes. docs/figures.md describes them."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import Field

from headstart.core.records import Record

Inches = Annotated[float, Field(ge=1, le=50)]


class Options(Record):
    arms: list[str] | None = None
    labels: dict[str, str | int | float] = field(default_factory=dict)
    width: Literal["column", "page"] | Inches | None = None
    height: Inches | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    note: str = ""
