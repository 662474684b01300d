"""Where a table came from, and everything that was decided while reading it."""

from typing import Literal

from msgspec import Struct


class Notice(Struct, frozen=True):
    """Something decided while reading. Its words are `notices.<code>` in the catalogues."""

    code: str
    fields: dict[str, str | int | float] = {}
    surprising: bool = True
    """Also worth a line on standard error."""


class Provenance(Struct, frozen=True, kw_only=True):
    name: str | None = None
    """The file's name without its folder; None for a table in memory."""
    sha256: str | None = None
    """Of the file's bytes."""
    format: str = "frame"
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    rows: int = 0
    """Rows that were used, before weights."""
    rows_without_class: int = 0
    notices: tuple[Notice, ...] = ()


class SetAside(Struct, frozen=True, kw_only=True):
    """A column that is not an attribute. Its cells are never stored."""

    column: str
    reason: Literal["identifier", "ignored", "empty"]
    distinct: int | None = None
    gain: float | None = None
    """What an identifier would have gained at the root, as a category."""
