"""Whether the first row holds names, and what the columns are called when it does not."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.values.dates import is_date
from gaintree.table.values.markers import ANSWERS, is_marker
from gaintree.table.values.numbers import is_number, read_number
from gaintree.table.values.spelling import name_key

Rows = Sequence[Sequence[str]]
_COLUMNS = 60
"""Enough to judge by."""
_ENOUGH = 8
"""Rows in which a word of the first row would be likely to recur, if that row were data."""
_DECISIVE = 1000
_TARGETS = {"class", "label", "target", "outcome", "result", "类别", "标签"}


class Votes(NamedTuple):
    """How strongly the columns say that a row is names, and that it is data."""

    header: int
    data: int

    @property
    def plainly_header(self) -> bool:
        return self.header >= _DECISIVE


def has_header(
    first: Sequence[str], below: Rows, options: ReadOptions, schema: Schema | None, notices: list[Notice]
) -> bool:
    keys = {name_key(cell) for cell in first}
    if schema and {name_key(name) for name in schema.names} <= keys:
        return True
    if options.header is not None:
        return options.header
    votes = vote(first, below)
    plain = votes.plainly_header or (votes.header > 2 and not votes.data and len(below) >= _ENOUGH)
    if given := given_names(options):
        return plain or 2 * len(keys.intersection(map(name_key, given))) > len(given)
    if schema:
        return plain or schema.header or not keys.isdisjoint(map(name_key, schema.names))
    if options.target is not None and name_key(options.target) in keys:
        return True
    if votes.header < votes.data:
        return False
    unproven = not votes.header or (len(below) < _ENOUGH and not votes.plainly_header)
    if unproven or votes.data >= len(first) / 4:
        notices.append(Notice("header"))
    return True


def _is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


def vote(first: Sequence[str], below: Rows) -> Votes:
    """A name is seldom a value of its own column, and a value is still more seldom alone of its kind."""
    tops = [cell.strip() for cell in first]
    if len(filled := list(filter(None, tops))) > 2 and filled == list(map(str, range(len(filled)))):
        return Votes(_DECISIVE, 1)  # What pandas writes for an array.
    rows = [row for row in below if len(row) >= len(first) or not tops[-1]]
    others = [row for row in rows if row != first]
    # A few copies of the row may be the headers of files that were joined on.
    copied = len(rows) > len(others) and not (
        len(first) > 2 and rows[0] != first and len(others) >= 8 * (len(rows) - len(others))
    )
    numbers = [read_number(top)[0] for top in tops[:_COLUMNS] if is_number(top)]
    rising = len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))  # Years or wavelengths.
    header, data = 0, int(rising)
    last = len(tops) - 1
    for place in {*range(min(last, _COLUMNS)), last}:
        top = tops[place]
        cells = [row[place].strip() for row in others if place < len(row)]
        known = [cell for cell in cells if not is_marker(cell)]
        numeric = bool(known) and all(map(_is_value, set(known)))
        if not top or (rising and place < last and is_number(top)):
            continue
        if numeric and not (_is_value(top) or is_marker(top)):
            header += _DECISIVE
        elif numeric or copied or top in cells:
            data += 3 if numeric and not top.isdigit() else 1
        elif known and len(top) > 1 and all(cell.lower() in ANSWERS for cell in (top, *known)):
            data += 1
        elif known and place == last and top.lower() in _TARGETS:
            header += _DECISIVE
        elif known and 2 * len(set(known)) <= len(known) and not is_marker(top):
            header += 3 if place == last else 2
    return Votes(header, data)


def given_names(options: ReadOptions) -> list[str]:
    names = options.names
    return [name.strip() for name in (names[0].split(",") if len(names) == 1 else names)]


def are_replaced(names: Sequence[str], options: ReadOptions, schema: Schema | None) -> bool:
    """--names replaces a table's own names, unless those are the ones that a model needs."""
    return bool(options.names) and not (schema and set(schema.names) <= {name.strip() for name in names})


def known_names(width: int, options: ReadOptions, schema: Schema | None) -> list[str] | None:
    """From --names or from the model's training table, with or without the target, if that many fit."""
    choices = [given_names(options)]
    if schema:
        choices += [list(schema.positions)]
        choices += [[name for name in names if name != schema.target.name] for names in choices]
        choices += [schema.names, [*schema.names, schema.target.name]]
    return next((names for names in choices if len(names) == width), None)


def names_without_header(
    width: int, options: ReadOptions, schema: Schema | None, default: Callable[[int], str]
) -> list[str]:
    if names := known_names(width, options, schema):
        return names
    if given := given_names(options):
        raise GaintreeError(
            f"--names lists {len(given)} names, and the table has {width} columns. Name each."
        )
    if schema:
        raise GaintreeError(
            f"The table has {width} unnamed columns, and the model has {len(schema.names)} attributes. "
            "Add a header, or name the columns with --names."
        )
    return [default(place) for place in range(width)]
