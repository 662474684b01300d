"""The text around a tree: the legend of classes, the notes, and the description for screen readers."""

from math import sqrt

import numpy as np

from gaintree.drawing.card_content import ContentWriter
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.cards import Faces
from gaintree.drawing.layout import Area, CardTree
from gaintree.drawing.palette import Theme
from gaintree.drawing.scene import Rect, Shape, Text
from gaintree.drawing.shading import rounded
from gaintree.model.conditions import merge
from gaintree.model.nodes import Node
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import percent, weight

MOST_CLASSES, SCALE_STEPS = 40, 5
PAD, ROW, SWATCH = 7.0, 12.5, 8.0

Entry = tuple[str | None, str]
"""A colour, if it has one, and a name."""


def entries(writer: ContentWriter, root: int) -> list[Entry]:
    """The steps of the colour scale, or the classes that the drawn rows have, in class order."""
    wording, colours = writer.wording, writer.colours
    if scale := writer.scale:
        steps = np.linspace(scale.low, scale.high, SCALE_STEPS).tolist()
        return [(scale.colour(value), scale.text(value)) for value in dict.fromkeys(steps)]
    classes, present = wording.record.schema.classes, wording.classes_in((root,))
    named: list[Entry] = [
        (
            colours[label],
            wording.message("class", name=classes[label], size=wording.class_size((root,), label)),
        )
        for label in sorted(present[:MOST_CLASSES])
    ]
    if others := len(present[MOST_CLASSES:]):
        named.append((None, wording.message("more_classes", count=weight(others))))
    return named


def notes(wording: DiagramWording, tree: CardTree) -> list[str]:
    record, sentences = wording.record, []
    root = Node(record, tree.top.ids[0])
    if root.id:
        path = wording.words.listing(map(condition_text, merge(root.path)))
        sentences.append(wording.message("subtree", node=root.id, path=path))
    if record.schema.weighted:
        sentences.append(wording.message("weighted.note"))
    if record.settings.imported:
        sentences.append(wording.message("origin", origin=record.origin))
    if folded := folding_note(wording, tree):
        sentences.append(folded)
    if explanation := wording.highlight.explanation:
        sentences.append(
            wording.message("row.path" if root.id in wording.highlight.reach else "row.elsewhere")
        )
        if isinstance(name := explanation.prediction, str):
            share = percent(explanation.probabilities[name])
            sentences[-1] += wording.message("row.class", name=name, share=share)
        else:
            sentences[-1] += wording.message("row.number", value=rounded(name, sqrt(record.variances[0])))
    return sentences


def folding_note(wording: DiagramWording, tree: CardTree) -> str:
    if not (hidden := tree.hidden):
        return ""
    root = tree.top.ids[0]
    folded, total = wording.leaves[hidden].sum(), wording.leaves[root]
    key = "folding_all" if folded == total else "folding"
    return wording.message(key, folded=weight(folded), leaves=wording.amount("leaves", total))


def description(wording: DiagramWording, tree: CardTree) -> str:
    """For someone who cannot see the picture: its first splits, in words."""
    cards, sentences = tree.cards, []
    splits = [box for box in cards if box.children]
    for box in splits[:6]:
        branches = [
            wording.message(
                "alt.split" if child.kind in ("split", "folded") else "alt.leaf",
                value=cards[child].content.tab,
                name=cards[child].content.name,
                node=child.ids[0],
            )
            for child in box.children[:8]
        ]
        if len(box.children) > 8:
            branches.append("…")
        listed = wording.message("alt.separator").join(branches)
        sentences.append(
            wording.message("alt.node", node=box.ids[0], name=cards[box].content.name, branches=listed)
        )
    if not splits:
        root = Node(wording.record, tree.top.ids[0])
        size = " · ".join(wording.sizes((root.id,)))
        sentences.append(wording.message("alt.single", name=wording.prediction((root.id,)), size=size))
    if len(splits) > 6:
        sentences.append(wording.message("alt.further", splits=wording.amount("splits", len(splits) - 6)))
    if wording.record.schema.weighted:
        sentences.append(wording.message("weighted.note"))
    return " ".join([*sentences, folding_note(wording, tree)]).strip()


def legend_shapes(
    target: str, named: list[Entry], sentences: list[str], faces: Faces, theme: Theme, room: Area
) -> tuple[list[Shape], Area]:
    """A panel in the top left corner of `room`, and its area. It is opaque, to be legible on any page."""
    shapes: list[Shape] = []
    left, inner = room.x + PAD, room.width - 2 * PAD
    x, y, right = left, room.y + 4 + ROW / 2, left
    for index, (colour, name) in enumerate([(None, target), *named]):
        face, indent = faces.tab._replace(bold=index == 0), SWATCH + 4 if colour else 0
        lines = face.wrap(name, inner / 1.08 - indent, 3)
        width = indent + max(map(face.width, lines)) * 1.08
        if x > left and (x + width > left + inner or len(lines) > 1):
            x, y = left, y + ROW
        if colour:
            shapes.append(Rect(Area(x, y - SWATCH / 2, SWATCH, SWATCH), 2, colour))
        shapes += [
            Text(x + indent, y + n * ROW, line, face, theme.ink, "start") for n, line in enumerate(lines)
        ]
        right = max(right, x + width)
        x, y = x + width + 9, y + ROW * (len(lines) - 1)
    for line in (line for note in sentences for line in faces.detail.wrap(note, inner / 1.08)):
        y += ROW
        shapes.append(Text(left, y, line, faces.detail, theme.muted, "start"))
        right = max(right, left + faces.detail.width(line) * 1.08)
    panel = Area(room.x, room.y, right + PAD - room.x, y + ROW / 2 + 4 - room.y)
    return [Rect(panel, 5, theme.card), *shapes], panel
