"""Finds the fullest picture of a subtree that fits a given width and height."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from gaintree.drawing.card_content import ContentWriter
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.cards import Card, faces_for, make_card, make_plain_card
from gaintree.drawing.folding import MAX_BRANCHES, Box, Empty, FoldingRules, breadth_first, importance
from gaintree.drawing.highlight import Highlight
from gaintree.drawing.layout import CardTree
from gaintree.drawing.split_charts import Curves
from gaintree.model.arrays import Ints
from gaintree.model.explanation import Explanation
from gaintree.model.record import Record
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words

SMALL_TREE = 24
"""Up to this many boxes, empty branches are drawn."""
WHOLE_TREE = 64
"""Up to this many boxes, a tree may well fit without folding."""
RATES_EMPHASIS = 10
"""A picture of rates opens first the splits that hold the class of interest."""
LEFT_RIGHT = {"auto": (False, True), "top-down": (False,), "left-right": (True,)}
"""For each --direction, the values of `left_right` to try."""


@dataclass(frozen=True)
class Request:
    """The subtree to draw, and the room for it."""

    root: int
    width: float
    height: float
    depth: int | None = None
    may_overflow: bool = False
    """The picture may be larger than the room instead of being folded."""
    merge: bool = True
    """Leaves may share boxes."""
    branches: tuple[int, ...] = ()
    """Draw only these children of the root."""


class LayoutPlanner:
    def __init__(
        self,
        record: Record,
        style: StyleOptions,
        explanation: Explanation | None = None,
        curves: Curves | None = None,
        pruned_ids: Ints | None = None,
    ) -> None:
        self.record, self.style, self.plain = record, style, style.style == "plain"
        self.wording = DiagramWording(record, Words(style.lang), Highlight(explanation), pruned_ids)
        self.faces = faces_for(style.font)
        self.writer = ContentWriter(self.wording, style, self.faces.detail, curves)
        weights = importance(record, RATES_EMPHASIS if style.style == "rates" else 1)
        self._rules = FoldingRules(record, self.wording.highlight, weights)
        self._directions = LEFT_RIGHT[style.direction]
        self._cards: dict[object, Card] = {}

    def plan(self, request: Request) -> CardTree:
        """The fullest picture that fits."""
        if tree := self.unfolded(request):
            return tree
        rules = replace(self._rules, depth=request.depth, branches=request.branches, merge=request.merge)
        if request.may_overflow and (top := rules.whole(request.root, max_branches=MAX_BRANCHES)):
            return min(self._each_direction(top), key=lambda tree: tree.size[0])
        fitted = [self._fitted(rules, request, left_right) for left_right in self._directions]
        return max(fitted, key=lambda tree: self._quality(tree, request))

    def unfolded(self, request: Request) -> CardTree | None:
        """The best picture with every split open, if one fits."""
        rules = replace(self._rules, depth=request.depth, branches=request.branches)
        merges = (False, True) if request.merge else (False,)
        tops = (replace(rules, merge=merge).whole(request.root, WHOLE_TREE) for merge in merges)
        larger = (tree for top in tops if top for tree in self._each_direction(top))
        trees = chain(self.small_candidates(request), larger)
        return next((tree for tree in trees if tree.fits(request.width, request.height)), None)

    def small_candidates(self, request: Request) -> Iterator[CardTree]:
        """The ways to draw a small subtree whole, with its empty branches. A larger subtree has none."""
        empty: Empty = "apart" if self.plain else "together"
        rules = replace(self._rules, depth=request.depth, branches=request.branches, empty=empty)
        if top := rules.whole(request.root, WHOLE_TREE if self.plain else SMALL_TREE):
            yield from self._each_direction(top)
            yield from self._each_direction(top, narrow=True)

    def _each_direction(self, top: Box, narrow: bool = False) -> Iterator[CardTree]:
        return (self._card_tree(top, left_right, narrow) for left_right in self._directions)

    def _fitted(self, rules: FoldingRules, request: Request, left_right: bool) -> CardTree:
        def fits(top: Box) -> bool:
            return self._card_tree(top, left_right).fits(request.width, request.height)

        return self._card_tree(rules.heaviest(request.root, fits), left_right)

    def _quality(self, tree: CardTree, request: Request) -> tuple[float, int, float, int]:
        """Keeping to the room matters most, then the root's branches, then the rows in open splits."""
        splits = [box for box in tree.cards if box.children]
        overflow = max(tree.size[0] / request.width, tree.size[1] / request.height, 1)
        rows = float(self._rules.importance[[box.ids[0] for box in splits]].sum())
        return -overflow, len(tree.top.children), round(rows, 6), len(tree.cards)

    def _card_tree(self, top: Box, left_right: bool, narrow: bool = False) -> CardTree:
        return CardTree({box: self._card(box, left_right, narrow) for box in breadth_first(top)}, left_right)

    def _card(self, box: Box, left_right: bool, narrow: bool) -> Card:
        key = (box.kind, box.ids, box.values, box.level == 0)
        if (card := self._cards.get((key, left_right, narrow))) is None:
            content = self.writer.content(box, low=left_right and not narrow)
            card = (make_plain_card if self.plain else make_card)(
                content, box.kind, self.faces, left_right, narrow
            )
            self._cards[key, left_right, narrow] = card
        return card
