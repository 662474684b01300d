"""A frame goes in; CSV in which no text can become a spreadsheet formula comes out."""

from io import BytesIO

import polars as pl

FORMULA = r"^\s*[=+\-@]"
HARMLESS = r"^\s*(?:[+-][$€£¥]?[0-9.,]+(?:[eE][+-]?[0-9]+)?\s?[%$€£¥]?|[=+\-@]|-+|\++)\s*$"
"""A signed number, or signs alone, as in a grade of ++ or a dash for "none"."""


def csv_bytes(frame: pl.DataFrame) -> bytes:
    """UTF-8, commas and LF. A would-be formula gets a leading apostrophe, in the header too."""
    frame = pl.DataFrame([_writable(cells) for cells in frame])
    textual = (pl.String, pl.Categorical, pl.Enum)
    columns = [_as_text(cells.cast(pl.String)) if cells.dtype in textual else cells for cells in frame]
    header = pl.DataFrame([_as_text(pl.Series(name, [name])) for name in frame.columns])
    buffer = BytesIO()
    header.write_csv(buffer, include_header=False)
    pl.DataFrame(columns).write_csv(buffer, include_header=False)
    return buffer.getvalue()


def _as_text(cells: pl.Series) -> pl.Series:
    if not (suspect := cells.str.contains(FORMULA)).any():
        return cells
    return (
        ("'" + cells)
        .zip_with((suspect & ~cells.str.contains(HARMLESS)).fill_null(False), cells)
        .alias(cells.name)
    )


def _writable(cells: pl.Series) -> pl.Series:
    """CSV has no way to write lists, structs, durations or bytes, so they become text."""
    if cells.dtype == pl.Binary:
        return cells.bin.encode("hex")
    if cells.dtype.is_nested() or cells.dtype in (pl.Duration, pl.Object):
        texts = [None if cell is None else str(cell) for cell in cells.to_list()]
        return pl.Series(cells.name, texts, dtype=pl.String)
    return cells
