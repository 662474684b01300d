"""Made-up tables for the tests of databases."""

from datetime import date, datetime, timedelta

import numpy as np
import polars as pl

from gaintree.analysis.verification import first_mismatch

SERVERS = ["sqlite", "duckdb", "postgresql", "spark"]
ENGINES = [*SERVERS, "relation", "lazy", "parts"]


def few_values(rows=3000, seed=0, gaps=0.0, target="class"):
    """A noisy table in which every column has few values. `target` may also be "amount"."""
    random = np.random.default_rng(seed)
    colour, size, age = (
        random.integers(4, size=rows),
        random.integers(3, size=rows),
        random.integers(18, 60, rows),
    )
    price = random.integers(12, size=rows) / 4
    signal = (colour > 1) * 1.0 + (age > 40) * (size + 0.5) + price / 3 + random.normal(0, 0.4, rows)
    table = pl.DataFrame(
        {
            "colour": np.array(["red", "green", "blue", "it's"])[colour],
            "size": np.array(["small", "medium", "large"])[size],
            "age": age,
            "price": price,
        }
    )
    table = table.with_columns(each.set(pl.Series(random.random(rows) < gaps), None) for each in table)
    classes = np.array(["low", "mid", "high"])[np.digitize(signal, [1.2, 2.4])]
    return table.with_columns(pl.Series(target, classes if target == "class" else signal * 100 + 1e4))


def many_values(rows=6000, seed=0):
    random = np.random.default_rng(seed)
    income, score = np.exp(random.normal(10, 1, rows)), random.normal(size=rows)
    is_yes = (income > 30_000) & (score <= 0.5)
    return pl.DataFrame(
        {
            "income": income,
            "score": pl.Series(score).set(pl.Series(random.random(rows) < 0.05), None),
            "region": random.choice(["north", "south"], rows),
            "class": np.where(is_yes ^ (random.random(rows) < 0.05), "yes", "no"),
        }
    )


def typed(rows=2000):
    """A column of each type that the engines share, each of which bears on the class."""
    random = np.random.default_rng(1)
    steps = random.integers(5, size=(6, rows))
    return pl.DataFrame(
        {
            "flag": steps[0] > 1,
            "opened": [date(2024, 1, 30) + timedelta(int(each)) for each in steps[1]],
            "seen": [datetime(2024, 3, 1, 1, 30) + timedelta(hours=7 * int(each)) for each in steps[2]],
            "single": pl.Series(steps[3] / 10, dtype=pl.Float32),
            "money": pl.Series([f"{each}.10" for each in steps[4]]).cast(pl.Decimal(8, 2)),
            "waited": [timedelta(minutes=int(each), microseconds=1) for each in steps[0]],
            "written": [f"{each},5 kg" for each in steps[5]],
            "class": np.where(steps.sum(axis=0) > 12, "yes", "no"),
        }
    )


def assert_same_record(tree, expected):
    assert tree.record.schema.attributes == expected.record.schema.attributes
    assert tree.record.schema.target == expected.record.schema.target
    assert len(tree.record) == len(expected.record)
    assert first_mismatch(expected.record, tree.record) is None
