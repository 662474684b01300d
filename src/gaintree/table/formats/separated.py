"""Reads text whose cells are parted by a separator or by blanks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from gaintree.errors import GaintreeError
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.layout.arrange import SAMPLE, arrange
from gaintree.table.layout.margins import Row
from gaintree.table.raw_table import RawTable
from gaintree.table.values.numbers import is_number

BLANKS, WIDE_BLANKS = " ", "  "
LARGE = 400_000
"""Characters from which polars repays the time it takes to load."""

_SEPARATORS = ("\t", ";", "|", ",", "，", "；")
"""The rarer a character is inside cells, the earlier it comes."""
_SPOKEN = {"tab": "\t", "\\t": "\t", "blanks": BLANKS, "space": BLANKS, "comma": ",", "semicolon": ";"}


def read_delimited(text: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    text = text.rstrip("\x1a")
    if "\r" in text and text.count("\r") > text.count("\r\n"):
        text = re.sub(r"\r+\n|\r", "\n", text)
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?=\r?\n)', text)
    text = text[declared.end() :] if declared else text
    separator = _given(options.separator) or (declared[1] if declared else _detect(text, schema))
    table = None
    if len(text) >= LARGE and separator.isascii() and separator != WIDE_BLANKS:
        from gaintree.table.formats.regular import read_regular

        with suppress(GaintreeError):
            head = arrange(list(islice(split_rows(_head(text), separator), SAMPLE)), options, schema)
            table = read_regular(text, separator, head, keep_blank=schema is not None)
    if table is None:
        table = arrange(
            list(split_rows(text, separator)), options, schema, row_names=separator != "," or text[0] == '"'
        )
    return table.noting(format="csv", separator=separator[0])


def _given(separator: str | None) -> str | None:
    if separator is None:
        return None
    separator = _SPOKEN.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise GaintreeError(f"--separator cannot be {separator!r}. Give one character, 'tab' or 'blanks'.")
    return separator


def _head(text: str) -> str:
    """Enough whole lines to judge by."""
    end = 0
    for _ in range(2 * SAMPLE):
        if not (end := text.find("\n", end) + 1):
            return text
    return text[:end]


def split_rows(text: str, separator: str) -> Iterator[Row]:
    if separator.isspace() and separator != "\t":
        gap = r"[^\S\n]+" if separator == BLANKS else r"[^\S\n]{2,}|[\t\u3000]"
        lines = "\n".join(line.strip() for line in text.split("\n"))
        text, separator = re.sub(rf'("[^"\n]*")|{gap}', lambda match: match[1] or "\t", lines), "\t"
    elif '" ' in text:
        mark = re.escape(separator)
        text = re.sub(rf'(?<![^{mark}\n]) *+("[^"]*+(?:""[^"]*+)*+") *(?![^{mark}\r\n])', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise GaintreeError(
                f"Line {line} has a cell of over {csv.field_size_limit():,} characters, which is the limit. "
                "Shorten it, or close its quotation mark."
            ) from None
        raise GaintreeError(
            f"Line {line} has a quotation mark that does not close at the end of its cell. "
            'Close it, and write "" for a quotation mark inside quotes.'
        ) from None


def _detect(text: str, schema: Schema | None) -> str:
    """The separator under which most rows have the same number of cells."""
    head = _head(text)
    if schema and head.partition("\n")[0].strip() in schema.names:
        return "\t" if "," in head.partition("\n")[0] else ","
    scores = {separator: _agreement(head, separator) for separator in _SEPARATORS if separator in head}
    best = max(scores, key=scores.__getitem__, default=",")
    score = scores.get(best, 0)
    if best == "," and _has_decimal_commas(head):
        score = 0
    if score >= 0.5:
        return best
    narrow, wide = _agreement(head, BLANKS), _agreement(head, WIDE_BLANKS)
    if max(narrow, wide) <= 0.5:
        return best
    if narrow == wide:
        # Every row has as many words, so a single blank is within a cell only if it never moves.
        rows = [row for _, row in _sample(head, WIDE_BLANKS) if row]
        steady = len({tuple(cell.count(" ") for cell in row) for row in rows}) == 1
        words = (word for row in rows for cell in row if " " in cell for word in cell.split())
        return WIDE_BLANKS if steady and not any(map(is_number, words)) else BLANKS
    return BLANKS if narrow > wide else WIDE_BLANKS


def _has_decimal_commas(head: str) -> bool:
    """Whether every comma is within a number that stands between blanks."""
    return all(is_number(word) and word[-1] != "," for word in head.split() if "," in word)


def _sample(head: str, separator: str) -> list[Row]:
    rows = []
    with suppress(GaintreeError):
        for row in islice(split_rows(head, separator), SAMPLE):
            rows.append(row)
    return rows


def _agreement(head: str, separator: str) -> float:
    """The share of rows that have the commonest number of cells, if that is two or more."""
    widths = Counter(len(cells) for _, cells in _sample(head, separator) if "".join(cells).strip())
    common = max((count for width, count in widths.items() if width > 1), default=0)
    return common / widths.total() if common else 0
