"""Small charts, as SVG that every format of the report can use. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from gaintree.drawing.font_families import font_stack
from gaintree.drawing.text_metrics import printable
from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.model.schema import Kind
from gaintree.model.study import Curve
from gaintree.reporting.parts import Picture, ems, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.wording.condition_text import bound_text
from gaintree.wording.formatting import exact, weight
from gaintree.wording.scores import MEASURES, measure_text, score_places

INKS = {"ink": "#1c2530", "muted": "#5b6776", "rule": "#c5ccd6", "bar": "#8e9bac", "accent": "#0b63a5"}
INKS |= {"wrong": "#c2570c"}
TYPE_SIZE = 7.4
OPACITIES = {1: 0.08, 2: 0.18, 3: 0.26, 4: 0.34}
"""Of a cell of the confusion matrix, by its `shade`."""


class Canvas:
    """A colour is a name in INKS, which a dark page can restyle, or a class's own."""

    def __init__(self, width: float, height: float, font: str | None = None) -> None:
        self.width, self.height = round(width, 1), round(height, 1)
        frame = {"viewBox": f"0 0 {self.width} {self.height}", "role": "img", "font-size": str(TYPE_SIZE)}
        frame |= {"width": f"{self.width}pt", "height": f"{self.height}pt", "font-family": font_stack(font)}
        self.svg = Element("svg", frame, xmlns="http://www.w3.org/2000/svg")

    def boxes(self, boxes: Sequence[Sequence[float]], colour: str, opacity: float = 1) -> None:
        """Each is left, top, width, height."""
        if path := "".join(f"M{x:.1f} {y:.2f}h{w:.1f}v{h:.2f}h{-w:.1f}z" for x, y, w, h in boxes if h > 0):
            faint = {"fill-opacity": str(opacity)} if opacity < 1 else {}
            SubElement(self.svg, "path", _paint("fill", colour) | faint, d=path)

    def line(self, points: Sequence[Sequence[float]], colour: str, width: float, dash: str = "none") -> None:
        path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
        pen = {"stroke-width": str(width), "stroke-dasharray": dash, "stroke-linejoin": "round"}
        SubElement(self.svg, "path", _paint("stroke", colour) | pen, d=path, fill="none")

    def dot(self, x: float, y: float, colour: str, radius: float = 2.2) -> None:
        SubElement(self.svg, "circle", _paint("fill", colour), cx=f"{x:.1f}", cy=f"{y:.1f}", r=str(radius))

    def label(self, x: float, y: float, text: str, anchor: str = "start", colour: str = "muted") -> None:
        place = {"x": f"{x:.1f}", "y": f"{y:.1f}", "text-anchor": anchor}
        SubElement(self.svg, "text", place | _paint("fill", colour)).text = printable(text)

    def picture(self, name: str, alt: str) -> Picture:
        self.svg.set("aria-label", printable(alt))
        return Picture(name, tostring(self.svg, encoding="unicode"), self.width, self.height, alt)


def _paint(part: str, colour: str) -> dict[str, str]:
    return {part: INKS[colour], "class": f"{part}-{colour}"} if colour in INKS else {part: colour}


def rounded(value: float, kind: Kind) -> str:
    """For the end of a range, where six digits, the day or the second will do."""
    if kind in ("date", "datetime"):
        return exact(value, kind)[:10]
    if kind != "number":
        return exact(int(value) if abs(value) >= 60 else value, kind)
    is_long_integer = 1e5 <= abs(value) < 1e15 and value % 1 == 0
    return exact(value if is_long_integer else float(f"{value:.6g}"))


