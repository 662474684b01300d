"""A tree as a series of figures that each fit a page: an overview, then the subtrees that it folded."""

import heapq
from typing import Literal

from gaintree.drawing.cards import SMALL
from gaintree.drawing.layout import Draft
from gaintree.drawing.picture import BARE_MARGIN, Figure, Picture, folded_splits
from gaintree.drawing.planning import Planner, Request, settle
from gaintree.model.options import StyleOptions
from gaintree.model.record import Record
from gaintree.wording.words import Words

Medium = Literal["pdf", "html", "markdown"]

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
    planner = Planner(record, style)
    plans: dict[Request, list[Draft]] = {}
    waiting = [(0.0, 0)]
    while waiting and (style.full or limit is None or len(plans) < max(limit, 1)):
        root = heapq.heappop(waiting)[1]
        room = (side / SHRINK - 2 * BARE_MARGIN for side in (width, height if root else first_height))
        request = Request(root, next(room), next(room))
        plans[request] = planner.drafts(request)
        for node in folded_splits(record, plans[request][-1]):
            heapq.heappush(waiting, (-round(float(record.nodes.counts[node].sum()), 9), node))
    figures, wanted = [], {0}
    for request, layout in zip(plans, settle(plans), strict=True):
        if request.root not in wanted:
            continue  # an earlier figure turned out to have room for this subtree
        picture = Picture(
            planner, layout, "auto" if medium == "html" else None, with_legend=medium == "markdown"
        )
        scene, tallest = picture.scene, height if request.root else first_height
        scale = 1.0 if medium == "markdown" else min(1.0, width / scene.width, tallest / scene.height)
        figures.append(picture.figure(scale, tooltips=medium != "pdf"))
        wanted.update(figures[-1].folded)
    return sorted(figures, key=lambda figure: figure.root)


def key_text(record: Record, words: Words) -> str:
    """How to read a card."""
    return words.text("diagram.key", scores=words.text(f"diagram.meaning.{record.settings.criterion}"))
