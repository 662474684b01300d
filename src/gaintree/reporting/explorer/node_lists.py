"""What the explorer shows of each node, and what the row form needs to send a row down the tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.reporting.explorer.text_pool import TextPool
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import weight
from gaintree.wording.prediction_text import mean_text, prediction_text
from gaintree.wording.rule_text import Path, extended
from gaintree.wording.scores import measure_text


def node_lists(record: Record, count: int, pool: TextPool) -> dict[str, Any]:
    """Lists with an item for each of the first `count` nodes."""
    nodes, routes = record.nodes, record.routes
    real, source = record.unweighted_counts, record.source
    views, impurity = [Node(record, id) for id in range(count)], record.criterion.impurity
    impurities = zip(views, impurity.of(nodes.counts[:count]).tolist(), strict=True)
    lists: dict[str, Any] = {
        "parent": nodes.parent[:count].tolist(),
        "first": nodes.first_child[:count].tolist(),
        "children": nodes.child_count[:count].tolist(),
        "attribute": nodes.attribute[:count].tolist(),
        "threshold": [each if each == each else None for each in compact(nodes.threshold[:count])],
        "share": compact(nodes.share[:count]),
        "routeStart": routes.start[: count + 1].tolist(),
        "routeCode": routes.code[: routes.start[count]].tolist(),
        "routeChild": routes.child[: routes.start[count]].tolist(),
        "weight": as_printed(record.rows[:count]),
        "realRows": None if real is None else as_printed(real[:count].sum(axis=1)),
        "impurity": [pool.text(measure_text(node, impurity.name, value)) for node, value in impurities],
        "stop": nodes.stop[:count].tolist(),
        **_conditions(record, count, pool),
        # An imported tree may have a branch for new categories, and predict what its rows do not say.
        "unseenChild": source.unseen_child[:count].tolist() if source else None,
        "outputs": source.outputs[:count].tolist() if source and source.outputs is not None else None,
    }
    if record.schema.is_regression:
        return lists | {
            "mean": compact(record.means[:count]),
            "meanText": [pool.text(mean_text(node, node.mean)) for node in views],
            "predictionText": [pool.text(prediction_text(node)) for node in views],
        }
    return lists | {
        "label": nodes.prediction[:count].tolist(),
        "mix": class_mixes(record.class_counts[:count], compact),
    }


def compact(values: Floats) -> list[float]:
    """With whole numbers as integers, which JSON writes without ".0"."""
    return [int(each) if each.is_integer() and abs(each) < 1e15 else each for each in values.tolist()]


def as_printed(sizes: Floats) -> list[float]:
    """Rounded, for rows that are only shown. Rows with missing values have long fractions."""
    if (sizes < 1e15).all() and (sizes % 1 == 0).all():
        whole: list[float] = sizes.astype(np.int64).tolist()
        return whole
    distinct, places = np.unique(sizes, return_inverse=True)
    return compact(np.array([float(weight(each).replace(",", "")) for each in distinct.tolist()])[places])


def class_mixes(counts: Floats, as_list: Callable[[Floats], list[float]]) -> list[list[float]]:
    """For each row of `counts`: a class, its count, the next class, its count, and so on, without zeros."""
    mixes: list[list[float]] = [[] for _ in counts]
    holders, labels = np.nonzero(counts)
    for holder, label, count in zip(
        holders.tolist(), labels.tolist(), as_list(counts[holders, labels]), strict=True
    ):
        mixes[holder] += label, count
    return mixes


def _conditions(record: Record, count: int, pool: TextPool) -> dict[str, list[int]]:
    """Each node's own condition, and that condition merged with those above it on the same attribute."""
    own, merged = [pool.text("")], [pool.text("")]
    paths: list[Path] = [{}]
    for node, parent in enumerate(record.nodes.parent[1:count].tolist(), 1):
        condition = condition_of(record, node)
        paths.append(extended(paths[parent], condition))
        tightest, text = paths[node][condition.column.name]
        own.append(pool.text(text if tightest is condition else condition_text(condition)))
        merged.append(pool.text(text))
    return {"condition": own, "merged": merged}
