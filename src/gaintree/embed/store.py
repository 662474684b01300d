"""Renders blocks. Trees and pictures are cached, so an unchanged table is not fitted again."""

import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property, lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import gaintree
from gaintree.api.block_tables import block_table
from gaintree.api.boundary import keeping_flags
from gaintree.embed.block import Block
from gaintree.errors import GaintreeError
from gaintree.project.lock import digest
from gaintree.runtime.files import write_output
from gaintree.runtime.locations import OTHER_FILES_ALLOWED
from gaintree.version import __version__

if TYPE_CHECKING:
    from gaintree.api.tree import Tree

SMALLEST_SCALE = 0.75
"""A diagram's smallest text, of 8 pt, is then 8 pixels high."""


class BlockRenderer:
    """Renders one block from its files as they are now. `cache` is a folder that is kept between builds."""

    def __init__(self, block: Block, cache: Path | None) -> None:
        self.block, self.cache = block, cache
        self.content_key = _key_of(__version__, [digest(path) for path in block.files.values()])
        self.tree_key = _key_of(block.files, sorted(block.fitting.items()))

    def html(self) -> str:
        return self.content("html").decode()

    @keeping_flags()
    def content(self, format: str) -> bytes:
        """The block as "html". A table can also be "cells"; a diagram "pdf", or "txt" for its description."""
        entry = self._entry(
            _key_of(self.tree_key, self.block.show, sorted(self.block.appearance.items())), format
        )
        if entry and entry.is_file():
            return entry.read_bytes()
        content = self._render(format)
        _write_entry(entry, lambda path: write_output(path, content))
        return content

    def _render(self, format: str) -> bytes:
        appearance = self.block.appearance
        if self.block.show != "diagram":
            return block_table(self._tree, self.block.show, appearance, format)
        if format == "pdf":
            appearance = appearance | {"theme": "light"}
            return gaintree.diagram(self._tree, **appearance).render("pdf")
        drawn = gaintree.diagram(self._tree, **appearance)
        if format == "txt":
            return drawn.alt.encode()
        return _scrolling(drawn.svg).encode()

    @cached_property
    def _tree(self) -> "Tree":
        slot = _tree_slot(self.tree_key, self.content_key)
        # A saved model holds no rows, so a row that is given by its number needs the table.
        needs_rows = self.block.appearance.get("row", "").strip().isdecimal()
        if not slot or (needs_rows and not slot[0].has_table):
            slot[:] = [self._load_or_fit(needs_rows)]
        return slot[0]

    def _load_or_fit(self, needs_rows: bool) -> "Tree":
        from gaintree.api.fitting import fit, is_grown, load, tree_from

        files = dict(self.block.files)
        source, options = files.pop("source"), self.block.fitting | files
        if is_grown(source):
            return tree_from(source, options)
        entry = self._entry(self.tree_key, "json")
        if entry and entry.is_file() and not needs_rows:
            with suppress(GaintreeError):
                return load(entry)
        # A page may read only the project's own files, whatever a database's queries and views name.
        confined = copy_context()
        confined.run(OTHER_FILES_ALLOWED.set, False)
        tree = confined.run(fit, source, **options, folds=0, resamples=0)
        _write_entry(entry, tree.save)
        return tree

    def _entry(self, name: str, suffix: str) -> Path | None:
        return self.cache and self.cache / f"{name}.{self.content_key}.{suffix}"


def _scrolling(svg: str) -> str:
    """A diagram shrinks with a narrow page only while its text can be read. After that it scrolls."""
    width = float(re.findall(r' width="([\d.]+)pt"', svg)[0])
    column = f"grid-template-columns:minmax({width * SMALLEST_SCALE:.0f}pt,1fr)"
    style = f"display:grid;{column};justify-items:center;overflow-x:auto"
    # Inside the SVG, a style element is also valid in an EPUB.
    shrinking = "<style>.gaintree .gaintree-diagram{max-width:100%;height:auto}</style></svg>"
    return f'<div class="gaintree" tabindex="0" style="{style}">{svg.replace("</svg>", shrinking)}</div>'


def _write_entry(entry: Path | None, write: Callable[[Path], object]) -> None:
    """Write an entry and delete its outdated versions. Failure is ignored, so a read-only project builds."""
    if entry is None:
        return
    name, _, suffix = entry.name.split(".")
    with suppress(GaintreeError, OSError):
        if not entry.parent.exists():
            write_output(entry.with_name(".gitignore"), b"*\n")
        for earlier in entry.parent.glob(f"{name}.*.{suffix}"):
            if earlier != entry:
                earlier.unlink()
        write(entry)


@lru_cache(maxsize=8)
def _tree_slot(tree_key: str, content_key: str) -> list["Tree"]:
    """A list that holds one tree in memory. It is empty until the tree is grown or loaded."""
    return []


def _key_of(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:24]


def figure(html: str, caption: str) -> str:
    if not caption:
        return html
    # Themes size a figure to its content, which would push a wide one off a phone's page.
    style = "display:block;width:auto;margin-inline:0;text-align:center"
    return f'<figure style="{style}">{html}<figcaption>{escape(caption)}</figcaption></figure>'
