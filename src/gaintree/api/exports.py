"""The outputs that commands, project files and documentation pages need, besides those of the public API.

Each function imports what it needs, so that importing this module stays quick.
"""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from gaintree.errors import GaintreeError
from gaintree.options.conversion import pick
from gaintree.options.declarations import AuditOptions, Language

if TYPE_CHECKING:
    import polars as pl

    from gaintree.api.tree import Tree
    from gaintree.model.study import Curve


def audit_view(tree: "Tree", options: Mapping[str, Any]) -> Any:
    """The audit for a terminal, as a renderable of the library rich."""
    from gaintree.export import terminal
    from gaintree.wording.words import Words

    chosen = pick(AuditOptions, options)
    study = tree.study() if chosen.node is None else tree.study_of(chosen.node)
    curve = _every_threshold(tree, chosen)
    return terminal.audit_view(tree.record, Words(tree.lang), chosen.node, chosen.attribute, study, curve)


def audit_file(tree: "Tree", suffix: str, options: Mapping[str, Any]) -> bytes | Iterable[bytes]:
    """The content of a .txt, .json, .csv or .md file."""
    if suffix == ".txt":
        return text_file(audit_view(tree, options))
    from gaintree.export.audit_data import audit_frame, audit_json, threshold_frame
    from gaintree.wording.words import Words

    chosen = pick(AuditOptions, options)
    node, attribute, curve = chosen.node, chosen.attribute, _every_threshold(tree, chosen)
    if suffix == ".json":
        return audit_json(tree.record, node, attribute, curve, Words(tree.lang))
    if suffix == ".md":
        from gaintree.export.gains_markdown import gains_markdown
        from gaintree.reporting.markup import as_markdown

        return gains_markdown(tree.record, Words(tree.lang), as_markdown, node, attribute, curve).encode()
    if curve and node is not None and attribute is not None:
        return csv_file(threshold_frame(tree.node(node).candidate(attribute), curve))
    return csv_file(audit_frame(tree.record, node, attribute))


def _every_threshold(tree: "Tree", chosen: AuditOptions) -> "Curve | None":
    """For one candidate that has thresholds. Where they cannot be listed, a notice says why."""
    if chosen.node is None or chosen.attribute is None:
        return None
    candidate = tree.node(chosen.node).candidate(chosen.attribute)
    if not candidate.column.ordered or not all(branch.rows for branch in candidate.branches):
        return None
    if tree.has_table:
        try:
            return tree.thresholds(chosen.node, chosen.attribute)
        except GaintreeError:  # The split only sets the missing values apart.
            return None
    logging.getLogger("gaintree").warning(
        message("audit.no_thresholds.need_table", tree.lang, attribute=repr(chosen.attribute))
    )
    return None


def text_file(view: Any) -> bytes:
    from gaintree.export.terminal import plain_text

    return plain_text(view).encode()


def csv_file(frame: "pl.DataFrame") -> bytes:
    from gaintree.export.csv import csv_bytes

    return csv_bytes(frame)


def json_file(result: msgspec.Struct) -> bytes:
    """The result of `verify`, `diff` or `evaluate`, without the fields that only serve to print it."""
    fields = {
        name: value
        for name, value in msgspec.structs.asdict(result).items()
        if name not in ("lang", "records")
    }
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"


def index_page(entries: Iterable[Mapping[str, Any]], lang: Language) -> str:
    """The index of a folder of reports. An entry has a `name`, and a `link` and `summary` or a `reason`."""
    from gaintree.reporting.index import Entry, index_html

    return index_html([Entry(**entry) for entry in entries], lang)


def fragment_style() -> str:
    """The style element that a page with such fragments needs once."""
    from gaintree.reporting.fragments import fragment_css

    return f"<style>{fragment_css()}</style>"


def message(key: str, lang: Language, **fields: object) -> str:
    """A sentence from the catalogues."""
    from gaintree.wording.words import Words

    return Words(lang).text(key, **fields)
