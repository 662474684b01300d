"""A file's bytes, and their text."""

import codecs
import os
import sys

from gaintree.errors import GaintreeError
from gaintree.runtime.files import located

# Likeliest first. Left to choose among all encodings, or to rank them itself, the detector misreads
# short files, and even valid UTF-8.
# GB2312 is the everyday part of GB18030, whose rarer characters would swallow the "ür" of Zürich.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb2312", "cp1252", "gb18030", "cp1251", "cp932", "big5", "cp949"]


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The path "-" is standard input."""
    try:
        return sys.stdin.buffer.read() if path == "-" else located(path).read_bytes()
    except OSError as error:
        raise GaintreeError(
            f"Cannot read {os.fspath(path)[:200]}: {error.strerror}. Check the path."
        ) from None


def decode(data: bytes, encoding: str | None, name: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding is None:
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
        ranked = [
            (codec != "utf_8", round(match.chaos, 1), _ENCODINGS.index(codec), codec)
            for match in matches
            for codec in match.could_be_from_charset
        ]
        if not ranked:
            raise GaintreeError(f"{name} is not text in a known encoding. If it is a table, give --encoding.")
        encoding = min(ranked)[-1].replace("gb2312", "gb18030")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except LookupError:
        raise GaintreeError(f"--encoding: {encoding!r} is unknown. Try utf-8, gbk or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GaintreeError(
            f"Line {line} of {name} is not {encoding} text. Give another --encoding."
        ) from None
