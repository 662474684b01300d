"""One picture of a tree, in any format."""

from dataclasses import dataclass
from functools import cached_property

from gaintree.drawing.dot import write_dot
from gaintree.drawing.font_families import font_stack
from gaintree.drawing.graphviz_program import graphviz_error, run_graphviz
from gaintree.drawing.layout import Area, CardTree
from gaintree.drawing.legend import description, legend_of
from gaintree.drawing.palette import DARK, LIGHT
from gaintree.drawing.planning import LayoutPlanner, Request
from gaintree.drawing.split_charts import Curves
from gaintree.drawing.svg import GraphvizSvg
from gaintree.model.explanation import Explanation
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import DiagramOptions

COLUMN = (760.0, 1040.0)
"""The width and height for a diagram, in points. Its text is still legible at a README's width."""
WIDE = (1200.0, 1040.0)
"""The same, when the user asks for a top-down tree."""
THIN_MARGIN, MARGIN = 1.5, 8.0
GRAPHVIZ_LIMIT = 1000
"""Graphviz takes seconds, then minutes, to place more cards than this. So the graph pins them."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A picture as a report uses it."""

    svg: str
    width: float
    height: float
    root: int
    folded: list[int]
    """The splits whose branches are not drawn."""
    alt: str
    areas: dict[int, Area]
    """Of every node that has a card, folded ones too."""
    continued: bool = False
    """It shows further branches of a wide split that an earlier figure began."""


class Picture:
    def __init__(
        self,
        planner: LayoutPlanner,
        tree: CardTree,
        request: Request,
        theme: str | None,
        *,
        with_legend: bool,
        tooltips: bool = True,
    ) -> None:
        self.planner, self.tree, self.tooltips = planner, tree, tooltips
        self.room = request.width, request.height
        self.theme_name, self.theme = theme, DARK if theme == "dark" else LIGHT
        self.legend = legend_of(planner.writer, tree) if with_legend else None
        self.margin = MARGIN if with_legend else THIN_MARGIN
        self.title = planner.wording.message("title", target=planner.record.schema.target.name)
        self.description = description(planner.wording, tree)
        self.alt = planner.wording.message("alt.whole", title=self.title, description=self.description)

    @cached_property
    def dot(self) -> str:
        return write_dot(self, self.tree.packed_areas() if len(self.tree.cards) > GRAPHVIZ_LIMIT else None)

    @cached_property
    def drawn(self) -> GraphvizSvg:
        return draw_together([self])[0]

    def svg(self, scale: float = 1.0) -> str:
        style = self.planner.style
        return self.drawn.restyled(
            title=self.title,
            description=self.description,
            fonts=font_stack(style.font),
            lang=style.lang,
            auto=self.theme_name == "auto",
            scale=scale,
        )

    def figure(self, scale: float = 1.0) -> Figure:
        frame, areas = self.drawn.frame, {}
        for box, (x, y, width, height) in self.drawn.areas.items():
            # A card's area also holds the blank space that lines it up with the others of its level.
            sides = x - frame.x, y - frame.y, width, min(height, self.tree.cards[box].height)
            if box.kind not in ("empty", "rest"):
                ids = self.planner.wording.final_ids(box.ids)
                areas.update(dict.fromkeys(ids, Area(*(side * scale for side in sides))))
        attribute = self.planner.record.nodes.attribute
        folded = [node for node in self.tree.hidden if attribute[node] >= 0]
        root = self.tree.top.ids[0]
        return Figure(
            self.svg(scale), frame.width * scale, frame.height * scale, root, folded, self.alt, areas
        )


def draw_together(pictures: list[Picture]) -> list[GraphvizSvg]:
    """One Graphviz process draws them all, and each picture keeps the result."""
    *sources, _ = run_graphviz([picture.dot for picture in pictures], "svg").split(b"</svg>")
    if len(sources) != len(pictures):
        raise graphviz_error("what it wrote is not a picture of the tree")
    for picture, source in zip(pictures, sources, strict=True):
        picture.drawn = GraphvizSvg(source + b"</svg>", picture.tree, picture.planner.plain)
    return [picture.drawn for picture in pictures]


def draw(
    record: Record,
    options: DiagramOptions,
    explanation: Explanation | None = None,
    curves: Curves | None = None,
) -> Picture:
    """A diagram for use on its own, with a legend. Only the style `distributions` asks for `curves`."""
    root = Node(record, options.node).id
    may_overflow = options.full or options.depth is not None
    room = WIDE if options.direction == "top-down" else COLUMN
    request = Request(root, *room, options.depth, may_overflow, merge=not options.full)
    planner = LayoutPlanner(record, options, explanation, curves)
    return Picture(planner, planner.plan(request), request, options.theme, with_legend=True)
