"""A file's bytes, and their text."""

import codecs
import os
import re
import sys

from gaintree.errors import GaintreeError
from gaintree.runtime.files import located

_ENCODINGS = ["utf-8", "utf-16", "utf-32", "gb18030", "big5", "cp932", "cp949", "cp874"]
_ENCODINGS += [f"cp{page}" for page in range(1250, 1259)]
_LEAST_CONFIDENCE = 0.01
_FEW_WORDS = 24
"""Bytes. In a shorter sample, chardet sometimes takes Chinese for another language."""
_SAMPLE = 200_000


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
        try:
            return data.decode("utf-8-sig"), "utf-8"
        except UnicodeError:
            encoding = _guess(data, name)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except LookupError:
        raise GaintreeError(f"--encoding: {encoding!r} is unknown. Try utf-8, gbk or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GaintreeError(
            f"Line {line} of {name} is not {encoding} text. Give another --encoding."
        ) from None


def _guess(data: bytes, name: str) -> str:
    """chardet is shown each cell that is not ASCII once, since English names and repeats would mislead it."""
    import chardet

    start = max(0, next(re.finditer(rb"[\x80-\xff]", data)).start() - 100)
    cells = dict.fromkeys(re.split(rb"[,;\t\r\n]", data[start : start + _SAMPLE]))
    sample = b"\n".join(cell for cell in cells if not cell.isascii())  # Blanks would suggest Korean.
    guess = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False)
    encoding = guess["encoding"]
    if encoding and sample.decode(encoding, "replace") == sample.decode("cp1252", "ignore"):
        return "cp1252"  # Letters such as ö are the same in several code pages, so no choice is needed.
    could_be_chinese = len(sample) < _FEW_WORDS and "\ufffd" not in sample.decode("gb2312", "replace")
    if (
        not encoding
        or guess["confidence"] < _LEAST_CONFIDENCE
        or (could_be_chinese and encoding != "gb18030")
    ):
        raise GaintreeError(
            f"{name} is not UTF-8, and its encoding cannot be told. If it is a table, give --encoding: "
            "gbk for Chinese, cp949 for Korean, or cp1252 for Western European languages."
        )
    return encoding
