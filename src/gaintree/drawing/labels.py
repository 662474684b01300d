"""Writes cards and the legend as Graphviz's HTML-like labels.

Every cell has a least size, from `text_metrics`, so the layout does not depend on the machine's fonts.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape as escape_html
from itertools import accumulate, pairwise
from math import ceil

from gaintree.drawing.card_lines import BLANK, Bin, Line, Segment
from gaintree.drawing.cards import (
    ASIDE_GAP,
    HEIGHTS,
    PAD_BOTTOM,
    PAD_TOP,
    PAD_X,
    SMALL,
    STACK,
    TAB_LINE,
    Card,
    Faces,
)
from gaintree.drawing.folding import STACKED, Kind
from gaintree.drawing.legend import Legend
from gaintree.drawing.palette import Theme, line_colour, luminance, text_colour_on
from gaintree.drawing.text_metrics import Face, printable

ZOOM = 2
"""The graph's units in a point. Graphviz rounds sizes to whole units, which is too coarse for small text."""
TIGHT = 'BORDER="0" CELLSPACING="0" CELLPADDING="0"'
TINT = 0.16
"""The opacity of a leaf's class colour."""
SWATCH = 8.0

Markup = list[str]
"""Lines of DOT."""


def units(points: float) -> int:
    return round(points * ZOOM)


def escape(text: str) -> str:
    """In an HTML-like label, \\N still expands, a lone ] is an error, and so is no text at all."""
    escaped = escape_html(printable(text), quote=False)
    return escaped.replace("\\", "\\\\").replace("]", "&#93;").strip(" ") or "&#160;"


def cell(inside: Markup, attributes: str = "") -> Markup:
    start = f"<TD {attributes}>" if attributes else "<TD>"
    if len(inside) <= 1:
        return [f"{start}{''.join(inside)}</TD>"]
    return [start, *[f" {line}" for line in inside], "</TD>"]


def column(cells: Iterable[Markup], attributes: str = TIGHT) -> Markup:
    rows = []
    for first, *others in cells:
        rows += [f"<TR>{first}", *others]
        rows[-1] += "</TR>"
    return [f"<TABLE {attributes}>", *rows, "</TABLE>"]


def row(cells: Iterable[Markup], attributes: str = TIGHT) -> Markup:
    return [f"<TABLE {attributes}><TR>", *(line for each in cells for line in each), "</TR></TABLE>"]


@cache
def size(width: float = 0, height: float = 0) -> str:
    sides = {"WIDTH": units(width), "HEIGHT": units(height)}
    return " ".join(f'{name}="{value}"' for name, value in sides.items() if value > 0)


def gap(width: float = 0, height: float = 0) -> list[Markup]:
    """An empty cell, or none if it would have no size."""
    return [cell([], sides)] if (sides := size(width, height)) else []


def fixed(width: float, height: float) -> str:
    """The attributes of a table that must not stretch."""
    return f'{TIGHT} FIXEDSIZE="TRUE" {size(width, height)}'


def lengths(parts: Sequence[Segment | Bin], whole: float) -> list[float]:
    """In whole units, without a rounding error that adds up."""
    ends = (units(end * whole) / ZOOM for end in accumulate((each.share for each in parts), initial=0))
    return [end - start for start, end in pairwise(ends)]


