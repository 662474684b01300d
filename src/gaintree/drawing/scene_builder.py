"""Turns a layout into shapes: the cards, their tabs, and an edge from each card to its children's tabs."""

from collections.abc import Iterator

from gaintree.drawing.card_text import CardText
from gaintree.drawing.cards import (
    HEIGHTS,
    PAD_X,
    PAD_Y,
    STACK,
    TAB_LINE,
    TAB_OVERHANG,
    TAB_PAD,
    Card,
    Line,
    Role,
)
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.layout import Area, Layout
from gaintree.drawing.palette import Theme, text_colour_on
from gaintree.drawing.planning import LayoutPlanner
from gaintree.drawing.scene import Edge, Group, Point, Rect, Scene, Shape, Text
from gaintree.model.arrays import Floats
from gaintree.wording.formatting import weight

RADIUS, TINT = 5.0, 0.16
THICKEST, THINNEST = 13.0, 1.2


def edge_width(content: CardText, root: CardText) -> float:
    """In proportion to the rows, so that a split's branches add up to the edge that leads to it."""
    if content.counts is None or root.counts is None:
        return THINNEST
    return max(THICKEST * float(content.counts.sum() / root.counts.sum()), THINNEST)


def border_of(box: Box, content: CardText, class_colour: str, theme: Theme) -> tuple[str, float]:
    """Its colour and thickness."""
    if content.highlighted:
        return theme.accent, 1.8
    return (class_colour, 1.0) if box.kind in ("leaf", "empty") else (theme.line, 0.8)


def text_colour(role: Role, theme: Theme) -> str:
    return {"title": theme.ink, "row": theme.accent, "badge": theme.card}.get(role, theme.muted)


