"""Sizes the tree's figures for the PDF's pages. Lengths are in points.

- The overview takes the room that is left on page one, or most of the next page if too little is left.
- A small tree is never cut up. If it does not fit on page one, the rules go there and the tree follows them.
- Subtrees that fill a page come before the shorter ones, which share pages. If those are too tall to share,
  all subtrees are drawn half a page high instead.

The room on page one is estimated from its text, with the sizes that the built-in style sheets set.
"""

from math import ceil

from gaintree.drawing.figures import whole_heights
from gaintree.reporting.parts import Table, ems
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.drawings import Drawing, drawings
from gaintree.reporting.view import Opening, with_rules

TEXT_WIDTH = 495.0
TEXT_HEIGHTS = {"a4": 737.9, "letter": 688.0}
CAPTION, SUBTREE_HEADING, HEADING_AND_LEGEND = 26.0, 62.0, 120.0
SMALLEST_OVERVIEW = 190.0
GROUPS_SIZE = 8.01
FULL_PAGE = 0.77
"""A figure that takes this share of a page fills it."""
FIXED_HEIGHT = 129.0
"""On page one: the margins between paragraphs, the key figures, the tree's heading, and some slack."""


def paged(context: ReportContext, opening: Opening) -> tuple[Opening, list[Drawing]]:
    """The opening, with the rules if they are to come before the tree, and the tree's figures."""
    page = TEXT_HEIGHTS[context.options.paper]
    left, next_page = page - opening_height(opening) % page, page - HEADING_AND_LEGEND
    if heights := whole_heights(context.record, context.drawing_options, TEXT_WIDTH, next_page):
        overview = left if min(heights) <= left else next_page
        if min(heights) > left >= SMALLEST_OVERVIEW:
            opening = with_rules(opening, context)
    else:
        overview = left - CAPTION if left - CAPTION >= SMALLEST_OVERVIEW else next_page - CAPTION
    return opening, _figures(context, overview, page)


def _figures(context: ReportContext, overview: float, page: float) -> list[Drawing]:
    most, half_page = context.limits.figures, page / 2 - SUBTREE_HEADING
    first, *subtrees = drawings(context, TEXT_WIDTH, page - SUBTREE_HEADING, overview, most)
    tall = [each for each in subtrees if each.picture.height + SUBTREE_HEADING >= FULL_PAGE * page]
    short = [each for each in subtrees if each not in tall]
    if len(short) > 1 and any(each.picture.height > half_page for each in short):
        return drawings(context, TEXT_WIDTH, half_page, overview, 2 * most - 1)
    return [first, *tall, *short]


def opening_height(opening: Opening) -> float:
    """The height of all that stands above the overview."""
    summary, legend = opening.summary, opening.legend
    title_size = 18.0 if ems(summary.title) > 20 else 24.75
    height = _height(summary.title, title_size, 1.15) + _height(summary.author or "", 10.35)
    height += _height("  ·  ".join(summary.facts), 9) + _height(summary.lede, 11.16, 1.46)
    label_width = 88 if opening.is_textbook else 470 / len(summary.figures) - 12
    height += max(_height(figure.label, 8.1, 1.25, width=label_width) for figure in summary.figures)
    height += _height(summary.figures_note, 7.65) + (_table_height(summary.groups) if summary.groups else 0)
    height += sum(_height(f"{it.heading}.  {it.body}", 9, width=485) + 5 for it in summary.callouts)
    if opening.contents:
        height += 9 + 12.8 * ceil(len(opening.contents) / 4)
    if opening.notes:
        blocks = [block.striptags() for block in opening.notes.splitlines()]
        height += 11 + sum(_height(block, 9) + 5 for block in blocks) + 200 * opening.notes.count("<img")
    entries = "".join(f"{each.name} ({size})\u3000\u3000" for each, size in legend.entries)
    height += _height(entries + legend.more, 8.46, 1.55) + _height(legend.key, 7.65)
    return height + FIXED_HEIGHT


def _table_height(table: Table) -> float:
    text = [heading.kind for heading in table.headings].index("text")
    width = TEXT_WIDTH - (sum(table.needs) - table.needs[text] + 1) * GROUPS_SIZE
    rows = sum(_height(row.cells[text], GROUPS_SIZE, 1.32, 0.85 * width) + 4.5 for row in table.rows)
    return 42 + rows + sum(_height(note, 7.65) for note in table.notes)


def _height(text: object, size: float, line_height: float = 1.42, width: float = TEXT_WIDTH) -> float:
    return ceil(ems(str(text)) * size / width) * size * line_height
