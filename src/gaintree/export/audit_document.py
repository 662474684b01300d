"""The audit's JSON. Nodes are encoded a batch at a time, so that memory does not grow with the tree."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, pairwise
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from gaintree.export.candidate_arrays import CandidateArrays, spellings
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.branches import branch_counts
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node, condition_of
from gaintree.model.ranking import Reason
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.schema import Column
from gaintree.model.study import Curve
from gaintree.model.traversal import levels
from gaintree.runtime.garbage_collection import collector_paused
from gaintree.version import __version__
from gaintree.views.threshold_table import gini_indices
from gaintree.wording.formatting import exact
from gaintree.wording.import_text import import_sentence
from gaintree.wording.words import Words

BATCH = 1000
SIDES = ("<=", ">")
STOPS = [None, *spellings(Stop)[1:]]
STANDINGS = spellings(Standing)
REASONS = spellings(Reason)
Item = TypeVar("Item")
Thresholds = list[dict[str, Any]]


class BranchData(Struct, gc=False, omit_defaults=True):
    """It has `counts` and `entropy`, or in a regression tree `rows` and `mean`."""

    branch: str
    counts: Sequence[float] | None = None
    entropy: float | None = None
    rows: float | None = None
    mean: float | None = None
    categories: list[str] | None = None


@cache
def _struct_with(*fields: str) -> type[Struct]:
    """A struct is quicker to make than a dict, and there may be millions of candidates."""
    return msgspec.defstruct("CandidateData", fields, gc=False)


def document(
    record: Record, ids: Ints, only: int | None, curve: Curve | None, words: Words
) -> Iterator[bytes]:
    heading = {
        "target": record.schema.target.name,
        "classes": record.schema.classes,
        "rows": _counts(record.rows[:1])[0],
        "set_aside": record.set_aside,
        "attributes": [{"name": column.name, "kind": column.kind} for column in record.schema.attributes],
        "settings": record.settings,
        "provenance": record.provenance,
        "origin": record.origin,
        "import_notes": [
            {"code": note.code, "fields": note.fields, "text": str(import_sentence(note, words))}
            for note in record.import_notes
        ],
        "made_by": f"gaintree {__version__}",
    }
    if record.schema.weighted or record.schema.weight:
        heading["weight_type"] = record.schema.weight_type
    if record.unweighted_counts is not None:
        heading["unweighted_rows"] = _counts(record.unweighted_counts[:1].sum(axis=1))[0]
    thresholds = None
    if curve and only is not None:
        thresholds = heading["thresholds"] = _thresholds(Candidate(record, ids[0], only), curve)
    yield b"{\n"
    yield from (b' "%b": %b,\n' % (key.encode(), _line(value)) for key, value in heading.items())
    yield b' "pruning": %b,\n "nodes": [\n  ' % _ledger(record, ids)
    used_at = _used_at(record)
    # Blanks make a small audit easier to read, and a large one only longer.
    encode = _line if len(ids) <= BATCH else msgspec.json.encode
    for start in range(0, len(ids), BATCH):
        with collector_paused():
            lines = b",\n  ".join(
                map(encode, _nodes(record, ids[start : start + BATCH], only, used_at, thresholds))
            )
        yield b",\n  " + lines if start else lines
    yield b"\n ]\n}\n"


def _line(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


def _counts(counts: Floats) -> Any:
    """Whole counts are written without a decimal point."""
    whole = (counts == np.rint(counts)) & (counts < 2**53)
    if whole.all():
        return counts.astype(np.int64).tolist()
    mixed = counts.astype(object)
    mixed[whole] = counts[whole].astype(np.int64)
    return mixed.tolist()


def _threshold(value: float, column: Column) -> float | str | None:
    if column.kind == "category":
        return None
    return float(value) if column.kind == "number" else exact(value, column.kind)


def _ledger(record: Record, ids: Ints) -> bytes:
    if record.ledger is None:
        return b"null"
    fields = vars(record.ledger)
    wanted = np.isin(record.ledger.node, ids)
    columns = {key: value[wanted].tolist() for key, value in fields.items() if isinstance(value, np.ndarray)}
    columns["attribute"] = [record.schema.attributes[at].name for at in columns["attribute"]]
    entries = (_line(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True))
    notes = _line({key: value for key, value in fields.items() if key not in columns})
    return b'%b, "ledger": [\n  %b\n ]}' % (notes[:-1], b",\n  ".join(entries))


def _used_at(record: Record) -> Ints:
    """[scored node, attribute]: the nearest node above that split on it, or −1."""
    nodes = record.nodes
    used = np.full(record.scores.standing.shape, -1, np.int32)
    for level in levels(nodes)[1:]:
        scored = nodes.scored[level] >= 0
        row, parent = nodes.scored[level][scored], nodes.parent[level][scored]
        used[row] = used[nodes.scored[parent]]
        used[row, nodes.attribute[parent]] = parent
    return used


def _grouped(items: list[Item], owners: Ints, keys: Ints) -> list[list[Item]]:
    """The items of each key. Both `owners` and `keys` are sorted."""
    bounds = [*owners.searchsorted(keys).tolist(), len(items)]
    return [items[start:stop] for start, stop in pairwise(bounds)]


def _nodes(
    record: Record, ids: Ints, only: int | None, used_at: Ints, thresholds: Thresholds | None
) -> Iterator[dict[str, Any]]:
    nodes, arrays = record.nodes, CandidateArrays(record, ids, only)
    splits = dict(_splits(arrays))
    fields = {
        "id": ids.tolist(),
        "parent": [None if parent < 0 else parent for parent in nodes.parent[ids].tolist()],
        "depth": nodes.depth[ids].tolist(),
        "branch": _branch_names(record, ids),
        "missing_share": nodes.share[ids].tolist(),
        **_target_fields(record, ids),
        "stop": [STOPS[stop] for stop in nodes.stop[ids].tolist()],
        "split": map(splits.get, ids.tolist()),
        "candidates": _grouped(_candidates(arrays, thresholds), arrays.node, ids),
        "excluded": _grouped(*_excluded(arrays, used_at), ids),
    }
    if (real := record.unweighted_counts) is not None:
        if record.schema.is_regression:
            fields["unweighted_rows"] = _counts(real[ids, 0])
        else:
            fields["unweighted_counts"] = _counts(real[ids])
    return (dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True))


def _target_fields(record: Record, ids: Ints) -> dict[str, Any]:
    if record.schema.is_regression:
        return {
            "rows": _counts(record.rows[ids]),
            "mean": record.means[ids].tolist(),
            "variance": record.variances[ids].tolist(),
            "prediction": record.outputs(ids)[:, 0].tolist(),
        }
    return {
        "counts": _counts(record.class_counts[ids]),
        "entropy": record.nodes.entropy[ids].tolist(),
        "gini": measures.gini(record.class_counts[ids]).tolist(),
        "prediction": [record.schema.classes[label] for label in record.nodes.prediction[ids].tolist()],
    }


def _branch_names(record: Record, ids: Ints) -> Iterator[str | None]:
    nodes, columns = record.nodes, record.schema.attributes
    tested = nodes.attribute[nodes.parent[ids]]
    for id, at, branch in zip(ids.tolist(), tested.tolist(), nodes.branch[ids].tolist(), strict=True):
        if not id:
            yield None
        elif columns[at].ordered:
            yield SIDES[branch]
        elif record.settings.subsets:
            yield ", ".join(condition_of(record, id).categories)
        else:
            yield columns[at].categories[branch]


def _splits(arrays: CandidateArrays) -> Iterator[tuple[int, dict[str, Any]]]:
    names = arrays.record.schema.names
    contests = (each.tolist() for each in arrays.contests)
    for id, reason, runner_up, lead, tied in zip(arrays.splits.tolist(), *contests, strict=True):
        node = Node(arrays.record, id)
        split = {
            "attribute": node.column.name,
            "threshold": _threshold(node.threshold or 0.0, node.column),
            "tied_with": list(compress(names, tied)),
            "empty": node.empty,
            "reason": REASONS[reason],
            "runner_up": names[runner_up] if runner_up >= 0 else None,
            "lead": lead if runner_up >= 0 else None,
            "dictated": node.dictated,
            "children": list(node.child_ids),
        }
        yield id, split


def _excluded(arrays: CandidateArrays, used_at: Ints) -> tuple[list[dict[str, Any]], Ints]:
    names = arrays.record.schema.names
    place, attribute = np.nonzero((arrays.standings >= Standing.SINGLE_VALUE) & arrays.wanted)
    owners = arrays.scored[place]
    fields = (
        attribute,
        arrays.standings[place, attribute],
        used_at[arrays.record.nodes.scored[owners], attribute],
    )
    return [
        {"attribute": names[at], "reason": STANDINGS[standing], "used_at": None if above < 0 else above}
        for at, standing, above in zip(*(each.tolist() for each in fields), strict=True)
    ], owners


def _candidates(arrays: CandidateArrays, thresholds: Thresholds | None) -> list[Struct]:
    columns = [arrays.record.schema.attributes[at] for at in arrays.attribute.tolist()]
    fields = {
        "attribute": [column.name for column in columns],
        "threshold": map(_threshold, arrays["threshold"].tolist(), columns),
        **{name: values.tolist() for name, values in arrays.scores.items()},
        "standing": map(STANDINGS.__getitem__, arrays["standing"].tolist()),
        "thresholds_tried": arrays["cuts"].tolist(),
        "tied_thresholds": arrays["tied_cuts"].tolist(),
        "branches": _grouped(*_branches(arrays), np.arange(len(columns))),
    }
    if thresholds:
        fields["thresholds"] = [thresholds]
    return list(map(_struct_with(*fields), *fields.values()))


def _thresholds(candidate: Candidate, curve: Curve) -> Thresholds:
    fields = {
        "threshold": [_threshold(each, candidate.column) for each in curve.thresholds],
        "gain": curve.gains,
    }
    if indices := gini_indices(candidate, curve):
        fields["gini"] = indices
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def _branches(arrays: CandidateArrays) -> tuple[list[BranchData], Ints]:
    found = branch_counts(arrays.record, arrays.node, arrays.attribute)
    # A column with one category may still have a second branch, for its missing values.
    columns = arrays.record.schema.attributes
    spelled = [SIDES if column.ordered else (*column.categories, "") for column in columns]
    attributes = arrays.attribute[found.candidate].tolist()
    names = [spelled[at][code] for at, code in zip(attributes, found.code.tolist(), strict=True)]
    if found.means is None:
        entropy = measures.entropy(found.counts).tolist()
        branches = list(map(BranchData, names, map(tuple, _counts(found.counts)), entropy))
    else:
        sums = zip(names, _counts(found.rows), found.means.tolist(), strict=True)
        branches = [BranchData(name, rows=rows, mean=mean) for name, rows, mean in sums]
    for branch, codes in found.groups.items():
        branches[branch].categories = categories = [spelled[attributes[branch]][code] for code in codes]
        branches[branch].branch = ", ".join(categories)
    return branches, found.candidate
