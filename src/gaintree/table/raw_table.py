"""A table as its source gave it: named columns whose meaning is not yet decided."""

import reprlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct, structs

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Ints
from gaintree.model.parsing.typography import tidy
from gaintree.model.provenance import Notice, Provenance
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.runtime.fork_guard import require_polars
from gaintree.table import limits
from gaintree.table.cells import Cells, OddCell, Texts, text_of

if TYPE_CHECKING:
    import polars as pl

LONG = 100_000
"""Rows from which columns are worth loading side by side."""


class Request(Struct, frozen=True):
    """How a table is to be read, and what for."""

    options: ReadOptions
    schema: Schema | None = None
    """The model's, when the table is read for one."""
    keep_every_row: bool = False
    """Each row is to get a prediction, so nothing that could be a row is left out."""


class SourceColumn(ABC):
    """A column as its source holds it."""

    @abstractmethod
    def cells(self) -> Cells: ...

    @abstractmethod
    def series(self) -> "pl.Series":
        """The same column, to be handed back to the user."""

    def is_blank(self) -> bool:
        cells = self.cells()
        return not any(cells.values) if isinstance(cells, Texts) else bool(np.isnan(cells.values).all())


@dataclass(frozen=True, kw_only=True, eq=False)
class RawTable:
    names: list[str]
    height: int
    load: Callable[[int], Cells]
    """A column by position. One that is not needed is never loaded."""
    typed: "Callable[[int], pl.Series]"
    """The same column, to be handed back to the user."""
    lines: Sequence[int] | Ints | None = None
    """Where each row is in its file."""
    provenance: Provenance = field(default_factory=Provenance)
    headings: tuple[tuple[str, str], ...] = ()
    """Each name that a text file's header writes otherwise, as with a blank in front, and how it does."""
    named: bool = True
    """The source has names of its own."""
    is_sample: bool = False
    """Where its rows are in the whole table is not known."""

    def columns(self, names: Iterable[str]) -> dict[str, Cells]:
        places = {name: place for place, name in enumerate(self.names)}

        def column(name: str) -> tuple[str, Cells]:
            try:
                return name, self.load(places[name])
            except OddCell as error:
                raise GaintreeError(f"In column {name!r} {error}. Leave it out with --ignore.") from None

        if self.height < LONG:
            return dict(map(column, names))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(4) as pool:
            return dict(pool.map(column, names))

    def frame(self) -> "pl.DataFrame":
        require_polars()
        import polars as pl

        return pl.DataFrame({name: self.typed(place) for place, name in enumerate(self.names)})

    def take(self, rows: Ints) -> "RawTable":
        return replace(
            self,
            height=len(rows),
            load=lambda place: self.load(place).take(rows),
            typed=lambda place: self.typed(place).gather(rows),
            lines=(rows + 1 if self.lines is None else np.asarray(self.lines)[rows]),
        )

    def noting(self, *notices: Notice, **facts: Any) -> "RawTable":
        """With these notices first, and these fields of the provenance."""
        notices = (*notices, *self.provenance.notices)
        return replace(self, provenance=structs.replace(self.provenance, notices=notices, **facts))

    def fault(self, row: int, column: str, cell: str, problem: str) -> GaintreeError:
        """An error that points at a cell."""
        return GaintreeError(f"{self.place_of(row, column)}: {reprlib.repr(cell)} {problem}")

    def place_of(self, row: int, column: str) -> str:
        if self.is_sample:
            return f"Column {column!r}"
        unit = "Line" if self.provenance.format in ("csv", "arff", "jsonl") else "Row"
        number = row + 1 if self.lines is None else self.lines[row]
        return f"{unit} {number}, column {column!r}"


def default_name(place: int) -> str:
    return f"column {place + 1}"


def column_names(given: Iterable[Any]) -> list[str]:
    """Tidy and distinct, with a name for each column that has none."""
    texts = (" ".join(map(str, name)) if isinstance(name, tuple) else text_of(name) for name in given)
    names = [tidy(text) or default_name(place) for place, text in enumerate(texts)]
    limits.check_width(len(names))
    longest = max(map(len, names), default=0)
    limits.check(longest, limits.TEXT_LENGTH, "A column's name has {} characters", "Shorten it.")
    for name, count in Counter(names).items():
        if count > 1:
            raise GaintreeError(
                f"{count} columns are named {name!r}. Rename one; if the first row is data, give --no-header."
            )
    return names


def from_columns(
    names: Iterable[Any], columns: Sequence[SourceColumn], height: int, **facts: Any
) -> RawTable:
    return RawTable(
        names=column_names(names),
        height=height,
        load=lambda place: columns[place].cells(),
        typed=lambda place: columns[place].series(),
        **facts,
    )
