"""When two spellings are one value, and the order of values."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c"
_EDGES = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")
_PLAIN = str.maketrans("‘’“”–−", "''\"\"--", _INVISIBLE + "\xad")
_NUMBER = re.compile(r"[+-]?(\d{1,40}([.,]\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,3})?", re.ASCII)
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
# Genotypes (Aa, AaBb, XAXa) and units (mW, Mb) mean something by their case.
_CASED = re.compile(r"(?i:(?:([a-z])\1)+)|X[A-Za-z](X[A-Za-z]|Y)|[a-z][A-Z]|[KMGT][Bb]")
_HUMPED = re.compile(r"[a-z][A-Z]")
_EXPONENT = re.compile(r"(?<=[0-9])(?=[⁻⁰¹²³⁴-⁹])")
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})


def tidy(text: str) -> str:
    """Without blanks around it, in one Unicode form and with one kind of line break."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.isascii():
        return text.strip()
    whole = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", _EDGES.sub("", whole))


def plain(text: str) -> str:
    """Without typography: full-width forms, curly quotes, odd or doubled blanks."""
    if not text.isascii():
        # NFKC alone would make 102 of 10².
        text = unicodedata.normalize("NFKC", _EXPONENT.sub("^", text)).translate(_PLAIN)
    return " ".join(text.split())


def name_key(name: str) -> str:
    return plain(name).casefold()


def spelling_key(values: Collection[str]) -> Callable[[str], str]:
    """A function that gives the same text for all spellings of a value, in a column of these values."""
    letters = {value.casefold() for value in values} if len(values) <= 4 else None
    initials = letters is not None and any(letters <= pair for pair in _INITIALS)
    humped = any(map(_HUMPED.fullmatch, values))  # Beside aB, Ab and AB differ too.

    def key(text: str) -> str:
        text = plain(text)
        if whole := _WHOLE.fullmatch(text):
            return whole[1]
        if text.endswith(".") and text[-2:-1].isalpha():
            text = text[:-1]
        keeps_case = not initials if len(text) == 1 else _CASED.fullmatch(text) or (humped and len(text) == 2)
        return text if keeps_case else text.casefold()

    return key


def number_key(text: str) -> Decimal | None:
    """The same for 7, 07 and 7.0."""
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def in_order(values: Iterable[str]) -> list[str]:
    """Numbers by size, then text by code point, with "a2" before "a10"."""

    def key(text: str) -> tuple[bool, Decimal | str, str]:
        if (number := number_key(text)) is not None:
            return False, number, text
        return True, re.sub(r"(?<![0-9.])[0-9]+", lambda digits: digits[0].zfill(20), text), text

    return sorted(values, key=key)


def truth_as_digit(text: str) -> str:
    return {"true": "1", "false": "0"}.get(text.lower(), text)
