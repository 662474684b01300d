"""The requests that the typesetter receives, and its answers.

A `Job` is acknowledged at once. The `Attachment`, or None, follows it, and is answered with the `Result`.
"""

from typing import Literal, NamedTuple


class Attachment(NamedTuple):
    name: str
    description: str
    content: bytes


class Job(NamedTuple):
    html: str
    css: str
    has_built_in_look: bool = False
    """No style sheet or template is the user's own."""


class Result(NamedTuple):
    pdf: bytes = b""
    warnings: tuple[str, ...] = ()
    missing_characters: str = ""
    """Those that no font has, and that were drawn as boxes."""
    failure: Literal["libraries", "crash"] | None = None
    cause: str = ""
