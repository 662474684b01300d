"""Turns a layout into shapes: the cards, their tabs, and an edge from each card to its children's tabs."""

from collections.abc import Iterator

from gaintree.drawing.card_content import Content, Line, Role, Segment
from gaintree.drawing.cards import (
    HEIGHTS,
    PAD_X,
    PAD_Y,
    STACK,
    TAB_LINE,
    TAB_OVERHANG,
    TAB_PAD,
    Card,
)
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.layout import Area, Layout
from gaintree.drawing.palette import Theme, line_colour, text_colour_on
from gaintree.drawing.planning import LayoutPlanner
from gaintree.drawing.scene import Edge, Group, Point, Rect, Scene, Shape, Text

RADIUS, TINT = 5.0, 0.16
THICKEST, THINNEST = 13.0, 1.2


def edge_width(content: Content, root: Content) -> float:
    """In proportion to the rows, so that a split's branches add up to the edge that leads to it."""
    return max(THICKEST * content.rows / root.rows, THINNEST)


def border_of(content: Content, theme: Theme) -> tuple[str, float]:
    """Its colour and thickness."""
    if content.highlighted:
        return theme.accent, 1.8
    return (line_colour(content.colour, theme), 1.0) if content.colour else (theme.line, 0.8)


def text_colour(role: Role, theme: Theme) -> str:
    return {"title": theme.ink, "row": theme.accent, "badge": theme.card}.get(role, theme.muted)


class SceneBuilder:
    def __init__(self, planner: LayoutPlanner, layout: Layout, theme: Theme) -> None:
        self.faces, self.theme = planner.faces, theme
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
                colour = line_colour(content.colour, self.theme) if content.colour else self.theme.edge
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
        yield Rect(body, RADIUS, content.fill or theme.card)
        if box.kind == "leaf" and content.colour:
            yield Rect(body, RADIUS, content.colour, opacity=TINT)
        border, thickness = border_of(content, theme)
        yield Rect(body, RADIUS, None, border, thickness, box.kind == "empty", outline=True)
        bottom = body.y + body.height - PAD_Y
        top = bottom - sum(HEIGHTS[line.role] for line in card.lines)
        for line in card.lines:
            cell = Area(body.x + PAD_X, top, body.width - 2 * PAD_X, HEIGHTS[line.role])
            yield from self._line(line, cell, content)
            if line.aside:
                right, middle = cell.x + cell.width, top + cell.height / 2
                yield Text(
                    right,
                    middle,
                    line.aside,
                    self.faces.detail,
                    text_colour_on(content.fill) if content.fill else theme.muted,
                    "end",
                )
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

    def _line(self, line: Line, cell: Area, content: Content) -> Iterator[Shape]:
        theme, middle = self.theme, cell.y + cell.height / 2
        if line.role == "bar":
            width = cell.width - (self.faces.detail.width(line.aside) + 4 if line.aside else 0)
            yield from self._bar(line.segments, Area(cell.x, middle - 5.25, width, 10.5))
            return
        face, ink, centre = self.faces.of(line.role), text_colour(line.role, theme), cell.x + cell.width / 2
        if content.fill and line.role != "badge":
            ink = text_colour_on(content.fill)
        if line.role == "badge":
            width = face.width(line.text) + 12
            centre = cell.x + width / 2 if self.left_right else centre
            yield Rect(Area(centre - width / 2, middle - 5.5, width, 11), 2.5, theme.ink)
        if (self.left_right or line.aside) and line.role != "badge":
            yield Text(cell.x, middle, line.text, face, ink, "start")
        else:
            yield Text(centre, middle, line.text, face, ink)

    def _bar(self, segments: tuple[Segment, ...], area: Area) -> Iterator[Shape]:
        left, face = area.x, self.faces.detail
        for share, colour, text in segments:
            width = share * area.width
            yield Rect(Area(left, area.y, width, area.height), min(1.5, width / 8), colour)
            if text:
                yield Text(left + width / 2, area.y + area.height / 2, text, face, text_colour_on(colour))
            left += width
