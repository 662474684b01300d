"""What it takes to make the report again."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from msgspec import structs

from gaintree.options.declarations import ReportOptions
from gaintree.reporting.parts import Heading, Row, Table, Text
from gaintree.reporting.scope import Scope
from gaintree.reporting.sections.summary import table_stem
from gaintree.version import __version__
from gaintree.wording.formatting import exact
from gaintree.wording.phrases import code

FILE_OPTIONS = ("notes", "css", "templates")
SUFFIXES = {"html": ".html", "markdown": ".md"}


def closing(scope: Scope, attachment: str | None) -> Table:
    source = scope.record.provenance
    lines: dict[str, Text | None] = {
        "table": source.name or scope.text("closing.in_memory"),
        "hash": source.sha256 and code(source.sha256),
        "rows_hash": scope.rows_digest and code(scope.rows_digest),
        "settings": f"gaintree {__version__} · {_settings(scope)}",
        "command": code(_command(scope)),
        "audit": scope.phrase("closing.attached", name=attachment) if attachment else code(_export(scope)),
    }
    rows = [Row([scope.text(f"closing.{key}"), text]) for key, text in lines.items() if text]
    return Table("closing", [Heading("", "label"), Heading("", "text")], rows)


def _settings(scope: Scope) -> str:
    """The settings that the tree was grown with, whether the user gave them or the algorithm did."""
    settings = structs.asdict(scope.record.settings)
    limits = [name for name in ("min_rows", "min_gain", "tie_order", "force") if settings[name]]
    if settings["max_depth"] is not None:
        limits.append("max_depth")
    shown = (
        ["criterion", *limits, "seed"]
        if scope.record.settings.imported
        else ["algorithm", "criterion", "prune", *limits, "seed"]
    )
    return " · ".join(f"{name.replace('_', '-')} {', '.join(_values(settings[name]))}" for name in shown)


def _values(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [exact(each) if isinstance(each, float) else str(each) for each in values]


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            for each in _values(value):
                yield from (f"--{flag}", each)


def _source(scope: Scope) -> list[str]:
    """Someone else's tree can only be made again from its saved model."""
    if scope.record.settings.imported:
        return ["MODEL.json"]
    name = scope.record.provenance.name or "TABLE"
    return [f"./{name}" if name.startswith("-") else name, *_flags(scope.fit_options)]


def _command(scope: Scope) -> str:
    defaults = structs.asdict(ReportOptions())
    given = {
        name: PurePath(value).name if name in FILE_OPTIONS else value
        for name, value in structs.asdict(scope.options).items()
        if value != defaults[name]
    }
    suffix = SUFFIXES.get(scope.medium)
    output = ["-o", (table_stem(scope) or "report") + suffix] if suffix else []
    return _joined(["gaintree", "report", *_source(scope), *_flags(given), *output])


def _export(scope: Scope) -> str:
    return _joined(["gaintree", "audit", *_source(scope), "-o", "audit.csv"])


def _joined(words: list[str]) -> str:
    """As `shlex.join`, but letters of any script need no quotes."""
    return " ".join(
        word if word.replace(".", "").replace("-", "").isalnum() else shlex.quote(word) for word in words
    )