class LabelWriter:
    def __init__(self, faces: Faces, theme: Theme, left_right: bool) -> None:
        self.faces, self.theme, self.left_right = faces, theme, left_right

    def card(self, kind: Kind, card: Card, width: float, height: float) -> Markup:
        """It takes up `width` and `height`, so that the cards of a level line up."""
        cells = [self._tab(card, width)] if card.tab else []
        cells.append(self._body(card, width))
        if kind in STACKED:
            behind = f'STYLE="rounded" BORDER="1" COLOR="{self.theme.edge}" BGCOLOR="{self.theme.card}"'
            for inset in (5, 9):
                edge = cell([], f"{size(width - 2 * inset, STACK / 2)} {behind}")
                cells.append(cell(row([*gap(inset), edge, *gap(inset)])))
        return column([*cells, *gap(height=height - card.height)], f'{TIGHT} BGCOLOR="{BLANK}"')

    def legend(self, legend: Legend, room: float) -> Markup:
        """A panel, which is opaque so that it can be read on any page."""
        faces, theme = self.faces, self.theme
        rows: list[list[Markup]] = []
        used: list[float] = []
        for index, (colour, name) in enumerate([(None, legend.heading), *legend.entries]):
            face = faces.tab._replace(bold=index == 0)
            lines = face.wrap(name, room / 1.08 - 2 * SWATCH, 3)
            width: float = ceil(max(map(face.width, lines)) * 1.08) + 8
            cells = [
                cell(
                    column(
                        self._text(line, face, theme.ink, size(width, TAB_LINE), left=True) for line in lines
                    )
                )
            ]
            if colour:
                swatch = row([self._block(colour, SWATCH, SWATCH, 'STYLE="rounded" ')], fixed(SWATCH, SWATCH))
                cells, width = [cell(swatch), *gap(4), *cells], width + SWATCH + 4
            if not rows or used[-1] + width > room:
                rows, used = [*rows, []], [*used, 0]
            rows[-1] += cells
            used[-1] += width
        notes = [line for note in legend.notes for line in faces.detail.wrap(note, room / 1.08)]
        width = ceil(max([*used, *(faces.detail.width(line) * 1.08 for line in notes)]))
        cells = [cell(row([*each, *gap(width - taken)])) for each, taken in zip(rows, used, strict=True)]
        cells += [self._text(line, faces.detail, theme.muted, size(width, 12), left=True) for line in notes]
        panel = cell(column(cells), f'STYLE="rounded" CELLPADDING="8" BGCOLOR="{theme.card}"')
        return column([panel, *gap(height=4)])

    def _text(
        self, text: str, face: Face, ink: str, sides: str, fill: str = BLANK, left: bool = False
    ) -> Markup:
        """Even a blank fill shows in Graphviz's SVG where the cell is, and `svg` centres the text in it."""
        font = f' POINT-SIZE="{units(face.size)}"' if face.size != SMALL else ""
        font += f' COLOR="{ink}"' if ink != self.theme.muted else ""
        inner = f"<B>{escape(text)}</B>" if face.bold else escape(text)
        align = ' ALIGN="LEFT"' if left else ""
        return cell([f"<FONT{font}>{inner}</FONT>" if font else inner], f'{sides}{align} BGCOLOR="{fill}"')

    def _block(self, colour: str, width: float, height: float, style: str = "") -> Markup:
        if colour == BLANK:
            return cell([], size(width, height))
        outline = self._outline(colour) if min(width, height) >= 1 else ""
        return cell([], f'{style}{size(width, height)}{outline} BGCOLOR="{colour}"')

    def _outline(self, colour: str) -> str:
        """A patch that is nearly white needs one."""
        return (
            f' BORDER="1" COLOR="{self.theme.edge}"' if colour != BLANK and luminance(colour) > 0.95 else ""
        )

    def _tab(self, card: Card, width: float) -> Markup:
        theme = self.theme
        fill, ink = (theme.accent, theme.card) if card.content.highlighted else (theme.tab, theme.ink)
        lines = (self._text(line, self.faces.tab, ink, size(card.tab_width, TAB_LINE)) for line in card.tab)
        tab = cell(column(lines), f'PORT="tab" STYLE="rounded" BGCOLOR="{fill}"')
        return self._aligned(tab, width - card.tab_width)

    def _aligned(self, inside: Markup, spare: float) -> Markup:
        """A narrow cell, in line with the card's text."""
        before = 0 if self.left_right else spare / 2
        return cell(row([*gap(before), inside, *gap(spare - before)]))

    def _body(self, card: Card, width: float) -> Markup:
        theme, content = self.theme, card.content
        border = line_colour(content.colour, theme) if content.colour else theme.line
        border, thickness = (theme.accent, 2) if content.highlighted else (border, 1)
        style = "rounded,dashed" if content.dashed else "rounded"
        frame = f'STYLE="{style}" BORDER="{units(thickness)}" COLOR="{border}"'
        frame += ' CELLBORDER="0" CELLSPACING="0" CELLPADDING="0"'
        if content.colour and not content.dashed:
            frame += f' BGCOLOR="{content.colour}{round(255 * TINT):02x}"'
        margin = gap(PAD_X - thickness)
        above, below = (gap(height=padding - thickness) for padding in (PAD_TOP, PAD_BOTTOM))
        inner = width - 2 * PAD_X
        lines = (self._line(line, card, inner) for line in card.lines)
        framed = row([*margin, cell(column([*above, *lines, *below])), *margin], frame)
        return cell(framed, f'PORT="card" STYLE="rounded" BGCOLOR="{content.fill or theme.card}"')

    def _line(self, line: Line, card: Card, width: float) -> Markup:
        theme, content, height, face = self.theme, card.content, HEIGHTS[line.role], self.faces.of(line.role)
        muted = text_colour_on(content.fill) if content.fill else theme.muted
        # The bars of a split's categories line up, so each leaves room for the longest name and number.
        peers = (
            [each for each in card.lines if each.role == "category"] if line.role == "category" else [line]
        )
        if line.aside:
            aside = ceil(self.faces.detail.width(line.aside)) + 1
            room = ceil(max(self.faces.detail.width(each.aside) for each in peers)) + 1 + ASIDE_GAP
            main = self._line(line._replace(aside=""), card, width - room)
            beside = self._text(line.aside, self.faces.detail, muted, size(aside, height))
            return cell(row([main, *gap(room - aside), beside]))
        if line.role == "histogram":
            return cell(
                column(
                    [
                        *gap(height=2),
                        self._histogram(line.bins, width, height - 2.5),
                        self._block(theme.edge, width, 0.5),
                    ]
                )
            )
        if line.role == "category":
            room = ceil(max(face.width(each.text) for each in peers)) + 4
            name = self._text(line.text, face, muted, size(room, height), left=True)
            return cell(row([name, self._bar(line.segments, max(width - room, 10), 7)]))
        if line.role == "bar":
            return cell(
                column([*gap(height=0.5), self._bar(line.segments, width, height - 2), *gap(height=1.5)])
            )
        if line.role == "axis":
            return self._bar(line.segments, width, height)
        if line.role == "badge":
            room = min(ceil(face.width(line.text) * 1.08) + 8, width)
            badge = self._text(
                line.text, face, theme.card, f'STYLE="rounded" {size(room, height - 1)}', theme.ink
            )
            return cell(column([self._aligned(badge, width - room), *gap(height=1)]))
        inks = {"title": muted if content.dashed else theme.ink, "row": theme.accent}
        ink = muted if content.fill else inks.get(line.role, muted)
        return self._text(line.text, face, ink, size(width, height), left=self.left_right)

    def _bar(self, segments: tuple[Segment, ...], width: float, height: float) -> Markup:
        parts, rest = [], width
        for (_, colour, text), length in zip(segments, lengths(segments, width), strict=True):
            rest -= length
            if text:
                ink = self.theme.muted if colour == BLANK else text_colour_on(colour)
                parts.append(
                    self._text(
                        text, self.faces.detail, ink, size(length, height) + self._outline(colour), colour
                    )
                )
            elif length > 0:
                parts.append(self._block(colour, length, height))
        # A bar that is one piece of text may stretch, since that changes no proportion.
        stretches = len(segments) == 1 and segments[0].text
        return cell(row([*parts, *gap(rest)], TIGHT if stretches else fixed(width, height)))

    def _histogram(self, bins: tuple[Bin, ...], width: float, height: float) -> Markup:
        return cell(row(self._bins(bins, width - 1, height), fixed(width, height)))

    def _bins(self, bins: tuple[Bin, ...], width: float, height: float) -> Iterator[Markup]:
        for each, breadth in zip(bins, lengths(bins, width), strict=True):
            parts = [
                (part.colour, length)
                for part, length in zip(each.segments, lengths(each.segments, height), strict=True)
                if length
            ]
            if parts and breadth:
                blocks = [self._block(colour, breadth, length) for colour, length in reversed(parts)]
                yield cell(column([*gap(height=height - sum(length for _, length in parts)), *blocks]))
            else:
                yield from gap(breadth)
            if each.threshold:
                yield self._block(self.theme.ink, 1, height)
