"""Finds the fullest picture of a subtree that fits the room."""

from dataclasses import dataclass, replace

from gaintree.drawing.cards import Card, faces_for, set_card
from gaintree.drawing.content import Writer
from gaintree.drawing.folding import WIDEST_FAN, Box, Folder, breadth_first
from gaintree.drawing.highlight import Highlight
from gaintree.drawing.layout import Draft, Layout, lay_out, packed
from gaintree.drawing.palette import class_colours
from gaintree.model.explanation import Explanation
from gaintree.model.record import Record
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words

SMALL_TREE = 24
"""Up to this many boxes, empty branches are drawn."""
WHOLE_TREE = 64
"""Up to this many boxes, a tree may well fit without folding."""


@dataclass(frozen=True)
class Request:
    root: int
    width: float
    height: float
    depth: int | None = None
    most: float | None = None
    """Overflow the room rather than fold, up to this many boxes."""
    tight: bool = True
    """Leaves may share boxes."""
    branches: tuple[int, ...] = ()
    """Draw only these children of the root."""


class Planner:
    def __init__(self, record: Record, style: StyleOptions, explanation: Explanation | None = None) -> None:
        self.record, self.style = record, style
        self.writer = Writer(record, Words(style.lang), Highlight(explanation))
        self.faces = faces_for(style.font)
        self.colours = class_colours(record.schema.classes, style.colors)
        self._ways = {"auto": (False, True), "top-down": (False,), "left-right": (True,)}[style.direction]
        self._cards: dict[object, Card] = {}

    def drafts(self, request: Request) -> list[Draft]:
        """From the best, which may not fit, to a last one that will do in any case."""
        root = request.root
        loose = Folder(self.record, self.writer.highlight, request.depth, branches=request.branches)
        tight = replace(loose, tight=request.tight)
        small = self.small_drafts(request)
        wholes = [None if small else loose.whole(root, WHOLE_TREE), tight.whole(root, WHOLE_TREE)]
        hopeful = small + [self._draft(top, across) for top in wholes if top for across in self._ways]
        for count, draft in enumerate(hopeful, 1):
            if packed(draft).fits(request.width, request.height):
                return hopeful[:count]
        if request.most is None:
            fitted = [self._fitted(tight, request, across) for across in self._ways]
            return [*hopeful, max(fitted, key=lambda draft: self._merit(draft, request))]
        most = request.most
        top = tight.whole(root, most, WIDEST_FAN) or tight.heaviest(root, lambda _, size: size <= most)
        drafts = [self._draft(top, across) for across in self._ways]
        return [*hopeful, min(drafts, key=lambda draft: packed(draft).width)]

    def small_drafts(self, request: Request) -> list[Draft]:
        """The ways to draw a small subtree in full, empty branches and all; none if it is not small."""
        folder = Folder(
            self.record, self.writer.highlight, request.depth, stubs=True, branches=request.branches
        )
        top = folder.whole(request.root, SMALL_TREE)
        return [self._draft(top, across, slim) for slim in (False, True) for across in self._ways if top]

    def _fitted(self, folder: Folder, request: Request, across: bool) -> Draft:
        def fits(top: Box, size: int) -> bool:
            return packed(self._draft(top, across)).fits(request.width, request.height)

        return self._draft(folder.heaviest(request.root, fits), across)

    def _merit(self, draft: Draft, request: Request) -> tuple[float, int, float, int]:
        """Keeping to the room matters most, then the root's branches, then the rows in open splits."""
        layout, splits = packed(draft), [box for box in draft.cards if box.children]
        overflow = max(layout.width / request.width, layout.height / request.height, 1)
        rows = float(self.record.rows[[box.ids[0] for box in splits]].sum())
        return -overflow, len(draft.top.children), round(rows, 6), len(draft.cards)

    def _draft(self, top: Box, across: bool, slim: bool = False) -> Draft:
        return Draft({box: self._card(box, across, slim) for box in breadth_first(top)}, across)

    def _card(self, box: Box, across: bool, slim: bool) -> Card:
        key = (box.kind, box.ids, box.values, box.level == 0)
        if (card := self._cards.get((key, across, slim))) is None:
            twin = self._cards.get((key, not across, False))
            content = twin.content if twin else self.writer.content(box)
            card = self._cards[key, across, slim] = set_card(content, box.kind, self.faces, across, slim)
        return card


def settle(plans: dict[Request, list[Draft]]) -> list[Layout]:
    """For each request, the first of its drafts that fits once Graphviz has laid it out."""
    laid = {layout.draft: layout for layout in lay_out([each for plan in plans.values() for each in plan])}
    chosen = []
    for request, drafts in plans.items():
        layouts = [*(laid[draft] for draft in drafts), packed(drafts[-1])]
        fitting = (layout for layout in layouts if layout.fits(request.width, request.height))
        chosen.append(next(fitting, layouts[-2]))
    return chosen
