"""Recognises columns that name rows and do not describe them. The order of rows plays no part."""

import re

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING
from gaintree.table.cells import Texts, code_type
from gaintree.table.infer import Inference
from gaintree.table.raw_table import default_name
from gaintree.table.values.dates import is_date
from gaintree.table.values.parsed_column import ParsedColumn

# These five match a column's name, as `name_words` spells it.
_IDENTIFYING = re.compile(
    r"(.* )?(id|uuid|guid|identifier)( \d+)?|id .*|(row|user|customer|passenger|patient|student)id"
    r"|(row|serial|record|case|sample|ticket|account|phone|roll|s|sl|sr) (no|nr|num|number|names?)"
    r"|sample code number|index|idx|rid|rownames|unnamed \d+|index level \d+|level 0"
    r"|.*(编号|序号|学号|工号|单号|账号|卡号|证号|手机号|編號|序號)"
)
_NAMING = re.compile(r"((full|first|last) )?name|姓名|名字|名称")
_COUNTING = re.compile(
    r"(.* )?(no|nr|num|number)|n|day|row|case|example|instance|sample|obs|record|item|column 1|样本|样例|天|"
)
_MEASURING = re.compile(
    r"(.* )?(age|years?|hours?|minutes|time|size|score|marks|dose|count|weight|height|length|price|value"
    r"|amount|cost|sales|revenue|profit|salary|wage|temp|temperature|income)( .*)?"
    r"|年龄|年份|.*([度量率数分价额]|价格|收入|工资|成绩|身高|体重)"
)
_ORDERING = re.compile(r"[xyzt] ?\d*|(.* )?(rank|level)( .*)?")
_SERIAL_TEXT = re.compile(r"(\D+)\d+")
_ENOUGH = 8
"""With fewer different values than this, it means little that each row has its own."""


