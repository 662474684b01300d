"""Opens any source as a raw table. A file's contents decide its format, whatever it is called."""

import hashlib
import os
import re
import zlib
from pathlib import Path
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.runtime.files import is_model
from gaintree.table.formats.decoding import decode, read_bytes
from gaintree.table.raw_table import RawTable

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF89a": "a GIF image",
    b"%PDF-": "a PDF document",
    b"SQLite format": "an SQLite database",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"{\\rtf": "an RTF document",
}
_ARFF = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_MARKUP = re.compile(r"\s*<(?:!doctype|html|\?xml|table)\b", re.IGNORECASE)
_SQL = re.compile(r"^(?:create table|insert into) \S+ ?(?:\(|values|if not)", re.IGNORECASE | re.MULTILINE)


def open_table(source: Any, options: ReadOptions, schema: Schema | None = None) -> RawTable:
    """`schema` is the model's, when the table is read for one."""
    if not isinstance(source, str | os.PathLike):
        from gaintree.table.formats.frames import from_memory

        return from_memory(source, options, schema)
    data = read_bytes(source)
    name = None if source == "-" else os.fsencode(Path(source).name).decode(errors="replace")
    table = _from_bytes(data, name or "Standard input", options, schema)
    return table.noting(name=name, sha256=hashlib.sha256(data).hexdigest())


def _from_bytes(data: bytes, name: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    if data.startswith(b"\x1f\x8b"):
        data = _unzipped(data, name)
    if is_model(data):
        raise GaintreeError(f"{name} is a saved model, not a table. Give a table here.")
    if data.startswith(_WORKBOOKS):
        from gaintree.table.formats.workbook import read_workbook

        return read_workbook(data, name, options, schema)
    if options.sheet is not None and schema is None:
        raise GaintreeError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if data.startswith(b"PAR1") and b"\0" in data:
        from gaintree.table.formats.parquet import read_parquet

        return read_parquet(data, name, options, schema)
    for start, kind in _OTHER_FILES.items():
        if data.startswith(start):
            raise GaintreeError(f"{name} is {kind}, not a table. Give a CSV file or a workbook.")
    text, encoding = decode(data, options.encoding, name)
    guessed = options.encoding is None and not encoding.startswith(("utf", "ascii"))
    notices = [Notice("encoding", {"encoding": encoding})] * guessed
    return _from_text(text, name, options, schema).noting(*notices, encoding=encoding)


def _from_text(text: str, name: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    if not text or text.isspace():
        raise GaintreeError(f"{name} is empty. It needs a row of names and rows of data.")
    if "\0" in text:
        raise GaintreeError(
            f"{name} has NUL bytes, so it is not a table as text. If it is UTF-16, give --encoding utf-16-le."
        )
    if _MARKUP.match(text):
        raise GaintreeError(f"{name} holds HTML or XML, not a table. Save it as CSV or as a workbook.")
    if _SQL.match(text) or (name.lower().endswith(".sql") and _SQL.search(text)):
        raise GaintreeError(f"{name} holds SQL statements, not a table. Export the rows as CSV.")
    if text.startswith("```"):  # Copied out of Markdown.
        text = re.sub(r"\A```.*|```\s*\Z", "", text)
    if _ARFF.match(text):
        from gaintree.table.formats.arff import read_arff

        return read_arff(text)
    if _JSON.match(text) or name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        from gaintree.table.formats.json_rows import read_json

        return read_json(text, name, options, schema)
    from gaintree.table.formats.separated import read_delimited

    return read_delimited(text, options, schema)


def _unzipped(data: bytes, name: str) -> bytes:
    import gzip

    try:
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise GaintreeError(f"{name} is a damaged or incomplete gzip file. Fetch or pack it again.") from None
