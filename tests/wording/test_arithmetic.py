"""The printed arithmetic is parsed and evaluated, as a reader with a calculator would."""

import math
import re
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.model.nodes import Node
from gaintree.wording.arithmetic import split_off_shared, working
from gaintree.wording.words import Words

WORDS = Words()
FINAL = {
    "gain": "gain",
    "known": "known",
    "penalty": "penalty",
    "split_info": "split_info",
    "split_info_missing": "split_info",
    "gain_ratio": "gain_ratio",
    "gini_index": "gini",
    "gini_fall": "score",
}


def calculate(expression):
    for printed, python in {" log₂": "*log2", "log₂": "log2", "−": "-", "×": "*", "²": "**2"}.items():
        expression = expression.replace(printed, python)
    assert re.fullmatch(r"([\d.+\-*/() ]|log2)+", expression)
    return eval(expression, {"log2": math.log2})


def assert_rounds_to(value, printed):
    """Whichever way the reader rounds a final 5."""
    for rounding in ROUND_HALF_UP, ROUND_HALF_DOWN:
        assert Decimal(f"{value:.15f}").quantize(Decimal(printed), rounding) == Decimal(printed)


def check(candidate, **options):
    lines = working(candidate, WORDS, **options)
    for place, line in enumerate(lines):
        if line.expression:
            assert_rounds_to(calculate(line.expression), line.result)
        if line.kind in FINAL:
            assert_rounds_to(getattr(candidate, FINAL[line.kind]), line.result)
        if line.kind in ("gain", "net_gain", "gain_ratio", "gini_index", "gini_fall"):
            carried = re.findall(r"(?<![\d/.])-?\d+\.\d+(?![\d/])", line.expression)
            assert carried and set(carried) <= {earlier.result for earlier in lines[:place]}
    return lines


def nodes_of(tree):
    return [Node(tree.record, id) for id in range(len(tree.record))]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", ["watermelon-2.0a", "credit-g"])
def test_every_candidate_checks_out(name, algorithm):
    tree = gaintree.fit(table(name), algorithm=algorithm, prune="none")
    last = {"id3": "gain", "c45": "gain_ratio", "cart": "gini_fall"}[algorithm]
    assert tree.record.split_count > 1
    for node in nodes_of(tree):
        for candidate in node.candidates:
            assert [line.kind for line in check(candidate) if line.kind != "missing_weight"][-1] == last
            assert {"gain", "gain_ratio", "gini_index"} <= {
                line.kind for line in check(candidate, every_measure=True)
            }


@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
def test_odd_weights_and_missing_values_check_out(scale):
    random = np.random.default_rng(0)
    columns = {name: random.choice(["p", "q", "r", ""], 60) for name in "abc"}
    frame = pl.DataFrame(
        columns | {"w": random.lognormal(0, 2, 60) * scale, "y": random.choice(list("xyz"), 60)}
    )
    candidates = [each for node in nodes_of(gaintree.fit(frame, weight="w")) for each in node.candidates]
    assert len(candidates) > 10
    for candidate in candidates:
        check(candidate, every_measure=True)


def test_the_textbook_s_missing_values():
    root = Node(gaintree.fit(table("watermelon-2.0a")).record, 0)
    gain = next(line for line in check(root.candidate("色泽")) if line.kind == "gain")
    assert (gain.expression[:16], gain.result) == ("14/17 × (0.985 −", "0.252")
    shares = {line.expression for line in check(root.winner) if line.kind == "missing_weight"}
    assert shares == {"7/15", "5/15", "3/15"}


@pytest.mark.parametrize("criterion", ["gain", "gini"])
@pytest.mark.parametrize(("pure", "terms"), [(2, 3), (20, 2)])
def test_pure_branches_share_a_line(tmp_path, criterion, pure, terms):
    rows = " / ".join(f"v{at},{'ab'[at % 2]}" for at in [*range(pure)] * 3)
    tree = gaintree.fit(write(tmp_path, f"x,y / m,a / m,b / {rows}"), criterion=criterion)
    winner = Node(tree.record, 0).winner
    lines = check(winner)
    assert [line.kind.split("_")[0] for line in lines[1:3]] == ["branch", "pure"]
    assert f"{pure} pure" in lines[2].label and lines[3].expression.count("×") == terms
    assert sum(line.kind.startswith("branch") for line in check(winner, every_branch=True)) == pure + 1


def test_what_candidates_share_is_split_off_shared_with_the_digits_that_all_need():
    workings = [check(each) for each in Node(gaintree.fit(table("lenses")).record, 0).ranked]
    (shared,), own = split_off_shared(workings)
    assert own == [lines[1:] for lines in workings]
    assert shared.result == "1.3261"
    for lines in workings:
        assert_rounds_to(float(shared.result), lines[0].result)
    assert split_off_shared(workings[:1]) == ([], workings[:1])


def test_an_exact_five_is_printed_whole(tmp_path):
    path = write(tmp_path, "x,y / p,a / p,a / p,a / p,b / q,a / q,a / q,a / q,a")
    lines = check(Node(gaintree.fit(path, criterion="gini").record, 0).winner)
    assert next(line.result for line in lines if line.kind == "gini_index") == "0.1875"


@pytest.mark.parametrize("classes", [2, 26, 100])
def test_hundreds_of_branches_and_many_classes_stay_printable(classes):
    random = np.random.default_rng(0)
    x, y = (
        np.char.add("v", (random.random(40_000) ** 2 * count).astype(int).astype(str))
        for count in (300, classes)
    )
    winner = Node(gaintree.fit(pl.DataFrame({"x": x, "y": y}), max_depth=1).record, 0).winner
    lines = check(winner, every_measure=True)
    assert len(lines) < 35
    assert sum(len(line.expression) for line in lines) < 7000
    assert sum(line.kind == "branch_entropy" for line in check(winner, every_branch=True)) == 300
