"""Recognises columns that name rows and do not describe them. The order of rows plays no part."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.table.cells import Cells, Texts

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
    r"[xyzt] ?\d*|(.* )?(age|years?|hours?|time|size|score|dose|count|weight|height|length|price|value|amount"
    r"|temp|temperature|income|rank|level)( .*)?|年龄|年份|.*[度量率数分]"
)
_SERIAL = re.compile(r"(\D+)\d+")


def _words(name: str) -> str:
    """PassengerId and passenger_id both give "passenger id"."""
    return " ".join(
        re.findall(
            r"[^\W_]+", re.sub(r"(?<=[a-z\W])(?=[A-Z])|(?<=[^\x00-\x7f])(?=[iI][dD])", " ", name).lower()
        )
    )


class Identifiers:
    def __init__(self, columns: Callable[[], Iterable[Cells]], rows: float, attributes: int, dropped: int):
        self._columns = columns
        self._rows = rows
        """Counting a row of weight 3 as three."""
        self._alone = attributes == 1
        self._dropped = dropped

    def in_text(self, name: str, values: Sequence[str], cells: Texts) -> bool:
        """`values` are the distinct ones that are not missing."""
        distinct, words = len(values), _words(name)
        if distinct >= 8 and distinct >= (0.9 if distinct < 30 else 0.5) * self._rows:
            return True
        if _IDENTIFYING.fullmatch(words) or _NAMING.fullmatch(words):
            return self._mostly_distinct(distinct) or self._tells_rows_apart(distinct, cells.index)
        counting = _COUNTING.fullmatch(words)
        if distinct < (3 if counting else 5) or not (counting or distinct == self._rows):
            return False
        stems = {serial[1] if (serial := _SERIAL.fullmatch(value)) else None for value in values}
        if len(stems) > 1 or None in stems:
            return False
        return distinct == self._rows or self._tells_rows_apart(distinct, cells.index)

    def in_numbers(self, name: str, values: Floats) -> bool:
        words = _words(name)
        identifying, counting = _IDENTIFYING.fullmatch(words), _COUNTING.fullmatch(words)
        if not identifying and (self._alone or _MEASURING.fullmatch(words)):
            return False
        if (values[:100] % 1 > 0).any() or np.isnan(values).all():
            return False
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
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
        return distinct == self._rows and distinct >= (8 if low in (0, 1) else 100)

    def _mostly_distinct(self, distinct: int) -> bool:
        return distinct == self._rows > 2 or (distinct >= 8 and 2 * distinct >= self._rows)

    def _tells_rows_apart(self, distinct: int, index: Ints) -> bool:
        """Whether a value recurs only in copies of one row, as it does when rows are repeated or weighted."""
        if self._alone or distinct < 8:
            return False
        example = np.zeros(int(index.max()) + 1, dtype=np.intp)
        example[index] = np.arange(len(index))
        twins = example[index]
        held = (cells.index if isinstance(cells, Texts) else cells.values for cells in self._columns())
        return all(np.array_equal(each, each[twins], equal_nan=True) for each in held)
