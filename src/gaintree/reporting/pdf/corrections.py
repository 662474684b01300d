"""Changes to parts of WeasyPrint that are not public, for which pyproject.toml bounds its version."""

import zlib
from types import SimpleNamespace
from typing import Any

import pydyf
from weasyprint.layout import inline
from weasyprint.svg import Node


def correct_weasyprint() -> None:
    _draw_svg_text_in_runs()
    _fix_early_line_breaks()
    _compress_at_the_usual_level()


class _WholeText(str):
    """A string that yields itself whole, and not its letters, in a loop."""

    def __iter__(self) -> Any:
        return iter([str(self)])


def _draw_svg_text_in_runs() -> None:
    """WeasyPrint draws SVG text letter by letter, which is slow, and wrong for Hebrew and Arabic."""
    plain_text = Node.text.fget
    Node.text = property(lambda node: (text := plain_text(node)) and _WholeText(text))


def _fix_early_line_breaks() -> None:
    """If only a text's final space overflows, WeasyPrint ends the line after its first word, not its last."""
    split = inline.split_first_line

    def split_first_line(
        text: str, style: Any, context: Any, room: float | None, *more: Any, **named: Any
    ) -> Any:
        line = split(text, style, context, room, *more, **named)
        length, rest = line[1:3]
        if room and rest and text.endswith(" ") and b" " not in text.encode()[:length].strip():
            # In a little less room the last word overflows too, and the line breaks before it.
            narrower = split(text, style, context, room - style["font_size"], *more, **named)
            return narrower if narrower[1] > length else line
        return line

    inline.split_first_line = split_first_line


def _compress_at_the_usual_level() -> None:
    """The highest level takes three times as long, and saves only 1 or 2% of the file."""
    pydyf.zlib = SimpleNamespace(compress=zlib.compress, compressobj=lambda level: zlib.compressobj())
