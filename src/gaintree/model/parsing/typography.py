"""Removes the differences between texts that come from how they were typed or saved."""

import re
import unicodedata

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c"
_EDGES = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")
# The apostrophe that gaintree's CSV files put before a would-be formula. '-' is a quoted dash.
_PROTECTED = re.compile(r"'\s*[=+\-@].*(?<!')", re.DOTALL)
_TO_ASCII = str.maketrans("‘’“”–−", "''\"\"--", _INVISIBLE + "\xad")
_SUPERSCRIPT = re.compile(r"(?<=[0-9])(?=[⁻⁰¹²³⁴-⁹])")


def tidy(text: str) -> str:
    """Without blanks around it or a protective apostrophe, in one Unicode form and with LF line breaks."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.isascii():
        text = text.strip()
    else:
        text = unicodedata.normalize("NFC", _EDGES.sub("", text.encode(errors="replace").decode()))
    return text[1:].lstrip() if "'" in text and _PROTECTED.fullmatch(text) else text


def plain(text: str) -> str:
    """With ASCII in place of full-width forms and curly quotes, and one space for any run of blanks."""
    if not text.isascii():
        # NFKC alone would make 102 of 10².
        text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub("^", text)).translate(_TO_ASCII)
    return " ".join(text.split())
