"""The chart of a split in the style `distributions`: a histogram, or a bar for each category."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from msgspec import structs

from gaintree.drawing.card_lines import CATEGORY_WIDTH, CHART_WIDTH, Bin, Line, Segment
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.palette import LIGHT, blend
from gaintree.drawing.shading import Scale
from gaintree.drawing.text_metrics import Face, shortened
from gaintree.model.arrays import Floats
from gaintree.model.branches import branch_counts
from gaintree.model.nodes import Node
from gaintree.model.study import Curve
from gaintree.wording.condition_text import MISSING, branch_text
from gaintree.wording.formatting import exact, significant, weight

Curves = Callable[[int], Curve | None]
"""Gives the curve of a numeric split, by node id, if there is one."""
MOST_CATEGORIES = 6
HEADROOM = 1.12
"""The threshold's line is this much taller than the tallest bin."""
FAINT = "#c9d6e3"
MARK = 0.11
"""The share of a chart's height, or a bar's length, that the mark of a mean takes."""


@dataclass(frozen=True)
class SplitCharts:
    wording: DiagramWording
    colours: list[str]
    scale: Scale | None
    face: Face
    curves: Curves | None

    def lines(self, node: Node) -> list[Line]:
        curve = self.curves(node.id) if self.curves and node.column.ordered else None
        return self._histogram(node, curve) if curve else self._categories(node)

    def _stack(self, counts: Floats, most: float) -> tuple[Segment, ...]:
        return tuple(
            Segment(count / most, self.colours[at]) for at, count in enumerate(counts.tolist()) if count
        )

    def _histogram(self, node: Node, curve: Curve) -> list[Line]:
        histogram, threshold = curve.histogram, node.winner.threshold
        assert threshold is not None
        counts = np.array(histogram.counts)
        rows = counts.sum(axis=1)
        if self.scale:
            stacks = _marks(histogram.means, (rows / rows.max()).tolist(), self.scale)
        else:
            stacks = [self._stack(each, HEADROOM * rows.max()) for each in counts]
        places = np.linspace(0, 1, len(stacks) + 1)
        cut, bins = float(np.interp(threshold, histogram.edges, places)), []
        for stack, (start, end) in zip(stacks, pairwise(places.tolist()), strict=True):
            if start < cut <= end or cut == start == 0:
                bins += [Bin(cut - start, stack, threshold=True), Bin(end - cut, stack)]
            else:
                bins.append(Bin(end - start, stack))
        return [Line("histogram", bins=tuple(bins)), self._axis(node, curve, threshold, cut)]

    def _axis(self, node: Node, curve: Curve, threshold: float, cut: float) -> Line:
        """The threshold under its line, and the lowest and highest value where there is room for them."""
        kind, spread = node.column.kind, curve.high - curve.low

        def label(text: str) -> Segment:
            return Segment(min((self.face.width(text) * 1.12 + 2) / CHART_WIDTH, 1), text=text)

        low, high = (
            label(significant(value, spread) if kind == "number" and value % 1 else exact(value, kind))
            for value in (curve.low, curve.high)
        )
        middle = label(exact(threshold, kind))
        before = min(max(cut - middle.share / 2, 0), 1 - middle.share)
        after = 1 - before - middle.share
        left = (low, Segment(before - low.share)) if before > low.share + 0.04 else (Segment(before),)
        right = (Segment(after - high.share), high) if after > high.share + 0.04 else (Segment(after),)
        return Line("axis", segments=(*left, middle, *right))

    def _categories(self, node: Node) -> list[Line]:
        """A numeric split whose histogram is not known has a bar for each side."""
        record, column = node.record, node.column
        # Read as a multiway split, two groups of categories give a branch for each category.
        apart = replace(record, settings=structs.replace(record.settings, subsets=False))
        found = branch_counts(apart, np.array([node.id]), np.array([node.attribute]))
        if column.ordered:
            names = [branch_text(node.winner.branches[side].condition) for side in found.code.tolist()]
        else:
            codes = found.code // 2 if record.settings.subsets else found.code
            names = [column.categories[code] if code >= 0 else MISSING for code in codes.tolist()]
        count = len(names) if len(names) <= MOST_CATEGORIES else MOST_CATEGORIES - 1
        lines = []
        for at in sorted(np.argsort(-found.rows, kind="stable")[:count].tolist()):
            if self.scale and found.means is not None:
                mean = float(found.means[at])
                before = self.scale.position(mean) * (1 - MARK)
                bar: tuple[Segment, ...] = (
                    Segment(before, LIGHT.tab),
                    Segment(MARK, self.scale.hue),
                    Segment(1 - MARK - before, LIGHT.tab),
                )
                figure = self.scale.text(mean)
            else:
                bar, figure = self._stack(found.counts[at], found.rows.max()), weight(found.rows[at], 1)
            name = self.face.clip(shortened(names[at], names, 16), CATEGORY_WIDTH)
            lines.append(Line("category", name, figure, bar))
        if count < len(names):
            lines.append(
                Line("detail", self.wording.message("more_values", count=weight(len(names) - count)))
            )
        return lines


def _marks(means: tuple[float | None, ...], sizes: list[float], scale: Scale) -> list[tuple[Segment, ...]]:
    """A mark at the height of each bin's mean. It is paler where the bin has few rows."""
    known = [mean for mean in means if mean is not None]
    height = replace(scale, low=min(known), high=max(known)).position
    return [
        ()
        if mean is None
        else (Segment(height(mean) * (1 - MARK)), Segment(MARK, blend(scale.hue, FAINT, size)))
        for mean, size in zip(means, sizes, strict=True)
    ]
