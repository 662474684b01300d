"""Which colour a node has: that of its class, or a shade on a scale of its mean or its rate."""

from dataclasses import dataclass

import numpy as np

from gaintree.drawing.palette import CLASS_COLOURS, blend, luminance
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.record import Record
from gaintree.wording.formatting import percent, significant

PALEST = "#fbfcfd"
DARKEST = "#10161d"


@dataclass(frozen=True, eq=False)
class Scale:
    """A sequential scale, from the lowest value that any node has to the highest."""

    values: Floats
    """Per node."""
    low: float
    high: float
    hue: str
    spread: float | None = None
    """The standard deviation of a numeric target. None if the values are rates."""

    def position(self, value: float) -> float:
        """From 0 to 1."""
        return min(max((value - self.low) / (self.high - self.low), 0), 1) if self.high > self.low else 0

    def colour(self, value: float) -> str:
        """Even the strongest shade is light enough for dark text."""
        strongest = min(0.55 + luminance(self.hue), 1)
        return blend(self.hue, PALEST, strongest * (0.08 + 0.92 * self.position(value)))

    def text(self, value: float) -> str:
        if self.spread is None:
            return percent(value, 1 if value < 0.2 else 0)
        return significant(value, self.spread)


def mean_scale(record: Record) -> Scale:
    means, spread = record.outputs()[:, 0], float(np.sqrt(record.variances[0]))
    return Scale(means, float(means.min()), float(means.max()), CLASS_COLOURS[0], spread)


def rate_scale(record: Record, colours: list[str]) -> Scale:
    if (positive := record.positive_class) is None:
        classes = record.schema.classes
        raise GaintreeError(
            f"--style rates shows the rate of one class, and {record.schema.target.name!r} has "
            f"{len(classes)}. Name the class when the tree is grown, as in --positive {classes[0]!r}."
        )
    rates, hue = record.class_counts[:, positive] / record.rows, colours[positive]
    # A pale class colour would leave no range of shades.
    return Scale(rates, 0, float(rates.max()), blend(hue, DARKEST, 0.6) if luminance(hue) > 0.6 else hue)
