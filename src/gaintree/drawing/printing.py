"""Has Graphviz draw a scene as PNG or PDF: the shapes as its background, the text as pinned nodes."""

import re

import graphviz

from gaintree.drawing.dot import BARE, escape, pango_font
from gaintree.drawing.fonts import require_fonts
from gaintree.drawing.graphviz_program import run_graphviz
from gaintree.drawing.marks import Edge, Point, Rect, Scene, Text
from gaintree.errors import GaintreeError

LONGEST_SIDE, MOST_PIXELS = 32_000, 120e6
SHARP, LEGIBLE = 2.5, 1.0
"""Pixels a point."""
ZOOM = 4
"""Graphviz rounds letters to whole pixels, so the scene is set larger and drawn at fewer dots an inch."""
ARC = 0.4477
"""A quarter circle's control points lie this share of the radius from the corner."""


def print_scene(scene: Scene, format: str, font: str | None, page: str) -> bytes:
    marks = [*scene.backdrop, *scene.edges, *(mark for group in scene.groups for mark in group.marks)]
    texts = [mark for mark in marks if isinstance(mark, Text)]
    dpi = 72 * (_density(scene) if format == "png" else 1) / ZOOM
    require_fonts("".join(text.text for text in texts), font)
    shapes = [_shape(mark, scene.height) for mark in marks if not isinstance(mark, Text)]
    graph = graphviz.Graph(node_attr={"shape": "plain"})
    graph.attr(layout="nop2", pad="0", margin="0", dpi=f"{dpi:.3f}", bgcolor=page, notranslate="true")
    # Graphviz 2 reads no more than 16,000 bytes in a run.
    graph.attr(_background="\\\n".join(shapes))
    for name, corner in {"top": (0, 0), "bottom": (scene.width, scene.height)}.items():
        graph.node(name, "", pos=",".join(_place(corner, scene.height)))
    for index, text in enumerate(texts):
        _pin(graph, str(index), text, font, scene)
    content = run_graphviz([graph.source], format)
    if format == "png":
        return content
    # Blanks in place of the date keep the PDF's offsets right and its bytes the same every time.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)


def _place(point: Point, height: float) -> tuple[str, str]:
    return f"{point[0] * ZOOM:.1f}", f"{(height - point[1]) * ZOOM:.1f}"


def _density(scene: Scene) -> float:
    room = LONGEST_SIDE / max(scene.width, scene.height), (MOST_PIXELS / scene.width / scene.height) ** 0.5
    if (density := min(SHARP, *room)) < LEGIBLE:
        raise GaintreeError("The picture is too large for a legible PNG. Save it as .svg, or use --depth.")
    return float(density)


def _pin(graph: graphviz.Graph, name: str, text: Text, font: str | None, scene: Scene) -> None:
    """A cell that ends where the text is anchored, since only Graphviz knows the text's true width."""
    align, side = {"start": ("LEFT", 1), "middle": ("CENTER", 0), "end": ("RIGHT", -1)}[text.anchor]
    room = {1: scene.width - text.x, 0: 1, -1: text.x}[side]
    width = min(text.face.width(text.text) * 1.5 + 8, room)
    cell = f'<TD WIDTH="{width * ZOOM:.0f}" ALIGN="{align}">{escape(text.text)}</TD>'
    graph.node(
        name,
        f"<<TABLE {BARE}><TR>{cell}</TR></TABLE>>",
        pos=",".join(_place((text.x + side * width / 2, text.y), scene.height)),
        fontname=pango_font(font) + ", Bold" * text.face.bold,
        fontsize=f"{text.face.size * ZOOM:g}",
        fontcolor=text.fill,
    )


def _shape(mark: Rect | Edge, height: float) -> str:
    """In Graphviz's drawing language, xdot."""
    pen = _word("S", "dashed" if mark.dashed else "solid") + _word(
        "S", f"setlinewidth({mark.weight * ZOOM:.1f})"
    )
    alpha = f"{round(255 * mark.opacity):02x}"
    if isinstance(mark, Edge):
        start, bend, *curve = mark.points
        points = [start, start, bend, bend, *curve]
        return pen + _word("c", mark.stroke + alpha) + _curve("B", points, height)
    pen += _word("c", mark.stroke or "#00000000") + (_word("C", mark.fill + alpha) if mark.fill else "")
    return pen + _curve("b" if mark.fill else "B", _outline(mark), height)


def _outline(rect: Rect) -> list[Point]:
    x, y, width, height = rect.area
    corners = [(x, y, 0, 1, 1, 0), (x + width, y, -1, 0, 0, 1)]
    corners += [(x + width, y + height, 0, -1, -1, 0), (x, y + height, 1, 0, 0, -1)]
    radius, points = rect.radius, []
    for cx, cy, in_x, in_y, out_x, out_y in corners:
        enter, leave = (cx + in_x * radius, cy + in_y * radius), (cx + out_x * radius, cy + out_y * radius)
        near = radius * ARC
        points += [enter, enter, (cx + in_x * near, cy + in_y * near), (cx + out_x * near, cy + out_y * near)]
        points += [leave, leave]
    return [*points[1:], points[0], points[0]]


def _word(operation: str, text: str) -> str:
    return f"{operation} {len(text)} -{text} "


def _curve(operation: str, points: list[Point], height: float) -> str:
    return f"{operation} {len(points)} " + "".join(" ".join(_place(point, height)) + " " for point in points)
