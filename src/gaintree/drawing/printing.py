"""Has Graphviz draw a scene as PNG or PDF: the shapes as its background, and the text as placed nodes."""

import re

import graphviz

from gaintree.drawing.dot import NO_SPACING, escape, pango_font
from gaintree.drawing.fonts import require_fonts
from gaintree.drawing.graphviz_program import run_graphviz
from gaintree.drawing.scene import Edge, Point, Rect, Scene, Text
from gaintree.errors import GaintreeError

LONGEST_SIDE, MOST_PIXELS = 32_000, 120e6
BEST_DENSITY, LEAST_DENSITY = 2.5, 1.0
"""Pixels per point."""
ZOOM = 4
"""Graphviz rounds letters to whole pixels, so the scene is enlarged and drawn at a lower resolution."""
ARC = 0.4477
"""A quarter circle's control points lie this share of the radius from the corner."""


def print_scene(scene: Scene, format: str, font: str | None, page: str) -> bytes:
    shapes = [*scene.background, *scene.edges, *(shape for group in scene.groups for shape in group.shapes)]
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    dpi = 72 * (_density(scene) if format == "png" else 1) / ZOOM
    require_fonts("".join(text.text for text in texts), font)
    operations = [_shape(shape, scene.height) for shape in shapes if not isinstance(shape, Text)]
    graph = graphviz.Graph(node_attr={"shape": "plain"})
    graph.attr(layout="nop2", pad="0", margin="0", dpi=f"{dpi:.3f}", bgcolor=page, notranslate="true")
    # Graphviz 2 cannot read a string with more than 16,000 bytes on one line.
    graph.attr(_background="\\\n".join(operations))
    for name, corner in {"top": (0, 0), "bottom": (scene.width, scene.height)}.items():
        graph.node(name, "", pos=",".join(_place(corner, scene.height)))
    for index, text in enumerate(texts):
        _add_text(graph, str(index), text, font, scene)
    content = run_graphviz([graph.source], format)
    if format == "png":
        return content
    # Blanks in place of the date keep the PDF's offsets right and its bytes the same every time.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)


def _place(point: Point, height: float) -> tuple[str, str]:
    return f"{point[0] * ZOOM:.1f}", f"{(height - point[1]) * ZOOM:.1f}"


def _density(scene: Scene) -> float:
    room = LONGEST_SIDE / max(scene.width, scene.height), (MOST_PIXELS / scene.width / scene.height) ** 0.5
    if (density := min(BEST_DENSITY, *room)) < LEAST_DENSITY:
        raise GaintreeError("The picture is too large for a legible PNG. Save it as .svg, or use --depth.")
    return float(density)


def _add_text(graph: graphviz.Graph, name: str, text: Text, font: str | None, scene: Scene) -> None:
    """The text is aligned in a table cell that ends at its anchor, as only Graphviz knows its width."""
    align, side = {"start": ("LEFT", 1), "middle": ("CENTER", 0), "end": ("RIGHT", -1)}[text.anchor]
    room = {1: scene.width - text.x, 0: 1, -1: text.x}[side]
    width = min(text.face.width(text.text) * 1.5 + 8, room)
    cell = f'<TD WIDTH="{width * ZOOM:.0f}" ALIGN="{align}">{escape(text.text)}</TD>'
    graph.node(
        name,
        f"<<TABLE {NO_SPACING}><TR>{cell}</TR></TABLE>>",
        pos=",".join(_place((text.x + side * width / 2, text.y), scene.height)),
        fontname=pango_font(font) + (", Bold" if text.face.bold else ""),
        fontsize=f"{text.face.size * ZOOM:g}",
        fontcolor=text.fill,
    )


def _shape(shape: Rect | Edge, height: float) -> str:
    """In Graphviz's drawing language, xdot."""
    pen = _operation("S", "dashed" if shape.dashed else "solid") + _operation(
        "S", f"setlinewidth({shape.weight * ZOOM:.1f})"
    )
    alpha = f"{round(255 * shape.opacity):02x}"
    if isinstance(shape, Edge):
        start, bend, *curve = shape.points
        points = [start, start, bend, bend, *curve]
        return pen + _operation("c", shape.stroke + alpha) + _curve("B", points, height)
    pen += _operation("c", shape.stroke or "#00000000") + (
        _operation("C", shape.fill + alpha) if shape.fill else ""
    )
    return pen + _curve("b" if shape.fill else "B", _outline(shape), height)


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


def _operation(operation: str, text: str) -> str:
    return f"{operation} {len(text)} -{text} "


def _curve(operation: str, points: list[Point], height: float) -> str:
    return f"{operation} {len(points)} " + "".join(" ".join(_place(point, height)) + " " for point in points)
