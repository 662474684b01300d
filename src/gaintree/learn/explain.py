"""Lists the steps that each row takes through a tree."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from gaintree.learn.predict import Router
from gaintree.model.dataset import MISSING, UNSEEN
from gaintree.model.explanation import Explanation, Step, Trail


def explain(router: Router, typed: Callable[[int, str], str]) -> Iterator[Explanation]:
    """`typed(row, column)` gives the text of a cell that the tree has never seen."""
    record = router.record
    classes = record.schema.classes
    parents, attributes, shares = (
        each.tolist() for each in (record.nodes.parent, record.nodes.attribute, record.nodes.share)
    )

    def step(row: int, node: int, child: int | None) -> Step:
        column = record.schema.attributes[attributes[node]]
        value = router.dataset.columns[attributes[node]].item(row)
        if value != value or (not column.ordered and value == MISSING):
            return Step(node, "missing", child, None, shares[child])
        if column.ordered:
            return Step(node, "matched", child, value)
        if value == UNSEEN:
            return Step(node, "unseen", child, typed(row, column.name))
        return Step(node, "empty" if child is None else "matched", child, column.categories[value])

    def trail(row: int, end: int, weight: float) -> Trail:
        steps = [step(row, end, None)] if attributes[end] >= 0 else []
        node = end
        while node:
            steps.append(step(row, parents[node], node))
            node = parents[node]
        return Trail(tuple(reversed(steps)), end, weight)

    for ends in router.ends():
        mixture = router.mixture(ends)
        bounds = np.flatnonzero(np.diff(ends.row, prepend=-1, append=-1)).tolist()
        rows = (ends.row if router.rows is None else router.rows[ends.row]).tolist()
        parts = list(zip(rows, ends.node.tolist(), ends.weight.tolist(), strict=True))
        answers = zip(
            pairwise(bounds), mixture.tolist(), record.statistics.prediction(mixture).tolist(), strict=True
        )
        for (first, last), outputs, label in answers:
            trails = sorted((trail(*part) for part in parts[first:last]), key=lambda each: -each.weight)
            prediction = classes[label] if classes else outputs[0]
            yield Explanation(prediction, dict(zip(classes, outputs, strict=False)), tuple(trails))
