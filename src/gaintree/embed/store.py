"""Makes what blocks ask for. Trees and pictures are kept, so an unchanged table is not fitted again."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from gaintree.embed.block import Block
from gaintree.errors import GaintreeError
from gaintree.project.lock import digest
from gaintree.runtime.files import write_output
from gaintree.version import __version__

if TYPE_CHECKING:
    from gaintree.api.tree import Tree


class Job:
    """One block, with its files as they are now. `cache` is the folder that outlasts the build."""

    def __init__(self, block: Block, cache: Path | None) -> None:
        self.block, self.cache = block, cache
        self.stamp = _short(__version__, [digest(path) for path in block.files.values()])
        self.recipe = _short(block.files, sorted(block.fitting.items()))

    def html(self) -> str:
        return self.content("html").decode()

    def content(self, format: str) -> bytes:
        """As "html"; a diagram also as "pdf", or as "txt" for its description."""
        entry = self._entry(_short(self.recipe, self.block.show, sorted(self.block.look.items())), format)
        if entry and entry.is_file():
            return entry.read_bytes()
        content = self._diagram(format) if self.block.show == "diagram" else self._fragment().encode()
        _keep(entry, lambda path: write_output(path, content))
        return content

    def _diagram(self, format: str) -> bytes:
        from gaintree.api.diagrams import diagram

        look = self.block.look
        if format == "pdf":
            return diagram(self._tree, **look | {"theme": "light"}).render("pdf")
        drawn = diagram(self._tree, **look)
        if format == "txt":
            return drawn.alt.encode()
        return f'<div class="gaintree" style="overflow-x:auto;text-align:center">{drawn.svg}</div>'.encode()

    def _fragment(self) -> str:
        from gaintree.reporting.fragments import gain_table_html, rules_html

        write = gain_table_html if self.block.show == "gains" else rules_html
        return write(self._tree.record, **self.block.look).strip()

    @cached_property
    def _tree(self) -> "Tree":
        held = _held(self.recipe, self.stamp)
        # A saved model holds no rows, so a row that is given by its number needs the table.
        needs_rows = self.block.look.get("row", "").strip().isdecimal()
        if not held or (needs_rows and not held[0].has_table):
            held[:] = [self._load_or_fit(needs_rows)]
        return held[0]

    def _load_or_fit(self, needs_rows: bool) -> "Tree":
        from gaintree.api.fitting import fit, is_model_file, load, tree_from

        files = dict(self.block.files)
        source, options = files.pop("source"), self.block.fitting | files
        if is_model_file(source):
            return tree_from(source, options)
        entry = self._entry(self.recipe, "json")
        if entry and entry.is_file() and not needs_rows:
            with suppress(GaintreeError):
                return load(entry)
        tree = fit(source, **options, folds=0, resamples=0)
        _keep(entry, tree.save)
        return tree

    def _entry(self, name: str, suffix: str) -> Path | None:
        return self.cache and self.cache / f"{name}.{self.stamp}.{suffix}"


def _keep(entry: Path | None, write: Callable[[Path], object]) -> None:
    """Also drop what the files' earlier contents gave. A read-only project builds all the same."""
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
def _held(recipe: str, stamp: str) -> list["Tree"]:
    """The place in memory of one tree; empty until it is grown or loaded."""
    return []


def _short(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:24]


def figure(html: str, caption: str) -> str:
    if not caption:
        return html
    centred = 'style="width:auto;text-align:center"'
    return f"<figure {centred}>{html}<figcaption>{escape(caption)}</figcaption></figure>"


def style_sheet() -> str:
    """What a page with a gain table or rules needs, once."""
    from gaintree.reporting.fragments import fragment_css

    return f"<style>{fragment_css()}</style>"
