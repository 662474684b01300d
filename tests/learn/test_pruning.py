"""Pruning against a search of every subtree, and under weights."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from support import table

import gaintree


def noisy(seed, rows=60):
    chance = np.random.default_rng(seed)
    x, kind = chance.integers(6, size=rows), chance.choice(list("abc"), rows)
    good = (x > 2) ^ (kind == "a") ^ (chance.random(rows) < 0.15)
    return pl.DataFrame({"x": x, "kind": kind, "class": np.where(good, "yes", "no")})


def prunings(node, cost):
    """The (cost, leaves) of every subtree that keeps this node."""
    found = {(cost(node), 1)}
    if not node.is_leaf:
        for parts in product(*(prunings(child, cost) for child in node.children)):
            found.add(tuple(map(sum, zip(*parts, strict=True))))
    return found


@pytest.mark.parametrize("seed", range(8))
def test_cost_complexity_keeps_the_smallest_of_the_cheapest_subtrees(seed):
    full, pruned = (gaintree.fit(noisy(seed), algorithm="cart", prune=how) for how in ("none", None))
    alpha = pruned.record.ledger.alpha
    every = prunings(full.node(), lambda node: node.rows - max(node.counts))
    best = min(every, key=lambda each: (round(each[0] + alpha * each[1], 9), each[1]))
    wrong = (noisy(seed)["class"] != pl.Series(pruned.predict(noisy(seed)))).sum()
    assert (wrong, pruned.record.leaf_count) == best


@pytest.mark.parametrize("seed", range(8))
def test_reduced_error_reaches_the_fewest_validation_errors(seed):
    rows, validation = noisy(seed).drop("kind"), noisy(seed + 50)
    full = gaintree.fit(rows)
    paths = [full.node(full.explain(row).trails[0].end).lineage for row in validation.iter_rows(named=True)]

    def errors(node):
        return sum(
            node.id in path and label != node.prediction
            for path, label in zip(paths, validation["class"], strict=True)
        )

    pruned = gaintree.fit(rows, prune="reduced-error", validation=validation)
    wrong = (validation["class"] != pl.Series(pruned.predict(validation))).sum()
    assert wrong == min(prunings(full.node(), errors))[0]


def weighted(weight, **options):
    rows = pl.read_csv(table("vote")).with_columns(w=weight)
    return gaintree.fit(rows, target="Class", weight="w", **options)


@pytest.mark.parametrize("prune", ["pre", "reduced-error", "cost-complexity"])
def test_the_scale_of_fractional_weights_changes_no_pruning(prune):
    small, tiny = (weighted(pl.lit(2.0**-power), prune=prune).record for power in (1, 60))
    assert tiny.leaf_count > 1
    assert tiny.nodes.attribute.tolist() == small.nodes.attribute.tolist()


@pytest.mark.parametrize("prune", ["reduced-error", "cost-complexity"])
def test_class_weights_do_not_test_a_row_on_itself(prune):
    weight = pl.when(pl.col("Class") == "democrat").then(2).otherwise(10)
    whole, fractional = (weighted(weight * scale, prune=prune, min_gain=0.05).record for scale in (1, 1.0001))
    assert whole.leaf_count == fractional.leaf_count


@pytest.mark.parametrize("options", [{"algorithm": "c45"}, {"algorithm": "cart"}, {"min_rows": 20}], ids=str)
def test_the_scale_of_relative_weights_changes_nothing(options):
    """Weights that sum to 1, and survey weights in the thousands, prune alike."""
    varied = 1.25 + pl.int_range(pl.len()) % 3
    small, plain, large = (weighted(varied * scale, **options).record for scale in (2**-10, 1, 2**12))
    assert large.schema.weight_type == "relative"
    assert 0 < plain.split_count < 30
    assert small.nodes.attribute.tolist() == plain.nodes.attribute.tolist() == large.nodes.attribute.tolist()


def test_weight_type_overrules_the_rule():
    as_counts = weighted(pl.lit(1000), algorithm="c45", weight_type="counts").record
    by_rule = weighted(pl.lit(1000), algorithm="c45").record
    assert by_rule.split_count == 5 < as_counts.split_count
    assert as_counts.unweighted_counts is None
    assert by_rule.unweighted_counts[0].tolist() == [267, 168]
    np.testing.assert_allclose(by_rule.unweighted_counts * 1000, by_rule.class_counts)


@pytest.mark.parametrize("options", [{"test": True}, {"validation": True, "prune": "pre"}])
def test_a_second_table_with_other_classes_is_refused(options):
    other = noisy(1).with_columns(pl.lit("1").alias("class"))
    with pytest.raises(gaintree.GaintreeError, match="no row has a class"):
        gaintree.fit(noisy(0), **{name: other if value is True else value for name, value in options.items()})
