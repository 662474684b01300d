"""Reads Weka's ARFF format, dense or sparse, with its declared types and order of values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.table.cells import Cells, Numbers, from_strings
from gaintree.table.raw_table import RawTable, from_text, from_text_columns
from gaintree.table.values.numbers import is_number
from gaintree.table.values.spelling import tidy

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_MORE_THAN_COMMAS = re.compile(r"""[\s'"{}%]""")
_LEADING_ZEROS = re.compile(r"^0+(?=\d)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    values: tuple[str, ...] = ()


def read_arff(text: str) -> RawTable:
    numbered = ((number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1))
    lines = ((number, line) for number, line in numbered if line and not line.startswith("%"))
    attributes = _read_declarations(lines)
    rows = {number: _read_row(number, line, attributes) for number, line in lines}
    columns: list[Sequence[str]] = list(zip(*rows.values(), strict=True)) or [()] * len(attributes)
    names = [attribute.name for attribute in attributes]
    table = from_text_columns(names, columns, lines=list(rows), provenance=Provenance(format="arff"))

    def load(place: int) -> Cells:
        attribute, column = attributes[place], columns[place]
        if attribute.type in _NUMERIC:
            cells = from_text([_LEADING_ZEROS.sub("", cell) if cell[:1] == "0" else cell for cell in column])
        else:
            cells = replace(
                from_strings(column), categorical=attribute.type != "date", order=attribute.values
            )
        # Plain numbers need no look at each, unless something but ? or nothing was taken for missing.
        if not isinstance(cells, Numbers) or np.isnan(cells.values).sum() > column.count("?") + column.count(
            ""
        ):
            _check_values(table, attribute, column)
        return cells

    return replace(table, load=load)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _values(tokens: Sequence[str]) -> list[str]:
    """Parted by commas or, where there are none, by blanks."""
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
        name, kind = _unquoted(match[1]), tokens[0].lower()
        if kind == "{" and tokens[-1] == "}":
            attributes.append(_Attribute(name, "nominal", tuple(map(tidy, _values(tokens[1:-1])))))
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


def _check_values(table: RawTable, attribute: _Attribute, column: Sequence[str]) -> None:
    declared = set(attribute.values)
    for cell in dict.fromkeys(column):
        if cell in ("?", ""):
            continue
        if attribute.type == "nominal" and tidy(cell) not in declared:
            problem = "is not among the declared values. Correct it, or declare it."
        elif attribute.type in _NUMERIC and not is_number(cell):
            problem = "is not a number, as declared. Correct it, or write ? for a missing value."
        else:
            continue
        raise table.fault(column.index(cell), attribute.name, cell, problem)
