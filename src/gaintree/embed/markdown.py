"""The `gaintree` fenced block for Python-Markdown, MkDocs and Zensical.

Each fence is first replaced by a token, so that Markdown's own parser decides whether it is a real block.
If it is, it is rendered. If the token turns out to be in indented code or a comment, the fence is restored.
"""

import re
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import msgspec
from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from gaintree.api.exports import fragment_style
from gaintree.embed.block import Site, read_block
from gaintree.embed.fences import Fence, fences
from gaintree.embed.hosts import host_of
from gaintree.embed.store import BlockRenderer, figure
from gaintree.errors import GaintreeError, suggestion

CACHE = ".cache/gaintree"
TOKEN = "gaintree7f3a9cfence{}x"
ALONE = re.compile(rf"^ *{TOKEN.format('([0-9]+)')} *$", re.MULTILINE)
UNDERLINE = re.compile(r"\s*[-=]+\s*")
LEFT_OVER = re.compile(rf"( *){TOKEN.format('([0-9]+)')}")


class Settings(msgspec.Struct):
    root: str = ""
    """The project's folder, relative to the site's configuration file or else to the current folder."""
    allow: list[str] | str = []
    cache: str | bool | None = True
    defaults: dict[str, Any] = {}


class GaintreeExtension(Extension):
    def __init__(self, **settings: Any) -> None:
        super().__init__()
        known = Settings.__struct_fields__
        for name in settings.keys() - known:
            raise GaintreeError(f"gaintree has no setting {name!r}. {suggestion(name, known)}")
        try:
            self.settings = msgspec.convert(msgspec.to_builtins(settings, enc_hook=str), Settings)
        except msgspec.ValidationError as error:
            raise GaintreeError(f"A setting of gaintree is wrong: {error}.") from None

    def extendMarkdown(self, md: Markdown) -> None:
        page = Page(md, self.settings)
        # After snippets are included (32), and before SuperFences first looks (31.05).
        md.preprocessors.register(ReplaceFences(page), "gaintree", 31.5)
        # After lists and quotations have removed their indents, and just before paragraphs (10).
        md.parser.blockprocessors.register(RenderBlocks(page), "gaintree", 11)
        md.postprocessors.register(RestoreFences(page), "gaintree", 25)


class Page:
    def __init__(self, md: Markdown, settings: Settings) -> None:
        self.md, self.settings = md, settings
        self.fences: list[Fence] = []
        self.styled = False

    def html(self, number: int) -> str:
        host, settings = host_of(self.md), self.settings
        root = host.project / settings.root
        allow = settings.allow
        site = Site(
            [host.page_folder or root, root],
            [host.project / folder for folder in ([allow] if isinstance(allow, str) else allow)],
            "the extension's setting `allow`",
            settings.defaults,
        )
        cache = CACHE if settings.cache is True else settings.cache
        try:
            block = read_block(self.fences[number].options(), site)
            host.require_watched(block.files.values())
            html = figure(BlockRenderer(block, host.project / cache if cache else None).html(), block.caption)
        except GaintreeError as error:
            place = f"{host.page}, " if host.page else ""
            raise host.failure(f"{place}gaintree block {number + 1}: {error}") from None
        if block.show == "diagram" or self.styled:
            return html
        self.styled = True
        return fragment_style() + html


class ReplaceFences(Preprocessor):
    def __init__(self, page: Page) -> None:
        self.page = page

    def run(self, lines: list[str]) -> list[str]:
        self.page.fences, self.page.styled = list(fences(lines, self.page.md.tab_length)), False
        lines = list(lines)
        for number, fence in reversed(list(enumerate(self.page.fences))):
            end = fence.start + len(fence.lines)
            # A horizontal rule directly under the token would turn it into a heading.
            gap = [""] if end < len(lines) and UNDERLINE.fullmatch(lines[end]) else []
            lines[fence.start : end] = [fence.margin + TOKEN.format(number), *gap]
        return lines


class RenderBlocks(BlockProcessor):
    def __init__(self, page: Page) -> None:
        super().__init__(page.md.parser)
        self.page = page

    def test(self, parent: Element, block: str) -> bool:
        return bool(ALONE.search(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, number, after = ALONE.split(blocks.pop(0), maxsplit=1)
        if before.strip():
            self.parser.parseBlocks(parent, [before.rstrip()])
        SubElement(parent, "p").text = self.page.md.htmlStash.store(self.page.html(int(number)))
        if after.strip():
            blocks.insert(0, after.lstrip())


class RestoreFences(Postprocessor):
    def __init__(self, page: Page) -> None:
        self.page = page

    def run(self, text: str) -> str:
        return LEFT_OVER.sub(self._source, text) if self.page.fences else text

    def _source(self, token: re.Match[str]) -> str:
        return "\n".join(
            token[1] + escape(line, quote=False) for line in self.page.fences[int(token[2])].lines
        )
