"""Writes a picture as a Mermaid flowchart, for wikis that take text but no files."""

import re

from gaintree.drawing.card_lines import Content
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.labels import TINT
from gaintree.drawing.palette import LIGHT, blend, line_colour, text_colour_on
from gaintree.drawing.picture import Picture
from gaintree.drawing.text_metrics import printable

SETTINGS = "---\nconfig:\n  flowchart:\n    wrappingWidth: 260\n---\n"
# Mermaid reads Markdown, HTML, icons, formulas and directives even between quotes. So every ASCII sign is
# written as a code, except where it is known to be harmless. It also takes "direction TB" for a command.
SIGNS = re.compile(
    r"[!\"#$&*:;<>@\[\\\]^_`{|}~]|%(?=%)|\.(?!\d)|(?<!\d)\.|^[-+= ]|(?<=\d)\)(?= )|(?<=direction)\s", re.ASCII
)


def escape(text: str) -> str:
    return SIGNS.sub(lambda sign: f"#{ord(sign[0])};", printable(text)) or "#160;"


def write_mermaid(picture: Picture) -> str:
    tree, names = picture.tree, picture.tree.names
    lines, styles = [], []
    for box, card in tree.cards.items():
        start, end = ("[[", "]]") if box.kind in STACKED else ("[", "]") if box.children else ("([", "])")
        lines.append(f'{names[box]}{start}"{_label(picture, box, card.content)}"{end}')
        if style := _style(card.content):
            styles.append(f"style {names[box]} {style}")
    for box in tree.cards:
        for child in box.children:
            content = tree.cards[child].content
            link = "===" if content.highlighted else "-.-" if content.dashed else "---"
            lines.append(f'{names[box]} {link}|"{escape(content.tab)}"| {names[child]}')
    if picture.legend and picture.legend.notes:
        lines.append(f'notes["{"<br>".join(map(escape, picture.legend.notes))}"]')
        styles.append("style notes fill:none,stroke:none")
    return SETTINGS + "\n  ".join([f"flowchart {'LR' if tree.left_right else 'TD'}", *lines, *styles]) + "\n"


def _label(picture: Picture, box: Box, content: Content) -> str:
    """Mermaid has no bars or charts, so a bar's counts are written out."""
    parts = []
    for line in content.lines:
        if line.role == "bar":
            parts.append(escape(picture.planner.wording.tally(box.ids)))
        elif line.text and line.role != "category":
            text = escape(line.text)
            parts.append(f"<b>{text}</b>" if line.role == "title" and not picture.planner.plain else text)
            if line.aside:
                parts.append(escape(line.aside))
    return "<br>".join(parts) or escape("")


def _style(content: Content) -> str:
    fill = content.fill or (content.colour and blend(content.colour, LIGHT.card, TINT))
    border = LIGHT.accent if content.highlighted else content.colour and line_colour(content.colour, LIGHT)
    settings = {
        "fill": fill,
        "color": fill and text_colour_on(fill),
        "stroke": border,
        "stroke-dasharray": content.dashed and "4",
    }
    return ",".join(f"{name}:{value}" for name, value in settings.items() if value)
