"""The columns that a tree was grown on."""

from typing import Literal

from msgspec import Struct

Kind = Literal["category", "number", "date", "datetime"]
"""A date is held as days since 1970-01-01, and a datetime as seconds since then."""


class Column(Struct, frozen=True, kw_only=True):
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    """In an order that does not depend on the order of rows. A cell's code is its index here."""

    @property
    def ordered(self) -> bool:
        return self.kind != "category"


class Schema(Struct, frozen=True, kw_only=True):
    attributes: tuple[Column, ...]
    target: Column
    weight: str | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.categories

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.attributes]
