"""All that the explorer's scripts read. docs/html-report.md states the limits."""

import zlib
from base64 import b64encode
from dataclasses import dataclass
from math import sqrt
from typing import Any

import msgspec
import numpy as np

from gaintree.model.parsing.missing_text import marker_numbers
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import TIE
from gaintree.reporting.explorer.node_audits import audited_nodes, node_audits
from gaintree.reporting.explorer.node_lists import node_lists
from gaintree.reporting.explorer.text_pool import TextPool
from gaintree.reporting.report_context import ReportContext
from gaintree.runtime.control_characters import safe
from gaintree.runtime.garbage_collection import collector_paused
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import Phrase, code

MOST_NODES = 40_000
AUDIT_BYTES = 6_000_000
MESSAGES = (
    "leaf", "split", "root", "splits_on", "above", "parent", "found", "found_one", "found_more", "not_found",
    "as_candidate", "not_in_file", "show", "details", "unused_candidates", "not_candidates", "would_divide",
    "rate", "predicts", "mean", "mean_of", "more_classes", "unseen", "is_missing", "no_branch", "whole_row",
    "part_of_row", "more_parts", "ends_at", "asks_for", "no_answer", "bad_number", "bad_date", "bad_datetime",
    "bad_time", "bad_duration",
)  # fmt: skip
"""Those of explorer.toml that the scripts fill in."""


@dataclass(frozen=True)
class Explorer:
    data: str
    """JSON, compressed with zlib, in Base64."""
    nodes: range
    """Those that it has."""
    has_form: bool
    left_out: Phrase
    """For a very large tree, what is not in the file."""


@collector_paused()
def explorer(context: ReportContext) -> Explorer:
    record, words, pool = context.record, context.words, TextPool()
    count = _node_count(record)
    audited, unaudited = audited_nodes(record, count, AUDIT_BYTES)
    data = {
        **node_audits(context, count, audited, pool),
        "nodes": node_lists(record, count, pool),
        **pool.data(),
        "target": safe(record.schema.target.name),
        "attributes": list(map(_attribute, record.schema.attributes, record.tested.tolist())),
        "classes": [(safe(each.name), each.colour) for each in context.classes],
        "positive": record.positive_class,
        "costs": record.settings.class_costs,
        "weighted": record.schema.weighted,
        "spread": sqrt(record.variances[0]) if record.schema.is_regression else None,
        "tie": TIE,
        "messages": _messages(context),
    }
    left_out = []
    if count < len(record):
        left_out.append(words.phrase("explorer.too_many_nodes", count=weight(count), all=weight(len(record))))
    if unaudited:
        left_out.append(words.phrase("explorer.too_many_tables", count=weight(len(audited))))
    if left_out:
        left_out.append(words.phrase("explorer.use_audit", command=code("gaintree audit --node N")))
    packed = b64encode(zlib.compress(msgspec.json.encode(data), 3)).decode()
    return Explorer(packed, range(count), count == len(record) and count > 1, words.sentences(left_out))


def _node_count(record: Record) -> int:
    """Ids are breadth-first, so the first nodes are the top of the tree. Siblings are never parted."""
    if len(record) <= MOST_NODES:
        return len(record)
    return int(np.searchsorted(record.nodes.parent, record.nodes.parent[MOST_NODES]))


def _attribute(column: Column, tested: bool) -> dict[str, Any]:
    """With what the row form needs, if the form asks for it."""
    if not tested:
        return {"name": safe(column.name)}
    return {
        "name": safe(column.name),
        "kind": column.kind,
        "categories": list(map(safe, column.categories)),
        "decimalMark": "," if column.notation == "comma" else ".",
        "unit": safe(column.unit),
        "missing": sorted(marker_numbers(column.missing)),
    }


def _messages(context: ReportContext) -> dict[str, str]:
    """With their {fields} left as they are."""
    words, weighted = context.words, context.record.schema.weighted
    fields: dict[str, Any] = {
        name: f"{{{name}}}"
        for name in ("attribute", "count", "shown", "node", "label", "share", "target", "value", "example")
    }
    titles = {key: context.title(key, weighted) for key in ("node", "branch", "rows", "weight", "known_rows")}
    return {
        **titles,
        "classes": context.title("classes", weighted),
        "impurity": context.title(context.record.criterion.impurity.name),
        "comma": words.text("common.comma"),
        "and": words.text("rules.and"),
        **{key: words.text(f"explorer.{key}", weighted=weighted, **fields) for key in MESSAGES},
    }
