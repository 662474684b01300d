"""Has Graphviz draw a picture as PNG or PDF."""

import re

from gaintree.drawing.dot import write_dot
from gaintree.drawing.fonts import require_fonts
from gaintree.drawing.graphviz_program import run_graphviz
from gaintree.drawing.labels import ZOOM
from gaintree.drawing.picture import Picture
from gaintree.errors import GaintreeError

LONGEST_SIDE, MOST_PIXELS = 32_000, 120e6
BEST_DENSITY, LEAST_DENSITY = 2.5, 1.0
"""Pixels per point."""


def print_picture(picture: Picture, format: str) -> bytes:
    """The cards are pinned where Graphviz put them in the SVG, so that the edges can be bent here too."""
    drawn = picture.drawn
    density = _density(drawn.frame.width, drawn.frame.height) if format == "png" else 1
    require_fonts(drawn.text, picture.planner.style.font)
    source = write_dot(
        picture, drawn.areas, dpi=round(72 * density / ZOOM, 3), margin=0, bgcolor=picture.theme.page
    )
    content = run_graphviz([source], format)
    if format == "png":
        return content
    # Blanks in place of the date keep the PDF's offsets right and its bytes the same every time.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)


def _density(width: float, height: float) -> float:
    room = LONGEST_SIDE / max(width, height), (MOST_PIXELS / width / height) ** 0.5
    if (density := min(BEST_DENSITY, *room)) < LEAST_DENSITY:
        raise GaintreeError("The picture is too large for a legible PNG. Save it as .svg, or use --depth.")
    return float(density)
