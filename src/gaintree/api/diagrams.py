"""The picture of a tree."""

import os
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

from gaintree.api.boundary import public
from gaintree.api.fitting import tree_from
from gaintree.drawing.picture import Picture, draw
from gaintree.errors import GaintreeError
from gaintree.options.conversion import pick
from gaintree.options.declarations import FIT_GROUPS, DiagramOptions
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import write_output

FORMATS = ("svg", "dot", "png", "pdf")


class Diagram:
    """A drawn tree. It shows itself in a notebook."""

    def __init__(self, picture: Picture, inputs: tuple[Path, ...] = ()) -> None:
        self._picture, self._inputs = picture, inputs

    @cached_property
    def svg(self) -> str:
        """The text of an SVG file, which can also be put directly into HTML."""
        return self._picture.svg()

    @cached_property
    def dot(self) -> str:
        """The text of a DOT file for Graphviz."""
        from gaintree.drawing.dot import write_dot

        return write_dot(self._picture)

    @property
    def alt(self) -> str:
        """A description of the picture, for use as alternative text."""
        return self._picture.alt

    @public()
    def render(self, format: str = "svg") -> bytes:
        """The bytes of an "svg", "dot", "png" or "pdf" file."""
        if format not in FORMATS:
            raise GaintreeError(f"A diagram has no format {format!r}. Choose from {', '.join(FORMATS)}.")
        if format in ("svg", "dot"):
            return (self.svg if format == "svg" else self.dot).encode()
        from gaintree.drawing.printing import print_scene

        picture = self._picture
        return print_scene(picture.scene, format, picture.planner.style.font, picture.theme.page)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write a .svg, .dot, .png or .pdf file."""
        if (format := Path(path).suffix.lower().removeprefix(".")) not in FORMATS:
            raise GaintreeError(
                f"Cannot tell a diagram's format from {path}. End it in .svg, .dot, .png or .pdf."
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
    return Diagram(draw(tree.record, chosen, explanation), tree.inputs)
