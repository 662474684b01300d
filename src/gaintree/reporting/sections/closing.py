"""What it takes to make the report again."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

from msgspec import structs

from gaintree.model.settings import SHAPING_OPTIONS
from gaintree.options.declarations import ReportOptions
from gaintree.reporting.parts import Heading, Row, Table, Text
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.summary import table_stem
from gaintree.version import __version__
from gaintree.wording.formatting import exact
from gaintree.wording.phrases import code

FILE_OPTIONS = ("notes", "css", "templates")
SUFFIXES = {"html": ".html", "markdown": ".md"}


def closing(context: ReportContext, attachment: str | None) -> Table:
    source = context.record.provenance
    lines: dict[str, Text | None] = {
        "table": source.name or context.text("closing.in_memory"),
        "hash": source.sha256 and code(source.sha256),
        "rows_hash": context.rows_digest and code(context.rows_digest),
        "settings": f"gaintree {__version__} · {_settings(context)}",
        "command": code(_command(context)),
        "audit": context.phrase("closing.attached", name=attachment)
        if attachment
        else code(_export(context)),
    }
    rows = [Row([context.text(f"closing.{key}"), text]) for key, text in lines.items() if text]
    return Table("closing", [Heading("", "label"), Heading("", "text")], rows)


def _settings(context: ReportContext) -> str:
    """The settings that the tree was grown with, whether the user gave them or the algorithm did."""
    settings = structs.asdict(context.record.settings)
    limits = [
        name
        for name in ("min_rows", "min_gain", "max_leaves", "tie_order", "force", "costs")
        if settings[name]
    ]
    if settings["max_depth"] is not None:
        limits.append("max_depth")
    shown = (
        ["criterion", *limits, "seed"]
        if context.record.settings.imported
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


def _source(context: ReportContext) -> list[str]:
    """Someone else's tree can only be made again from its saved model."""
    if context.record.settings.imported:
        return ["MODEL.json"]
    name, options = context.record.provenance.name or "TABLE", dict(context.fit_options)
    if not context.record.settings.default and options.keys().isdisjoint(SHAPING_OPTIONS):
        options["algorithm"] = (
            context.record.settings.algorithm
        )  # In model format 1, the default was unpruned.
    return [f"./{name}" if name.startswith("-") else name, *_flags(options)]


def _command(context: ReportContext) -> str:
    defaults = structs.asdict(ReportOptions())
    given = {
        name: PurePath(value).name if name in FILE_OPTIONS else value
        for name, value in structs.asdict(context.options).items()
        if value != defaults[name]
    }
    suffix = SUFFIXES.get(context.medium)
    output = ["-o", (table_stem(context) or "report") + suffix] if suffix else []
    return _joined(["gaintree", "report", *_source(context), *_flags(given), *output])


def _export(context: ReportContext) -> str:
    return _joined(["gaintree", "audit", *_source(context), "-o", "audit.csv"])


def _joined(words: list[str]) -> str:
    """As `shlex.join`, but letters of any script need no quotes."""
    return " ".join(
        word if word.replace(".", "").replace("-", "").isalnum() else shlex.quote(word) for word in words
    )
