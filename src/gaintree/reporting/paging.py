"""Sizes the tree's figures for the PDF's pages. Lengths are in points.

- The overview takes the room that is left on page one, or most of the next page if too little is left.
- A small tree is never cut up. If it does not fit on page one, the rules go there and the tree follows them.
- If a real table's tree does not start on page one, charts take its place there.
- Subtrees that fill a page come before the shorter ones, which share pages. If those are too tall to share,
  all subtrees are drawn half a page high instead. A short one may share the overview's page.

The room on page one is estimated from its text, with the sizes that the built-in style sheets set.
"""

from dataclasses import replace
from math import ceil

from gaintree.drawing.figures import whole_heights
from gaintree.reporting.parts import Cell, Table, ems
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.captioned_charts import opening_charts
from gaintree.reporting.sections.drawings import Drawing, Legend, drawings
from gaintree.reporting.view import Opening, with_rules
from gaintree.views.table_view import Premise

TEXT_WIDTH = 495.0
TEXT_HEIGHTS = {"a4": 737.9, "letter": 688.0}
CAPTION, SUBTREE_HEADING, HEADING_AND_LEGEND = 26.0, 62.0, 120.0
SMALLEST_OVERVIEW = 190.0
GROUPS_SIZE = 8.01
CHARTS_HEIGHT = 200.0
FULL_PAGE = 0.77
"""A figure that takes this share of a page fills it."""
TREE_HEADING, FIXED_HEIGHT = 46.0, 83.0
"""On page one: the margins between paragraphs, the key figures, and some slack."""


def paged(context: ReportContext, opening: Opening) -> tuple[Opening, list[Drawing]]:
    """The opening, with the rules or charts that come before the tree, and the tree's figures."""
    page = TEXT_HEIGHTS[context.options.paper]
    above_tree = opening_height(opening)
    left, next_page = page - (above_tree + _legend_height(opening.legend)) % page, page - HEADING_AND_LEGEND
    if heights := whole_heights(
        context.record, context.drawing_options, TEXT_WIDTH, next_page, context.curves
    ):
        fits = min(heights) <= left
        overview = left if fits else next_page
    else:
        fits = left - CAPTION >= SMALLEST_OVERVIEW
        overview = (left if fits else next_page) - CAPTION
    if not fits and opening.is_textbook and heights and left >= SMALLEST_OVERVIEW:
        opening = with_rules(opening, context)
    elif (
        not fits
        and not opening.is_textbook
        and context.record.split_count
        and above_tree + CHARTS_HEIGHT <= page
    ):
        opening = replace(opening, charts=opening_charts(context))
    return opening, _figures(context, overview, page, starts_a_page=not fits)


def _figures(context: ReportContext, overview: float, page: float, starts_a_page: bool) -> list[Drawing]:
    most, half_page = context.limits.figures, page / 2 - SUBTREE_HEADING
    first, *subtrees = drawings(context, TEXT_WIDTH, page - SUBTREE_HEADING, overview, most)
    tall = [each for each in subtrees if each.picture.height + SUBTREE_HEADING >= FULL_PAGE * page]
    short = [each for each in subtrees if each not in tall]
    room = overview - first.picture.height - SUBTREE_HEADING if starts_a_page else 0.0
    if beside := [each for each in short if each.picture.height <= room][:1]:
        return [first, *beside, *tall, *(each for each in short if each not in beside)]
    cannot_share = len(short) > 1 and any(each.picture.height > half_page for each in short)
    if cannot_share or (subtrees and room >= half_page):
        return drawings(context, TEXT_WIDTH, half_page, overview, 2 * most - 1)
    return [first, *tall, *short]


def opening_height(opening: Opening) -> float:
    """The height of all that stands above the tree's heading."""
    summary = opening.summary
    title_size = 18.0 if ems(summary.title) > 20 else 24.75
    height = _height(summary.title, title_size, 1.15) + _height(summary.author or "", 10.35)
    height += _height("  ·  ".join(summary.facts), 9) + _height(summary.lede, 11.16, 1.46)
    label_width = 88 if opening.is_textbook else 470 / len(summary.figures) - 12
    height += max(_height(figure.label, 8.1, 1.25, width=label_width) for figure in summary.figures)
    height += _height(summary.figures_note, 7.65) + (_groups_height(summary.groups) if summary.groups else 0)
    height += sum(_height(f"{it.heading}.  {it.body}", 9, width=485) + 5 for it in summary.callouts)
    if opening.contents:
        height += 9 + 12.8 * ceil(len(opening.contents) / 4)
    if opening.notes:
        blocks = [block.striptags() for block in opening.notes.splitlines()]
        height += 11 + sum(_height(block, 9) + 5 for block in blocks) + 200 * opening.notes.count("<img")
    return height + FIXED_HEIGHT


def _legend_height(legend: Legend) -> float:
    """With the tree's heading."""
    entries = "".join(f"{each.name} ({size})\u3000\u3000" for each, size in legend.entries)
    return TREE_HEADING + _height(entries + legend.more, 8.46, 1.55) + _height(legend.key, 7.65)


def _groups_height(table: Table) -> float:
    at = [heading.kind for heading in table.headings].index("text")
    room = TEXT_WIDTH / GROUPS_SIZE - (sum(table.needs) - table.needs[at]) - 1
    lines = sum(_line_count(row.cells[at], room) for row in table.rows)
    notes = sum(_height(note, 7.65) for note in table.notes)
    return 14 + GROUPS_SIZE * (1.32 * lines + 0.73 * len(table.rows)) + notes


def _line_count(cell: Cell, room: float) -> int:
    """A line breaks between two conditions, or inside one that is too long for a line."""
    lines, used = 1, 0.0
    for condition in cell.conditions if isinstance(cell, Premise) else []:
        width = ems(f"{condition} and")
        if used and used + width > room:
            lines, used = lines + 1, 0.0
        more, used = divmod(used + width, room)
        lines += int(more)
    return lines


def _height(text: object, size: float, line_height: float = 1.42, width: float = TEXT_WIDTH) -> float:
    return ceil(ems(str(text)) * size / width) * size * line_height
