"""Whether the first row holds names, and what the columns are called when it does not."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from gaintree.errors import GaintreeError
from gaintree.model.parsing.missing_text import is_marker
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.raw_table import Request, column_names, default_name
from gaintree.table.values.dates import is_date
from gaintree.table.values.markers import ANSWERS
from gaintree.table.values.numbers import is_number, read_number
from gaintree.table.values.spelling import list_items, name_key

Rows = Sequence[Sequence[str]]
_COLUMNS = 60
"""The most columns that vote."""
_ENOUGH = 8
"""Rows in which a word of the first row would be likely to recur, if that row were data."""
_DECISIVE = 1000
_TARGETS = {"class", "label", "target", "outcome", "result", "类别", "标签"}


class Votes(Struct, frozen=True):
    """How strongly the columns say that a row is names, and that it is data."""

    header: int
    data: int

    @property
    def plainly_header(self) -> bool:
        return self.header >= _DECISIVE


def has_header(first: Sequence[str], below: Rows, request: Request, notices: list[Notice]) -> bool:
    options, schema = request.options, request.schema
    keys = {name_key(cell) for cell in first}
    if schema and {name_key(name) for name in schema.names} <= keys:
        return True
    if options.header is not None:
        return options.header
    votes = vote(first, below)
    likely = votes.header > 2 and not votes.data and len(below) >= _ENOUGH
    if schema and any(not set(first).isdisjoint(column.categories) for column in schema.attributes):
        likely = False
    certain = votes.plainly_header or likely
    if given := given_names(options):
        return certain or 2 * len(keys.intersection(map(name_key, given))) > len(given)
    if schema:
        return certain or schema.header or not keys.isdisjoint(map(name_key, schema.names))
    if options.target is not None and name_key(options.target) in keys:
        return True
    if votes.header < votes.data:
        return False
    unproven = not votes.header or (len(below) < _ENOUGH and not votes.plainly_header)
    if unproven or votes.data >= len(first) / 4:
        notices.append(Notice("header"))
    return True


def bare(cells: Sequence[str]) -> list[str]:
    """Without blanks around them, or the byte-order mark that a joined file begins with."""
    return [cell.strip().removeprefix("\ufeff") for cell in cells]


def _is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


def vote(first: Sequence[str], below: Rows) -> Votes:
    """Each column compares its first cell with the cells below it, and votes for names or for data."""
    tops = bare(first)
    filled = list(filter(None, tops))
    if len(filled) > 2 and filled == list(map(str, range(len(filled)))):
        return Votes(_DECISIVE, 1)  # pandas names the columns of an array 0, 1, 2 and so on.
    rows = [bare(row) for row in below if len(row) >= len(first) or not tops[-1]]
    others = [row for row in rows if row != tops]
    copies = len(rows) - len(others)
    # A few copies of the first row may be the headers of joined files. Otherwise they show that it is data.
    joined = len(first) > 2 and bool(rows) and rows[0] != tops and len(others) >= 8 * copies
    recurs = copies > 0 and not joined
    # Rising numbers, such as years or wavelengths, may be names.
    numbers = [read_number(top)[0] for top in tops[:_COLUMNS] if is_number(top)]
    rising = len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))
    votes = [Votes(0, int(rising))]
    last = len(tops) - 1
    for place in {*range(min(last, _COLUMNS)), last}:
        if tops[place] and not (rising and place < last and is_number(tops[place])):
            cells = [row[place] for row in others if place < len(row)]
            votes.append(_column_vote(tops[place], cells, is_last=place == last, row_recurs=recurs))
    return Votes(sum(each.header for each in votes), sum(each.data for each in votes))


def _column_vote(top: str, cells: Sequence[str], *, is_last: bool, row_recurs: bool) -> Votes:
    known = [cell for cell in cells if not is_marker(cell)]
    if known and all(map(_is_value, set(known))):
        if not (_is_value(top) or is_marker(top)):
            return Votes(_DECISIVE, 0)
        # A whole number is sometimes a name; a fraction hardly ever.
        return Votes(0, 1 if top.isdigit() else 3)
    if row_recurs or top in cells:
        return Votes(0, 1)
    if not known:
        return Votes(0, 0)
    if len(top) > 1 and all(cell.lower() in ANSWERS for cell in (top, *known)):
        return Votes(0, 1)
    if is_last and top.lower() in _TARGETS:
        return Votes(_DECISIVE, 0)
    if 2 * len(set(known)) <= len(known) and not is_marker(top):  # The other values recur, and this does not.
        return Votes(3 if is_last else 2, 0)
    return Votes(0, 0)


def given_names(options: ReadOptions) -> list[str]:
    names = options.names
    return list_items(names[0]) if len(names) == 1 else [name.strip() for name in names]


def are_replaced(names: Sequence[str], options: ReadOptions, schema: Schema | None) -> bool:
    """--names replaces a table's own names, unless those are the ones that a model needs."""
    return bool(options.names) and not (schema and set(schema.names) <= {name.strip() for name in names})


def final_names(own: Iterable[Any], request: Request) -> list[str]:
    """The names of a source that always has its own, unless --names replaces them."""
    names = column_names(own)
    if are_replaced(names, request.options, request.schema):
        return names_without_header(len(names), request.options, request.schema)
    return names


def known_names(width: int, options: ReadOptions, schema: Schema | None) -> list[str] | None:
    """The names of --names or of the model's table, with or without the target, if there are that many."""
    choices = [given_names(options)]
    if schema:
        choices += [list(schema.positions)]
        choices += [[name for name in names if name != schema.target.name] for names in choices]
        choices += [schema.names, [*schema.names, schema.target.name]]
    return next((names for names in choices if len(names) == width), None)


def names_without_header(
    width: int, options: ReadOptions, schema: Schema | None, default: Callable[[int], str] = default_name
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