def threshold_chart(context: ReportContext, node: Node, curve: Curve) -> Picture:
    """The score of each threshold, over the node's rows by class (or with their means), and the cut."""
    assert node.threshold is not None
    width = 210
    canvas = Canvas(width, 92, context.options.font)
    edges, kind = np.array(curve.histogram.edges), node.column.kind
    top, middle, floor = 12.0, 42.0, 81.0

    def across(values: Floats) -> Floats:
        # Halved, so that a range as wide as float64 allows does not overflow.
        low, high = float(edges[0]) / 2, float(edges[-1]) / 2
        return 1 + (width - 2) * ((values / 2 - low) / (high - low or 1))

    counts = np.array(curve.histogram.counts)
    totals = counts.sum(axis=1, keepdims=True)
    # A bin with any rows stays in sight, however many another has.
    heights = (
        counts / np.where(totals, totals, 1) * np.maximum(totals / totals.max() * (floor - middle - 4), 1)
    )
    lefts, tops = across(edges), floor - heights.cumsum(axis=1)
    for label in np.flatnonzero(counts.any(axis=0)):
        boxes = np.column_stack([lefts[:-1] + 0.4, tops[:, label], np.diff(lefts) - 0.8, heights[:, label]])
        canvas.boxes(boxes.tolist(), context.classes[label].colour if context.classes else "rule")
    means = {at: mean for at, mean in enumerate(curve.histogram.means) if mean is not None}
    for at, mean in means.items():
        height = (mean - min(means.values())) / (max(means.values()) - min(means.values()) or 1)
        canvas.dot((lefts[at] + lefts[at + 1]) / 2, floor - 3 - height * (floor - middle - 8), "ink", 1.2)
    for level in (middle, floor):
        canvas.line([(0, level), (width, level)], "rule", 0.5)

    gains, thresholds = np.array(curve.gains), np.array(curve.thresholds)
    levels = middle - gains / (gains.max() or 1) * (middle - top)
    chosen = int(np.abs(thresholds - node.threshold).argmin())
    cut = float(across(thresholds)[chosen])
    canvas.line(np.column_stack([across(thresholds), levels]).tolist(), "accent", 1.1)
    canvas.line([(cut, top - 2), (cut, floor + 2)], "ink", 0.6, "2 1.5")
    canvas.dot(cut, levels[chosen], "accent")

    key = context.record.criterion.impurity.decrease_measure
    measure, score = (
        context.title(key),
        measure_text(node, key, MEASURES[key](node.winner), score_places(node)),
    )
    threshold = bound_text(node.threshold, kind)
    _centred(canvas, cut, 7, f"{measure} {score}", "accent")
    start, end = _centred(canvas, cut, 90, threshold, "ink")
    low, high = rounded(curve.low, kind), rounded(curve.high, kind)
    if ems(low) * TYPE_SIZE + 4 < start:
        canvas.label(0, 90, low)
    if width - ems(high) * TYPE_SIZE - 4 > end:
        canvas.label(width, 90, high, "end")
    alt = context.text("splits.chart", measure=measure, attribute=node.column.name, threshold=threshold)
    return canvas.picture(f"threshold-{node.id}", alt)


def _centred(canvas: Canvas, x: float, y: float, text: str, colour: str) -> tuple[float, float]:
    half = ems(text) * TYPE_SIZE / 2
    x = min(max(x, half), canvas.width - half)
    canvas.label(x, y, text, "middle", colour)
    return x - half, x + half


def sparkline(counts: Sequence[float], alt: str, apart: bool) -> Picture:
    """A column's distribution, small enough for a table's row. Categories stand apart; bins touch."""
    step, gap = (8.0, 1.8) if apart else (min(64 / len(counts), 8), 0.4)
    canvas = Canvas(step * len(counts), 9)
    heights = [max(9 * count / max(counts), 0.4) if count else 0 for count in counts]
    canvas.boxes([(at * step, 9 - height, step - gap, height) for at, height in enumerate(heights)], "bar")
    return replace(canvas.picture("", alt), heights=tuple(height / 9 for height in heights))


def confusion_chart(context: ReportContext, counts: Floats) -> Picture:
    """A confusion matrix with too many classes for a table. Columns with long names are numbered."""
    size = len(counts)
    names = heads = [each.name for each in context.classes]
    if max(map(ems, names)) * TYPE_SIZE > 460 / size - 2:
        heads = [str(at + 1) for at in range(size)]
        names = [
            f"{shorten(name, max(58 - 2.5 * size, 13))} [{head}]"
            for name, head in zip(names, heads, strict=True)
        ]
    left, top, tall = max(map(ems, names)) * TYPE_SIZE + 4, 12.0, 10.0
    wide = min((494 - left) / size, 60)
    canvas = Canvas(left + wide * size, top + tall * size + 1, context.options.font)
    canvas.boxes([(left, top + tall * at, wide * size, tall) for at in range(0, size, 2)], "rule", 0.16)
    cells = [(int(true), int(guess)) for true, guess in np.argwhere(counts)]
    shades: dict[tuple[bool, int], list[tuple[float, ...]]] = {}
    for true, guess in cells:
        box = left + wide * guess, top + tall * true, wide - 0.5, tall - 0.5
        shades.setdefault((true == guess, shade(counts[true], guess)), []).append(box)
    for (right, level), boxes in shades.items():
        canvas.boxes(boxes, "accent" if right else "wrong", OPACITIES[level])
    for at, name in enumerate(names):
        canvas.label(left - 4, top + tall * at + 7.4, name, "end", "ink")
        canvas.label(left + wide * (at + 0.5), 8, heads[at], "middle")
    for true, guess in cells:
        text = weight(counts[true, guess], 0).replace(",", "")
        if len(text) * 0.57 * TYPE_SIZE <= wide:
            canvas.label(left + wide * (guess + 0.5), top + tall * true + 7.4, text, "middle", "ink")
    return canvas.picture("confusion", context.text("evaluation.matrix_alt", count=size))


def shade(row: Floats, at: int) -> int:
    """From 1 to 4, by a cell's share of its row."""
    return 1 + int(np.searchsorted([0.03, 0.2, 0.6], row[at] / row.sum()))
