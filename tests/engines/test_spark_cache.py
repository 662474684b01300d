"""Spark keeps the codes of a table while a tree needs them."""

import gc
import time

import polars as pl
import servers
from engine_tables import assert_same_record, few_values

import gaintree


def test_a_table_is_read_for_the_sample_and_the_codes_however_deep_the_tree(spark):
    from pyspark.sql.functions import udf

    calls = spark.sparkContext.accumulator(0)
    watched = udf(lambda age: calls.add(1) or age, "long", useArrow=False)
    servers.to_spark(spark, "watched", frame := few_values(2000))
    # Under another WITH, Spark would not find the cache of this query.
    source = spark.sql("WITH own AS (SELECT * FROM watched) SELECT * FROM own")
    tree = gaintree.fit(source.withColumn("age", watched("age")), fetch_rows=0, algorithm="id3", max_depth=4)
    assert_same_record(tree, gaintree.fit(frame, algorithm="id3", max_depth=4))
    assert 2000 < calls.value <= 2 * 2000


def test_the_codes_of_an_earlier_tree_are_not_taken_for_those_of_a_changed_table(spark, tmp_path):
    trees = []
    for seed in (0, 1):
        frame = few_values(seed=seed).select("colour", "size", "class")
        frame.write_parquet(path := tmp_path / "table.parquet")
        trees.append(gaintree.fit(spark.read.parquet(str(path)), fetch_rows=0, max_depth=1))
        assert_same_record(trees[-1], gaintree.fit(frame, max_depth=1))


def test_the_cache_goes_with_the_tree_and_the_settings_stay_as_they_were(spark):
    def cached():
        return set(spark.sparkContext._jsc.getPersistentRDDs())

    source, settings, before = servers.to_spark(spark, "freed", few_values()), spark.conf.getAll, cached()
    tree = gaintree.fit(source, fetch_rows=0, max_depth=1)
    own = cached() - before
    assert (len(own), spark.conf.getAll) == (1, settings)
    del tree
    gc.collect()
    deadline = time.monotonic() + 60
    while own & cached() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not own & cached()


def test_codes_of_many_columns_and_of_many_sizes_come_back_whole(spark):
    frame = few_values(gaps=0.05)
    shifted = (pl.col("age").shift(step).mod(2 + step * 3).alias(f"age {step}") for step in range(1, 14))
    frame = frame.select(*shifted, pl.all())
    tree = gaintree.fit(servers.to_spark(spark, "wide", frame), fetch_rows=0, max_depth=2)
    assert_same_record(tree, gaintree.fit(frame, max_depth=2))
