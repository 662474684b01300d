"""The SQL that reads a number, a date or a time from text, as `model/parsing` does in Python.

It runs in SQLite and DuckDB. They share no regular expressions and no date functions, so a cell is taken
apart with TRIM, INSTR and SUBSTR, in a few steps. A step maps names to expressions, which may use the results
of earlier steps. The last step gives the column's value: NULL if the cell is missing, and UNREADABLE if it
cannot be read.
"""

from collections.abc import Mapping
from string import ascii_lowercase

from gaintree.export.rules.sql_text import case, double
from gaintree.model.parsing.date_text import MONTH_NAMES
from gaintree.model.parsing.missing_text import marker_numbers
from gaintree.model.parsing.number_text import singular
from gaintree.model.parsing.typography import plain
from gaintree.model.schema import Column
from gaintree.model.sql_dialects import PORTABLE, UNREADABLE

Step = dict[str, str]

text, texts = PORTABLE.text, PORTABLE.texts
_APOSTROPHE = "'"
_DIGITS = "'0123456789'"
_NOT_DIGITS = f"'{ascii_lowercase} ,./-年月日号'"


class Parts:
    """The names of one column's intermediate results: `parts.hour` is "arrival: hour"."""

    def __init__(self, column: Column) -> None:
        self._name, self.value = column.name, PORTABLE.cell_name(column.name)

    def __getattr__(self, part: str) -> str:
        return PORTABLE.identifier(f"{self._name}: {part}")


def text_steps(column: Column, cell: str) -> list[Step]:
    parts = Parts(column)
    # Models of format 1 did not record their symbols, and a Unicode minus is the commonest.
    symbols = {symbol: plain(f"a{symbol}a")[1:-1] for symbol in sorted({*column.symbols, "−"})}
    spelled = f"TRIM({_replaced(f'CAST({cell} AS TEXT)', symbols)})"
    if column.kind == "number":
        return _carrying(_number_steps(column, parts, cell, spelled))
    # A negative duration in gaintree's own CSV has an apostrophe in front.
    first = {parts.text: f"LOWER(LTRIM({spelled}, {text(_APOSTROPHE)}))"}
    rest = _time_steps(column, parts) if column.kind in ("time", "duration") else _date_steps(column, parts)
    return _carrying([first, *rest])


def _carrying(steps: list[Step]) -> list[Step]:
    """Each step also passes on the earlier results that a later step uses."""
    carried: list[Step] = [{}]
    for place, step in enumerate(steps):
        later = " ".join(expression for each in steps[place + 1 :] for expression in each.values())
        carried.append({name: name for name in carried[-1] if name in later} | step)
    return carried[1:]


def _is_missing(column: Column, cell: str) -> str:
    tests = [
        f"LOWER({cell}) IN (SELECT marker FROM number_markers)",
        f"{cell} LIKE '#%' AND NOT {cell} GLOB '#[0-9]*'",
    ]
    if listed := {plain(form) for marker in column.missing for form in (marker, marker.lower())}:
        tests.append(f"{cell} IN {texts(sorted(listed))}")
    return " OR ".join([f"{cell} IS NULL", *tests])


def _number_steps(column: Column, parts: Parts, cell: str, spelled: str) -> list[Step]:
    mark, group = (",", ".") if column.notation == "comma" else (".", ",")
    unit = singular(column.unit)
    noise = dict.fromkeys(filter(None, [column.unit, unit, " ", "'"]), "")
    unsigned = f"TRIM({parts.bare}, '+-()')"
    # A thousands separator comes before three digits, and not after the decimal mark or a lone 0.
    misplaced = f"{unsigned} LIKE '%{group}%'"
    if column.notation:
        misplaced += (
            f" AND ({unsigned} LIKE '0{group}%' OR {unsigned} LIKE '%{mark}%{group}%'\n"
            f"        OR NOT {unsigned} || '{mark}' GLOB '*{group}[0-9][0-9][0-9][{mark}eE]*')"
        )
    exponent = f"LTRIM({parts.digits}, '0123456789.')"
    is_number = (
        f"{parts.digits} GLOB '*[0-9]*' AND {parts.digits} NOT LIKE '%.%.%'\n"
        f"        AND ({exponent} = '' OR {exponent} GLOB '[eE]*[0-9]')"
    )
    sign = f"CASE WHEN SUBSTR({parts.bare}, 1, 1) IN ('-', '(') THEN -1 ELSE 1 END"
    value = case(
        f"WHEN {parts.bare} IS NULL THEN {parts.cast}",
        f"WHEN {is_number}",
        f"  THEN CAST({parts.digits} AS DOUBLE) * {sign}",
        f"WHEN LOWER({parts.bare}) = 'true' THEN 1",
        f"WHEN LOWER({parts.bare}) IN ('false', '-') THEN 0",
        f"ELSE {UNREADABLE}",
    )
    digits = _replaced(unsigned, {".": "", ",": "."} if mark == "," else {",": ""})
    steps = [
        _first_number_step(parts, cell, spelled, mark),
        {
            parts.bare: case(
                f"WHEN {parts.cast} IS NOT NULL THEN NULL",
                f"WHEN {_is_missing(column, parts.text)}",
                f"THEN NULL ELSE {_replaced(parts.text, noise)}",
            )
        },
        {parts.digits: case(f"WHEN {misplaced} THEN ''", f"ELSE {digits}")},
    ]
    without_unit = f"INSTR({parts.text}, {text(unit)}) = 0 AND " if unit else ""
    exceptions = [
        f"WHEN {without_unit}{parts.number} = {double(marker)} THEN NULL"
        for marker in sorted(marker_numbers(column.missing))
    ]
    if unit == "%":
        exceptions.append(
            f"WHEN {without_unit}ABS({parts.number}) < 1 AND {parts.number} <> 0 THEN {UNREADABLE}"
        )
    if not exceptions:
        return [*steps, {parts.value: value}]
    return [*steps, {parts.number: value}, {parts.value: case(*exceptions, f"ELSE {parts.number}")}]


