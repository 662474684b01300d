"""One column's cells, before their meaning is decided."""

import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.parsing.date_text import DAY
from gaintree.model.parsing.typography import tidy
from gaintree.model.schema import Kind, ValueType

MANY_VALUES = 200
"""A long column with more different values than this may be read as numbers in bulk."""
MISSING_TYPES = ("NoneType", "NAType", "NaTType", "MaskedConstant")
"""By name, so that pandas need not be imported."""


class OddCell(GaintreeError):
    """A value that no table can hold. Whoever knows the column completes the message."""


def code_type(count: int) -> np.dtype[Any]:
    """The narrowest signed type that holds `count` codes."""
    return np.min_scalar_type(-max(count, 1))


@dataclass(frozen=True, eq=False)
class Texts:
    """Text, held so that work is done once per value and not once per cell."""

    values: list[str]
    """Tidy, so the same text may occur twice. An empty cell is ""."""
    index: Ints
    """Each row's place in `values`."""
    categorical: bool = False
    """The source declares these to be categories."""
    order: tuple[str, ...] = ()
    """The order that the source lists its categories in."""
    ordinal: bool = False
    """The source declares that order to be a scale, such as small < large."""
    marks_missing: bool = False
    """The source has its own mark for a missing cell, so that only "" is missing and NULL is a value."""
    typed: Floats | None = None
    """For a column that mixes number cells with text: per value, the number that the cell held, or NaN for
    text. Such a number is in no notation."""
    value_type: ValueType = "text"
    """What the cells were before they were spelled out, such as the integers of a frame's categorical."""
    untidy: Mapping[str, str] = field(default_factory=dict)
    """Cells that `tidy` changed by more than the spaces around them, with their values, for exported SQL."""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.index, minlength=len(self.values))

    def texts(self) -> "Texts":
        return self

    def take(self, rows: Ints) -> "Texts":
        return replace(self, index=self.index[rows]).occurring()

    def occurring(self) -> "Texts":
        """Without the values that no row holds."""
        all_in_first_rows = np.bincount(self.index[:10_000], minlength=len(self.values)).all()
        if all_in_first_rows or (held := self.counts > 0).all():
            return self
        places = (np.cumsum(held) - 1).astype(code_type(len(held)))
        values = [value for value, is_held in zip(self.values, held.tolist(), strict=True) if is_held]
        kept = set(values) if self.untidy else ()
        untidy = {written: value for written, value in self.untidy.items() if value in kept}
        typed = None if self.typed is None else self.typed[held]
        return replace(self, values=values, index=self.spread(places), typed=typed, untidy=untidy)

    def spread(self, per_value: NDArray[Any]) -> NDArray[Any]:
        """One item per row, from one per value."""
        if self.index.itemsize == per_value.itemsize == 1 and len(per_value) <= 256:
            # Several times quicker than take, which first widens the index.
            lookup = per_value.tobytes().ljust(256)
            return np.frombuffer(bytearray(self.index.tobytes().translate(lookup)), per_value.dtype)
        return per_value.take(self.index)

    def first_row(self, places: Any) -> int:
        """The first row that holds one of these values."""
        return int(np.isin(self.index, places).argmax())


@dataclass(frozen=True, eq=False)
class Numbers:
    """Numbers, dates, times of day or durations that need no parsing."""

    values: NDArray[Any]
    """Of any numeric type, with NaN for missing."""
    kind: Kind = "number"
    spelled: Callable[[], Texts] | None = None
    """The cells as typed, where `values` does not tell."""
    markers: tuple[str, ...] = ()
    """The text that stood for missing."""
    notation: str | None = None
    """Set when they were text with decimal points."""
    from_text: bool = False
    """They were text, which `values/long_text.py` has read in bulk."""

    def floats(self) -> Floats:
        return np.ascontiguousarray(self.values, dtype=np.float64)

    def texts(self) -> Texts:
        if self.spelled:
            return self.spelled()
        distinct, index = _distinct(self.values)
        if self.kind == "number":
            return Texts([text_of(value) for value in distinct], index)
        if self.kind in ("time", "duration"):
            spans = ["" if np.isnan(each) else str(timedelta(seconds=float(each))) for each in distinct]
            padded = self.kind == "time"
            return Texts([re.sub(r"^(?=\d:)", "0", each) for each in spans] if padded else spans, index)
        unit, scale = ("D", 1) if self.kind == "date" else ("us", 1e6)
        return Texts([text_of(each) for each in np.round(distinct * scale).astype(f"M8[{unit}]")], index)

    def take(self, rows: Ints) -> "Numbers":
        spelled = (lambda: self.texts().take(rows)) if self.spelled else None
        return replace(self, values=self.values[rows], spelled=spelled)


Cells = Texts | Numbers


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Small whole numbers, such as class codes, are counted and not sorted."""
    if values.dtype.kind in "iu" and len(values) and values.min() >= 0 and values.max() < 65_536:
        held = np.bincount(values.astype(np.intp, copy=False)) > 0
        return np.flatnonzero(held), (np.cumsum(held) - 1).astype(code_type(len(held))).take(values)
    return np.unique(values, return_inverse=True)


def text_of(value: Any) -> str:
    """A Python or NumPy value as a file would spell it."""
    if isinstance(value, str):
        return str.__str__(value)
    if type(value).__name__ in MISSING_TYPES:
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value + 0).removesuffix(".0")
    if isinstance(value, np.datetime64):
        return text_of(value.astype("M8[us]").item())
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple | dict | set | np.ndarray | complex):
        raise OddCell(f"a cell holds {reprlib.repr(value)}, which is neither a real number nor text")
    return str(value)


def from_strings(cells: Sequence[str]) -> Texts:
    places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
    index = np.fromiter(map(places.__getitem__, cells), code_type(len(places)), len(cells))
    return tidied(list(places), index)


def tidied(written: list[str], index: Ints) -> Texts:
    values = [tidy(text) for text in written]
    if values == written:
        return Texts(values, index)
    pairs = zip((text.strip(" ") for text in written), values, strict=True)
    untidy = {text.encode(errors="replace").decode(): value for text, value in pairs if text != value}
    return Texts(values, index, untidy=untidy)


def value_type(cells: Cells) -> ValueType:
    """The type that the cells had in their source."""
    if isinstance(cells, Texts):
        return cells.value_type
    if cells.from_text or cells.kind != "number":
        return "text"
    if cells.values.dtype.kind in "iu":
        return "integer"
    if cells.spelled is None:
        return "float"
    if (spelled := cells.spelled().value_type) != "text":
        return spelled
    # Integers are held as floats when some are missing.
    return "float" if (cells.values % 1 > 0).any() else "integer"


def has_times(seconds: Floats) -> bool:
    return bool((seconds % DAY > 0).any())
