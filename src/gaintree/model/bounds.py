"""The threshold of an imported tree, which is exact for prediction and short for reading."""

from typing import Self

from gaintree.model.record import Record

LARGEST_THRESHOLD = 3.4028234663852886e38
"""The largest float32. A split here, or at its negative, sets the missing values apart from all others."""


class RoundedBound(float):
    """The largest value that goes left, such as 1.7500000596046448 where a library compares in float32."""

    short: float
    """No row of the table lies between this and the exact value. It goes right if it is the larger."""

    def __new__(cls, exact: float, short: float = 0.0) -> Self:
        bound = super().__new__(cls, exact)
        bound.short = short
        return bound


def bound_of(record: Record, split: int) -> float:
    exact = float(record.nodes.threshold[split])
    return RoundedBound(exact, float(record.source.short_thresholds[split])) if record.source else exact
