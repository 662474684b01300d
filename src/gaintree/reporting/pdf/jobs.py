"""The requests that the typesetter receives, and its answers."""

from typing import Literal, NamedTuple


class Attachment(NamedTuple):
    name: str
    description: str
    content: bytes


class Job(NamedTuple):
    html: str
    css: str
    attachment: Attachment | None = None
    locate: str | None = None
    """An element's id. If given, its position is wanted in place of a PDF."""


class Result(NamedTuple):
    pdf: bytes = b""
    position: float = 0.0
    """In points from the top of its page."""
    warnings: tuple[str, ...] = ()
    missing_characters: str = ""
    """Those that no font has, and that were drawn as boxes."""
    failure: Literal["libraries", "crash"] | None = None
    cause: str = ""
