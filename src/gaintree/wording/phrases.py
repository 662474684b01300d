"""Text in pieces, so that each output language can escape it and stress names in its own way."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

Role = Literal["plain", "name", "node", "code"]


class Span(NamedTuple):
    text: str
    role: Role = "plain"
    """A "name" is set in bold, a "node" such as "#3" may become a link, and "code" is what a user types."""


_plain = lru_cache(maxsize=4096)(Span)


class Phrase(tuple[Span, ...]):
    __slots__ = ()

    def __str__(self) -> str:
        return "".join([span.text for span in self])


@lru_cache(maxsize=4096)
def name(text: str) -> Phrase:
    return Phrase([Span(text, "name")])


def node_ref(node: int) -> Phrase:
    return Phrase([Span(f"#{node}", "node")])


def code(text: str) -> Phrase:
    return Phrase([Span(text, "code")])


def concat(*parts: object) -> Phrase:
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, Phrase):
            spans += [span for span in part if span.text]
        elif text := str(part):
            spans.append(_plain(text))
    return Phrase(spans)


def joined(items: Iterable[object], separator: str) -> Phrase:
    parts: list[object] = []
    for item in items:
        parts += [separator, item] if parts else [item]
    return concat(*parts)
