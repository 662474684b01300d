"""Whether the first row holds names, and what the columns are called when it does not."""

from collections.abc import Callable, Sequence

from gaintree.errors import GaintreeError
from gaintree.model.options import ReadOptions
from gaintree.model.schema import Schema
from gaintree.table.dates import is_date
from gaintree.table.markers import is_marker
from gaintree.table.numbers import is_number
from gaintree.table.spelling import name_key

Rows = Sequence[Sequence[str]]
_COLUMNS = 60
"""Enough to judge by."""


def has_header(first: Sequence[str], below: Rows, options: ReadOptions, schema: Schema | None) -> bool:
    keys = {name_key(cell) for cell in first}
    if schema and {name_key(name) for name in schema.names} <= keys:
        return True
    if options.header is not None:
        return options.header
    if given := given_names(options):
        return 2 * len(keys.intersection(map(name_key, given))) > len(given) or _is_plainly_header(
            first, below
        )
    if schema:
        if keys.intersection(map(name_key, schema.names)):
            return True
        return schema.header or _is_plainly_header(first, below)
    for_header, for_data = _votes(first, below)
    named = options.target is not None and name_key(options.target) in keys
    return named or for_header >= for_data


def looks_like_header(first: Sequence[str], below: Rows) -> bool:
    for_header, for_data = _votes(first, below)
    return for_header > for_data


def _is_plainly_header(first: Sequence[str], below: Rows) -> bool:
    for_header, for_data = _votes(first, below)
    return for_header >= _COLUMNS or (for_header >= 2 and not for_data and len(below) >= 8)


def _is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


def _votes(first: Sequence[str], below: Rows) -> tuple[int, int]:
    """How many columns say that the first row is names, and how many that it is data.

    Words above a column of numbers outweigh everything else.
    """
    rows = [row for row in below if len(row) >= len(first) or not first[-1].strip()]
    others = [row for row in rows if row != first]
    if len(first) > 2 and len(others) >= 4 * (len(rows) - len(others)):
        rows = others  # The copies may be the header of a file that was joined on.
    counted = [cell.strip() for cell in first if cell.strip()]
    if len(counted) > 2 and counted == [str(place) for place in range(len(counted))]:
        return _COLUMNS, 0  # What pandas writes for an array.
    for_header = for_data = 0
    for place in {*range(min(len(first), _COLUMNS - 2)), len(first) - 1}:
        top = name_key(first[place])
        cells = [name_key(row[place]) for row in rows if place < len(row)]
        known = [cell for cell in cells if not is_marker(cell)]
        distinct = set(known)
        if not top or not known:
            continue
        if top in cells:
            for_data += 1
        elif all(map(_is_value, distinct)):
            if _is_value(top) or is_marker(top):
                for_data += 1
            else:
                for_header += _COLUMNS
        elif 2 * len(distinct) <= len(known):
            for_header += 1
    return for_header, for_data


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
