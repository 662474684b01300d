"""Writes a scene as SVG. It has no ids, scripts or links, so any number of them can share a page."""

from collections.abc import Callable
from html import escape as escape_html

from gaintree.drawing.folding import Box
from gaintree.drawing.palette import DARK, LIGHT, Theme
from gaintree.drawing.scene import Edge, Group, Rect, Scene, Shape, Text
from gaintree.drawing.text_metrics import printable

BASELINE = 0.355
"""How far under the middle of a line its baseline lies, in ems: half the height of a capital."""
AUTO = ".gaintree-auto"


def escape(text: str) -> str:
    return escape_html(printable(text))


def write_svg(
    scene: Scene,
    *,
    title: str,
    description: str,
    fonts: str,
    lang: str,
    tooltip: Callable[[Box], list[str]] | None,
    auto: bool,
    scale: float,
    fluid: bool,
) -> str:
    """`auto` follows the page into dark mode; `fluid` shrinks the picture to the page's column."""
    width, height = _number(scene.width * scale), _number(scene.height * scale)
    # Not `height:auto`, which makes WeasyPrint forget the picture's size.
    style = "direction:ltr" + (";max-inline-size:100%;block-size:auto" if fluid else "")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="gaintree-diagram{" gaintree-auto" if auto else ""}" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {_number(scene.width)} {_number(scene.height)}" '
        f'role="img" lang="{"zh-Hans" if lang == "zh" else lang}" font-family="{fonts}" '
        f'text-rendering="geometricPrecision" style="{style}">',
        f"<title>{escape(title)}</title>",
        f"<desc>{escape(description)}</desc>",
        *([f"<style>{_auto_theme()}</style>"] if auto else []),
        *map(_shape, scene.background),
        *map(_edge, scene.edges),
        *(_group(group, tooltip) for group in scene.groups),
        "</svg>\n",
    ]
    return "\n".join(parts)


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
            f"@media screen and (prefers-color-scheme:dark){{{AUTO}{{{colours(DARK)}}}}}",
            switched(
                LIGHT, "theme=light", "bs-theme=light", "md-color-scheme=default", "jp-theme-light=true"
            ),
            switched(DARK, "theme=dark", "bs-theme=dark", "md-color-scheme=slate", "jp-theme-light=false"),
            *uses,
            f"{AUTO} .lit .card,{AUTO} .edge.lit{{stroke:{LIGHT.accent};stroke-opacity:1}}",
            f"{AUTO} .lit .card{{stroke-width:2.2}}",
        ]
    )


def _node_attributes(box: Box) -> str:
    if box.kind == "empty":
        return f'data-empty="{box.ids[0]}"'
    shared = f' data-nodes="{" ".join(map(str, box.ids))}"' if len(box.ids) > 1 else ""
    return f'data-node="{box.ids[0]}"{shared}'


def _group(group: Group, tooltip: Callable[[Box], list[str]] | None) -> str:
    box = group.box
    title = f"<title>{'&#10;'.join(map(escape, tooltip(box)))}</title>" if tooltip else ""
    kind = {"empty": "stub", "rest": "node folded"}.get(box.kind, f"node {box.kind}")
    shapes = "".join(map(_shape, group.shapes))
    return f'<g class="{kind}" {_node_attributes(box)}>{title}{shapes}</g>'


def _edge(edge: Edge) -> str:
    start, bend, *curve = (f"{_number(x)},{_number(y)}" for x, y in edge.points)
    return (
        f'<path class="edge" {_node_attributes(edge.child)} d="M{start} L{bend} C{" ".join(curve)}" '
        f'fill="none"{_stroke(edge.stroke, edge.weight, edge.dashed)} stroke-opacity="{edge.opacity:g}"/>'
    )


def _shape(shape: Shape) -> str:
    return _text(shape) if isinstance(shape, Text) else _rect(shape)


def _rect(rect: Rect) -> str:
    x, y, width, height = map(_number, rect.area)
    extras = ' class="card"' if rect.outline else ""
    extras += f' fill-opacity="{rect.opacity:g}"' if rect.opacity < 1 else ""
    extras += _stroke(rect.stroke, rect.weight, rect.dashed) if rect.stroke else ""
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{_number(rect.radius)}" '
        f'fill="{rect.fill or "none"}"{extras}/>'
    )


def _stroke(colour: str, weight: float, dashed: bool) -> str:
    return f' stroke="{colour}" stroke-width="{_number(weight)}"' + (
        ' stroke-dasharray="3 2.5"' if dashed else ""
    )


def _text(text: Text) -> str:
    face = text.face
    extras = ' font-weight="bold"' if face.bold else ""
    extras += f' text-anchor="{text.anchor}"' if text.anchor != "start" else ""
    return (
        f'<text x="{_number(text.x)}" y="{_number(text.y + face.size * BASELINE)}" font-size="{face.size:g}" '
        f'fill="{text.fill}"{extras}>{escape(text.text)}</text>'
    )


def _number(value: float) -> str:
    return f"{value:z.1f}".removesuffix(".0")
