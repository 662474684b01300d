"""The error that users are meant to see."""

import re
from collections.abc import Iterable

# A password may hold any character, so it runs to the last @. Digits, a path and a ? are a port instead.
_AFTER_USER = re.compile(r"(?i)((?:\w://|postgres(?:ql)?:/)[^\s:/@]*):(?!\d+/[^@]*\?)([^\n]*)(?=@)")
_WITHOUT_SCHEME = re.compile(r"(?<![^\s'\"])([\w.-]{2,}):(?![/\\])\S+(?=@[\w.-]+(:\d+)?/)")
_AS_SETTING = re.compile(r"(?i)(?<=[?&\s'\"])((?:ssl)?password)=([^&\s'\"]+)&?")


class GaintreeError(ValueError):
    """Bad input or a missing system library. The message is one line: the cause, then the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


def split_passwords(text: str) -> tuple[str, dict[str, str]]:
    """The text without the password of any database address in it, and those passwords by their setting."""
    passwords = {key.lower(): password for key, password in _AS_SETTING.findall(text)}
    text = _AS_SETTING.sub("", text)
    if found := _AFTER_USER.search(text):
        passwords.setdefault("password", found[2])
    return _AFTER_USER.sub(r"\1", text), passwords


def without_passwords(text: str) -> str:
    return _WITHOUT_SCHEME.sub(r"\1", split_passwords(text)[0])


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the most similar known name, or else lists the first few."""
    from difflib import get_close_matches

    by_folded = {each.casefold(): each for each in known}
    if near := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    names = [repr(each) for each in by_folded.values()]
    return f"Choose from {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
