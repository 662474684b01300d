"""How one row went through a tree."""

from typing import Literal

from msgspec import Struct


class Step(Struct, frozen=True):
    node: int
    how: Literal["matched", "missing", "empty", "unseen"]
    child: int | None
    """None where an empty branch or an unseen category ended the trail at `node`."""
    value: str | float | None
    """The row's category or number; None when missing."""
    share: float = 1.0
    """The fraction that took this branch, where the value was missing."""


class Trail(Struct, frozen=True):
    steps: tuple[Step, ...]
    end: int
    """The node whose class shares this part of the row takes."""
    weight: float


class Explanation(Struct, frozen=True):
    prediction: str | float
    probabilities: dict[str, float]
    trails: tuple[Trail, ...]
    """Heaviest first. One, unless a missing value divided the row."""
