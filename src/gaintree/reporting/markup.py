"""Text and phrases as HTML or Markdown. Whatever a template prints passes through here."""

import re
from collections.abc import Container
from functools import lru_cache

from markupsafe import Markup, escape

from gaintree.reporting.parts import Formula
from gaintree.runtime.control_characters import safe
from gaintree.wording.phrases import Phrase, Span, concat

# Entities, for the signs that some Markdown dialects do not let a backslash escape.
MARKDOWN = {ord(sign): f"\\{sign}" for sign in "\\`*_[]#|{}"} | {
    ord(sign): f"&#{ord(sign)};" for sign in "~$@"
}
MARKDOWN |= {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
OPENS_BLOCK = re.compile(r"^(\d*)([-+](?= |$|-)|(?<=\d)[.)](?= |$))")
FRACTION = re.compile(r"((?<=log₂)\()?(?<![\d.,])(?P<above>\d[\d.]*)/(?P<below>\d[\d.]*)(?(1)\))")
"""A stacked fraction needs no brackets after a logarithm."""
OPENS_LINK = re.compile(r":(?=//|[a-z_]+:)|(?<=www)\.")


def as_html(value: object, anchors: Container[int] = ()) -> Markup:
    """A node is a link if it is among `anchors`."""
    if isinstance(value, Markup):
        return value
    if not isinstance(value, Phrase):
        return _escaped(str(value))
    html = "".join([_span_html(span, anchors) for span in value])
    return Markup(FRACTION.sub(_stacked, html) if isinstance(value, Formula) else html)


@lru_cache(maxsize=4096)
def _escaped(text: str) -> Markup:
    return escape(safe(text))


def _stacked(found: re.Match[str]) -> str:
    """The slash is hidden by the style sheet, and shows without one."""
    above, below = found["above"], found["below"]
    return f'<span class="fraction"><span>{above}</span><span class="slash">/</span>{below}</span>'


def _span_html(span: Span, anchors: Container[int]) -> str:
    text = _escaped(span.text)
    if span.role == "name":
        return f"<b>{text}</b>"
    if span.role == "code":
        return f"<code>{text}</code>"
    if span.role == "node" and int(span.text[1:]) in anchors:
        return f'<a href="#node-{span.text[1:]}">{text}</a>'
    return text


def as_markdown(value: object, anchors: Container[int] = ()) -> Markup:
    if isinstance(value, Markup):
        return value
    text = "".join([_span_markdown(span, anchors) for span in concat(value)]).strip()
    return Markup(OPENS_BLOCK.sub(r"\1\\\2", text))


def _span_markdown(span: Span, anchors: Container[int]) -> str:
    text = OPENS_LINK.sub(lambda found: f"&#{ord(found[0])};", safe(span.text).translate(MARKDOWN))
    if span.role == "name":
        # Asterisks do not open or close beside punctuation, as in Chinese quotation marks.
        return f"**{text}**" if text[:1].isalnum() and text[-1:].isalnum() else f"<b>{text}</b>"
    if span.role == "code":
        return f"`{span.text}`" if re.fullmatch(r"[\w .=-]+", span.text) else f"<code>{text}</code>"
    if span.role == "node" and int(span.text[1:]) in anchors:
        return f"[{span.text}](#node-{span.text[1:]})"
    return text