def _first_number_step(parts: Parts, cell: str, spelled: str, mark: str) -> Step:
    """A typed number, or plain digits, is cast and needs no further step. Any other cell goes on as text."""
    # The CASE keeps DuckDB from skipping the comparison for NaN; see `DUCKDB.number`.
    is_typed = (
        f"TYPEOF({cell}) NOT IN ('text', 'VARCHAR') AND TYPEOF({cell}) NOT LIKE 'ENUM%'\n"
        f"        AND ABS(CASE WHEN {cell} IS NULL THEN 1e308 ELSE CAST({cell} AS DOUBLE) END) < 1e308"
    )
    written, allowed = f"CAST({cell} AS TEXT)", texts(["", "."] if mark == "." else [""])
    is_plain = f"{written} GLOB '*[0-9]' AND TRIM({written}, {_DIGITS}) IN {allowed}"
    return {
        parts.text: case(f"WHEN {is_typed} THEN NULL", f"ELSE {spelled}"),
        parts.cast: case(*(f"WHEN {test} THEN CAST({cell} AS DOUBLE)" for test in (is_typed, is_plain))),
    }


def _date_steps(column: Column, parts: Parts) -> list[Step]:
    """Splits the text at its first colon, then the date into its numbers, and counts the days since 1970."""
    timed = f"{parts.text} || ' 0:00'"
    months = (
        f"WHEN {parts.before} LIKE '%{name[:3]}%' THEN {number}"
        for number, name in enumerate(MONTH_NAMES.split(), 1)
    )
    date = parts.date
    first, middle, last = map(_integer, (parts.first, parts.middle, parts.last))
    year_first = f"LENGTH({parts.first}) = 4"
    if column.notation == "ymd":
        year_first += f" OR {parts.named} IS NULL AND LENGTH({parts.last}) = 2"
    by_order = {"mdy": (first, middle), "dmy": (middle, first)}
    month, day = by_order.get(
        column.notation or "", (f"CASE WHEN {first} = {middle} THEN {first} END", first)
    )
    year = (
        f"({parts.year} + CASE WHEN {parts.year} < 69 THEN 2000 WHEN {parts.year} < 100 THEN 1900 ELSE 0 END)"
    )
    # `years` counts years that start on 1 March, so that a leap day is the last day of its year.
    years = parts.years
    days = (
        f"365 * {years} + {_divided(years, 4)} - {_divided(years, 100)} + {_divided(years, 400)}\n        "
        f"+ {_divided(f'(153 * (({parts.month} + 9) % 12) + 2)', 5)} + {parts.day} - 719469"
    )
    offset = _integer(f"REPLACE(SUBSTR({parts.zone}, 2), ':', '')")
    offset_minutes = (
        f"CASE WHEN {parts.zone} LIKE '-%' THEN -1 ELSE 1 END * CASE WHEN LENGTH({parts.zone}) <= 3 "
        f"THEN 60 * {offset}\n      ELSE {offset} - 40 * {_divided(offset, 100)} END"
    )
    last_day = _integer(f"SUBSTR('312931303130313130313031', 2 * {parts.month} - 1, 2)")
    seconds = f"(86400e0 * ({days}) + {parts.clock})"
    return [
        {
            parts.before: case(
                f"WHEN {_is_missing(column, parts.text)}",
                f"THEN NULL ELSE SUBSTR({timed}, 1, INSTR({timed}, ':') - 1)",
            ),
            parts.after: _after_colon(parts.text),
        },
        {
            parts.date: f"TRIM(RTRIM({parts.before}, {_DIGITS}), {_NOT_DIGITS})",
            parts.named: case(*months),
            parts.zone: f"LTRIM(LTRIM({parts.after}, '0123456789:.,'), ' apmzutcg')",
        },
        {
            parts.first: _leading(date, _DIGITS),
            parts.middle: _leading(f"LTRIM(LTRIM({date}, {_DIGITS}), {_NOT_DIGITS})", _DIGITS),
            parts.last: _trailing_digits(date),
            parts.clock: f"{_clock(parts)}\n      - 60 * {offset_minutes}",
        },
        {
            parts.year: f"CASE WHEN {year_first} THEN {first} ELSE {last} END",
            parts.month: f"COALESCE({parts.named}, CASE WHEN {year_first} THEN {middle} ELSE {month} END)",
            parts.day: case(
                f"WHEN {year_first} THEN {last}", f"WHEN {parts.named} > 0 THEN {first}", f"ELSE {day}"
            ),
        },
        {parts.years: f"{year} - CASE WHEN {parts.month} < 3 THEN 1 ELSE 0 END"},
        {
            parts.value: case(
                f"WHEN {parts.before} IS NULL THEN NULL",
                f"WHEN {parts.month} BETWEEN 1 AND 12 AND {parts.day} BETWEEN 1 AND {last_day}",
                f"  THEN {seconds} / 86400" if column.kind == "date" else f"  THEN {seconds}",
                f"ELSE {UNREADABLE}",
            )
        },
    ]


