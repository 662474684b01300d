"""The text around a tree: the legend of classes, the notes, and the description for screen readers."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from gaintree.drawing.card_content import ContentWriter
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.folding import Box
from gaintree.drawing.layout import CardTree
from gaintree.model.nodes import Node
from gaintree.wording.condition_text import condition_texts
from gaintree.wording.formatting import percent, significant, weight

MOST_CLASSES, SCALE_STEPS = 40, 5

Entry = tuple[str | None, str]
"""A colour, if it has one, and a name."""


class Legend(NamedTuple):
    heading: str
    entries: list[Entry]
    notes: list[str]


def legend_of(writer: ContentWriter, tree: CardTree) -> Legend:
    wording, record = writer.wording, writer.record
    heading = record.schema.target.name
    if record.schema.is_regression:
        heading = wording.message("scale.mean", target=heading)
    elif writer.scale and record.positive_class is not None:
        heading = wording.message(
            "scale.rate", target=heading, name=wording.class_name(record.positive_class)
        )
    return Legend(heading, entries(writer, tree.top.ids[0]), notes(wording, tree))


def entries(writer: ContentWriter, root: int) -> list[Entry]:
    """The steps of the colour scale, or the classes that the drawn rows have, in class order."""
    wording, colours = writer.wording, writer.colours
    if scale := writer.scale:
        steps = np.linspace(scale.low, scale.high, SCALE_STEPS).tolist()
        return [(scale.colour(value), scale.text(value)) for value in dict.fromkeys(steps)]
    present = wording.classes_in((root,))
    named: list[Entry] = [
        (
            colours[label],
            wording.message("class", name=wording.class_name(label), size=wording.class_size((root,), label)),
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
        path = wording.words.listing(condition_texts(root.path))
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
            sentences[-1] += wording.message("row.number", value=significant(name, sqrt(record.variances[0])))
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
    splits = [box for box in cards if box.children and wording.final_ids(box.ids)]

    def number(box: Box) -> int | str:
        return next(iter(wording.final_ids(box.ids)), "–")

    for box in splits[:6]:
        branches = [
            wording.message(
                "alt.split" if child.kind in ("split", "folded") else "alt.leaf",
                value=cards[child].content.tab,
                name=cards[child].content.name,
                node=number(child),
            )
            for child in box.children[:8]
        ]
        if len(box.children) > 8:
            branches.append("…")
        listed = wording.message("alt.separator").join(branches)
        sentences.append(
            wording.message("alt.node", node=number(box), name=cards[box].content.name, branches=listed)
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
