"""Sizes and orders the tree's figures so that they fill the PDF's pages. Lengths are in points."""

from itertools import pairwise

from gaintree.reporting.scope import Scope
from gaintree.reporting.sections.tree import Drawing, drawings

PAGE_HEIGHTS = {"a4": 841.9, "letter": 792.0}
# As print.css sets them.
TEXT_WIDTH, TOP_MARGIN, BOTTOM_MARGIN = 495.0, 54.0, 50.0
CAPTION, HEADING = 36.0, 62.0
SMALLEST_OVERVIEW = 190.0
FULL_ENOUGH = 0.7


def paged_drawings(scope: Scope, start: float) -> list[Drawing]:
    """`start` is how far down its page the overview begins."""
    bottom = PAGE_HEIGHTS[scope.options.paper] - BOTTOM_MARGIN
    page, left = bottom - TOP_MARGIN, bottom - start - CAPTION
    first = left if left >= SMALLEST_OVERVIEW else page * FULL_ENOUGH
    overview, *subtrees = drawings(scope, TEXT_WIDTH, page - HEADING, first, scope.room.figures)

    def share(drawing: Drawing) -> float:
        return (drawing.picture.height + HEADING) / page

    # Short figures go last, where text follows them. If a gap is left all the same, two go on each page.
    subtrees.sort(key=lambda each: share(each) < FULL_ENOUGH)
    if any(share(one) < FULL_ENOUGH and share(one) + share(other) > 1 for one, other in pairwise(subtrees)):
        return drawings(scope, TEXT_WIDTH, page / 2 - HEADING, first, 2 * scope.room.figures - 1)
    return [overview, *subtrees]
