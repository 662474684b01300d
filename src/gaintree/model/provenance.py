"""Where a table came from, and everything that was decided while reading it."""

from typing import Literal

from msgspec import Struct

QUERIED_FORMATS = ("sqlite", "duckdb", "postgresql")
"""The formats that --query applies to."""


class Notice(Struct, frozen=True):
    """Something decided while reading. Its words are `notices.<code>` in the catalogues."""

    code: str
    fields: dict[str, str | int | float] = {}
    surprising: bool = True
    """Also worth a line on standard error."""


class Counted(Struct, frozen=True, kw_only=True):
    """The table stayed in a database, which counted its rows."""

    engine: str
    sample_rows: int
    """How many rows were fetched, for what counts cannot give."""
    cuts: dict[str, tuple[float, ...]]
    """For each attribute that has too many values to count one by one, the thresholds that were tried."""


class Provenance(Struct, frozen=True, kw_only=True):
    name: str | None = None
    """The file's name without its folder; None for a table in memory."""
    sha256: str | None = None
    """Of the file's bytes."""
    format: str = "frame"
    """csv (any separated text), excel, ods, arff, parquet, feather, spss, stata, json, jsonl,
    sqlite, duckdb, postgresql, spark or frame."""
    encoding: str | None = None
    separator: str | None = None
    """One character; a blank stands for any run of blanks."""
    sheet: str | None = None
    header: bool | None = None
    """Whether a row held the names; None for a format that always has names."""
    missing_markers: tuple[str, ...] = ()
    """The text that was met and read as missing, empty cells apart."""
    rows: int = 0
    """Rows that were used, before weights."""
    rows_without_class: int = 0
    rows_without_weight: int = 0
    notices: tuple[Notice, ...] = ()
    """Every other decision: rows and columns left out, merged spellings, notations."""
    counted: Counted | None = None


class SetAside(Struct, frozen=True, kw_only=True):
    """A column that is not an attribute. Its cells are never stored."""

    column: str
    reason: Literal["identifier", "ignored", "empty"]
    distinct: int | None = None
    gain: float | None = None
    """What an identifier would have gained at the root, as a category."""
