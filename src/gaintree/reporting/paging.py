"""Sizes and orders the tree's figures so that they fill the PDF's pages. Lengths are in points."""

from collections.abc import Callable
from dataclasses import replace

from gaintree.drawing.figures import whole_heights
from gaintree.reporting.scope import Scope
from gaintree.reporting.sections.drawings import Drawing, drawings
from gaintree.reporting.sections.summary import findings

PAGE_HEIGHTS = {"a4": 841.9, "letter": 792.0}
# As print.css sets them.
TEXT_WIDTH, TOP_MARGIN, BOTTOM_MARGIN = 495.0, 54.0, 50.0
ABOVE_FIGURE, CAPTION, HEADING, HEADING_AND_LEGEND = 10.0, 26.0, 62.0, 120.0
SMALLEST_OVERVIEW = 190.0
FULL_ENOUGH = 0.77
FINDINGS_BEFORE_RULES = 5

Locate = Callable[[Scope], float]
"""Sets all that comes before the tree's first figure, and tells how far down its page that ends."""


def paged(scope: Scope, locate: Locate) -> tuple[Scope, list[Drawing]]:
    """The report as it is to be arranged, and its figures."""
    bottom = PAGE_HEIGHTS[scope.options.paper] - BOTTOM_MARGIN
    page = bottom - TOP_MARGIN

    def room_in(arranged: Scope) -> float:
        return bottom - locate(arranged) - ABOVE_FIGURE

    left = room_in(scope)
    if whole := _room_for_whole_tree(scope, left, page - HEADING_AND_LEGEND, room_in):
        scope, first = whole
    else:
        first = left - CAPTION if left - CAPTION >= SMALLEST_OVERVIEW else page * FULL_ENOUGH
    overview, *subtrees = drawings(scope, TEXT_WIDTH, page - HEADING, first, scope.limits.figures)

    def share(drawing: Drawing) -> float:
        return (drawing.picture.height + HEADING) / page

    # Node order if it leaves no gap; else short figures last, where text follows them; else two to a page.
    for order in subtrees, sorted(subtrees, key=lambda each: share(each) < FULL_ENOUGH):
        if not leaves_a_gap(list(map(share, order))):
            return scope, [overview, *order]
    return scope, drawings(scope, TEXT_WIDTH, page / 2 - HEADING, first, 2 * scope.limits.figures - 1)


def leaves_a_gap(shares: list[float]) -> bool:
    """Whether figures that take these shares of a page, in this order, end one too early."""
    filled = 0.0
    for share in shares:
        if filled + share > 1 and 0 < filled < FULL_ENOUGH:
            return True
        filled = share if filled + share > 1 else filled + share
    return False


def _room_for_whole_tree(
    scope: Scope, left: float, fresh_page: float, room_in: Callable[[Scope], float]
) -> tuple[Scope, float] | None:
    """A small tree is not cut up: lesser findings give way, or else it changes places with the rules."""
    heights = whole_heights(scope.record, scope.options, TEXT_WIDTH, fresh_page)
    if not heights:
        return None
    if heights[0] <= left:
        return scope, left
    for count in range(min(len(findings(scope)), scope.opening_findings) - 1, 0, -1):
        fewer = replace(scope, opening_findings=count)
        if heights[0] <= (room := room_in(fewer)):
            return fewer, room
    if min(heights) <= left:
        return scope, left
    if left < SMALLEST_OVERVIEW:
        return scope, fresh_page
    swapped = replace(scope, rules_first=True, opening_findings=FINDINGS_BEFORE_RULES)
    if min(heights) <= (room := room_in(swapped)):
        return swapped, room
    # More room than before means that the rules ran on to a page which they alone would not fill.
    return (swapped, fresh_page) if room < left else None
