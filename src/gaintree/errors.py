"""The error that users are meant to see."""

from collections.abc import Iterable


class GaintreeError(ValueError):
    """Bad input or a missing system library. The message is one line: the cause, then the remedy."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the most similar known name, or else lists the first few."""
    from difflib import get_close_matches

    by_folded = {each.casefold(): each for each in known}
    if near := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    names = [repr(each) for each in by_folded.values()]
    return f"Choose from {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
