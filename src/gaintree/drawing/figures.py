"""A tree as a series of figures that each fit a page: an overview, then the subtrees that it folded."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from gaintree.drawing.cards import SMALL
from gaintree.drawing.layout import CardTree, Layout, packed
from gaintree.drawing.picture import THIN_MARGIN, Figure, Picture
from gaintree.drawing.planning import LayoutPlanner, Request, choose_layouts
from gaintree.model.record import Record
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words

Medium = Literal["pdf", "html", "markdown"]
Part = tuple[int, tuple[int, ...]]
"""A split, and those of its children that are still to be drawn. An empty tuple means all of them."""
WHOLE: Part = (0, ())

SHRINK = 7.05 / SMALL
"""A figure may be shrunk until its smallest text is just over 7 pt."""


def report_figures(
    record: Record,
    style: StyleOptions,
    width: float,
    height: float,
    first_height: float,
    limit: int | None,
    medium: Medium = "pdf",
) -> list[Figure]:
    """The overview and the heaviest subtrees, by node id; at most `limit` figures unless `style.full`."""
    planner = LayoutPlanner(record, style)
    plans: dict[Request, list[CardTree]] = {}
    waiting: list[tuple[float, Part]] = [(0.0, WHOLE)]
    while waiting and (style.full or limit is None or len(plans) < max(limit, 1)):
        root, branches = part = heapq.heappop(waiting)[1]
        request = Request(
            root, _room(width), _room(first_height if part == WHOLE else height), branches=branches
        )
        plans[request] = planner.candidates(request)
        for root, branches in _left_out(record, plans[request][-1]):
            # The remaining branches of a wide split are ranked by the largest of them, not by their sum.
            rows = round(float(record.rows[list(branches or [root])].max()), 9)
            heapq.heappush(waiting, (-rows, (root, branches)))
    figures, wanted = [], {WHOLE}
    for request, layout in zip(plans, choose_layouts(plans), strict=True):
        # An earlier figure may have turned out to have room for this part.
        if (request.root, request.branches) in wanted:
            figures.append(_figure(planner, request, layout, medium))
            wanted.update(_left_out(record, layout.tree))
    return sorted(figures, key=lambda figure: figure.root)


def whole_heights(record: Record, style: StyleOptions, width: float, height: float) -> list[float]:
    """The least height of each way to draw a textbook-sized tree whole in this room, the best way first."""
    request = Request(0, _room(width), _room(height))
    layouts = map(packed, LayoutPlanner(record, style).small_candidates(request))
    return [
        (each.height + 2 * THIN_MARGIN) * SHRINK
        for each in layouts
        if each.fits(request.width, request.height)
    ]


def _room(side: float) -> float:
    return side / SHRINK - 2 * THIN_MARGIN


def _left_out(record: Record, tree: CardTree) -> Iterator[Part]:
    for box in tree.cards:
        if box.kind == "folded":
            yield box.ids[0], ()
        elif box.kind == "rest":
            yield int(record.nodes.parent[box.ids[0]]), box.ids


def _figure(planner: LayoutPlanner, request: Request, layout: Layout, medium: Medium) -> Figure:
    picture = Picture(planner, layout, "auto" if medium == "html" else None, with_legend=medium == "markdown")
    rooms = (request.width, layout.width), (request.height, layout.height)
    scale = min(SHRINK * (room + 2 * THIN_MARGIN) / (side + 2 * THIN_MARGIN) for room, side in rooms)
    figure = picture.figure(min(scale, 1.0) if medium == "pdf" else 1.0, tooltips=medium != "pdf")
    return replace(figure, continued=bool(request.branches))


def key_text(record: Record, words: Words, style: str | None = None) -> str:
    """How to read a figure in this style."""
    if style == "plain":
        return words.text("diagram.key.plain")
    colours = "rates" if style == "rates" else "classes"
    keys = ["key.edges", "key.means" if record.schema.is_regression else f"key.{colours}"]
    if style == "distributions":
        keys.append("key.bin_means" if record.schema.is_regression else "key.histograms")
    keys.append(f"meaning.{record.settings.criterion}")
    if record.schema.weighted:
        keys.append("weighted.note")
    return str(words.sentences(words.text(f"diagram.{key}") for key in keys))
