"""SQL's literals, and the expressions that turn a table's cells into what the tree tests."""

from collections.abc import Iterable
from itertools import product

from gaintree.export.rules import cell_rules
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.wording.formatting import exact

BLANK_MOMENT = "0000-00-00 00:00:00.000000"
"""Dates are compared as text, padded to this length, because engines share no date functions."""


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def reference(column: Column) -> str:
    """A column's name within the query. SQLite renames a subquery's columns called true or false."""
    return identifier(column.name + " (column)" * (column.name.lower() in ("true", "false")))


def texts(values: Iterable[str]) -> str:
    return f"({', '.join(map(text, values))})"


def double(value: float) -> str:
    """With an exponent, so that no engine reads it as a decimal and rounds it to fit its neighbours."""
    digits = exact(value)
    return digits if "e" in digits else f"{digits}e0"


def threshold(value: float, column: Column) -> str:
    """As a literal that stands alone."""
    shown = exact(value, column.kind)
    if column.kind == "number":
        return shown if len(shown) <= 15 else double(value)
    return text(shown if column.kind == "date" else shown + BLANK_MOMENT[len(shown) :])


def typed(column: Column) -> str:
    """The first step: numbers as they are, and all else as trimmed text."""
    cell = f"t.{reference(column)}"
    return cell if column.kind == "number" else f"TRIM(CAST({cell} AS TEXT))"


def cleaned(record: Record, column: Column, common_markers: set[str]) -> str:
    """The second step: NULL for what is missing, and the value as the tree knows it."""
    cell = reference(column)
    if column.ordered:
        return _number(cell, column) if column.kind == "number" else _moment(cell, column)
    cases = [f"WHEN {cell} IN (SELECT marker FROM missing) THEN NULL"]
    if own := cell_rules.missing_markers(column) - common_markers:
        cases.append(f"WHEN {cell} IN {texts(sorted(own))} THEN NULL")
    for subject, spellings in (
        (cell, cell_rules.spellings(column)),
        (f"LOWER({cell})", cell_rules.folded(record, column)),
    ):
        cases += [
            f"WHEN {subject} = {text(form)} THEN {text(category)}" for form, category in spellings.items()
        ]
    return _case([*cases, f"ELSE {cell}"], 2)


def _case(parts: list[str], on_one_line: int = 1) -> str:
    return ("\n      " if len(parts) > on_one_line else " ").join(["CASE", *parts]) + " END"


def _number(cell: str, column: Column) -> str:
    spelled = f"CAST({cell} AS TEXT)"
    cases = [
        f"WHEN TRIM({spelled}) IN {texts(own)} THEN NULL" for own in [cell_rules.own_markers(column)] if own
    ]
    if column.notation == "comma" or column.unit:
        marks = {".": "", ",": "."} if column.notation == "comma" else {",": ""}
        bare = _replaced(spelled, {column.unit or " ": "", " ": ""} | marks)
        is_text = f"LOWER(TYPEOF({cell})) IN ('text', 'varchar')"
        cases.append(f"WHEN {is_text} AND {bare} GLOB '*[0-9]'\n      THEN CAST({bare} AS DOUBLE)")
    elif column.notation:
        bare = _replaced(spelled, {",": "", " ": ""})
        cases.append(f"WHEN {spelled} GLOB '*[0-9][, ][0-9]*'\n      THEN CAST({bare} AS DOUBLE)")
    cases.append(f"WHEN TRIM({spelled}, ' .') GLOB '*[0-9]' THEN CAST({cell} AS DOUBLE)")
    return _case([*cases, f"ELSE CASE LOWER(TRIM({spelled})) WHEN 'true' THEN 1 WHEN 'false' THEN 0 END"])


def _replaced(expression: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        expression = f"REPLACE({expression}, {text(old)}, {text(new)})"
    return expression


def _moment(cell: str, column: Column) -> str:
    """ISO 8601 as it is; the table's own order by the place of each part, with or without leading zeros."""
    order = column.notation if column.notation in ("dmy", "mdy") else "ymd"
    dashed = f"REPLACE(REPLACE({cell}, '/', '-'), '.', '-')"
    cases = [
        f"WHEN {cell} LIKE '____-__-__%' THEN {_whole_moment(cell, column, f'SUBSTR({cell}, 1, 10)', 11)}"
    ]
    for day, month in product((2, 1), repeat=2) if column.notation else ():
        widths, parts, place = {"y": 4, "m": month, "d": day}, {}, 1
        for part in order:
            parts[part] = "'0' || " * (widths[part] == 1) + f"SUBSTR({cell}, {place}, {widths[part]})"
            place += widths[part] + 1
        pattern = "-".join("_" * widths[part] for part in order)
        date = " || '-' || ".join(parts[part] for part in "ymd")
        cases.append(
            f"WHEN {dashed} || ' ' LIKE '{pattern} %' THEN {_whole_moment(cell, column, date, place - 1)}"
        )
    return _case(cases)


def _whole_moment(cell: str, column: Column, date: str, time_at: int) -> str:
    if column.kind == "date":
        # Nothing is left of midnight; any later time sorts after the bare date.
        return f"{date} || RTRIM(SUBSTR({cell}, {time_at + 1}), '0:.Z')"
    time = f"RTRIM(SUBSTR({cell}, {time_at + 1}), 'Z')"
    padded = f"{time} || SUBSTR('{BLANK_MOMENT[11:]}', LENGTH({time}) + 1)"
    return f"{date} || ' ' || SUBSTR({padded}, 1, 15)"
