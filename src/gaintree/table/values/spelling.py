"""How column names are compared, and the order of categories."""

import re
from collections.abc import Iterable
from decimal import Decimal

from gaintree.model.parsing.missing_text import number_key
from gaintree.model.parsing.typography import plain, tidy
from gaintree.options.name_lists import COMMA


def name_key(name: str) -> str:
    """The same for names that differ only in letter case or typography."""
    return plain(tidy(name)).casefold()


def list_items(text: str) -> list[str]:
    """The items of an option's list, which are separated by commas, Chinese ones too."""
    return [tidy(item) for item in COMMA.split(text)]


def in_order(values: Iterable[str]) -> list[str]:
    """Numbers by size, then text by code point, with "a2" before "a10"."""

    def key(text: str) -> tuple[bool, Decimal | str, str]:
        if (number := number_key(text)) is not None:
            return False, number, text
        return True, re.sub(r"(?<![0-9.])[0-9]+", lambda digits: digits[0].zfill(20), text), text

    return sorted(values, key=key)
