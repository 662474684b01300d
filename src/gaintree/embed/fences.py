"""Finds the `gaintree` fences of a Markdown page, and reads their options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gaintree.errors import GaintreeError

FENCE = re.compile(r"(?P<margin>[ >]*(?:(?:[-*+:]|\d+\.) +)?)(?P<fence>`{3,}(?=[^`]*$)|~{3,}) *(?P<info>.*)")
OURS = re.compile(r"(?:\{ *)?\.?gaintree(?: *\}| +|$)(?P<rest>.*)")


@dataclass(frozen=True)
class Fence:
    start: int
    margin: str
    """The text before the opening fence: spaces, quotation marks (>) or a list's bullet."""
    lines: list[str]
    """Without the margin, from the opening fence to the closing one."""
    fault: str | None = None

    def options(self) -> list[tuple[str, Any]]:
        """Read as YAML, but keep every value as text, so that a class called `no` or `010` is not changed."""
        import yaml

        if self.fault:
            raise GaintreeError(self.fault)
        form = (
            "Write one option to a line, as in `max-depth: 3`, with quotes around a value with punctuation."
        )
        loader = yaml.BaseLoader("")
        try:
            document = yaml.compose("\n".join(self.lines[1:-1]), yaml.BaseLoader)
            if not isinstance(document, yaml.MappingNode):
                raise GaintreeError(f"It lists no options. {form}")
            return [(str(key), value) for key, value in loader.construct_pairs(document, deep=True)]
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = repr(self.lines[mark.line + 1].strip()) if mark else "the options"
            raise GaintreeError(f"Cannot read {place}. {form}") from None


def fences(page: list[str], tab_length: int) -> Iterator[Fence]:
    """Other fences are skipped whole, so a `gaintree` example inside one is left as it is."""
    lines = [line.rstrip().expandtabs(tab_length) for line in page]
    at = 0
    while at < len(lines):
        start, at = at, at + 1
        if not (opening := FENCE.fullmatch(lines[start])):
            continue
        margin, ours = opening["margin"], OURS.fullmatch(opening["info"])
        indent = re.compile(f"[ >]{{0,{len(margin)}}}")
        closing = re.compile(indent.pattern + opening["fence"])
        end = next((n for n in range(at, len(lines)) if closing.fullmatch(lines[n])), None)
        at = at if end is None else end + 1
        if ours:
            inner = [indent.sub("", line, count=1) for line in lines[start + 1 : at]]
            fault = None
            if end is None:
                fault = f"It is never closed. End it with {opening['fence']}, indented as its first line is."
            elif ours["rest"]:
                fault = f"{ours['rest']!r} follows the fence. Put options inside the block, one to a line."
            yield Fence(start, margin, [lines[start][len(margin) :], *inner], fault)
