"""How the rows of a test table fall in a tree, and how they differ from the training rows."""

from collections.abc import Sequence

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learn.predict import Router
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING, UNSEEN, Dataset
from gaintree.model.parsing.missing_text import ALWAYS_MISSING
from gaintree.model.parsing.typography import tidy
from gaintree.model.record import Record
from gaintree.model.study import LeafCounts, Profile, TestTable
from gaintree.table.cells import text_of
from gaintree.table.roles import require_group_column
from gaintree.table.values.spelling import in_order

MOST_GROUPS = 200


def describe_test_table(record: Record, profiles: Sequence[Profile], test: Dataset) -> TestTable:
    leaves = _leaf_counts(record, test)
    unseen, missing = {}, {}
    for at, (column, cells, profile) in enumerate(
        zip(record.schema.attributes, test.columns, profiles, strict=True)
    ):
        if test.groups:
            new, gaps = test.groups.unseen[at], test.groups.missing[at]
        elif column.ordered:
            new, gaps = 0, np.isnan(cells).sum()
        else:
            new, gaps = (cells == UNSEEN).sum(), (cells == MISSING).sum()
        if new:
            unseen[column.name] = int(new)
        if profile.missing or gaps:
            missing[column.name] = (
                profile.missing / record.provenance.rows,
                float(gaps / test.provenance.rows),
            )
    return TestTable(
        leaves=leaves,
        psi=_psi(
            record, np.array([leaf.node for leaf in leaves]), np.array([leaf.rows for leaf in leaves]), test
        ),
        unseen=unseen,
        missing=missing,
    )


def groups_of_rows(test: Dataset, name: str) -> tuple[list[str | None], Ints]:
    """The values of a column, with missing last, and each row's place among them."""
    schema = test.schema
    if name in schema.names and not (column := schema.attributes[schema.names.index(name)]).ordered:
        codes = test.columns[schema.names.index(name)]
        known = [*column.categories, None, None]  # So that the codes of unseen and missing find None.
    else:
        codes, known = np.full(len(test), UNSEEN), [None, None]
    assert test.cells is not None
    cells = test.cells()
    require_group_column(name, cells.columns)
    # An attribute's spellings are merged as they are for the tree. Any other cell stands as it was typed.
    texts = [
        known[code] if code != UNSEEN else tidy(text_of(cell)) if cell is not None else None
        for code, cell in zip(codes.tolist(), cells.get_column(name).to_list(), strict=True)
    ]
    texts = [None if text in ALWAYS_MISSING and text not in known else text for text in texts]
    values: list[str | None] = [*in_order(filter(None, set(texts)))]
    if len(values) > MOST_GROUPS:
        raise GaintreeError(
            f"--by: {name!r} has {len(values):,} values; the limit is {MOST_GROUPS}. Group them first."
        )
    values += [None] if None in texts else []
    places = {value: place for place, value in enumerate(values)}
    return values, np.array([places[text] for text in texts])


def _leaf_counts(record: Record, test: Dataset) -> tuple[LeafCounts, ...]:
    router, weights = Router(record, test), test.row_weights()
    counts = router.ending_counts(weights)
    rows, means = counts.sum(axis=1), {}
    if record.schema.is_regression:
        offsets = router.ending_moments(weights)[:, 1]
        means = {
            node: float(record.means[0] + offsets[node] / rows[node])
            for node in np.flatnonzero(rows).tolist()
        }
    by_class = counts[:, : len(record.schema.classes)]
    return tuple(
        LeafCounts(
            node=node, rows=float(rows[node]), counts=tuple(by_class[node].tolist()), mean=means.get(node)
        )
        for node in np.flatnonzero((record.nodes.attribute < 0) | (rows > 0)).tolist()
    )


def _psi(record: Record, nodes: Ints, test_rows: Floats, test: Dataset) -> float:
    """A node that is empty in one table is given half a row there, because 0 has no logarithm."""
    training_rows, one_row = record.rows, record.schema.row_weight
    is_unweighted = not test.has_own_weights
    if is_unweighted and record.unweighted_counts is not None:
        training_rows, one_row = record.unweighted_counts.sum(axis=1), 1.0
    training_rows = training_rows[nodes] * (record.nodes.attribute[nodes] < 0)
    then, now = (
        np.where(rows > 0, rows, half_a_row) / rows.sum()
        for rows, half_a_row in (
            (training_rows, one_row / 2),
            (test_rows, 0.5 if is_unweighted else one_row / 2),
        )
    )
    return float(((now - then) * np.log(now / then)).sum())
