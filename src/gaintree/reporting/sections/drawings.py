"""The drawn tree: an overview and its heaviest subtrees."""

from dataclasses import dataclass

from gaintree.drawing.figures import key_text, report_figures
from gaintree.drawing.layout import Area
from gaintree.drawing.picture import Figure
from gaintree.model.nodes import Node
from gaintree.model.traversal import leaves_under
from gaintree.reporting.parts import ClassName, Picture, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.splits import short_path
from gaintree.views.table_view import shown_count
from gaintree.wording.amounts import node_size, rows_text
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import Phrase, code, node_ref

HEADING_EMS = 32
"""Of the user's own text, so that a heading keeps to one line."""


@dataclass(frozen=True)
class Legend:
    entries: list[tuple[ClassName, str]]
    """Each class with its rows and, in a weighted tree, their weight."""
    more: str
    key: str


@dataclass(frozen=True)
class Drawing:
    root: int
    heading: str
    """Empty for the overview."""
    picture: Picture
    caption: Phrase
    areas: dict[int, Area]
    """Where each box is, by its first node."""


def legend(context: ReportContext) -> Legend:
    counts = context.record.class_counts[0]
    order = (-counts).argsort(kind="stable")
    shown = sorted(order[: shown_count(len(order), context.limits.classes)].tolist())
    left = len(order) - len(shown)
    real, words = context.record.unweighted_counts, context.words

    def size(label: int) -> str:
        if not context.record.schema.weighted:
            return weight(counts[label])
        rows = [] if real is None else [rows_text(real[0, label], words)]
        return context.text("comma").join([*rows, words.text("common.weight", weight=weight(counts[label]))])

    return Legend(
        [(context.classes[at], size(at)) for at in shown],
        context.text("more", count=weight(left)) if left else "",
        key_text(context.record, words, context.drawing_options.style) if context.record.split_count else "",
    )


def drawings(
    context: ReportContext, width: float, height: float, first_height: float, most: int
) -> list[Drawing]:
    figures = report_figures(
        context.record,
        context.drawing_options,
        width,
        height,
        first_height,
        most,
        context.medium,
        context.curves,
    )
    return _captioned(context, figures)


def _captioned(context: ReportContext, figures: list[Figure]) -> list[Drawing]:
    roots = {figure.root for figure in figures}
    return [
        Drawing(
            figure.root,
            _heading(context, figure) if at else "",
            Picture(f"tree-{at + 1}", figure.svg, figure.width, figure.height, figure.alt),
            _caption(context, figure, roots),
            _boxes(figure),
        )
        for at, figure in enumerate(figures)
    ]


def _heading(context: ReportContext, figure: Figure) -> str:
    root = Node(context.record, figure.root)
    if figure.continued or not root.condition:
        return context.text("tree.further", attribute=shorten(root.column.name, HEADING_EMS))
    leaves = context.count("leaves", leaves_under(context.record.nodes)[root.id])
    name = shorten(root.condition.column.name, HEADING_EMS / 2)
    condition = condition_text(root.condition).replace(root.condition.column.name, name, 1)
    return context.text("tree.subtree", condition=shorten(condition, HEADING_EMS), leaves=leaves)


def _boxes(figure: Figure) -> dict[int, Area]:
    first: dict[Area, int] = {}
    for node, area in figure.areas.items():
        first.setdefault(area, node)
    return {node: area for area, node in first.items()}


def _caption(context: ReportContext, figure: Figure, roots: set[int]) -> Phrase:
    root, sentences = Node(context.record, figure.root), []
    if root.parent:
        rows, path = node_size(root, context.words), short_path(context, root)
        sentences.append(context.phrase("tree.hangs", parent=node_ref(root.parent.id), path=path, rows=rows))
    if continued := [f"#{node}" for node in sorted(figure.folded) if node in roots]:
        sentences.append(
            context.phrase(
                "tree.continued", nodes=context.words.listing(continued, "comma"), count=len(continued)
            )
        )
    if not (root.parent or figure.continued) and len(figure.folded) > len(continued):
        sentences.append(context.phrase("tree.folded", command=code("gaintree diagram --node N")))
    return context.words.sentences(sentences)
