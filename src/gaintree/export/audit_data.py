"""The audit as data. The keys and columns are described in docs/record.md."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from gaintree.export.candidate_arrays import CandidateArrays, selection, spellings
from gaintree.model.arrays import Ints
from gaintree.model.nodes import condition_of
from gaintree.model.ranking import Reason
from gaintree.model.record import Record, Standing
from gaintree.runtime.fork_guard import require_polars
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import exact

if TYPE_CHECKING:
    import polars as pl


def audit_json(record: Record, node: int | None = None, attribute: str | None = None) -> Iterator[bytes]:
    """In pieces, with a node on each line. A bad node or attribute is refused before the first piece."""
    from gaintree.export.audit_document import document

    return document(record, *selection(record, node, attribute))


def audit_frame(record: Record, node: int | None = None, attribute: str | None = None) -> "pl.DataFrame":
    """One row per node and candidate."""
    import polars as pl

    require_polars()
    arrays = CandidateArrays(record, *selection(record, node, attribute))
    nodes, columns = record.nodes, record.schema.attributes
    place = arrays.scored.searchsorted(arrays.node)

    def texts(names: list[str] | list[str | None], codes: Ints) -> pl.Series:
        return pl.Series(names, dtype=pl.String).gather(codes)

    reason = np.full(len(record), len(Reason))
    reason[arrays.splits] = arrays.contests.reason
    is_number = np.array([column.kind == "number" for column in columns], bool)[arrays.attribute]
    threshold = arrays["threshold"]
    fields = {
        "node": arrays.node,
        "parent": pl.Series(nodes.parent[arrays.node]).replace(-1, None),
        "depth": nodes.depth[arrays.node],
        "condition": texts(_conditions(record, arrays.scored), place),
        "rows": record.rows[arrays.node],
        "entropy": nodes.entropy[arrays.node],
        "attribute": texts(record.schema.names, arrays.attribute),
        "threshold": pl.Series(np.where(is_number, threshold, np.nan), nan_to_null=True),
    }
    if any(column.kind not in ("category", "number") for column in columns):
        dated = np.flatnonzero(arrays.ordered & ~is_number)
        pairs = zip(threshold[dated].tolist(), arrays.attribute[dated].tolist(), strict=True)
        codes = np.full(len(threshold), len(dated))
        codes[dated] = np.arange(len(dated))
        fields["threshold_date"] = texts(
            [*(exact(value, columns[at].kind) for value, at in pairs), None], codes
        )
    fields |= {
        "gain": arrays["gain"],
        "split_info": arrays["split_info"],
        "gain_ratio": arrays.gain_ratio,
        "gini": arrays["gini"],
        "known": arrays["known"],
        "penalty": arrays.penalty,
        "score": arrays["score"],
        "tied_thresholds": arrays["tied_cuts"],
        "standing": texts(spellings(Standing), arrays["standing"]),
        "tied": arrays.tied,
        "chosen": arrays.chosen,
        "reason": texts(
            [*spellings(Reason), None], np.where(arrays.chosen, reason[arrays.node], len(Reason))
        ),
    }
    if record.unweighted_counts is not None:
        fields["unweighted_rows"] = record.unweighted_counts.sum(axis=1)[arrays.node]
    return pl.DataFrame(fields)


def _conditions(record: Record, ids: Ints) -> list[str | None]:
    """Branches of a multiway split repeat all over a tree, so each is put into words once."""
    nodes = record.nodes
    parent = nodes.parent[ids]
    split = ids if record.settings.subsets else np.nan_to_num(nodes.threshold[parent])
    keys = zip(nodes.attribute[parent].tolist(), nodes.branch[ids].tolist(), split.tolist(), strict=True)
    known: dict[object, str] = {}
    texts: list[str | None] = []
    for id, key in zip(ids.tolist(), keys, strict=True):
        if id and key not in known:
            known[key] = condition_text(condition_of(record, id))
        texts.append(known[key] if id else None)
    return texts
