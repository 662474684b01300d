"""Finds the fullest picture of a subtree that fits a given width and height."""

from dataclasses import dataclass, replace

from gaintree.drawing.card_content import ContentWriter
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.cards import Card, faces_for, make_card
from gaintree.drawing.folding import MAX_BRANCHES, Box, FoldingRules, breadth_first, importance, profiles
from gaintree.drawing.highlight import Highlight
from gaintree.drawing.layout import CardTree, Layout, lay_out, packed
from gaintree.model.explanation import Explanation
from gaintree.model.record import Record
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words

SMALL_TREE = 24
"""Up to this many boxes, empty branches are drawn."""
WHOLE_TREE = 64
"""Up to this many boxes, a tree may well fit without folding."""
LEFT_RIGHT = {"auto": (False, True), "top-down": (False,), "left-right": (True,)}
"""For each --direction, the values of `left_right` to try."""


@dataclass(frozen=True)
class Request:
    """The subtree to draw, and the room for it."""

    root: int
    width: float
    height: float
    depth: int | None = None
    most: float | None = None
    """If given, a picture of up to this many boxes may be larger than the room instead of being folded."""
    merge: bool = True
    """Leaves may share boxes."""
    branches: tuple[int, ...] = ()
    """Draw only these children of the root."""


class LayoutPlanner:
    def __init__(self, record: Record, style: StyleOptions, explanation: Explanation | None = None) -> None:
        self.record, self.style = record, style
        self.wording = DiagramWording(record, Words(style.lang), Highlight(explanation))
        self.faces = faces_for(style.font)
        self.writer = ContentWriter(self.wording, style, self.faces.detail)
        self._rules = FoldingRules(record, self.wording.highlight, importance(record), profiles(record))
        self._directions = LEFT_RIGHT[style.direction]
        self._cards: dict[object, Card] = {}

    def candidates(self, request: Request) -> list[CardTree]:
        """The pictures to try, the fullest first. The last is used if none fits."""
        root = request.root
        separate = replace(self._rules, depth=request.depth, branches=request.branches)
        merged = replace(separate, merge=request.merge)
        small = self.small_candidates(request)
        tops = [None if small else separate.whole(root, WHOLE_TREE), merged.whole(root, WHOLE_TREE)]
        complete = small + [tree for top in tops if top for tree in self._each_direction(top)]
        for count, tree in enumerate(complete, 1):
            if packed(tree).fits(request.width, request.height):
                return complete[:count]
        if request.most is None:
            fitted = [self._fitted(merged, request, left_right) for left_right in self._directions]
            return [*complete, max(fitted, key=lambda tree: self._quality(tree, request))]
        most = request.most
        top = merged.whole(root, most, MAX_BRANCHES) or merged.heaviest(root, lambda _, size: size <= most)
        return [*complete, min(self._each_direction(top), key=lambda tree: packed(tree).width)]

    def small_candidates(self, request: Request) -> list[CardTree]:
        """The ways to draw a small subtree whole, with its empty branches. A larger subtree has none."""
        rules = replace(self._rules, depth=request.depth, show_empty=True, branches=request.branches)
        top = rules.whole(request.root, SMALL_TREE)
        return self._each_direction(top) + self._each_direction(top, narrow=True) if top else []

    def _each_direction(self, top: Box, narrow: bool = False) -> list[CardTree]:
        return [self._card_tree(top, left_right, narrow) for left_right in self._directions]

    def _fitted(self, rules: FoldingRules, request: Request, left_right: bool) -> CardTree:
        def fits(top: Box, size: int) -> bool:
            return packed(self._card_tree(top, left_right)).fits(request.width, request.height)

        return self._card_tree(rules.heaviest(request.root, fits), left_right)

    def _quality(self, tree: CardTree, request: Request) -> tuple[float, int, float, int]:
        """Keeping to the room matters most, then the root's branches, then the rows in open splits."""
        layout, splits = packed(tree), [box for box in tree.cards if box.children]
        overflow = max(layout.width / request.width, layout.height / request.height, 1)
        rows = float(self._rules.importance[[box.ids[0] for box in splits]].sum())
        return -overflow, len(tree.top.children), round(rows, 6), len(tree.cards)

    def _card_tree(self, top: Box, left_right: bool, narrow: bool = False) -> CardTree:
        return CardTree({box: self._card(box, left_right, narrow) for box in breadth_first(top)}, left_right)

    def _card(self, box: Box, left_right: bool, narrow: bool) -> Card:
        key = (box.kind, box.ids, box.values, box.level == 0)
        if (card := self._cards.get((key, left_right, narrow))) is None:
            content = self.writer.content(box, low=left_right and not narrow)
            card = make_card(content, box.kind, self.faces, left_right, narrow)
            self._cards[key, left_right, narrow] = card
        return card


def choose_layouts(plans: dict[Request, list[CardTree]]) -> list[Layout]:
    """For each request, the first of its candidates that fits once Graphviz has laid it out."""
    placed = {layout.tree: layout for layout in lay_out([each for plan in plans.values() for each in plan])}
    chosen = []
    for request, trees in plans.items():
        layouts = [*(placed[tree] for tree in trees), packed(trees[-1])]
        fitting = (layout for layout in layouts if layout.fits(request.width, request.height))
        chosen.append(next(fitting, layouts[-2]))
    return chosen
