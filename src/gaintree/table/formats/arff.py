"""Reads Weka's ARFF format, dense or sparse, with its declared types and order of values."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.parsing.typography import tidy
from gaintree.model.provenance import Provenance
from gaintree.table import limits
from gaintree.table.cells import Cells, Numbers, from_strings
from gaintree.table.formats.java_dates import check_pattern, read_moment
from gaintree.table.formats.python_values import ListColumn, from_objects, series_of
from gaintree.table.raw_table import RawTable, from_columns

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_MORE_THAN_COMMAS = re.compile(r"""[\s'"{}%]""")
_MISSING = ("?", "")
_QUOTED_MARK = "\0?"
"""Stands for '?' in quotes, which is a value. No text that is read holds a NUL."""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    values: tuple[str, ...] = ()
    date_pattern: str | None = None


def read_arff(text: str) -> RawTable:
    lines = _lines(text)
    attributes = _read_declarations(lines)
    limits.check_width(len(attributes))
    numbered = list(lines)
    if limits.is_too_sparse(len(numbered) * len(attributes), len(text)):
        raise GaintreeError("The ARFF file is too sparse to be read as a table. Save fewer attributes.")
    rows = [_read_row(number, line, attributes) for number, line in numbered]
    columns: list[Sequence[str]] = list(zip(*rows, strict=True)) or [()] * len(attributes)
    table = from_columns(
        [attribute.name for attribute in attributes],
        [ListColumn(column) for column in columns],
        len(rows),
        lines=[number for number, _ in numbered],
        provenance=Provenance(format="arff"),
    )
    # Every column is checked against its declaration now, whether or not the tree will use it.
    cells = [_cells(table, attribute, column) for attribute, column in zip(attributes, columns, strict=True)]
    return replace(
        table,
        load=cells.__getitem__,
        typed=lambda place: series_of([_restored(cell) for cell in columns[place]]),
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """With their numbers, and without blank lines and comments."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if (line := line.strip()) and not line.startswith("%"):
            yield number, line


def _cells(table: RawTable, attribute: _Attribute, column: Sequence[str]) -> Cells:
    def fault(cell: str, problem: str) -> GaintreeError:
        return table.fault(column.index(cell), attribute.name, _restored(cell), problem)

    if attribute.type in _NUMERIC:
        try:
            numbers = np.fromiter(map(float, column), np.float64)
        except ValueError:
            numbers = np.fromiter(map(_number, column), np.float64)
        for row in np.flatnonzero(~np.isfinite(numbers)).tolist():
            if column[row] not in _MISSING:
                raise fault(
                    column[row], "is not a number, as declared. Correct it, or write ? for a missing value."
                )
        return Numbers(numbers, from_text=True)

    distinct = [cell for cell in dict.fromkeys(column) if cell not in _MISSING]
    if attribute.date_pattern:
        moments = {cell: read_moment(cell, attribute.date_pattern) for cell in distinct}
        if unread := [cell for cell, moment in moments.items() if moment is None]:
            raise fault(unread[0], f"is not a date as declared, {attribute.date_pattern}. Correct it.")
        return from_objects([moments.get(cell) for cell in column])
    if attribute.type == "nominal":
        declared = set(attribute.values)
        if undeclared := [cell for cell in distinct if tidy(_restored(cell)) not in declared]:
            raise fault(undeclared[0], "is not among the declared values. Correct it, or declare it.")
    texts = from_strings(column)
    return replace(
        texts,
        values=["" if value == "?" else _restored(value) for value in texts.values],
        categorical=attribute.type != "date",
        order=attribute.values,
        marks_missing=True,
    )


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _restored(cell: str) -> str:
    return "?" if cell == _QUOTED_MARK else cell


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    if token[1:-1] == "?":
        return _QUOTED_MARK
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _values(tokens: Sequence[str]) -> list[str]:
    """Separated by commas or, where there are none, by blanks."""
    if "," not in tokens:
        return [_unquoted(token) for token in tokens]
    parts: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(_unquoted(token))
    return [" ".join(part) for part in parts]


def _read_declarations(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if line.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.fullmatch(line)
        if not match or not (tokens := _tokens(match[2])):
            raise GaintreeError(f"Line {number} is not an ARFF declaration. Write @attribute NAME TYPE.")
        name, kind = _restored(_unquoted(match[1])), tokens[0].lower()
        if kind == "{" and tokens[-1] == "}":
            attributes.append(
                _Attribute(name, "nominal", tuple(tidy(_restored(each)) for each in _values(tokens[1:-1])))
            )
        elif kind == "date" and len(tokens) > 1:
            pattern = " ".join(map(_unquoted, tokens[1:]))
            check_pattern(pattern, number)
            attributes.append(_Attribute(name, kind, date_pattern=pattern))
        elif kind in (*_NUMERIC, "string", "date"):
            attributes.append(_Attribute(name, kind))
        else:
            raise GaintreeError(
                f"Line {number}: the type of {name!r} cannot be read. Use numeric, string, date or {{a, b}}."
            )
    raise GaintreeError("The ARFF file has no @data line. Add it, with the rows below.")


def _read_row(number: int, line: str, attributes: Sequence[_Attribute]) -> list[str]:
    if not _MORE_THAN_COMMAS.search(line) and len(cells := line.split(",")) == len(attributes):
        return cells
    tokens = _tokens(line)
    if "{" in tokens[1:]:
        raise GaintreeError(
            f"Line {number} has a weight in braces. Put weights in a column, and give --weight."
        )
    if tokens[0] == "{" and tokens[-1] == "}":
        return _read_sparse(number, [token for token in tokens[1:-1] if token != ","], attributes)
    cells = _values(tokens)
    if len(cells) < len(attributes) or any(cells[len(attributes) :]):
        raise GaintreeError(
            f"Line {number} has {len(cells)} values, and {len(attributes)} attributes are declared. "
            "Give one value for each, with ? for a missing one."
        )
    return cells[: len(attributes)]


def _read_sparse(number: int, tokens: Sequence[str], attributes: Sequence[_Attribute]) -> list[str]:
    """What a sparse row leaves out is 0, or the first declared value."""
    cells = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    try:
        for place, value in zip(tokens[::2], tokens[1::2], strict=True):
            cells[range(len(cells)).index(int(place))] = _unquoted(value)
    except ValueError:
        raise GaintreeError(f"Line {number} is not a sparse row. Write it as {{INDEX VALUE, …}}.") from None
    return cells
