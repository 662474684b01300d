"""Opens any source as a raw table. A file's contents decide its format, whatever it is called.

Each reader is imported only when it is needed, so that a small CSV file does not wait for polars.
"""

import hashlib
import io
import os
import re
import zlib
from codecs import BOM_UTF8
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.runtime.files import located
from gaintree.runtime.fork_guard import require_polars
from gaintree.runtime.locations import files_of, is_pattern
from gaintree.table import limits
from gaintree.table.engines.finding import find_engine, name_of_parts
from gaintree.table.formats.decoding import decode, read_bytes
from gaintree.table.formats.other_files import refuse_other_bytes, refuse_other_text
from gaintree.table.raw_table import RawTable, Request

if TYPE_CHECKING:
    from gaintree.table.engines.sql_engine import Engine

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FEATHER = (b"ARROW1\0", b"FEA1\0", b"\xff\xff\xff\xff")
_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ARFF = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')


def open_table(
    source: Any, options: ReadOptions, schema: Schema | None = None, *, keep_every_row: bool = False
) -> RawTable:
    """See `Request` for `schema` and `keep_every_row`."""
    request = Request(options, schema, keep_every_row)
    return open_whole(source, find_engine(source, request), request)


def open_whole(source: Any, engine: "Engine | None", request: Request) -> RawTable:
    """`engine` is the one that holds the source, if any does."""
    if engine:
        if engine.is_remote and engine.is_over_limit(request.options):
            raise GaintreeError(
                f"This needs every row in memory, and the table has {engine.height:,}. Raise --fetch-rows. "
                f"To predict inside {engine.title}, export the tree's rules as SQL."
            )
        return engine.as_table(engine.all_rows(), request)
    if not isinstance(source, str | os.PathLike):
        from gaintree.table.formats.frames import from_memory

        return from_memory(source, request)
    name: str | None
    if source != "-" and is_pattern(located(source)):
        data, name = _joined(located(source)), name_of_parts(located(source))
    else:
        data, name = read_bytes(source), None if source == "-" else Path(source).name
    name = name and os.fsencode(name).decode(errors="replace")
    table = _from_bytes(data, name or "Standard input", request)
    return table.noting(name=name, sha256=hashlib.sha256(data).hexdigest())


def _joined(pattern: Path) -> bytes:
    """Text files that a pattern matches, one after the other. Each must begin with the first one's header."""
    if not (files := files_of(pattern)):
        raise GaintreeError(f"No file matches {pattern}. Check the path.")
    parts = [
        _unzipped(data, file.name) if (data := read_bytes(file)).startswith(_GZIP) else data for file in files
    ]
    if len(parts) == 1:
        return parts[0]
    header = parts[0].removeprefix(BOM_UTF8).partition(b"\n")[0].strip()
    joined = [] if header.startswith(b"{") else [parts[0].partition(b"\n")[0]]  # JSON Lines has no header.
    for file, part in zip(files, parts, strict=True):
        first, _, rest = part.removeprefix(BOM_UTF8).partition(b"\n")
        if b"\0" in part or not (
            first.strip() == header or (first.startswith(b"{") and header.startswith(b"{"))
        ):
            raise GaintreeError(
                f"{files[0]} and {file} cannot be read as one table. A pattern takes Parquet files, "
                "JSON Lines files, or CSV files that begin with the same header."
            )
        joined.append((part.removeprefix(BOM_UTF8) if header.startswith(b"{") else rest).rstrip(b"\r\n"))
    return b"\n".join(filter(None, joined)) + b"\n"


def _from_bytes(data: bytes, name: str, request: Request) -> RawTable:
    if data.startswith(_GZIP):
        data = _unzipped(data, name)
    refuse_other_bytes(data, name)
    if data.startswith(_WORKBOOKS):
        from gaintree.table.formats.workbook import read_workbook

        return read_workbook(data, name, request)
    if request.options.sheet is not None and request.schema is None:
        raise GaintreeError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    is_parquet = data.startswith(b"PAR1") and b"\0" in data
    if is_parquet or data.startswith(_FEATHER):
        require_polars()
        from gaintree.table.formats.columnar_files import read_feather, read_parquet

        return (read_parquet if is_parquet else read_feather)(data, name, request)
    if data.startswith(_SPSS) or _STATA.match(data):
        from gaintree.table.formats.statistics_files import read_statistics_file

        return read_statistics_file(data, name, "SPSS" if data.startswith(_SPSS) else "Stata", request)
    text, encoding = decode(data, request.options.encoding, name)
    table = _from_text(text, name, request).noting(encoding=encoding)
    if request.options.encoding is None and not encoding.startswith("utf"):
        return table.noting(Notice("encoding", {"encoding": encoding}))
    return table


def _from_text(text: str, name: str, request: Request) -> RawTable:
    refuse_other_text(text, name)
    if text.startswith("```"):  # Copied out of Markdown.
        text = re.sub(r"\A```.*|```\s*\Z", "", text)
    if _ARFF.match(text):
        from gaintree.table.formats.arff import read_arff

        return read_arff(text)
    if _JSON.match(text) or name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson")):
        from gaintree.table.formats.json_rows import read_json

        return read_json(text, name, request)
    from gaintree.table.formats.separated import read_separated

    return read_separated(text, request)


def _unzipped(data: bytes, name: str) -> bytes:
    import gzip

    packed, unpacked = io.BytesIO(data), io.BytesIO()
    try:
        with gzip.open(packed) as file:
            while block := file.read(1 << 22):
                unpacked.write(block)
                limits.check_unpacked(
                    unpacked.tell(), packed.tell(), name, "If it is a table, unpack it first."
                )
    except (OSError, EOFError, zlib.error):
        raise GaintreeError(f"{name} is a damaged or incomplete gzip file. Fetch or pack it again.") from None
    return unpacked.getvalue()
