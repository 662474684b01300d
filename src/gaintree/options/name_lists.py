"""Reads options that list names with commas. A name may itself contain commas."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from gaintree.errors import GaintreeError, suggestion

COMMA = re.compile("[,，、]")


def resolve_names(items: Iterable[str], known: Sequence[str], option: str, noun: str = "column") -> list[str]:
    """The names that an option lists, each once. All must be known."""
    names = [name for item in items for name in split_names(item, known)]
    for name in names:
        if name not in known:
            raise GaintreeError(f"--{option}: there is no {noun} {name!r}. {suggestion(name, known)}")
    return list(dict.fromkeys(names))


def split_names(text: str, known: Collection[str]) -> Iterator[str]:
    """Split at commas, Chinese ones too, but not at those inside a known name."""
    if text in known:
        yield text
        return
    names = set(known)
    most_parts = 1 + max((len(COMMA.findall(name)) for name in names), default=0)
    ends = [comma.start() for comma in COMMA.finditer(text)] + [len(text)]
    start = 0
    while ends:
        whole_names = [end for end in ends[:most_parts] if text[start:end].strip() in names]
        end = max(whole_names, default=ends[0])
        yield text[start:end].strip()
        start, ends = end + 1, ends[ends.index(end) + 1 :]


def split_pairs(text: str, known: Sequence[str], option: str) -> dict[str, str]:
    """Read "NAME=VALUE,…". A comma ends a value only if a name and an equals sign follow it."""
    name = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    next_pair = rf"{COMMA.pattern}\s*(?=(?:{name}|[^,，、=＝<>]+)\s*[=＝])"
    pattern = re.compile(rf"\s*({name}|[^=＝]+?)\s*[=＝](.*?)(?:{next_pair}|\Z)", re.DOTALL)
    if not pattern.match(text):
        raise GaintreeError(
            f"--{option} cannot be {text!r}. Give a row's number, or COL=VALUE pairs with commas."
        )
    pairs = {key: value.strip() for key, value in pattern.findall(text)}
    for key in pairs:
        if key not in known:
            raise GaintreeError(f"--{option}: there is no attribute {key!r}. {suggestion(key, known)}")
    return pairs
