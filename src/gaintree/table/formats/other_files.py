"""Names a file that is not a table for what it is, and says what to do with it."""

import re

from gaintree.errors import GaintreeError
from gaintree.runtime.files import is_model

_GIVE = "Give a CSV file or a workbook."
_UNPACK = "Unpack it, and give the table inside."
_BY_NAME = "Give the name of the unpacked file, which a database needs."
_EXPORT = "Export the table as CSV or Parquet."

_BY_FIRST_BYTES = [
    (rb"version https://git-lfs\.", "a Git LFS pointer", "Run git lfs pull to fetch the file itself."),
    (rb"/annex/objects/", "a git-annex pointer", "Run git annex get to fetch the file itself."),
    (rb"\x80[\x02-\x05]", "a Python pickle", f"gaintree never loads one, since that can run code. {_EXPORT}"),
    (rb"\x93NUMPY", "a NumPy array file", "Load it in Python, and pass the array to gaintree.fit."),
    (rb"\x89HDF", "an HDF5 file", _EXPORT),
    (rb"CDF[\x01\x02]", "a NetCDF file", _EXPORT),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _EXPORT),
    (rb"RD[ABX][23]\n|X\n\0\0\0[\x02\x03]", "an R data file", "Export the table with write.csv."),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}", "a SAS file", _EXPORT),
    (rb"Obj\x01", "an Avro file", _EXPORT),
    (rb"ORC[\0-\x08\n\x11]", "an ORC file", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _BY_NAME),
    (rb"(?s:.{8})DUCK.\0\0\0", "a DuckDB database", _BY_NAME),
    (rb"\0\x01\0\0Standard (Jet|ACE)", "an Access database", _EXPORT),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a zstd archive", _UNPACK),
    (rb"\x04\x22\x4d\x18", "an LZ4 archive", _UNPACK),
    (rb"\xfd7zXZ", "an xz archive", _UNPACK),
    (rb"BZh\d1AY", "a bzip2 archive", _UNPACK),
    (rb"(?s:.{257})ustar(\0|  \0)", "a tar archive", _UNPACK),
    (rb"\x89PNG", "a PNG image", _GIVE),
    (rb"\xff\xd8\xff", "a JPEG image", _GIVE),
    (rb"GIF8[79]a", "a GIF image", _GIVE),
    (rb"%PDF-", "a PDF document", _GIVE),
    (rb"\{\\rtf", "an RTF document", _GIVE),
]
_MARKUP = re.compile(r"\s*<(?:!doctype|html|\?xml|table)\b", re.IGNORECASE)
_SQL = re.compile(r"^(?:create table|insert into) \S+ ?(?:\(|values|if not)", re.IGNORECASE | re.MULTILINE)


def refuse_other_bytes(data: bytes, name: str) -> None:
    if is_model(data):
        raise GaintreeError(f"{name} is a saved model, not a table. Give a table here.")
    for pattern, kind, remedy in _BY_FIRST_BYTES:
        if re.match(pattern, data):
            raise GaintreeError(f"{name} is {kind}, not a table. {remedy}")
    if data.startswith(b"\xd0\xcf\x11\xe0") and "WordDocument".encode("utf-16-le") in data:
        raise GaintreeError(f"{name} is a Word document, not a table. {_GIVE}")


def refuse_other_text(text: str, name: str) -> None:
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
