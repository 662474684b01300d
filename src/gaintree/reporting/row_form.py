"""The tree as plain lists, for the HTML report's row form."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gaintree.model.measures import shares
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import TIE
from gaintree.reporting.report_context import ReportContext

MOST_NODES = 60_000
MOST_FIELDS = 100


@dataclass(frozen=True)
class RowForm:
    fields: list[tuple[int, Column]]
    """The attributes that the tree tests, by their index, those of the higher splits first."""
    tree: dict[str, Any]


def row_form(context: ReportContext) -> RowForm | None:
    """None where the tree tests nothing, or would make the page slow."""
    record = context.record
    tested = dict.fromkeys(record.nodes.attribute[record.nodes.attribute >= 0].tolist())
    if not 0 < len(tested) <= MOST_FIELDS or len(record) > MOST_NODES:
        return None
    tree = _lists(record) | {"colours": [each.colour for each in context.classes]}
    return RowForm([(at, record.schema.attributes[at]) for at in tested], tree)


def _lists(record: Record) -> dict[str, Any]:
    nodes, routes = record.nodes, record.routes
    holder, label = np.nonzero(record.class_counts)
    return {
        "classes": record.schema.classes,
        "tie": TIE,
        "parent": nodes.parent.tolist(),
        "attribute": nodes.attribute.tolist(),
        "threshold": [_short(each) if each == each else None for each in nodes.threshold.tolist()],
        "first": nodes.first_child.tolist(),
        "children": nodes.child_count.tolist(),
        "share": [_short(each) for each in nodes.share.tolist()],
        "routeStart": routes.start.tolist(),
        "routeCode": routes.code.tolist(),
        "routeChild": routes.child.tolist(),
        "classStart": holder.searchsorted(np.arange(len(record) + 1)).tolist(),
        "classCode": label.tolist(),
        "classShare": [_short(each) for each in shares(record.class_counts)[holder, label].tolist()],
    }


def _short(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value
