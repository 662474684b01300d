"""Reads JSON and JSON Lines."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.table import limits
from gaintree.table.formats.frames import from_memory
from gaintree.table.layout.arrange import arrange
from gaintree.table.layout.grid import ValueGrid
from gaintree.table.raw_table import RawTable, Request, column_names

_NOT_BLANK = re.compile(r"\S")
_SHAPE = 'Save a list of objects, one per row, as in [{"a": 1, "b": "x"}].'


def read_json(text: str, name: str, request: Request) -> RawTable:
    documents, lines = _documents(text, name)
    rows = _unwrapped(documents[0]) if len(documents) == 1 else documents
    if not isinstance(rows, list | dict):
        raise GaintreeError(f"{name} does not hold a table. {_SHAPE}")
    if isinstance(rows, list) and rows and all(isinstance(row, list) for row in rows):
        flat = [[json.dumps(c) if isinstance(c, list | dict) else c for c in row] for row in rows]
        return arrange(ValueGrid(flat), request).noting(format="json")
    if isinstance(rows, list) and not all(isinstance(row, dict) for row in rows):
        raise GaintreeError(f"{name} has an entry that is not a row. {_SHAPE}")
    table = from_memory([_flattened(row) for row in rows] if isinstance(rows, list) else rows, request)
    if len(documents) == 1:
        return table.noting(format="json")
    return replace(table, lines=lines).noting(format="jsonl")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise GaintreeError(f"A JSON object has the key {key!r} twice. Rename one.")
    return members


def _documents(text: str, name: str) -> tuple[list[Any], list[int]]:
    """The JSON values that follow one another in the text, and the line that each starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    documents, lines = [], []
    line, start, end = 1, 0, 0
    try:
        while found := _NOT_BLANK.search(text, end):
            begin = found.start()
            line, start = line + text.count("\n", start, begin), begin
            document, end = decoder.raw_decode(text, begin)
            documents.append(document)
            lines.append(line)
    except json.JSONDecodeError as error:
        raise GaintreeError(
            f"Line {error.lineno} of {name} is not valid JSON: {error.msg}. Correct it."
        ) from None
    except GaintreeError:
        raise
    except (RecursionError, ValueError):
        raise GaintreeError(f"{name} is nested too deeply or has an overlong number. {_SHAPE}") from None
    return documents, lines


def _unwrapped(document: Any) -> Any:
    """The rows or columns within the wrappers that pandas and web services write."""
    if not isinstance(document, dict):
        return document
    columns, data = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        if data and all(len(row) == len(columns) for row in data):
            return dict(zip(column_names(columns), map(list, zip(*data, strict=True)), strict=False))
        return [columns, *data]
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in document) and not all(key.isdigit() for key in parts[0]):
            return parts
        index = dict.fromkeys(key for part in parts for key in part)
        limits.check_density(len(index) * len(parts), sum(map(len, parts)))
        return {name: [part.get(key) for key in index] for name, part in document.items()}
    return document


def _flattened(row: dict[str, Any]) -> dict[str, Any]:
    """An object within a row gives columns such as "address.city"."""
    while dict in map(type, row.values()):
        pairs = []
        for key, cell in row.items():
            if type(cell) is dict:
                pairs += [(f"{key}.{inner_key}", inner) for inner_key, inner in cell.items()]
            else:
                pairs.append((key, cell))
        row = _object(pairs)
    return row
