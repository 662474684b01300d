"""Counting in an engine gives the record that the same rows give in memory."""

import numpy as np
import polars as pl
import pytest
from engine_tables import ENGINES, SERVERS, assert_same_record, few_values, many_values, typed

import gaintree
from gaintree.learn.counted import counted_rows, passes, whole_table
from gaintree.model.measures import entropy
from gaintree.model.record import Stop
from gaintree.table.engines.duckdb import PolarsQuery
from gaintree.table.engines.sql_engine import ROWS, Engine


def counted_and_in_memory(stored, engine, frame, **options):
    source, reading = stored(engine, frame)
    tree = gaintree.fit(source, fetch_rows=100, **reading, **options)
    assert tree.record.provenance.counted.sample_rows <= 1000 < len(frame)
    return tree, gaintree.fit(frame, **options)


@pytest.mark.parametrize("engine", ENGINES)
def test_classes(stored, engine):
    assert_same_record(*counted_and_in_memory(stored, engine, few_values(), max_depth=4))


@pytest.mark.parametrize("engine", SERVERS)
def test_missing_values_and_relative_weights(stored, engine):
    frame = few_values(gaps=0.1).with_columns(w=np.random.default_rng(0).random(3000).round(1) * 3)
    frame = frame.with_columns(frame["class"].scatter(range(0, 3000, 50), None))
    tree, expected = counted_and_in_memory(stored, engine, frame, weight="w", max_depth=3)
    assert_same_record(tree, expected)
    assert tree.record.provenance.notices == expected.record.provenance.notices
    assert tree.record.schema.row_weight == pytest.approx(expected.record.schema.row_weight, rel=1e-12)


@pytest.mark.parametrize("engine", SERVERS)
def test_regression(stored, engine):
    frame = few_values(gaps=0.05, target="amount")
    assert_same_record(*counted_and_in_memory(stored, engine, frame, max_depth=3))


@pytest.mark.parametrize("engine", [*SERVERS[1:], "lazy", "parts"])
def test_every_type_of_column(stored, engine):
    tree, expected = counted_and_in_memory(
        stored, engine, typed(), algorithm="cart", prune="none", max_depth=4
    )
    assert_same_record(tree, expected)
    assert tree.record.tested.sum() >= 5


@pytest.mark.parametrize("engine", SERVERS)
def test_values_that_the_sample_lacks_and_that_need_quoting(stored, engine):
    odd = ["a'b", 'a"b', "a\\b", "${env:HOME}", "{x}", "%s", "-- c", "中文", "`t`", "?", "RED", " red", "NA"]
    odd += ["FROM gaintree_rows", "gaintree_rows_0"]
    odd += [f"rare {number}" for number in range(20)]
    frame = few_values().with_columns(pl.col("age").cast(pl.Float64))
    frame = frame.with_columns(
        frame["colour"].scatter(range(len(odd)), odd),
        frame["age"].scatter([5, 6, 7], [-999.0, 99.5, float("nan")]),
        frame["class"].scatter([8, 9], ["unheard of", "?"]),
    ).rename({"colour": 'the "colour"; --', "size": "select", "price": "价格 `a`.b"})
    tree, expected = counted_and_in_memory(
        stored, engine, frame, max_depth=2, missing="-999", force='0=the "colour"; --'
    )
    assert_same_record(tree, expected)
    assert "${env:HOME}" in tree.record.schema.attributes[0].categories


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "id3"},
        {"algorithm": "c45"},
        {"algorithm": "cart", "prune": "none", "min_rows": 20},
        {"max_leaves": 6, "costs": "balanced"},
        {"force": "0=price<=1.3"},
        {"categorical": "age", "ignore": "size"},
        {"weight": "age", "weight_type": "counts", "max_depth": 4},
    ],
    ids=str,
)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_options(stored, options, gaps):
    frame = few_values(1500, seed=3, gaps=gaps)
    frame = frame.fill_null(1) if "weight" in options else frame
    assert_same_record(*counted_and_in_memory(stored, "duckdb", frame, **options))


