"""Restyles Graphviz's SVG for a web page. Graphviz's words, colours and places stay as they are.

The result has no ids, scripts or links, so any number of pictures can share a page. Text is anchored to the
middle of its cell, so it stays centred in the reader's font, and the edges are bent.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape as escape_html
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gaintree.drawing.edges import edge_curves
from gaintree.drawing.folding import Box
from gaintree.drawing.graphviz_program import graphviz_error
from gaintree.drawing.labels import ZOOM
from gaintree.drawing.layout import Area, CardTree
from gaintree.drawing.palette import DARK, LIGHT, Theme
from gaintree.drawing.text_metrics import printable

BASELINE = 0.355
"""How far under the middle of a line its baseline lies, in ems: half the height of a capital."""
AUTO = ".gaintree-auto"
SVG = "{http://www.w3.org/2000/svg}"
NOT_SHAPES = {f"{SVG}g", f"{SVG}a", f"{SVG}title"}
NUMBER = re.compile(r"-?[\d.]+(?:e[+-]?\d+)?")
SEPARATORS = str.maketrans("MCL,", "    ")
UNPAINTED = ("none", "transparent")
NO_STROKE = {("stroke", paint) for paint in UNPAINTED}
RADIUS = 12
"""Of the corners that Graphviz rounds, in its units."""


class GraphvizSvg:
    """What Graphviz drew. Sizes and areas are in points."""

    def __init__(self, source: bytes, tree: CardTree, plain: bool) -> None:
        self.tree, self.plain = tree, plain
        try:
            root = ElementTree.fromstring(source.strip())
            self.graph = root.findall(f"{SVG}g")[0]
            scale, _, _, right, down = _numbers(self.graph.attrib["transform"])
            width, height = (_numbers(root.attrib[side])[0] for side in ("width", "height"))
            if scale < 1:  # Graphviz shrank it to the graph's `size`, and gives the scale to only two digits.
                width, height = width * (down + right) / height, down + right
            self.frame = Area(-right / ZOOM, -down / ZOOM, width / ZOOM, height / ZOOM)
            groups = {
                (
                    group.get("class"),
                    group.findtext(f"{SVG}title", "").rpartition(">")[2].partition(":")[0],
                ): group
                for group in self.graph.findall(f"{SVG}g")
            }
            self.nodes = {box: groups["node", name] for box, name in tree.names.items()}
            self.edges = {box: groups["edge", name] for box, name in tree.names.items() if box.level}
            self.areas = {
                box: Area(*(side / ZOOM for side in _bounds(_shapes(group)[0])))
                for box, group in self.nodes.items()
            }
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise graphviz_error("what it wrote is not a picture of the tree") from error

    @property
    def text(self) -> str:
        return "".join(each.text or "" for each in self.graph.iter(f"{SVG}text"))

    def restyled(
        self, *, title: str, description: str, fonts: str, lang: str, auto: bool, scale: float
    ) -> str:
        """`auto` follows the page into dark mode."""
        frame = self.frame
        # CairoSVG can read neither of these styles, and it skips what is inside @media.
        style = ".gaintree-diagram{text-rendering:geometricPrecision}" + (_auto_theme() if auto else "")
        parts = [
            f'<svg xmlns="{SVG[1:-1]}" class="gaintree-diagram{" gaintree-auto" if auto else ""}" '
            f'width="{_number(frame.width * scale)}pt" height="{_number(frame.height * scale)}pt" '
            f'viewBox="{" ".join(_number(side * ZOOM) for side in frame)}" role="img" '
            f'lang="{"zh-Hans" if lang == "zh" else lang}" font-family="{fonts}" style="direction:ltr">',
            f"<title>{_escape(title)}</title>",
            f"<desc>{_escape(description)}</desc>",
            f"<style>@media screen{{{style}}}</style>",
            *_drawn([each for each in self.graph if each.tag not in NOT_SHAPES], self.plain),
            *self._edges(),
            *(self._node(box, group) for box, group in self.nodes.items()),
            "</svg>\n",
        ]
        return "\n".join(parts)

    def _edges(self) -> Iterator[str]:
        curves = {} if self.plain else edge_curves(self.tree, self.areas)
        for box in sorted(self.edges, key=lambda box: self.tree.cards[box].content.highlighted):
            path, *label = _shapes(self.edges[box])
            if curves:
                start, *others = (f"{_number(x * ZOOM)},{_number(y * ZOOM)}" for x, y in curves[box])
                path.set("d", f"M{start}C{' '.join(others)}")
            yield _shape(path, f' class="edge" {_data(box)}') + "".join(_drawn(label, self.plain))

    def _node(self, box: Box, group: Element) -> str:
        link = group.find(f".//{SVG}a")
        lines = [] if link is None else link.get("{http://www.w3.org/1999/xlink}title", "").split("\n")
        title = f"<title>{'&#10;'.join(map(_escape, lines))}</title>" if lines else ""
        shapes = _shapes(group)
        outline = next(each for each in shapes if each.get("stroke", "none") not in UNPAINTED)
        outline.set("class", "card")
        kind = {"empty": "stub", "rest": "node folded"}.get(box.kind, f"node {box.kind}")
        return f'<g class="{kind}" {_data(box)}>{title}{"".join(_drawn(shapes, self.plain))}</g>'


def _shapes(group: Element) -> list[Element]:
    return [each for each in group.iter() if each.tag not in NOT_SHAPES]


def _drawn(shapes: list[Element], plain: bool) -> Iterator[str]:
    """In an HTML-like label every shape is a rectangle, and the one before a text is its cell."""
    cell = None
    for shape in shapes:
        if shape.tag == f"{SVG}text":
            yield _text(shape, None if plain else cell)
            continue
        cell = shape
        if shape.get("fill") not in UNPAINTED or shape.get("stroke") not in UNPAINTED:
            yield _shape(shape) if plain else _rectangle(shape)


def _rectangle(shape: Element) -> str:
    """Graphviz writes out each corner, which doubles the file and is slow to set in a PDF."""
    x, y, width, height = _bounds(shape)
    sides = f'x="{_number(x)}" y="{_number(y)}" width="{_number(width)}" height="{_number(height)}"'
    if shape.tag == f"{SVG}path":
        sides += f' rx="{_number(min(width / 3, height / 3, RADIUS))}"'
    return f"<rect {sides}{_attributes(shape, without=('d', 'points'))}/>"


def _shape(shape: Element, extras: str = "") -> str:
    return f"<{shape.tag.removeprefix(SVG)}{extras}{_attributes(shape)}/>"


def _attributes(shape: Element, without: tuple[str, ...] = ()) -> str:
    kept = [each for each in shape.items() if each[0] not in without and each not in NO_STROKE]
    return "".join([f' {name}="{value}"' for name, value in kept])


def _text(text: Element, cell: Element | None) -> str:
    x, y, size = (float(text.attrib[name]) for name in ("x", "y", "font-size"))
    centred = text.get("text-anchor") == "middle"
    if cell is not None:
        area = _bounds(cell)
        centred = x > area.x + 0.3
        x, y = area.x + (area.width / 2 if centred else 0), area.y + area.height / 2 + size * BASELINE
    extras = ' font-weight="bold"' if text.get("font-weight") == "bold" else ""
    extras += ' text-anchor="middle"' if centred else ""
    words = _escape((text.text or "").strip(" \xa0"))
    return (
        f'<text x="{_number(x)}" y="{_number(y)}" font-size="{size:g}" fill="{text.get("fill", "black")}"'
        f"{extras}>{words}</text>"
    )


def _bounds(shape: Element) -> Area:
    if shape.tag == f"{SVG}ellipse":
        x, y, across, down = (float(shape.attrib[name]) for name in ("cx", "cy", "rx", "ry"))
        return Area(x - across, y - down, 2 * across, 2 * down)
    numbers = (shape.get("points") or shape.attrib["d"]).translate(SEPARATORS).split()
    xs, ys = sorted(map(float, set(numbers[::2]))), sorted(map(float, set(numbers[1::2])))
    return Area(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])


def _data(box: Box) -> str:
    if box.kind == "empty":
        return f'data-empty="{box.ids[0]}"'
    shared = f' data-nodes="{" ".join(map(str, box.ids))}"' if len(box.ids) > 1 else ""
    return f'data-node="{box.ids[0]}"{shared}'


def _auto_theme() -> str:
    """CSS that follows the system's light or dark mode, unless the page has a switch of its own."""

    def colours(theme: Theme) -> str:
        return ";".join(f"--gaintree-{role}:{colour}" for role, colour in theme._asdict().items())

    def switched(theme: Theme, *switches: str) -> str:
        return ",".join(f"[data-{switch}] {AUTO}" for switch in switches) + f"{{{colours(theme)}}}"

    uses = [
        f"{AUTO} [{paint}='{colour}']{{{paint}:var(--gaintree-{role},{colour})}}"
        for role, colour in LIGHT._asdict().items()
        for paint in ("fill", "stroke")
    ]
    return "".join(
        [
            f"@media (prefers-color-scheme:dark){{{AUTO}{{{colours(DARK)}}}}}",
            switched(
                LIGHT, "theme=light", "bs-theme=light", "md-color-scheme=default", "jp-theme-light=true"
            ),
            switched(DARK, "theme=dark", "bs-theme=dark", "md-color-scheme=slate", "jp-theme-light=false"),
            *uses,
            f"{AUTO} .lit .card,{AUTO} .edge.lit{{stroke:{LIGHT.accent};stroke-opacity:1}}",
            f"{AUTO} .lit .card{{stroke-width:4.4}}",
        ]
    )


def _escape(text: str) -> str:
    return escape_html(printable(text))


def _numbers(text: str) -> list[float]:
    return list(map(float, NUMBER.findall(text)))


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    return f"{value:z.1f}".removesuffix(".0")