def name_words(name: str) -> str:
    """PassengerId and passenger_id both give "passenger id"."""
    spaced = re.sub(r"(?<=[a-z\W])(?=[A-Z])|(?<=[^\x00-\x7f])(?=[iI][dD])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_named_as_identifier(name: str) -> bool:
    words = name_words(name)
    return bool(_IDENTIFYING.fullmatch(words) or _NAMING.fullmatch(words))


def is_named_as_measurement(name: str) -> bool:
    words = name_words(name)
    return bool(_MEASURING.fullmatch(words)) and not _IDENTIFYING.fullmatch(words)


class IdentifierFinder:
    def __init__(self, inference: Inference, rows: float, attributes: int, dropped: int):
        """`rows` counts a row of weight 3 as three. `dropped` rows had no class or no weight."""
        self._inference, self._rows, self._dropped = inference, rows, dropped
        self._alone = attributes == 1

    def codes(self, name: str) -> Ints | None:
        """The column as categories if it identifies rows, and otherwise None."""
        inference, roles = self._inference, self._inference.roles
        cells, ordered = inference.cells[name], inference.ordered[name]
        if name in roles.kept or name in roles.numeric or name in roles.labels:
            return None
        if isinstance(ordered, ParsedColumn) and any(ordered.units):
            return None
        if (numbers := inference.rough_numbers(name)) is not None:
            # pandas and R write their row numbers first, under no name.
            is_saved_index = name == default_name(0) and inference.table.names[1] != default_name(1)
            if not self._numbers_identify("index" if is_saved_index else name, numbers):
                return None
            distinct, index = np.unique(numbers, return_inverse=True)
            return np.where(np.isnan(numbers), MISSING, index).astype(code_type(len(distinct)))
        if ordered or not isinstance(cells, Texts):
            return None
        values = set(cells.values) - inference.missing_values(name, cells)
        if not self._texts_identify(name, values, cells):
            return None
        places = {value: place for place, value in enumerate(sorted(values))}
        codes = [places.get(value, MISSING) for value in cells.values]
        return cells.spread(np.array(codes, dtype=code_type(len(values))))

    def _texts_identify(self, name: str, values: set[str], cells: Texts) -> bool:
        """`values` are the distinct ones that are not missing."""
        distinct = len(values)
        if distinct >= _ENOUGH and distinct >= (0.9 if distinct < 30 else 0.5) * self._rows:
            return True
        if is_named_as_identifier(name):
            return self._mostly_distinct(distinct) or self._tells_rows_apart(distinct, cells.index)
        counting = _COUNTING.fullmatch(name_words(name))
        if distinct < (3 if counting else 5) or not (counting or distinct == self._rows):
            return False
        stems = {serial[1] if (serial := _SERIAL_TEXT.fullmatch(value)) else None for value in values}
        if len(stems) > 1 or None in stems:
            return False
        return distinct == self._rows or self._tells_rows_apart(distinct, cells.index)

    def _numbers_identify(self, name: str, values: Floats) -> bool:
        words = name_words(name)
        identifying, counting = _IDENTIFYING.fullmatch(words), _COUNTING.fullmatch(words)
        if not identifying and (self._alone or _MEASURING.fullmatch(words) or _ORDERING.fullmatch(words)):
            return False
        if (values[:100] % 1 > 0).any() or np.isnan(values).all():
            return False
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        if len(values) == self._rows and _are_serial_numbers(values, low, high):
            return True
        span = high - low + 1
        if not (identifying or counting or self._rows <= span <= self._rows + self._dropped):
            return False
        known, index = np.unique(values, return_inverse=True)
        known = known[~np.isnan(known)]
        distinct = len(known)
        if (known % 1 > 0).any():
            return False
        if identifying:
            return self._mostly_distinct(distinct) or self._tells_rows_apart(distinct, index)
        if counting:
            dense = distinct >= max(3, 0.7 * span)
            return dense and (distinct == self._rows or self._tells_rows_apart(distinct, index))
        # Numbering starts at 0, 1, 101 or 1001. So may a run of years.
        starts_a_count = low == 0 or (low % 100 == 1 and not 1500 < low < 2100)
        return distinct == self._rows and distinct >= (_ENOUGH if starts_a_count else 100)

    def _mostly_distinct(self, distinct: int) -> bool:
        return (distinct == self._rows and distinct > 2) or (
            distinct >= _ENOUGH and 2 * distinct >= self._rows
        )

    def _tells_rows_apart(self, distinct: int, index: Ints) -> bool:
        """Whether a value recurs only in copies of one row, as it does when rows are repeated or weighted."""
        if self._alone or distinct < _ENOUGH:
            return False
        example = np.zeros(int(index.max()) + 1, dtype=np.intp)
        example[index] = np.arange(len(index))
        twins = example[index]
        columns = self._inference.cells.values()
        held = (cells.index if isinstance(cells, Texts) else cells.values for cells in columns)
        return all(np.array_equal(each, each[twins], equal_nan=True) for each in held)


def _are_serial_numbers(values: Floats, low: float, high: float) -> bool:
    """Whether these whole numbers look issued and not measured: all different, and all of one length.

    They must also be close neighbours, where measurements would collide, or as long as a phone number.
    """
    if low < 10_000 or len(str(int(low))) != len(str(int(high))):
        return False
    for some in (values[:20_000], values):  # The first rows usually give the answer, and are quick to sort.
        gaps = np.diff(np.sort(some[~np.isnan(some)]))
        if not gaps.all() or (gaps % 1).any():
            return False
    if len(gaps) + 1 < _ENOUGH or (_is_date_number(low) and _is_date_number(high)):
        return False
    return bool(np.median(gaps) <= 10 or low >= 1e10)


def _is_date_number(number: float) -> bool:
    """Such as 202403, 20240315 or 20240315083000, or Unix time in seconds, milliseconds or microseconds."""
    digits = str(int(number))
    if len(digits) in (10, 13, 16) and digits[0] == "1":
        return True
    date = f"{digits[:4]}-{digits[4:6]}-{digits[6:8] or 1}"
    return len(digits) in (6, 8, 12, 14) and digits[:2] in ("19", "20") and is_date(date)
