"""Seeded random tables, and a tree as plain data for comparing."""

import random
from dataclasses import fields

import polars as pl

import gaintree


def random_table(seed, *, gaps=None, most_rows=45):
    """Rows as dicts: mixed columns with few distinct values, so that ties and empty branches are common."""
    chance = random.Random(seed)
    gaps = chance.choice([0, 0.1, 0.3]) if gaps is None else gaps
    pools = [
        chance.choice(
            [
                list("abcde"[: chance.randint(2, 5)]),
                [float(value) for value in range(chance.randint(2, 6))],
                [chance.gauss(0, 10.0 ** chance.randint(-4, 7)) for _ in range(12)],
            ]
        )
        for _ in range(chance.randint(1, 5))
    ]
    classes = "pqrs"[: chance.randint(2, 4)]
    return [
        {
            f"x{at}": None if row and chance.random() < gaps else chance.choice(pool)
            for at, pool in enumerate(pools)
        }
        | {"class": chance.choice(classes)}
        for row in range(chance.randint(3, most_rows))
    ]


def fit_rows(rows, weights=None, **options):
    frame = pl.DataFrame(rows, infer_schema_length=None)
    keep = [name for name in frame.columns if name != "class"]
    if weights is not None:
        frame, options = frame.with_columns(n=pl.Series(weights, dtype=pl.Float64)), options | {"weight": "n"}
    return gaintree.fit(frame, target="class", keep=keep, **options)


def as_bytes(record):
    """Every array of a record. Where cells lie is no part of it, so they are taken candidate by candidate."""
    arrays = {
        (part, field.name): getattr(getattr(record, part), field.name).tobytes()
        for part in ("nodes", "routes", "scores")
        for field in fields(getattr(record, part))
        if field.name != "cell_start"
    }
    spans = zip(record.scores.cell_start.flat, record.scores.cell_count.flat, strict=True)
    cells = [cell for start, count in spans for cell in range(start, start + count)]
    return arrays | {
        field.name: getattr(record.cells, field.name)[cells].tobytes() for field in fields(record.cells)
    }


def nodes_of(tree):
    return [tree.node(id) for id in range(len(tree.record))]
