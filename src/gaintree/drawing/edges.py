"""The widths and curves of the edges.

The graph asks Graphviz for straight edges, because its own curves between cards wobble and cross. Once it
has placed the cards, each edge is bent to leave its card and meet its tab at a right angle.
"""

from gaintree.drawing.cards import TAB_LINE
from gaintree.drawing.folding import Box
from gaintree.drawing.layout import Area, CardTree

Point = tuple[float, float]
THICKEST, THINNEST = 13.0, 1.2


def edge_width(tree: CardTree, child: Box) -> float:
    """In proportion to the rows, so that a split's branches add up to the edge that leads to it."""
    content = tree.cards[child].content
    width = THICKEST * content.rows / tree.cards[tree.top].content.rows
    return max(width, 2 if content.highlighted else THINNEST)


def edge_curves(tree: CardTree, areas: dict[Box, Area]) -> dict[Box, list[Point]]:
    """For the edge to each card, two cubic curves: a straight one to the end of its level, then a bend."""
    curves = {}
    for box, card in tree.cards.items():
        x, y, width, height = areas[box]
        tab = len(card.tab) * TAB_LINE
        if tree.left_right:
            start, bend, middle, room = x + width - 4, x + width, y + (tab + height) / 2, height - tab
        else:
            start, bend, middle, room = y + card.height - 4, y + height, x + width / 2, width
        # A card's edges start side by side, so that their widths add up.
        slots = [edge_width(tree, child) + 1 for child in box.children]
        squeeze = min((room - 12) / (sum(slots) or 1), 1)
        offset = -sum(slots) / 2
        for child, slot in zip(box.children, slots, strict=True):
            side, target = middle + (offset + slot / 2) * squeeze, areas[child]
            offset += slot
            if tree.left_right:
                end, aim = target.x, target.y + len(tree.cards[child].tab) * TAB_LINE / 2
            else:
                end, aim = target.y, target.x + target.width / 2
            turn = bend + (end - bend) * 0.42
            steps = [
                (start, side),
                (start, side),
                (bend, side),
                (bend, side),
                (turn, side),
                (turn, aim),
                (end + 2, aim),
            ]
            curves[child] = steps if tree.left_right else [(across, along) for along, across in steps]
    return curves