@pytest.mark.parametrize("engine", ["relation", "postgresql", "spark"])
def test_when_a_guessed_threshold_moves_only_the_rows_between_are_counted(stored, engine, monkeypatch):
    frame = few_values(20_000).drop("class")
    signal = frame["age"] + 8 * frame["price"] + np.random.default_rng(0).normal(0, 8, len(frame))
    plans, plan = [], passes._moved_threshold
    monkeypatch.setattr(
        passes, "_moved_threshold", lambda family: plans.append(found := plan(family)) or found
    )
    assert_same_record(*counted_and_in_memory(stored, engine, frame.with_columns(y=signal > 52), max_depth=4))
    assert any(plans)


@pytest.mark.parametrize("target", ["class", "amount"])
def test_the_order_in_which_fractions_are_added_breaks_no_tie(stored, target):
    frame = few_values(20_000, gaps=0.1, target=target)
    twins = (-pl.col("age").alias("minus age"), pl.col("colour").str.reverse().alias("ruoloc"))
    frame = frame.select(pl.Series("w", np.random.default_rng(0).random(len(frame))), *twins, pl.all())
    options = {"weight": "w", "algorithm": "id3", "max_depth": 4}
    shuffled = stored("parts", frame.sample(fraction=1, shuffle=True, seed=0))[0]
    assert_same_record(gaintree.fit(shuffled, fetch_rows=0, **options), gaintree.fit(frame, **options))


