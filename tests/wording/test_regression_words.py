"""A regression tree in words, in any unit."""

import re
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from support import table

import gaintree
from gaintree.model.nodes import Node
from gaintree.wording import verdicts
from gaintree.wording.arithmetic import working
from gaintree.wording.formatting import significant
from gaintree.wording.prediction_text import prediction_text
from gaintree.wording.words import Words

EN = Words("en")


def measurements(scale=1.0, offset=0.0):
    random = np.random.default_rng(0)
    x, kind = random.normal(size=200), random.integers(0, 20, 200)
    y = (x + kind / 8 - 1 + random.normal(size=200) / 2) * scale + offset
    x[random.random(200) < 0.1] = np.nan
    return pl.DataFrame({"x": pl.Series(x, nan_to_null=True), "kind": [f"k{k}" for k in kind], "y": y})


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [
        (4200, 0, "4,200"),
        (4201.754, 800, "4,202"),
        (0.000012, 0, "0.000012"),
        (10.4229, 1.07, "10.42"),
        (-0.51234, 300, "-0.512"),
        (1e9 + 0.3, 0.2, "1,000,000,000.3"),
        (1e9 + 0.7, 0.2, "1,000,000,000.7"),
        (1.44e-10, 0, "1.44e-10"),
        (2e20, 0, "2e20"),
        (3e-17, 1, "0"),
    ],
)
def test_significant_digits(value, spread, text):
    assert significant(value, spread) == text


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (800, 4000), (1e-5, 0), (1e-9, 0), (1e5, 0), (1e14, 0), (0.3, 1e9)]
)
def test_the_arithmetic_checks_out_on_a_calculator(scale, offset, algorithm):
    options = {"algorithm": algorithm, "max_depth": 2, "prune": "none"}
    record = gaintree.fit(measurements(scale, offset), numeric="y", **options).record
    candidates = [each for id in range(len(record)) for each in Node(record, id).candidates]
    assert len(candidates) > 4
    for candidate in candidates:
        lines = working(candidate, EN)
        true = {"variance_fall": candidate.gain, "variance_share": candidate.score}
        assert true.keys() <= {line.kind for line in lines if line.expression}
        for line in lines:
            result = Decimal(line.result)
            if line.kind in true:
                assert Decimal(true[line.kind]).quantize(result) == result
            if line.expression:
                python = line.expression.replace("−", "-").replace("×", "*").replace("²", "**2")
                python = re.sub(r"[\d.]+(e-?\d+)?", r"Decimal('\g<0>')", python)
                assert eval(python, {"Decimal": Decimal}).quantize(result) == result
                assert len(line.result) < 17


def test_the_verdict_gives_the_fall_in_variance():
    root = Node(gaintree.fit(table("penguins"), target="body_mass_g").record, 0)
    assert str(verdicts.verdict(root, EN)).startswith(
        f"species has the highest fall in variance, {root.winner.gain:,.0f}. Next is flipper_length_mm"
    )


def test_close_means_are_told_apart():
    frame = pl.DataFrame({"x": list("ab") * 30, "y": [1e9 + 0.3, 1e9 + 0.7] * 30})
    tree = gaintree.fit(frame, numeric="y")
    assert [prediction_text(each) for each in tree.node().children] == ["1,000,000,000.3", "1,000,000,000.7"]
    assert str(tree.explain({"x": "b"})).splitlines() == [
        "y = 1,000,000,000.7:",
        "  x = b → 1,000,000,000.7 (#2: the mean of 30 rows)",
    ]
