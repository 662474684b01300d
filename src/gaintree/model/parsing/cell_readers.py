"""Reads one cell by what a model's schema says about its column. No other cell plays a part.

Each function here takes a column's rules and returns a reader, which takes a cell's tidy text.
"""

import math
from collections.abc import Callable, Collection, Mapping

from gaintree.model.parsing.category_text import matcher, truth_as_digit
from gaintree.model.parsing.date_text import DATE_ORDERS, DAY, parse_date, parse_time, usual_date_order
from gaintree.model.parsing.missing_text import ALWAYS_MISSING, is_marker, marker_numbers, marker_test
from gaintree.model.parsing.number_text import is_currency, parse_number, singular, usual_decimal_mark

AMBIGUOUS_NUMBER = (
    "could hold a decimal mark or a thousands separator. Give --decimal point or --decimal comma."
)
AMBIGUOUS_DATE = "could have the day or the month first. Give --date-order dmy or --date-order mdy."
AMBIGUOUS_SHARE = "could be a share or a percentage. Write it with %, as the training table did."
_CORRECT_IT = "Correct it, or list it under --missing."


class UnreadableCell(ValueError):
    """The message completes a sentence that starts with the cell."""


def category_reader(
    categories: Collection[str],
    missing: Collection[str] = (),
    labels: Mapping[str, str] | None = None,
    spellings: Mapping[str, str] | None = None,
    verbatim: bool = False,
) -> Callable[[str], str | None]:
    """The reader gives the category, None if the cell is missing, or the text itself if it is unseen."""
    known, names, merged = set(categories), labels or {}, spellings or {}
    match, match_code, is_listed = matcher(known, verbatim=verbatim), matcher(names), marker_test(missing)
    always = {""} if verbatim else ALWAYS_MISSING - known.difference(names.values())

    def read(text: str) -> str | None:
        if names and (code := match_code(text)) is not None:
            text = names[code]
        elif text in always or is_listed(text):
            return None
        category = merged.get(text) or match(text)
        if category is None and text == "NA" and not verbatim:
            return None
        return category or text

    return read


def number_reader(
    decimal: str | None = None, unit: str = "", missing: Collection[str] = (), separator: str | None = None
) -> Callable[[str | float], float]:
    """The reader gives NaN if the cell is missing. It also takes a number, which is in no notation.

    `decimal` is None if the training table never showed its decimal mark.
    """
    missing_numbers = marker_numbers(missing)

    def read(cell: str | float) -> float:
        if not isinstance(cell, str):
            value, written_unit = cell, ""
        elif is_marker(cell) or cell in missing:
            return math.nan
        else:
            # One-hot columns are saved as true and false, and fitted as 1 and 0.
            point, comma, written_unit = parse_number(truth_as_digit(cell))
            value = _in_notation(point, comma, decimal, usual_decimal_mark(cell, separator))
        if not written_unit:
            if value in missing_numbers:
                return math.nan
            if unit == "%" and 0 < abs(value) < 1:  # A workbook holds 70% as 0.7.
                raise UnreadableCell(AMBIGUOUS_SHARE)
        elif value and singular(written_unit) != singular(unit) and (unit or not is_currency(written_unit)):
            raise UnreadableCell(
                f"is in {written_unit}, and the model's numbers are not. Write it as the training table did."
            )
        return value

    return read


def _in_notation(point: float, comma: float, decimal: str | None, usual: str | None) -> float:
    if math.isnan(point) and math.isnan(comma):
        raise UnreadableCell(f"is not a number. {_CORRECT_IT}")
    if decimal is None:
        if point == comma or math.isnan(comma):
            return point
        decimal = "comma" if math.isnan(point) else usual
    if decimal is None:
        raise UnreadableCell(AMBIGUOUS_NUMBER)
    value = point if decimal == "point" else comma
    if math.isnan(value):
        other = "comma" if decimal == "point" else "point"
        raise UnreadableCell(
            f"is not a number with a decimal {decimal}, which is how this column is read. "
            f"Correct it, or give --decimal {other} if the whole table is written that way."
        )
    return value


def date_reader(
    order: str | None = None, missing: Collection[str] = (), in_days: bool = False
) -> Callable[[str], float]:
    """The reader gives the seconds or days since 1970, or NaN if the cell is missing.

    `order` is None if the training table never showed whether the day or the month comes first.
    """
    is_listed = marker_test(missing)

    def read(text: str) -> float:
        if is_marker(text) or is_listed(text):
            return math.nan
        orders = zip(DATE_ORDERS, parse_date(text), strict=True)
        readings = {each: seconds for each, seconds in orders if not math.isnan(seconds)}
        if not readings:
            raise UnreadableCell(f"is not a date. {_CORRECT_IT}")
        chosen: str | None = order or next(iter(readings))
        if not order and "dmy" in readings and readings.get("mdy", readings["dmy"]) != readings["dmy"]:
            chosen = usual_date_order(text)
        if chosen is None:
            raise UnreadableCell(AMBIGUOUS_DATE)
        if chosen not in readings:
            raise UnreadableCell(
                f"is not a date in the order {order}, which is how this column is read. "
                "Correct it, or give --date-order."
            )
        return readings[chosen] / DAY if in_days else readings[chosen]

    return read


def time_reader(missing: Collection[str] = ()) -> Callable[[str], float]:
    """The reader gives a time of day or a duration in seconds, or NaN if the cell is missing."""
    is_listed = marker_test(missing)

    def read(text: str) -> float:
        if is_marker(text) or is_listed(text):
            return math.nan
        if math.isnan(seconds := parse_time(text)):
            raise UnreadableCell(f"is not a time such as 08:15 or 1:30:00. {_CORRECT_IT}")
        return seconds

    return read
