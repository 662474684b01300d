"""Reads text whose cells are parted by a separator or by blanks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from gaintree.errors import GaintreeError
from gaintree.model.options import ReadOptions
from gaintree.model.schema import Schema
from gaintree.table.layout import SAMPLE, arrange
from gaintree.table.margins import Row
from gaintree.table.numbers import is_number
from gaintree.table.raw import RawTable

BLANKS, WIDE_BLANKS = " ", "  "
LARGE = 400_000
"""Characters from which polars repays the time it takes to load."""

_SEPARATORS = ("\t", ";", "|", ",", "，", "；")
"""The rarer a character is inside cells, the earlier it comes."""
_SPOKEN = {"tab": "\t", "\\t": "\t", "blanks": BLANKS, "space": BLANKS, "comma": ",", "semicolon": ";"}


def read_delimited(text: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    text = text.rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text)
    text = text[declared.end() :] if declared else text
    separator = _given(options.separator) or (declared[1] if declared else _detect(text, schema))
    table = None
    if len(text) >= LARGE and separator.isascii() and separator != WIDE_BLANKS:
        from gaintree.table.regular import read_regular

        with suppress(GaintreeError):
            head = arrange(list(islice(split_rows(_head(text), separator), SAMPLE)), options, schema)
            table = read_regular(text, separator, head)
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
        text = re.sub(rf'(?<![^{mark}\n]) *+("[^"]*+(?:""[^"]*+)*+") *(?![^{mark}\n])', r"\1", text)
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
    # Commas that stand only between digits may be decimal marks.
    if score == 1 or (score >= 0.5 and (best != "," or re.search(r"\D,|,\D", head))):
        return best
    narrow, wide = _agreement(head, BLANKS), _agreement(head, WIDE_BLANKS)
    if max(narrow, wide) <= max(score, 0.5):
        return best
    if narrow == wide:
        cells = (cell for _, row in _sample(head, WIDE_BLANKS) for cell in row if " " in cell)
        return BLANKS if any(all(map(is_number, cell.split())) for cell in cells) else WIDE_BLANKS
    return BLANKS if narrow > wide else WIDE_BLANKS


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
