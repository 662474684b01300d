"""The columns that a tree was grown on."""

from typing import Literal

from msgspec import Struct

Kind = Literal["category", "number", "date", "datetime", "time", "duration"]
"""A date is held as days since 1970-01-01, and a datetime as seconds since then. A time of day is held as
seconds since midnight, and a duration as seconds."""

ValueType = Literal["text", "integer", "float", "boolean"]


class Column(Struct, frozen=True, kw_only=True):
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    """In an order that does not depend on the order of rows. A cell's code is its index here."""
    missing: tuple[str, ...] = ()
    """Text that means missing here, besides what always does."""
    labels: tuple[tuple[str, str], ...] = ()
    """Coded values, each with the category that it stands for."""
    spellings: tuple[tuple[str, str], ...] = ()
    """Other text in the training table, each with the category that it was read as, or "" for missing."""
    notation: str | None = None
    """How numbers ("point", "comma") or dates ("dmy", "mdy", "ymd") were written, if the table showed it."""
    unit: str = ""
    """The sign or word that the numbers carried, such as % or hours. 12% is held as 12."""
    symbols: str = ""
    """The typographic characters in the training table's numbers, dates or times, such as a Unicode minus."""
    verbatim: bool = False
    """Other spellings of a category do not match it."""
    ordinal: bool = False
    """The categories are in an order that the source declared, which a split into two groups must keep."""
    value_type: ValueType = "text"
    """For the target: the type that its cells had in a typed source, and that predictions are given in."""

    @property
    def ordered(self) -> bool:
        return self.kind != "category"


class Schema(Struct, frozen=True, kw_only=True):
    attributes: tuple[Column, ...]
    target: Column
    weight: str | None = None
    """The column of weights. Weights that were given apart from the table have none."""
    weight_type: Literal["counts", "relative", "unknown"] = "counts"
    """Whether a row of weight 3 is three rows, or one row that matters three times as much. Model format 1
    did not record this."""
    row_weight: float = 1.0
    """What counts as one row for --min-rows and for pruning: 1, or the average of relative weights."""
    positions: tuple[str, ...] = ()
    """Every column of the training table in order, for reading a table that has no names."""
    headings: tuple[tuple[str, str], ...] = ()
    """Each name that the training file's header wrote otherwise, as with a blank in front, and how it did."""
    header: bool = True
    """Whether the training table named its own columns."""

    @property
    def is_regression(self) -> bool:
        """The target is a number, and there are no classes."""
        return self.target.ordered

    @property
    def weighted(self) -> bool:
        """Whether sums of weights must be told apart from numbers of rows."""
        return self.weight_type != "counts"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.categories

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.attributes]