def test_missing_values_that_the_sample_lacks(stored):
    frame = few_values(50_000)
    frame = frame.with_columns(frame["age"].scatter(1, None), frame["size"].scatter(2, None))
    tree, expected = counted_and_in_memory(stored, "relation", frame, max_depth=3)
    assert not tree.context.learner.training.has_missing
    assert_same_record(tree, expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_default_regression_tree(stored, seed):
    frame = few_values(1200, seed, gaps=0.1 * (seed % 2), target="amount")
    assert_same_record(*counted_and_in_memory(stored, "relation", frame))


@pytest.mark.parametrize("prune", ["reduced-error", "pre", "cost-complexity"])
def test_rows_that_pruning_holds_out_are_taken_from_the_counts(stored, prune):
    """With a sample that is the whole table, the very same rows are held out."""
    frame = few_values(900, gaps=0.05)
    source, _ = stored("relation", frame)
    options = {"prune": prune, "max_depth": 4}
    tree = gaintree.fit(source, fetch_rows=0, **options)
    assert tree.record.provenance.counted.sample_rows == 900
    assert_same_record(tree, gaintree.fit(frame, **options))


def test_the_held_out_rows_play_no_part_in_the_tree_that_predicts_them(stored):
    random = np.random.default_rng(0)
    noise = pl.DataFrame(
        {name: random.integers(6, size=3000) for name in "abcde"} | {"y": random.choice(["p", "q"], 3000)}
    )
    tree = gaintree.fit(stored("relation", noise)[0], fetch_rows=1000, algorithm="id3", resamples=0)
    evaluation = tree.study().evaluation
    assert (evaluation.method, evaluation.training_accuracy > 0.85) == ("hold-out", True)
    assert evaluation.accuracy.value == pytest.approx(0.5, abs=0.08)


def test_copies_of_a_row_are_held_out_one_by_one(stored):
    frame = few_values(20_000).select("colour", "size", "class")
    tree, expected = counted_and_in_memory(stored, "duckdb", frame, resamples=0)
    found, wanted = (each.study().evaluation.accuracy for each in (tree, expected))
    assert found.low < wanted.value < found.high


@pytest.mark.parametrize("engine", ["duckdb", "postgresql", "spark"])
def test_numbers_with_many_values_are_cut_and_the_counts_are_of_the_whole_table(stored, engine, caplog):
    frame = many_values()
    source, reading = stored(engine, frame)
    tree = gaintree.fit(source, fetch_rows=2000, **reading)
    cuts = tree.record.provenance.counted.cuts
    assert "only at quantiles" in caplog.text
    assert cuts.keys() == {"income", "score"}
    is_yes, income = (frame["class"] == "yes").to_numpy(), frame["income"].to_numpy()

    def bits(rows):
        return rows.sum() * entropy(np.bincount(is_yes[rows], minlength=2).astype(float))

    gains = [
        (bits(income > 0) - bits(income <= cut) - bits(income > cut)) / len(frame) for cut in cuts["income"]
    ]
    winner = tree.node(0).winner
    assert (winner.name, winner.threshold) == ("income", 30_000)
    assert winner.gain == pytest.approx(max(gains), abs=1e-12)
    assert tree.thresholds(0, "income").gains == pytest.approx(gains, abs=1e-12)
    # Sending the rows down the tree in memory finds every leaf's counts.
    assert tree.evaluate(frame).details.method == "training"


def test_only_counts_and_a_sample_leave_the_engine(stored, monkeypatch):
    fetched, fetch = [], Engine.fetch
    monkeypatch.setattr(Engine, "fetch", lambda *given: fetched.append(found := fetch(*given)) or found)
    gaintree.fit(stored("duckdb", few_values(100_000))[0], fetch_rows=2000, max_depth=3).study()
    assert max(map(len, fetched)) <= 2500
    # The height, the sample, the totals, and a pass for each level at most.
    assert len(fetched) <= 3 + 3


def test_a_lazy_frame_is_never_in_memory_whole(monkeypatch):
    heights, collect = [], pl.LazyFrame.collect

    def watched(frame, **options):
        heights.append(len(result := collect(frame, **options)))
        return result

    frame = few_values(20_000).lazy()
    monkeypatch.setattr(pl.LazyFrame, "collect", watched)
    assert gaintree.fit(frame, fetch_rows=1000, max_depth=2).record.provenance.rows == 20_000
    assert max(heights) < 2000
    # A join holds its right side in memory, and as a right join it would have swapped them.
    engine, routes = PolarsQuery(frame), ", ".join(f"({number})" for number in range(500))
    joined = f"SELECT * FROM {ROWS} LEFT JOIN (VALUES {routes}) AS routes(route) ON route = c2"
    assert "LEFT" in engine.run(f"EXPLAIN {engine.with_rows(joined)}")[1][0, -1]


def test_a_vast_tree_is_limited_and_says_where(stored, monkeypatch):
    monkeypatch.setattr(counted_rows, "MOST_CELLS", 1500)
    monkeypatch.setattr(whole_table, "MOST_CELLS", 1500)
    frame = many_values()
    source, _ = stored("relation", frame)
    whole = gaintree.fit(source, fetch_rows=100, algorithm="id3", max_depth=9)
    limited = np.flatnonzero(whole.record.nodes.stop == Stop.NOT_COUNTED)
    assert "not asked to count" in " ".join(str(whole.node(int(limited[0]))).split())
    assert whole.evaluate(frame).details.method == "training"
    default = gaintree.fit(source, fetch_rows=100)
    assert default.record.settings.default == "noisy"
    assert default.evaluate(many_values(seed=1)).accuracy > 0.91


def test_cart_on_a_vast_table_is_tuned_on_one_fold_and_finds_the_rule(stored):
    tree = gaintree.fit(stored("relation", many_values())[0], fetch_rows=2000, algorithm="cart")
    assert [node.threshold for node in map(tree.node, range(len(tree.record))) if not node.is_leaf] == [
        30_000,
        0.5,
    ]


def test_a_query_that_gives_other_rows_each_time_is_refused(stored):
    path, _ = stored("duckdb", few_values())
    table = f'"{path.stem}"'
    with pytest.raises(gaintree.GaintreeError, match="changed while they were being counted"):
        gaintree.fit(path, query=f"SELECT * FROM {table} WHERE random() < 0.9", fetch_rows=0, algorithm="id3")


def test_many_numbers_as_text_are_refused_with_a_remedy(stored):
    frame = many_values(12_000).cast({"income": pl.String})
    with pytest.raises(gaintree.GaintreeError, match=r"'income' holds numbers or dates as text.*Cast it"):
        gaintree.fit(stored("duckdb", frame)[0], fetch_rows=0)


@pytest.mark.parametrize(
    ("column", "cell", "cause"), [("income", float("inf"), "finite"), ("w", None, "missing weight")]
)
@pytest.mark.parametrize("engine", ["duckdb", "spark"])
def test_a_bad_cell_outside_the_sample_is_refused(stored, engine, column, cell, cause):
    frame = many_values(30_000).with_columns(w=1.0)
    frame = frame.with_columns(frame[column].scatter(77, cell))
    with pytest.raises(gaintree.GaintreeError, match=cause):
        gaintree.fit(stored(engine, frame)[0], fetch_rows=0, weight="w")
