"""The pruning ledger: each subtree's estimate as a leaf and as it stands, and the decision."""

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.nodes import Node
from gaintree.model.record import Ledger, Record, Stop
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import TableView, ViewCell, ViewColumn, ViewRow
from gaintree.wording.amounts import amount_text
from gaintree.wording.formatting import magnitude, scaled, share_cell, significant, weight
from gaintree.wording.phrases import Phrase, code, name, node_ref
from gaintree.wording.words import Words, forms_of


def pruning_intro(record: Record, words: Words) -> Phrase:
    """What the estimates are, the rule that compares them, and how many subtrees were cut."""
    ledger, forms = record.ledger, forms_of(record)
    assert ledger is not None
    rows = amount_text(ledger.validation_rows or 0, record.schema.weighted, words)
    method = words.text(
        f"ledger.method.{ledger.method}",
        alpha=significant(ledger.alpha or 0, digits=4),
        noise=significant(ledger.noise_variance or 0, digits=5),
        rows=words.text("ledger.held_out" if ledger.held_out else "ledger.validation", rows=rows),
        **forms,
    )
    has_accuracy = validation_accuracy(record) is not None
    remarks = {
        "weights": forms["weighted"] and ledger.method != "bits",
        "priced": forms["costs"] and ledger.method != "bits",
        f"accuracy.{ledger.method}": has_accuracy,
        "fractions": has_accuracy and not forms["weighted"] and (ledger.as_subtree.round(9) % 1).any(),
    }
    count, cut = weight(len(ledger.node)), weight(int((ledger.pruned & ~ledger.removed).sum()))
    return words.sentences(
        [
            method,
            *(words.text(f"ledger.{key}") for key, applies in remarks.items() if applies),
            words.text("ledger.count", count=count, cut=cut),
        ]
    )


def validation_accuracy(record: Record) -> Floats | None:
    """[item of the ledger]: the whole tree's accuracy on the validation rows before and after the change
    that was tried there, which is a split in pre-pruning and a cut in reduced-error pruning.

    None if the ledger does not count plain errors on such rows, or if --max-leaves took items out of it.
    """
    ledger = record.ledger
    if not ledger or not ledger.validation_rows or not len(ledger.node):
        return None
    if record.schema.is_regression or record.settings.class_costs or Stop.MAX_LEAVES in record.nodes.stop:
        return None
    if ledger.method == "pre":
        added, made = ledger.as_subtree - ledger.as_leaf, ~ledger.pruned
        at_first = ledger.as_leaf[0]
    else:
        added, made = ledger.as_leaf - ledger.as_subtree, ledger.pruned
        at_last = ledger.as_leaf[0] if ledger.pruned[0] else ledger.as_subtree[0]
        at_first = at_last - added[made].sum()
    order, before = _decision_order(ledger), np.empty(len(added))
    before[order] = at_first + np.append(0, (added * made)[order].cumsum()[:-1])
    accuracy: Floats = 1 - np.column_stack([before, before + added]) / ledger.validation_rows
    return accuracy


def _decision_order(ledger: Ledger) -> Ints:
    """Reduced-error pruning is listed from the bottom up, so that each accuracy follows from the last."""
    return np.argsort(-ledger.depth if ledger.method == "reduced-error" else ledger.depth, kind="stable")


def pruning_table(
    record: Record, words: Words, limit: int | None = None, node: int | None = None
) -> TableView:
    """The `limit` largest decisions, or the one at `node`.

    Those inside a subtree that was later pruned are listed only if they have accuracies and there is room.
    """
    ledger, accuracy = record.ledger, validation_accuracy(record)
    assert ledger is not None
    if node is None:
        wanted = np.flatnonzero(~ledger.removed | (accuracy is not None))
    else:
        wanted = np.flatnonzero(~ledger.removed & (ledger.node == node))
    largest = wanted[np.lexsort((-ledger.rows[wanted], ledger.removed[wanted]))[:limit]]
    order = _decision_order(ledger)
    items = order[np.isin(order, largest)].tolist()

    unit = words.text(
        "ledger.unit.bits" if ledger.method == "bits" else "ledger.unit.errors", **forms_of(record)
    )
    figures = ["leaves", "as_leaf", "as_subtree"]
    if accuracy is not None:
        figures += ["accuracy_before", "accuracy_after"]
    columns = [
        ViewColumn("node", words.text("columns.node"), "label"),
        ViewColumn("split_on", words.text("columns.split_on"), "text"),
        *size_columns(record, words),
        *(ViewColumn(key, words.text(f"columns.{key}", unit=unit)) for key in figures),
        ViewColumn("decision", words.text("columns.decision"), "label"),
    ]
    rows = [
        ViewRow(
            [
                *_subtree(record, ledger, item, words),
                *_estimates(record, ledger, item),
                *([] if accuracy is None else map(share_cell, accuracy[item])),
                _decision(record, ledger, item, words),
            ]
        )
        for item in items
    ]
    notes = []
    if node is None and (hidden := len(ledger.node) - len(items)):
        notes.append(words.phrase("ledger.more", count=weight(hidden), command=code("gaintree audit --json")))
    return TableView("pruning", columns, rows, notes)


def _subtree(record: Record, ledger: Ledger, item: int, words: Words) -> list[ViewCell]:
    node = Node(record, ledger.node[item])
    place, sizes = node_ref(node.id), size_cells(node)
    if ledger.removed[item]:  # It has no id of its own, and its real rows were not counted.
        place = words.phrase("ledger.inside", node=place)
        sizes = ["–"] * (len(sizes) - 1) + [weight(ledger.rows[item])]
    return [place, record.schema.attributes[ledger.attribute[item]].name, *sizes, weight(ledger.leaves[item])]


def _estimates(record: Record, ledger: Ledger, item: int) -> list[str]:
    pair = float(ledger.as_leaf[item]), float(ledger.as_subtree[item])
    are_squares = record.schema.is_regression and ledger.method != "bits"
    if ledger.validation_rows is not None and not are_squares:
        return [weight(errors) for errors in pair]
    power = magnitude(max(pair)) - 1 if are_squares else 0
    return [scaled(estimate, 2, power, grouped=True) for estimate in pair]


def _decision(record: Record, ledger: Ledger, item: int, words: Words) -> ViewCell:
    if ledger.pruned[item]:
        return name(words.text(f"ledger.decision.{'no_better' if ledger.no_better[item] else 'pruned'}"))
    leaf_is_better = ledger.as_leaf[item] < ledger.as_subtree[item] * (1 - 1e-9)
    return words.text(
        f"ledger.decision.{'protected' if leaf_is_better and record.settings.force else 'kept'}"
    )
