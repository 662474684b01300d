"""Evaluating, verifying and reporting, when a table stays in its engine."""

import json

import msgspec
import numpy as np
import polars as pl
import pytest
from engine_tables import SERVERS, few_values, many_values

import gaintree
from gaintree.api.exports import json_file


def assert_close(found, expected, tolerance, path=()):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for key in expected.keys() - {"test_name"}:
            assert_close(found[key], expected[key], tolerance, (*path, key))
    elif isinstance(expected, list | tuple):
        assert len(found) == len(expected), path
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_close(*pair, tolerance, (*path, place))
    elif isinstance(expected, str | None):
        assert found == expected, path
    else:
        assert found == pytest.approx(expected, rel=tolerance, abs=1e-9), path


def assert_same_evaluation(tree, stored, engine, frame, tolerance=1e-9, **options):
    source, reading = stored(engine, frame)
    found, expected = (
        tree.evaluate(source, fetch_rows=0, **reading, **options),
        tree.evaluate(frame, **options),
    )
    assert_close(*(json.loads(json_file(each)) for each in (found, expected)), tolerance)


@pytest.mark.parametrize("engine", SERVERS)
def test_an_evaluation_in_the_engine_is_that_of_all_rows(stored, engine):
    tree = gaintree.fit(few_values(gaps=0.05), max_depth=3)
    frame = few_values(seed=1, gaps=0.1).with_columns(shop=pl.int_range(3000) % 3)
    frame = frame.with_columns(frame["colour"].scatter([1, 2], "pink"), frame["class"].scatter(3, "new"))
    assert_same_evaluation(tree, stored, engine, frame, by="shop")


@pytest.mark.parametrize("engine", ["sqlite", "parts"])
def test_an_evaluation_in_the_engine_tells_of_all_rows_with_unseen_categories(stored, engine, caplog):
    tree, frame = gaintree.fit(few_values(), max_depth=3), few_values(20_000, seed=1)
    colours = frame["colour"].scatter(range(300), "pink").scatter(300, "teal")
    frame = frame.with_columns(colours, frame["class"].scatter(0, None))
    source, reading = stored(engine, frame.cast({"size": pl.Enum(["small", "medium", "large", "unused"])}))
    caplog.clear()
    tree.evaluate(source, fetch_rows=0, **reading)
    (message,) = [each for each in caplog.messages if "did not have" in each]
    assert "In colour, 300 rows have a value that the training table did not have: pink, teal." in message


def test_an_evaluation_with_thresholds_and_relative_weights(stored):
    train, test = (
        many_values(seed=seed).with_columns(w=np.random.default_rng(seed).random(6000)) for seed in (0, 1)
    )
    assert_same_evaluation(gaintree.fit(train, weight="w"), stored, "duckdb", test, by="region")


def test_an_evaluation_of_a_regression_tree(stored):
    tree = gaintree.fit(few_values(gaps=0.05, target="amount"))
    assert_same_evaluation(tree, stored, "postgresql", few_values(seed=1, gaps=0.05, target="amount"), 1e-4)


@pytest.mark.parametrize("engine", ["duckdb", "postgresql", "parts"])
def test_a_counted_model_is_saved_and_verified(stored, engine, tmp_path):
    frame = many_values()
    source, reading = stored(engine, frame)
    model = gaintree.fit(source, fetch_rows=1500, **reading).save(tmp_path / "model.json")
    assert gaintree.verify(model, source)
    # In another order the rows give another sample, but the model has the thresholds to try.
    shuffled, reading = stored(engine, frame.sample(fraction=1, shuffle=True, seed=0))
    assert gaintree.verify(model, shuffled, **reading)
    changed, reading = stored(
        engine, frame.with_columns(frame["income"].scatter(frame["income"].arg_min(), 1e9))
    )
    assert not gaintree.verify(model, changed, **reading)
    with pytest.raises(gaintree.GaintreeError, match="in a database or as Parquet"):
        gaintree.verify(model, frame)


def test_models_verify_between_memory_and_an_engine(stored):
    frame = few_values(gaps=0.05)
    source, _ = stored("sqlite", frame)
    assert gaintree.verify(gaintree.fit(source, fetch_rows=0, max_depth=3), frame)
    assert gaintree.verify(gaintree.fit(frame, max_depth=3), source)


@pytest.mark.parametrize(("lang", "said"), [("en", "counted all 6,000 rows"), ("zh", "统计了全部")])
def test_the_report_says_what_was_cut_and_what_rests_on_the_sample(stored, lang, said):
    tree = gaintree.fit(stored("duckdb", many_values())[0], fetch_rows=2000, lang=lang)
    html = gaintree.report(tree).html
    assert said in html
    assert f"{tree.record.provenance.counted.sample_rows:,}" in html


def test_the_columns_are_described_from_all_rows(stored):
    frame = few_values(gaps=0.2)
    tree, expected = gaintree.fit(stored("duckdb", frame)[0], fetch_rows=0), gaintree.fit(frame)
    assert tree.study().profiles == expected.study().profiles
    assert_close(*(msgspec.to_builtins(each.thresholds(0, "age")) for each in (tree, expected)), 1e-9)


def test_the_range_of_a_column_that_is_cut_is_that_of_all_rows(stored):
    frame = (
        many_values(30_000)
        .with_columns(day=pl.int_range(30_000).cast(pl.Date))
        .select("day", pl.exclude("day"))
    )
    frame = frame.with_columns(frame["income"].scatter(0, 1e9), frame["class"].scatter(0, None))
    trees = (
        gaintree.fit(stored("relation", frame)[0], fetch_rows=0, keep="day"),
        gaintree.fit(frame, keep="day"),
    )
    found, expected = ([(each.low, each.high) for each in tree.study().profiles] for tree in trees)
    assert found == expected


@pytest.mark.parametrize("engine", ["relation", "spark"])
def test_a_threshold_can_be_forced_above_every_value_of_the_sample(stored, engine):
    frame = many_values(30_000)
    frame = frame.with_columns(frame["income"].scatter([7, 8], 1e9))
    tree = gaintree.fit(stored(engine, frame)[0], fetch_rows=0, max_depth=1, force="0=income<=5e8")
    assert (tree.node(0).threshold, tree.record.rows.tolist()) == (5e8, [30_000, 29_998, 2])


def test_a_finding_counts_the_rows_of_the_whole_table(stored):
    frame = few_values().with_columns(pl.Series("class", ["rare"] * 90 + ["usual"] * 2910))
    findings = gaintree.fit(stored("relation", frame)[0], fetch_rows=0, max_depth=1).study().findings
    assert {each.kind: each.fields for each in findings}["imbalance"]["rows"] == 90


def test_what_needs_single_rows_says_so(stored):
    url, reading = stored("postgresql", few_values())
    tree = gaintree.fit(url, fetch_rows=0, max_depth=1, **reading)
    with pytest.raises(gaintree.GaintreeError, match="counted in place"):
        tree.rows(1)
    with pytest.raises(gaintree.GaintreeError, match="as SQL"):
        tree.predict(url, fetch_rows=10, **reading)
    assert tree.predict(url, **reading) == tree.predict(few_values())
