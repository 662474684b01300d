"""A tree as a series of figures that each fit a page: an overview, then the subtrees that it folded."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from gaintree.drawing.cards import SMALL
from gaintree.drawing.layout import CardTree
from gaintree.drawing.picture import THIN_MARGIN, Figure, Picture, draw_together
from gaintree.drawing.planning import LayoutPlanner, Request
from gaintree.drawing.split_charts import Curves
from gaintree.model.arrays import Ints
from gaintree.model.record import Record
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words, forms_of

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
    curves: Curves | None = None,
) -> list[Figure]:
    """The overview and the heaviest subtrees, by node id; at most `limit` figures unless `style.full`."""
    planner = LayoutPlanner(record, style, curves=curves)
    pictures: dict[Request, Picture] = {}
    waiting: list[tuple[float, Part]] = [(0.0, WHOLE)]
    while waiting and (style.full or limit is None or len(pictures) < max(limit, 1)):
        root, branches = part = heapq.heappop(waiting)[1]
        request = Request(
            root, _room(width), _room(first_height if part == WHOLE else height), branches=branches
        )
        pictures[request] = _picture(planner, planner.plan(request), request, medium)
        for root, branches in _left_out(record, pictures[request].tree):
            # The remaining branches of a wide split are ranked by the largest of them, not by their sum.
            rows = round(float(record.rows[list(branches or [root])].max()), 9)
            heapq.heappush(waiting, (-rows, (root, branches)))
    draw_together(list(pictures.values()))
    figures = (_figure(picture, request, medium) for request, picture in pictures.items())
    return sorted(figures, key=lambda figure: figure.root)


def pruning_figure(
    whole: Record, ids: Ints, options: StyleOptions, width: float, height: float, medium: Medium = "pdf"
) -> Figure | None:
    """The tree as it was grown, with what pruning cut marked. None if it does not fit whole.

    `ids` has each node's id in the pruned tree, or −1 if it was removed.
    """
    planner = LayoutPlanner(whole, options, pruned_ids=ids)
    request = Request(0, _room(width), _room(height), merge=False)
    if (tree := planner.unfolded(request)) is None:
        return None
    picture = _picture(planner, tree, request, medium)
    picture.tooltips = False  # They would name nodes by their ids in the unpruned tree.
    return _figure(picture, request, medium)


def whole_heights(
    record: Record, style: StyleOptions, width: float, height: float, curves: Curves | None = None
) -> list[float]:
    """The least height of each way to draw a textbook-sized tree whole in this room, the best way first."""
    request = Request(0, _room(width), _room(height))
    trees = LayoutPlanner(record, style, curves=curves).small_candidates(request)
    return [
        (tree.size[1] + 2 * THIN_MARGIN) * SHRINK
        for tree in trees
        if tree.fits(request.width, request.height)
    ]


def _room(side: float) -> float:
    return side / SHRINK - 2 * THIN_MARGIN


def _left_out(record: Record, tree: CardTree) -> Iterator[Part]:
    for box in tree.cards:
        if box.kind == "folded":
            yield box.ids[0], ()
        elif box.kind == "rest":
            yield int(record.nodes.parent[box.ids[0]]), box.ids


def _picture(planner: LayoutPlanner, tree: CardTree, request: Request, medium: Medium) -> Picture:
    theme = "auto" if medium == "html" else None
    return Picture(planner, tree, request, theme, with_legend=medium == "markdown", tooltips=medium != "pdf")


def _figure(picture: Picture, request: Request, medium: Medium) -> Figure:
    frame = picture.drawn.frame
    rooms = (request.width, frame.width), (request.height, frame.height)
    scale = min(SHRINK * (room + 2 * THIN_MARGIN) / side for room, side in rooms)
    figure = picture.figure(min(scale, 1.0) if medium == "pdf" else 1.0)
    return replace(figure, continued=bool(request.branches))


def key_text(record: Record, words: Words, style: str | None = None) -> str:
    """How to read a figure in this style."""
    if style == "plain":
        return words.text("diagram.key.plain")
    colours = "rates" if style == "rates" else "classes"
    keys = ["key.edges", "key.means" if record.schema.is_regression else f"key.{colours}"]
    if style == "distributions":
        keys.append("key.bin_means" if record.schema.is_regression else "key.histograms")
    keys.append(f"meaning.{record.criterion_key}")
    if record.schema.weighted:
        keys.append("weighted.note")
    return str(words.sentences(words.text(f"diagram.{key}", given=forms_of(record)["given"]) for key in keys))
