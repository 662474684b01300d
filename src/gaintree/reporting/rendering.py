"""A view goes in; text comes out of the Jinja templates, with everything escaped for its language."""

from base64 import b64encode
from collections.abc import Container, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from traceback import extract_tb
from typing import Any

import jinja2
from markupsafe import Markup

from gaintree.errors import GaintreeError
from gaintree.options.declarations import Language
from gaintree.reporting.markup import as_html, as_markdown
from gaintree.reporting.parts import Picture, ems, shorten
from gaintree.reporting.report_context import Medium
from gaintree.wording.formatting import percent, weight
from gaintree.wording.phrases import Phrase
from gaintree.wording.words import Words

BLOCKS = "▁▂▃▄▅▆▇█"


class Renderer:
    def __init__(self, medium: Medium, lang: Language, templates: str | None = None) -> None:
        if templates and not Path(templates).is_dir():
            raise GaintreeError(f"--templates: {templates} is not a folder.")
        self.medium, self.words, self.templates = medium, Words(lang), templates
        self.anchors: Container[int] = ()
        """The nodes that are printed as links."""
        self.environment = _built_in(medium == "markdown")
        if templates:
            loaders = [jinja2.FileSystemLoader(templates), _loader()]
            self.environment = self.environment.overlay(loader=jinja2.ChoiceLoader(loaders), cache_size=100)

    def render(self, template: str, **view: object) -> str:
        shared = {
            "medium": self.medium,
            "lang": self.words.lang,
            "words": self.words,
            "anchors": self.anchors,
        }
        helpers = {"t": self._phrase, "source": self.source, "prose": self._prose}
        try:
            return self.environment.get_template(template).render(**shared, **helpers, **view)
        except Exception as error:
            if not self.templates or isinstance(error, GaintreeError):
                raise
            own = [
                frame for frame in extract_tb(error.__traceback__) if frame.filename.endswith((".j2", ".md"))
            ]
            place = f"{own[-1].filename}, line {own[-1].lineno}" if own else self.templates
            raise GaintreeError(f"--templates: {place}: {error}.") from error

    def source(self, *names: str) -> Markup:
        """Style sheets and scripts, as they are."""
        loader = self.environment.loader
        assert loader
        return Markup("".join(loader.get_source(self.environment, name)[0] for name in names))

    def _phrase(self, key: str, /, **fields: object) -> Phrase:
        return self.words.phrase(f"report.{key}", **fields)

    def _prose(self, name: str, facts: Mapping[str, object]) -> Markup:
        text = self.environment.get_template(f"prose/{self.words.lang}/{name}.md").render(facts)
        if self.medium == "markdown":
            return Markup(text.strip())
        import markdown

        return Markup(markdown.markdown(text))


def _loader() -> jinja2.PackageLoader:
    return jinja2.PackageLoader("gaintree_templates", "")


@cache
def _built_in(for_markdown: bool) -> jinja2.Environment:
    write = as_markdown if for_markdown else as_html

    @jinja2.pass_context
    def finalize(context: jinja2.runtime.Context, value: object) -> Markup:
        return write(value, context.get("anchors", ()))

    environment = jinja2.Environment(
        loader=_loader(),
        autoescape=True,
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    filters: dict[str, Any] = {"percent": percent, "weight": weight, "kind": lambda cell: type(cell).__name__}
    environment.filters |= filters | {
        "data_uri": _data_uri,
        "digest": _digest,
        "blocks": _blocks,
        "ems": ems,
        "shorten": shorten,
    }
    return environment


def _data_uri(picture: Picture) -> Markup:
    return Markup(f"data:image/svg+xml;base64,{b64encode(picture.svg.encode()).decode()}")


def _digest(script: str) -> str:
    """As a Content-Security-Policy names the one script that may run."""
    return f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}"


def _blocks(shares: tuple[float, ...]) -> str:
    """A sparkline in text."""
    return "".join(BLOCKS[round(7 * share)] for share in shares)
