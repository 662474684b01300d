"""Finds the rows of standard CSV without making a string of each cell.

NumPy finds where each row is and how many cells it has. Every decision about the layout is made from that,
at any size. The cells of the chosen rows are then cut out by the csv module or, if there are many, by polars.
Both are given only standard CSV (RFC 4180), on which they agree.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Ints
from gaintree.runtime.fork_guard import polars_is_usable
from gaintree.table.layout.grid import RULE_CHARACTERS, Grid, list_columns
from gaintree.table.raw_table import SourceColumn

LARGE = 400_000
"""Bytes from which polars repays the time that it takes to import."""
_BLOCK = 1 << 19
"""Bytes that are scanned at a time, so that the work stays in the processor's cache."""
_QUOTE, _NEWLINE, _RETURN = b'"\n\r'
_BLANK, _RULE, _WORD = range(3)


class NotStandard(Exception):
    """A quotation mark is neither at the edge of its cell nor doubled."""


class CsvGrid(Grid):
    def __init__(self, data: bytes, separator: str, *, keep_blank_lines: bool = False) -> None:
        """`data` is UTF-8 and the separator is ASCII."""
        self.data = data if data.endswith(b"\n") else data + b"\n"
        self.separator = separator
        blocks = list(zip(*self._scan(keep_blank_lines), strict=True))
        self.starts, self.ends, self.lines, self.positions, self.widths, content = map(np.concatenate, blocks)
        self.blank, self.wordless = content == _BLANK, content != _WORD
        for row in np.flatnonzero(self.ends - self.starts > csv.field_size_limit()).tolist():
            self.cells(row)  # Refuses a cell that is too long.

    def _scan(self, keep_blank_lines: bool) -> Iterator[list[Ints]]:
        """For each block, its rows' starts, ends, lines, positions, widths and sort of content."""
        sorts = np.full(256, _WORD, np.uint8)
        sorts[list(RULE_CHARACTERS.encode())] = _RULE
        sorts[list(f' \t\r\n"{self.separator}'.encode())] = _BLANK
        offset, line, position, size = 0, 1, 0, _BLOCK
        while offset < len(self.data):
            block = self.data[offset : offset + size]
            codes = np.frombuffer(block, np.uint8)
            breaks, separators = codes == _NEWLINE, codes == ord(self.separator)
            ends = newlines = np.flatnonzero(breaks)
            if b'"' in block:
                outside = _outside_quotes(codes, breaks | separators)
                ends = newlines[outside[newlines]]
                separators &= outside
            if not len(ends):
                if offset + size >= len(self.data):
                    raise NotStandard
                size *= 2
                continue
            starts, length = np.concatenate([[0], ends[:-1] + 1]), int(ends[-1]) + 1
            widths = np.diff(_count_before(separators, ends), prepend=0) + 1
            content = np.maximum(sorts[codes[starts]], sorts[codes[np.minimum(starts + 1, ends)]])
            if (content != _WORD).any():  # The first two bytes of each row did not settle it.
                every_byte = np.frombuffer(block.translate(sorts.tobytes()), np.uint8, length)
                content = np.maximum.reduceat(every_byte, starts)
            rows = np.flatnonzero((widths > 1) | (content != _BLANK) | keep_blank_lines)
            starts = starts[rows]
            lines = line + (rows if len(ends) == len(newlines) else np.searchsorted(newlines, starts))
            yield [
                offset + starts,
                offset + ends[rows] + 1,
                lines,
                position + rows,
                widths[rows],
                content[rows],
            ]
            line += int(np.searchsorted(newlines, length))
            offset, position = offset + length, position + len(ends)

    def cells(self, row: int) -> Sequence[str]:
        text = self.data[self.starts[row] : self.ends[row]].decode()
        return next(read_rows(text, self.separator, int(self.lines[row]))) or [""]

    def search(self, texts: Sequence[str]) -> Iterable[int]:
        between = f'[" ]*+{re.escape(self.separator)}[" ]*+' if self.separator != " " else '"? "?'
        pattern = between.join(re.escape(text.replace('"', '""')) for text in texts)
        for match in re.finditer(pattern.encode(), self.data):
            yield int(self.starts.searchsorted(match.start(), "right")) - 1

    def columns(self, rows: Ints, width: int) -> Sequence[SourceColumn]:
        pieces = self._pieces(rows)
        if sum(map(len, pieces)) < LARGE or not polars_is_usable():
            text = b"".join(pieces).decode()
            cells = read_rows(text, self.separator)
            if '" ' in text:  # polars cannot tell a leading blank inside quotes from one outside.
                cells = ([cell.lstrip(" ") for cell in row] for row in cells)
            return list_columns(cells, width, "")
        from gaintree.table.formats.polars_columns import csv_columns

        return csv_columns(pieces, self.separator, width)

    def _pieces(self, rows: Ints) -> list[memoryview]:
        """The bytes of these rows. Neighbouring rows make one piece."""
        if not len(rows):
            return []
        starts, ends, data = self.starts[rows], self.ends[rows], memoryview(self.data)
        gaps = starts[1:] != ends[:-1]
        starts, ends = starts[np.append(True, gaps)], ends[np.append(gaps, True)]
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _count_before(flags: Flags, places: Ints) -> Ints:
    """How many flags are set before each place. Counting 64 at a time is what makes this quick."""
    words = np.frombuffer(
        np.packbits(flags, bitorder="little").tobytes() + bytes(8), "<u8", len(flags) // 64 + 1
    )
    up_to_word = np.cumsum(np.bitwise_count(words), dtype=np.int32)
    word, bit = np.divmod(places, 64)
    counts: Ints = up_to_word[word] - np.bitwise_count(words[word] >> bit.astype(np.uint64))
    return counts


def _outside_quotes(codes: NDArray[np.uint8], cell_ends: Flags) -> Flags:
    """For each byte, whether an even number of quotation marks has been met."""
    quotes = codes == _QUOTE
    inside = (np.cumsum(quotes, dtype=np.int32) & 1).astype(bool)
    ordinary = ~(quotes | cell_ends | (codes == _RETURN))
    opens_late = quotes[1:] & inside[1:] & ordinary[:-1]
    closes_early = quotes[:-1] & ~inside[:-1] & ordinary[1:]
    if opens_late.any() or closes_early.any():
        raise NotStandard
    return ~inside


def read_rows(text: str, separator: str, first_line: int = 1) -> Iterator[list[str]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=True
    )
    line = first_line
    try:
        for cells in reader:
            yield cells
            line = first_line + reader.line_num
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
