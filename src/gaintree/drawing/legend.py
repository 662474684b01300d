"""The words around a tree: its classes by name, what was folded, and its description."""

import numpy as np

from gaintree.drawing.cards import Faces
from gaintree.drawing.content import Writer
from gaintree.drawing.layout import Area, Draft
from gaintree.drawing.marks import Mark, Rect, Text
from gaintree.drawing.palette import Theme
from gaintree.model.conditions import merge
from gaintree.model.nodes import Node
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import percent, weight

MOST_CLASSES = 40
PAD, ROW, SWATCH = 7.0, 12.5, 8.0

Entry = tuple[str | None, str]
"""A colour, if it has one, and a name."""


def entries(writer: Writer, colours: list[str], root: int) -> list[Entry]:
    """The classes that the drawn rows have, in class order."""
    counts, classes = writer.record.class_counts[root], writer.record.schema.classes
    held = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    named: list[Entry] = [
        (colours[label], writer.say("class", name=classes[label], count=weight(counts[label])))
        for label in sorted(held[:MOST_CLASSES])
    ]
    if others := len(held[MOST_CLASSES:]):
        named.append((None, writer.say("more_classes", count=weight(others))))
    return named


def notes(writer: Writer, draft: Draft) -> list[str]:
    record, said = writer.record, []
    root = Node(record, draft.top.ids[0])
    if root.id:
        path = writer.words.listing(map(condition_text, merge(root.path)))
        said.append(writer.say("subtree", node=root.id, path=path))
    if record.settings.imported:
        said.append(writer.say("origin", origin=record.origin))
    if folded := folding_note(writer, draft):
        said.append(folded)
    if explanation := writer.highlight.explanation:
        share = percent(explanation.probabilities[explanation.prediction])
        key = "row.path" if root.id in writer.highlight.reach else "row.elsewhere"
        said.append(writer.say(key, name=explanation.prediction, share=share))
    return said


def folding_note(writer: Writer, draft: Draft) -> str:
    if not (hidden := draft.hidden):
        return ""
    root = draft.top.ids[0]
    folded, total = writer.leaves[hidden].sum(), writer.leaves[root]
    key = "folding_all" if folded == total else "folding"
    return writer.say(key, folded=weight(folded), leaves=writer.amount("leaves", total))


def description(writer: Writer, draft: Draft) -> str:
    """For someone who cannot see the picture: its first splits, in words."""
    cards, said = draft.cards, []
    splits = [box for box in cards if box.children]
    for box in splits[:6]:
        branches = [
            writer.say(
                "alt.split" if child.kind in ("split", "folded") else "alt.leaf",
                value=cards[child].content.tab,
                name=cards[child].content.title,
                node=child.ids[0],
            )
            for child in box.children[:8]
        ]
        listed = writer.say("alt.separator").join([*branches, *(["…"] if box.children[8:] else [])])
        said.append(writer.say("alt.node", node=box.ids[0], name=cards[box].content.title, branches=listed))
    if not splits:
        root = Node(writer.record, draft.top.ids[0])
        said.append(writer.say("alt.single", name=root.prediction, rows=writer.amount("rows", root.rows)))
    if splits[6:]:
        said.append(writer.say("alt.further", splits=writer.amount("splits", len(splits) - 6)))
    return " ".join([*said, folding_note(writer, draft)]).strip()


def paint_legend(
    target: str, named: list[Entry], said: list[str], faces: Faces, theme: Theme, room: Area
) -> tuple[list[Mark], Area]:
    """A panel in the top left corner of `room`, and its area. Being opaque, it reads on any page."""
    marks: list[Mark] = []
    left, inner = room.x + PAD, room.width - 2 * PAD
    x, y, right = left, room.y + 4 + ROW / 2, left
    for index, (colour, name) in enumerate([(None, target), *named]):
        face, indent = faces.tab._replace(bold=index == 0), SWATCH + 4 if colour else 0
        lines = face.wrap(name, inner / 1.08 - indent, 3)
        width = indent + max(map(face.width, lines)) * 1.08
        if x > left and (x + width > left + inner or lines[1:]):
            x, y = left, y + ROW
        if colour:
            marks.append(Rect(Area(x, y - SWATCH / 2, SWATCH, SWATCH), 2, colour))
        marks += [
            Text(x + indent, y + n * ROW, line, face, theme.ink, "start") for n, line in enumerate(lines)
        ]
        right = max(right, x + width)
        x, y = x + width + 9, y + ROW * (len(lines) - 1)
    for line in (line for note in said for line in faces.detail.wrap(note, inner / 1.08)):
        y += ROW
        marks.append(Text(left, y, line, faces.detail, theme.muted, "start"))
        right = max(right, left + faces.detail.width(line) * 1.08)
    panel = Area(room.x, room.y, right + PAD - room.x, y + ROW / 2 + 4 - room.y)
    return [Rect(panel, 5, theme.card), *marks], panel
