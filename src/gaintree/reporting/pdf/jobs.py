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


class Result(NamedTuple):
    pdf: bytes = b""
    warnings: tuple[str, ...] = ()
    missing_characters: str = ""
    """Those that no font has, and that were drawn as boxes."""
    failure: Literal["libraries", "crash"] | None = None
    cause: str = ""