class SceneBuilder:
    def __init__(self, planner: LayoutPlanner, layout: Layout, theme: Theme) -> None:
        self.faces, self.colours, self.theme = planner.faces, planner.colours, theme
        self.layout, self.cards, self.left_right = layout, layout.tree.cards, layout.tree.left_right

    def add_to(self, scene: Scene, left: float, top: float) -> None:
        for box in self.cards:
            x, y, width, height = self.layout.area(box)
            scene.areas[box] = Area(x + left, y + top, width, height)
        for box, area in scene.areas.items():
            scene.groups.append(Group(box, list(self._card(box, area))))
            scene.edges.extend(self._edges(box, scene.areas))
        scene.edges.sort(key=lambda edge: self.cards[edge.child].content.highlighted)

    def _body(self, card: Card, area: Area) -> Area:
        if self.left_right:
            return Area(
                area.x + TAB_OVERHANG, area.y + card.body_top, area.width - TAB_OVERHANG, card.body_height
            )
        left = area.x + (area.width - card.body_width) / 2
        return Area(left, area.y + card.body_top, card.body_width, card.body_height)

    def _edges(self, box: Box, areas: dict[Box, Area]) -> Iterator[Edge]:
        """The edges to a card's children. They start side by side, so that their widths add up."""
        if not box.children:
            return
        root, body = self.cards[self.layout.tree.top].content, self._body(self.cards[box], areas[box])
        weights = [edge_width(self.cards[child].content, root) for child in box.children]
        total = sum(weights) + len(weights)
        scale = min(1.0, ((body.height if self.left_right else body.width) - 2 * RADIUS) / total)
        offset = -total / 2
        for child, thickness in zip(box.children, weights, strict=True):
            points = self._edge_points(box, body, (offset + (thickness + 1) / 2) * scale, child, areas)
            offset += thickness + 1
            content, dashed = self.cards[child].content, child.kind == "empty"
            if content.highlighted:
                yield Edge(child, points, self.theme.accent, max(thickness, 2), 1.0, dashed)
            else:
                colour = self.colours[content.label] if child.kind == "leaf" else self.theme.edge
                yield Edge(child, points, colour, thickness, round(0.55 + 0.35 / thickness, 2), dashed)

    def _edge_points(
        self, box: Box, body: Area, offset: float, child: Box, areas: dict[Box, Area]
    ) -> tuple[Point, Point, Point, Point, Point]:
        """Straight past the level's longest card, then a curve that ends under the child's tab."""
        target, tab_height = areas[child], self.cards[child].tab_height
        if self.left_right:
            start, side, level = body.x + body.width, body.y + body.height / 2, areas[box].x
            end, aim = target.x, target.y + tab_height / 2
        else:
            start, side, level = body.y + body.height, body.x + body.width / 2, areas[box].y
            end, aim = target.y, target.x + target.width / 2
        bend, side = level + self.layout.lengths[box.level], side + offset
        middle, end = bend + (end - bend) * 0.42, end + (5 if self.left_right else 1)
        steps = (start - 1, side), (bend, side), (middle, side), (middle, aim), (end, aim)
        a, b, c, d, e = (step if self.left_right else (step[1], step[0]) for step in steps)
        return a, b, c, d, e

    def _card(self, box: Box, area: Area) -> Iterator[Shape]:
        card, theme = self.cards[box], self.theme
        content, body = card.content, self._body(card, area)
        if box.kind in STACKED:
            for step in (STACK, STACK / 2):
                behind = Area(body.x + step * 1.5, body.y + step, body.width - step * 3, body.height)
                yield Rect(behind, RADIUS, theme.card, theme.line)
        yield Rect(body, RADIUS, theme.card)
        colour = self.colours[content.label]
        if box.kind == "leaf":
            yield Rect(body, RADIUS, colour, opacity=TINT)
        border, thickness = border_of(box, content, colour, theme)
        yield Rect(body, RADIUS, None, border, thickness, box.kind == "empty", outline=True)
        bottom = body.y + body.height - PAD_Y
        top = bottom - sum(HEIGHTS[line.role] for line in card.lines)
        for line in card.lines:
            cell = Area(body.x + PAD_X, top, body.width - 2 * PAD_X, HEIGHTS[line.role])
            yield from self._line(line, cell, content)
            if line.right_text:
                right, middle = cell.x + cell.width, top + cell.height / 2
                yield Text(right, middle, line.right_text, self.faces.detail, theme.muted, "end")
            top += cell.height
        yield from self._tab(card, area)

    def _tab(self, card: Card, area: Area) -> Iterator[Shape]:
        if not card.tab:
            return
        left = area.x if self.left_right else area.x + (area.width - card.tab_width) / 2
        fill, ink = (
            (self.theme.accent, self.theme.card)
            if card.content.highlighted
            else (self.theme.tab, self.theme.ink)
        )
        yield Rect(Area(left, area.y, card.tab_width, card.tab_height), 7, fill)
        for index, line in enumerate(card.tab):
            middle = area.y + TAB_PAD + (index + 0.5) * TAB_LINE
            yield Text(left + card.tab_width / 2, middle, line, self.faces.tab, ink)

    def _line(self, line: Line, cell: Area, content: CardText) -> Iterator[Shape]:
        theme, middle = self.theme, cell.y + cell.height / 2
        if line.role in ("bar", "thin_bar"):
            assert content.counts is not None
            width = cell.width - (self.faces.detail.width(line.right_text) + 4 if line.right_text else 0)
            height = 10.5 if line.role == "bar" else 4
            yield from self._bar(content.counts, Area(cell.x, middle - height / 2, width, height))
            return
        face, ink, centre = self.faces.of(line.role), text_colour(line.role, theme), cell.x + cell.width / 2
        if line.role == "badge":
            width = face.width(line.text) + 12
            centre = cell.x + width / 2 if self.left_right else centre
            yield Rect(Area(centre - width / 2, middle - 5.5, width, 11), 2.5, theme.ink)
        if self.left_right and line.role != "badge":
            yield Text(cell.x, middle, line.text, face, ink, "start")
        else:
            yield Text(centre, middle, line.text, face, ink)

    def _bar(self, counts: Floats, area: Area) -> Iterator[Shape]:
        """Each class's share, with its count where that fits."""
        left, scale, face = area.x, area.width / float(counts.sum()), self.faces.detail
        for label in counts.nonzero()[0].tolist():
            colour, width = self.colours[label], float(counts[label]) * scale
            if width >= 0.1:
                gap = 0.6 if width > 2 else 0
                part = Area(left + gap / 2, area.y, width - gap, area.height)
                yield Rect(part, min(1.5, width / 8), colour)
            text = weight(counts[label], 1)
            if area.height > face.size and face.width(text) + 3 <= width:
                yield Text(left + width / 2, area.y + area.height / 2, text, face, text_colour_on(colour))
            left += width
