"""The `gaintree` directive for Sphinx.

All builders share the doctree, so it holds a placeholder. Each builder replaces that with its own format.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from gaintree.api.exports import fragment_style
from gaintree.embed.block import FITTING, KEYS, Block, Site, read_block
from gaintree.embed.doctree import fragment_nodes, move_caption_to_table
from gaintree.embed.store import BlockRenderer
from gaintree.errors import GaintreeError
from gaintree.options.declarations import DiagramOptions
from gaintree.options.fields import fields_of
from gaintree.runtime.files import write_output
from gaintree.version import __version__

LOGGER = logging.getLogger(__name__)


class placeholder(nodes.General, nodes.Element):
    """Has a `block`, or else the error message as `fault`."""


class table_figure(nodes.figure):
    """A table with a caption. Sphinx numbers it with the tables."""


class AnyOption(dict[str, Callable[[str], Any]]):
    """Accepts any option, so that we can fail the build. Docutils would only warn, and drop the directive."""

    def __missing__(self, name: str) -> Callable[[str], Any]:
        return directives.unchanged


class GaintreeDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = AnyOption({key.replace("_", "-"): directives.unchanged for key in (*KEYS, "name")})

    def run(self) -> list[nodes.Node]:
        node = placeholder()
        self.set_source_info(node)
        try:
            node["block"] = block = self._block()
            for path in block.files.values():
                self.env.note_dependency(str(path))
            node["html"] = _renderer(block, self.env).html()
        except GaintreeError as error:
            node["fault"] = str(error)
            self.env.note_reread()
        whole: nodes.Element = nodes.container("", node)
        if caption := self.options.get("caption"):
            words, messages = self.state.inline_text(caption, self.lineno)
            is_table = "block" in node and node["block"].show != "diagram"
            whole = (table_figure if is_table else nodes.figure)(
                "", node, nodes.caption(caption, "", *words), *messages
            )
        self.add_name(whole)
        return [whole]

    def _block(self) -> Block:
        if self.content or not self.arguments:
            raise GaintreeError(
                "Write `.. gaintree:: TABLE`, then the options directly under it, as in `:max-depth: 3`."
            )
        fields = fields_of(*FITTING, DiagramOptions)
        pairs: list[tuple[str, Any]] = [("table", self._path(self.arguments[0]))]
        for key, value in self.options.items():
            field = fields.get(key.replace("-", "_"))
            if field and field.is_path:
                pairs.append((key, self._path(value)))
            elif key != "name":
                pairs.append((key, _as_list(value) if field and field.is_list else value))
        root = Path(self.env.srcdir)
        site = Site(
            [Path(self.env.doc2path(self.env.docname)).parent, root],
            [Path(folder) for folder in self.config.gaintree_allow],
            "gaintree_allow in conf.py",
            self.config.gaintree_defaults,
        )
        return read_block(pairs, site)

    def _path(self, name: str) -> str:
        """As everywhere in Sphinx, a leading slash stands for the source folder."""
        return str(Path(self.env.srcdir, name.lstrip("/"))) if name.startswith("/") else name


def _as_list(value: str) -> Any:
    """One item to a line, or a YAML list or mapping. MyST passes the YAML on as text."""
    if value.startswith(("[", "{", "- ")):
        with suppress(yaml.YAMLError):
            return yaml.load(value, yaml.BaseLoader)
    return value.splitlines()


def _renderer(block: Block, env: BuildEnvironment) -> BlockRenderer:
    return BlockRenderer(block, Path(env.doctreedir, "gaintree"))


def _resolve_allowed_folders(app: Sphinx, config: Any) -> None:
    folders = [config.gaintree_allow] if isinstance(config.gaintree_allow, str) else config.gaintree_allow
    config.gaintree_allow = [str(Path(app.confdir, folder)) for folder in folders]


def _replace_placeholders(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    placeholders = list(doctree.findall(placeholder))
    tables = [node for node in placeholders if "fault" not in node and node["block"].show != "diagram"]
    if tables and _takes_html(app):
        tables[0]["html"] = fragment_style() + tables[0]["html"]
    for node in placeholders:
        try:
            figure = node.parent
            node.replace_self(_nodes_for(app, node))
            if isinstance(figure, table_figure):
                move_caption_to_table(figure)
        except GaintreeError as error:
            LOGGER.error("gaintree: %s", error, location=node)
            app.statuscode = 1
            node.replace_self(nodes.paragraph())


def _takes_html(app: Sphinx) -> bool:
    return app.builder.format == "html" and app.builder.name != "epub"


def _nodes_for(app: Sphinx, node: placeholder) -> list[nodes.Node]:
    if "fault" in node:
        raise GaintreeError(node["fault"])
    format = app.builder.format
    # An EPUB needs XHTML. A diagram's SVG is that already, but a table's HTML is not.
    if _takes_html(app) or (format == "html" and node["block"].show == "diagram"):
        return [nodes.raw("", node["html"], format="html")]
    renderer = _renderer(node["block"], app.env)
    if node["block"].show != "diagram":
        return fragment_nodes(renderer.content("cells"), latex=format == "latex")
    if format != "latex":
        return [nodes.paragraph(text=renderer.content("txt").decode())]
    pdf = renderer.content("pdf")
    name = write_output(Path(app.outdir, f"gaintree-{sha256(pdf).hexdigest()[:16]}.pdf"), pdf).name
    image = nodes.image(uri=name, candidates={"*": name})
    if not isinstance(node.parent, nodes.figure):
        image["align"] = "center"
    return [image]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("gaintree_allow", [], "env", (list, tuple, str))
    app.add_config_value("gaintree_defaults", {}, "env")
    app.add_node(placeholder)
    app.add_enumerable_node(table_figure, "table")
    app.add_directive("gaintree", GaintreeDirective)
    app.connect("config-inited", _resolve_allowed_folders)
    app.connect("doctree-resolved", _replace_placeholders)
    return {
        "version": __version__,
        # Sphinx reads every page again when this changes.
        "env_version": zlib.crc32(__version__.encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