def _time_steps(column: Column, parts: Parts) -> list[Step]:
    """Splits the text at its first colon. What stands before the hour may be a sign or a number of days."""
    prefix = f"RTRIM({parts.before}, {_DIGITS})"
    days = f"CAST(SUBSTR({parts.before}, 1, INSTR({parts.before}, ' ') - 1) AS INTEGER)"
    clock = f"CASE WHEN {prefix} LIKE '%-' THEN -1 ELSE 1 END * ({_clock(parts)})"
    return [
        {
            parts.before: case(
                f"WHEN {_is_missing(column, parts.text)} THEN NULL",
                f"WHEN {parts.text} LIKE '%:%' THEN SUBSTR({parts.text}, 1, INSTR({parts.text}, ':') - 1)",
                f"WHEN {parts.text} LIKE '%day%' THEN {parts.text} || ' 0'",
                f"WHEN {parts.text} LIKE '%m%' OR {parts.text} LIKE '%午%'",
                f"  THEN RTRIM({parts.text}, ' apm.上下午')",
                "ELSE ''",
            ),
            parts.after: _after_colon(parts.text),
        },
        {
            parts.value: case(
                f"WHEN {parts.before} IS NULL THEN NULL",
                f"WHEN {prefix} GLOB '*[0-9] day*' THEN 86400e0 * {days} + {clock}",
                f"WHEN TRIM({prefix}, ' +-上下午') = '' AND {prefix} <> {parts.before} THEN {clock}",
                f"ELSE {UNREADABLE}",
            )
        },
    ]


def _clock(parts: Parts) -> str:
    """The seconds in a time whose hour ends `before`, and whose minutes and seconds begin `after`."""
    hour = _integer(_trailing_digits(parts.before))
    half = _replaced(parts.text, {".": "", "上午": "am", "下午": "pm"})
    seconds = f"REPLACE(SUBSTR({_leading(parts.after, text('0123456789:.,'))}, 4), ',', '.')"
    return (
        f"3600e0 * CASE WHEN {half} LIKE '%pm%' THEN {hour} % 12 + 12\n"
        f"        WHEN {half} LIKE '%am%' THEN {hour} % 12\n        ELSE {hour} END\n"
        f"      + 60 * {_integer(_leading(parts.after, _DIGITS))} + CAST('0' || {seconds} AS DOUBLE)"
    )


def _after_colon(cell: str) -> str:
    return f"CASE WHEN {cell} LIKE '%:%' THEN SUBSTR({cell}, INSTR({cell}, ':') + 1) ELSE '' END"


def _leading(cell: str, characters: str) -> str:
    return f"SUBSTR({cell}, 1, LENGTH({cell}) - LENGTH(LTRIM({cell}, {characters})))"


def _trailing_digits(cell: str) -> str:
    return f"SUBSTR({cell}, LENGTH(RTRIM({cell}, {_DIGITS})) + 1)"


def _integer(digits: str) -> str:
    return f"CAST('0' || {digits} AS BIGINT)"


def _divided(number: str, by: int) -> str:
    """Rounded down. `/` rounds whole numbers in SQLite, but not in DuckDB."""
    return f"({number} - {number} % {by}) / {by}"


def _replaced(expression: str, changes: Mapping[str, str]) -> str:
    for old, new in changes.items():
        expression = f"REPLACE({expression}, {text(old)}, {text(new)})"
    return expression
