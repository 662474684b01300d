"""When two spellings are one category."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable

from gaintree.model.parsing.missing_text import number_key
from gaintree.model.parsing.typography import plain, tidy

_WHOLE_WITH_ZEROS = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
# Genotypes (Aa, AaBb, XAXa) and units (mW, Mb) mean something by their case.
_CASE_MATTERS = re.compile(r"(?i:(?:([a-z])\1)+)|X[A-Za-z](X[A-Za-z]|Y)|[a-z][A-Z]|[KMGT][Bb]")
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})


def spelling_key(values: Collection[str]) -> Callable[[str], str]:
    """A function that gives the same text for all spellings of a value, in a column of these values."""
    initials = len(values) <= 4 and any({value.casefold() for value in values} <= pair for pair in _INITIALS)
    # Beside aB, Ab and AB differ too.
    cased_pairs = any(re.fullmatch("[a-z][A-Z]", value) for value in values if len(value) == 2)

    def key(text: str) -> str:
        text = plain(text)
        if whole := _WHOLE_WITH_ZEROS.fullmatch(text):
            return whole[1]
        if text.endswith(".") and text[-2:-1].isalpha():
            text = text[:-1]
        if len(text) == 1:
            return text.casefold() if initials else text
        return text if _CASE_MATTERS.fullmatch(text) or (cased_pairs and len(text) == 2) else text.casefold()

    return key


def truth_as_digit(text: str) -> str:
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def _value_key(text: str) -> Hashable:
    """The same for 1, 1.0 and true, which arrays and databases turn into one another."""
    return number_key(truth_as_digit(text))


def grouped(values: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for value in values:
        groups.setdefault(key(value), []).append(value)
    return groups


def matcher(known: Collection[str], *, verbatim: bool = False) -> Callable[[str], str | None]:
    """A function that finds the one known text that a cell is a spelling of, or gives None."""
    exact = set(known)
    # A model of format 1 may hold a category with its protective apostrophe, which `tidy` takes off cells.
    keys: list[Callable[[str], Hashable]] = [tidy] if verbatim else [tidy, spelling_key(known), _value_key]
    indexes: dict[int, dict[Hashable, list[str]]] = {}

    def match(text: str) -> str | None:
        if text in exact:
            return text
        for level, key in enumerate(keys):
            if level not in indexes:
                indexes[level] = grouped(exact, key)
            if (wanted := key(text)) is not None and len(found := indexes[level].get(wanted, [])) == 1:
                return found[0]
        return None

    return match
