"""A file's bytes, and their text."""

import codecs
import os
import sys
from pathlib import Path

from gaintree.errors import GaintreeError

# Likeliest first. Left to choose among all encodings, or to rank them itself, the detector misreads
# short files, and even valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252", "cp1251", "cp932", "big5", "cp949"]


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The path "-" is standard input."""
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).expanduser().read_bytes()
    except OSError as error:
        raise GaintreeError(
            f"Cannot read {os.fspath(path)[:200]}: {error.strerror}. Check the path."
        ) from None


def decode(data: bytes, encoding: str | None, name: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding is None:
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        best = min(
            matches,
            key=lambda m: (m.encoding != "utf_8", m.chaos, _ENCODINGS.index(m.encoding)),
            default=None,
        )
        if best is None:
            raise GaintreeError(f"{name} is not text in a known encoding. If it is a table, give --encoding.")
        encoding = best.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except LookupError:
        raise GaintreeError(f"--encoding: {encoding!r} is unknown. Try utf-8, gbk or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GaintreeError(
            f"Line {line} of {name} is not {encoding} text. Give another --encoding."
        ) from None
