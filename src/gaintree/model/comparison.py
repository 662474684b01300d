"""The results of checking a record against a table, and of comparing two trees."""

from typing import Literal

from msgspec import Struct

PartingReason = Literal["attribute", "threshold", "branches", "leaf", "prediction"]
"""With "leaf", one node is a leaf and the other splits."""

StudyPart = Literal["evaluation", "stability", "findings", "what_if", "set_aside"]


class Mismatch(Struct, frozen=True, kw_only=True):
    node: int
    field: str
    """Such as "counts", "gain" or "threshold"."""
    attribute: str | None = None
    recorded: str
    recomputed: str


class Verification(Struct, frozen=True, kw_only=True):
    nodes: int
    candidates: int
    same_bytes: bool | None
    """Whether the file has the recorded SHA-256; None if either table was not a file."""
    mismatch: Mismatch | None
    """The first one, in node order."""
    unchecked: tuple[StudyPart, ...] = ()
    """The parts of the saved study that could not be computed again, such as an evaluation on a test table
    that was not given."""

    def __bool__(self) -> bool:
        return self.mismatch is None


class Parting(Struct, frozen=True, kw_only=True):
    """Two nodes that the same conditions lead to, and that differ."""

    first: int
    second: int
    reason: PartingReason


class Difference(Struct, frozen=True, kw_only=True):
    partings: tuple[Parting, ...]
    """Breadth-first; none if the trees decide alike."""
    rows: int | None = None
    changed: int | None = None
    """Of the `rows` in a table, how many the trees classify differently."""
