"""The picture of a tree."""

import os
from functools import cache, cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

from gaintree.api.boundary import public
from gaintree.api.fitting import tree_from
from gaintree.api.tree import Tree
from gaintree.drawing.picture import Picture, draw
from gaintree.drawing.split_charts import Curves
from gaintree.errors import GaintreeError
from gaintree.model.study import Curve
from gaintree.options.conversion import pick
from gaintree.options.declarations import FIT_GROUPS, DiagramOptions
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import write_output

FORMATS = ("svg", "dot", "png", "pdf", "mmd")


class Diagram:
    """A drawn tree. It shows itself in a notebook."""

    def __init__(self, picture: Picture, inputs: tuple[Path, ...] = ()) -> None:
        self._picture, self._inputs = picture, inputs

    @cached_property
    def svg(self) -> str:
        """The text of an SVG file, which can also be put directly into HTML."""
        return self._picture.svg()

    @property
    def dot(self) -> str:
        """The text of a DOT file for Graphviz: the graph that the other formats are drawn from."""
        return self._picture.dot

    @cached_property
    def mermaid(self) -> str:
        """The text of a Mermaid flowchart."""
        from gaintree.drawing.mermaid import write_mermaid

        return write_mermaid(self._picture)

    @property
    def alt(self) -> str:
        """A description of the picture, for use as alternative text."""
        return self._picture.alt

    @public()
    def render(self, format: str = "svg") -> bytes:
        """The bytes of an "svg", "dot", "png", "pdf" or "mmd" (Mermaid) file."""
        if format not in FORMATS:
            raise GaintreeError(f"A diagram has no format {format!r}. Choose from {', '.join(FORMATS)}.")
        if format in ("png", "pdf"):
            from gaintree.drawing.printing import print_picture

            return print_picture(self._picture, format)
        return (self.svg if format == "svg" else self.dot if format == "dot" else self.mermaid).encode()

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write a .svg, .dot, .png, .pdf or .mmd file."""
        if (format := Path(path).suffix.lower().removeprefix(".")) not in FORMATS:
            raise GaintreeError(
                f"Cannot tell a diagram's format from {path}. End it in .svg, .dot, .png, .pdf or .mmd."
            )
        return write_output(Path(path), self.render(format), self._inputs)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        return f'<div style="overflow:auto">{self.svg}</div>'

    def __repr__(self) -> str:
        return f"<Diagram: {safe(self._picture.title)}>"


@public(DiagramOptions, *FIT_GROUPS)
def diagram(source: Any, **options: Any) -> Diagram:
    """Draw a tree, a saved model, or the tree of a table. Only a table takes the options of `fit`."""
    if isinstance(row := options.get("row"), Integral):
        options["row"] = str(row)
    pick(DiagramOptions, options)  # Refuse a bad option before a large table is read.
    tree = tree_from(source, options)
    chosen = pick(DiagramOptions, options | {"lang": tree.lang})
    explanation = None if chosen.row is None else tree.row_path(chosen.row).explanation
    return Diagram(draw(tree.record, chosen, explanation, curves_of(tree)), tree.inputs)


def curves_of(tree: Tree) -> Curves:
    """A split's curve comes from the table or, for a saved model, from its study."""

    @cache
    def curve(node: int) -> Curve | None:
        if not tree.has_table:
            split = tree.study().splits.get(node)
            return split.curve if split else None
        try:
            return tree.thresholds(node, tree.node(node).column.name)
        except GaintreeError:  # An imported split may part one value from the missing ones.
            return None

    return curve
