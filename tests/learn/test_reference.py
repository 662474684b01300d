"""Properties on seeded random tables."""

import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
import reference
from random_tables import as_bytes, fit_rows, nodes_of, random_table

import gaintree
from gaintree.learn.grow import scorer
from gaintree.learn.grow.thresholds import threshold_between
from gaintree.learn.loops import engine


def close(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def assert_equals_reference(tree, expected):
    assert len(tree.record) == len(expected)
    for node, naive in zip(nodes_of(tree), expected, strict=True):
        assert (node.parent and node.parent.id) == naive["parent"]
        assert node.counts.tolist() == close(naive["counts"])
        assert node.entropy == close(naive["entropy"])
        assert node.prediction == naive["prediction"]
        assert (None if node.is_leaf else node.column.name) == (naive["winner"] and naive["winner"]["name"])
        assert node.threshold == (naive["winner"] and naive["winner"]["threshold"])
        for ours, theirs in zip(node.candidates, naive["candidates"], strict=True):
            assert (ours.name, ours.threshold) == (theirs["name"], theirs["threshold"])
            assert [ours.gain, ours.split_info, ours.gain_ratio, ours.gini, ours.known] == close(
                [theirs[key] for key in ("gain", "split_info", "gain-ratio", "gini_index", "known")]
            )
            for branch, counts in zip(ours.branches, theirs["counts"].values(), strict=True):
                assert branch.counts.tolist() == close(counts)


@pytest.mark.parametrize("path", ["counted", "sorted"])
@pytest.mark.parametrize("criterion", ["gain", "gain-ratio", "gini"])
def test_every_candidate_equals_the_naive_reference(either_engine, monkeypatch, criterion, path):
    if path == "sorted":
        monkeypatch.setattr(scorer, "TALLIED_FOR_AN_ENTRY", 0)
        monkeypatch.setattr(scorer, "BATCH_BITS", 4)
    for seed in range(60):
        rows, chance = random_table(seed), random.Random(seed)
        weights = [chance.choice([0.25, 1, 2, 3.5]) for _ in rows] if seed % 3 == 0 else None
        tree = fit_rows(rows, weights, criterion=criterion)
        assert_equals_reference(tree, reference.grow(rows, weights or [1] * len(rows), criterion))


@pytest.mark.parametrize("least", [0, 3, 7])
def test_the_best_cut_is_found_among_long_runs_of_one_class(either_engine, least):
    for seed in range(60):
        chance = random.Random(seed)
        rows = [
            {"x": chance.randrange(90) + 0.5, "class": chance.choices("pqr", [12, 2, 1])[0]}
            for _ in range(40)
        ] + [{"x": None, "class": "q"}]
        winner = fit_rows(rows, min_rows=least, max_depth=1).node().winner
        weighted, cuts = [(row, 1) for row in rows], {}
        for low in sorted({row["x"] for row in rows[:-1]})[:-1]:
            parts = {
                side: [each for each in weighted[:-1] if (each[0]["x"] > low) == side] for side in (0, 1)
            }
            if min(map(len, parts.values())) >= least:
                cuts[len(parts[0])] = reference.scores(weighted, parts, "pqr")["gain"]
        best = [left for left, gain in cuts.items() if gain >= max(cuts.values()) - 1e-12]
        assert (winner.branches[0].rows, winner.tied_cuts, winner.cuts) == (best[0], len(best) - 1, len(cuts))


def test_groups_of_categories_are_the_best_there_are(either_engine):
    checked = 0
    for seed in range(80):
        rows = random_table(seed)
        root = fit_rows(rows, algorithm="cart", prune="none").node()
        for candidate in root.candidates:
            if not candidate.column.ordered:
                weighted = [(row, 1) for row in rows]
                best = reference.best_grouping(weighted, candidate.name, root.record.schema.classes)
                assert candidate.score == close(best)
                checked += 1
    assert checked > 50


SETTINGS = [{}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "reduced-error"}, {"prune": "pre"}]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_shuffling_the_rows_changes_no_bit(options):
    for seed in range(25):
        rows = random_table(seed)
        shuffled = random.Random(seed).sample(rows, len(rows))
        assert as_bytes(fit_rows(rows, **options).record) == as_bytes(fit_rows(shuffled, **options).record)


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_a_grouped_table_gives_the_same_tree(options):
    for seed in range(25):
        chance = random.Random(seed)
        rows = [row for row in random_table(seed, most_rows=25) for _ in range(chance.randint(1, 4))]
        groups = Counter(tuple(row.items()) for row in rows)
        full = fit_rows(rows, **options).record
        grouped = fit_rows([dict(row) for row in groups], list(groups.values()), **options).record
        assert grouped.nodes.attribute.tolist() == full.nodes.attribute.tolist()
        np.testing.assert_array_equal(grouped.nodes.threshold, full.nodes.threshold)
        np.testing.assert_allclose(grouped.nodes.counts, full.nodes.counts, atol=1e-9)


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_compiled_threads_give_the_same_bits_as_the_interpreter(monkeypatch, algorithm):
    chance = np.random.default_rng(0)
    columns = {"wide": chance.normal(size=600), "few": chance.integers(5, size=600).astype(float)}
    columns["wide"][::9] = np.nan
    frame = pl.DataFrame(columns | {name: chance.choice(list("abc"), 600) for name in ("kind", "class")})
    monkeypatch.setattr(engine, "_switch_if_over", lambda *_: None)
    monkeypatch.setattr(scorer, "LARGE", 0)
    monkeypatch.setattr(scorer, "BATCH_BITS", 7)
    records = []
    for compiled in (False, True):
        monkeypatch.setattr(engine, "compiled", compiled)
        records.append(as_bytes(gaintree.fit(frame, algorithm=algorithm, prune="none").record))
    assert records[0] == records[1]


def test_the_rows_routed_to_a_node_add_up_to_its_counts():
    for seed in range(25):
        tree = fit_rows(random_table(seed), **SETTINGS[seed % 3])
        for node in nodes_of(tree):
            rows = tree.rows(node.id)
            fractions = rows["fraction"].to_numpy() if "fraction" in rows else np.ones(len(rows))
            counts = [fractions[(rows["class"] == label).to_numpy()].sum() for label in tree.classes]
            assert counts == close(node.counts.tolist())


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0.360, 0.403, 0.3815),
        (1 / 3, 1.0, 0.666667),
        (100000.0, 100001.0, 100000.5),
        (1.0000001, 1.0000002, 1.00000015),
        (-1.0, 1.0, 0.0),
        (1.0, np.nextafter(1.0, 2), 1.0),
        (1e308, 1.7e308, 1.35e308),
        (1e-40, 2e-40, 1.5e-40),
        (0.0, 5e-324, 0.0),
    ],
)
def test_thresholds_are_short_and_keep_their_neighbours_apart(low, high, threshold):
    assert threshold_between(np.array([low]), np.array([high])).tolist() == [threshold]
