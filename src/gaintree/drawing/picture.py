"""One picture of a tree, in any format."""

from dataclasses import dataclass
from functools import cached_property
from math import inf

from gaintree.drawing import legend
from gaintree.drawing.fonts import font_stack
from gaintree.drawing.layout import Area, Layout
from gaintree.drawing.palette import DARK, LIGHT
from gaintree.drawing.planning import LayoutPlanner, Request, choose_layouts
from gaintree.drawing.scene import Rect, Scene, Shape
from gaintree.drawing.scene_builder import SceneBuilder
from gaintree.drawing.svg import write_svg
from gaintree.model.explanation import Explanation
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import DiagramOptions, StyleOptions

COLUMN = (760.0, 1040.0)
"""The width and height for a diagram, in points. Its text is still legible at a README's width."""
WIDE = (1200.0, 1040.0)
"""The same, when the user asks for a top-down tree."""
THIN_MARGIN, MARGIN = 1.5, 10.0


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
        self, planner: LayoutPlanner, layout: Layout, theme: str | None, *, with_legend: bool
    ) -> None:
        self.planner, self.layout, self.with_legend = planner, layout, with_legend
        self.theme_name, self.theme = theme, DARK if theme == "dark" else LIGHT
        self.root = layout.tree.top.ids[0]
        self.target = planner.record.schema.target.name
        self.title = planner.wording.message("title", target=self.target)
        self.description = legend.description(planner.wording, layout.tree)
        self.alt = planner.wording.message("alt.whole", title=self.title, description=self.description)

    @cached_property
    def entries(self) -> list[legend.Entry]:
        return legend.entries(self.planner.writer, self.root)

    @cached_property
    def notes(self) -> list[str]:
        return legend.notes(self.planner.wording, self.layout.tree)

    @cached_property
    def scene(self) -> Scene:
        layout, margin = self.layout, MARGIN if self.with_legend else THIN_MARGIN
        width, top = layout.width, margin
        shapes: list[Shape] = []
        if self.with_legend:
            room = Area(margin, margin, min(max(width, 320), COLUMN[0]), inf)
            faces = self.planner.faces
            shapes, panel = legend.legend_shapes(
                self.target, self.entries, self.notes, faces, self.theme, room
            )
            width, top = max(width, panel.width), top + panel.height + 10
        scene = Scene(width + 2 * margin, top + layout.height + margin, shapes)
        if self.theme_name in ("light", "dark"):
            scene.background.insert(0, Rect(Area(0, 0, scene.width, scene.height), 6, self.theme.page))
        SceneBuilder(self.planner, layout, self.theme).add_to(scene, (scene.width - layout.width) / 2, top)
        return scene

    def svg(self, scale: float = 1.0, *, tooltips: bool = True) -> str:
        style = self.planner.style
        return write_svg(
            self.scene,
            title=self.title,
            description=self.description,
            fonts=font_stack(style.font),
            lang=style.lang,
            tooltip=self.planner.wording.tooltip if tooltips else None,
            auto=self.theme_name == "auto",
            scale=scale,
            fluid=self.scene.width < 2 * COLUMN[0],
        )

    def figure(self, scale: float = 1.0, *, tooltips: bool = True) -> Figure:
        scene = self.scene
        areas = {
            node: Area(*(side * scale for side in area))
            for box, area in scene.areas.items()
            if box.kind not in ("empty", "rest")
            for node in box.ids
        }
        attribute = self.planner.record.nodes.attribute
        folded = [node for node in self.layout.tree.hidden if attribute[node] >= 0]
        svg, width, height = self.svg(scale, tooltips=tooltips), scene.width * scale, scene.height * scale
        return Figure(svg, width, height, self.root, folded, self.alt, areas)


def draw(record: Record, options: DiagramOptions, explanation: Explanation | None = None) -> Picture:
    """A diagram for use on its own, with a legend."""
    root = Node(record, options.node).id
    most = inf if options.full or options.depth is not None else None
    room = WIDE if options.direction == "top-down" else COLUMN
    request = Request(root, *room, options.depth, most, merge=not options.full)
    return _picture(LayoutPlanner(record, options, explanation), request, options.theme, with_legend=True)


def page_picture(record: Record, style: StyleOptions, max_boxes: int = 400) -> Figure:
    """For a page that pans and zooms. Each node has a box of its own, unless a split is very wide."""
    wide = record.nodes.child_count.max() > max_boxes // 4
    request = Request(0, *COLUMN, most=inf if style.full else max_boxes, merge=wide and not style.full)
    return _picture(LayoutPlanner(record, style), request, "auto", with_legend=False).figure()


def _picture(planner: LayoutPlanner, request: Request, theme: str | None, *, with_legend: bool) -> Picture:
    [layout] = choose_layouts({request: planner.candidates(request)})
    return Picture(planner, layout, theme, with_legend=with_legend)
