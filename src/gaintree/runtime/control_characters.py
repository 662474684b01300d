"""Makes users' text safe to print on one line, in a terminal or in a comment."""

import re

_BREAKS = re.compile(r"\r\n|[\t-\r\x85\u2028\u2029]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """Line breaks and tabs become blanks. Other control characters, and direction overrides, are dropped."""
    return text if text.isprintable() else _CONTROLS.sub("", _BREAKS.sub(" ", text))
