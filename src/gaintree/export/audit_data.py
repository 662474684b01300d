"""The audit as data. The keys and columns are described in docs/record.md."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from gaintree.export.candidate_arrays import CandidateArrays, selection, spellings
from gaintree.model.arrays import Ints
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import condition_of
from gaintree.model.ranking import Reason
from gaintree.model.record import Record, Standing
from gaintree.model.study import Curve
from gaintree.runtime.fork_guard import require_polars
from gaintree.views.threshold_table import gini_indices
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import exact
from gaintree.wording.words import Words

if TYPE_CHECKING:
    import polars as pl


def audit_json(
    record: Record,
    node: int | None = None,
    attribute: str | None = None,
    curve: Curve | None = None,
    words: Words | None = None,
) -> Iterator[bytes]:
    """In pieces, with a node on each line. A bad node or attribute is refused before the first piece."""
    from gaintree.export.audit_document import document

    return document(record, *selection(record, node, attribute), curve, words or Words())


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
    if record.schema.is_regression:
        of_node = {"mean": record.means, "variance": record.variances}
    else:
        of_node = {"entropy": nodes.entropy}
    fields = {
        "node": arrays.node,
        "parent": pl.Series(nodes.parent[arrays.node]).replace(-1, None),
        "depth": nodes.depth[arrays.node],
        "condition": texts(_conditions(record, arrays.scored), place),
        "rows": record.rows[arrays.node],
        **{name: values[arrays.node] for name, values in of_node.items()},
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
        **arrays.scores,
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


def threshold_frame(candidate: Candidate, curve: Curve) -> "pl.DataFrame":
    """The candidate's row of `audit_frame`, marked `best`, among a row for each of its other thresholds.

    Those have the figures of the curve, and no others.
    """
    import polars as pl

    record, kind = candidate.record, candidate.column.kind
    own = audit_frame(record, candidate.node, candidate.name)
    figures: dict[str, Sequence[object]] = {record.criterion.impurity.decrease_field: curve.gains}
    if indices := gini_indices(candidate, curve):
        figures["gini"] = indices
    if kind == "number":
        figures["threshold"] = curve.thresholds
    else:
        figures["threshold_date"] = [exact(each, kind) for each in curve.thresholds]
    in_common = [*own.columns[: own.columns.index("threshold")], "known", "unweighted_rows"]
    others = pl.DataFrame(figures).join(
        own.select(pl.selectors.by_name(in_common, require_all=False)), how="cross"
    )
    others = others.with_columns(tied=False, chosen=False, best=False)
    own, at = own.with_columns(best=True), curve.thresholds.index(candidate.threshold)
    return pl.concat([others[:at], own, others[at + 1 :]], how="diagonal").select(own.columns)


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
