import re
from typing import get_args

import polars as pl
import pytest
from msgspec import structs
from support import table, write

import gaintree
from gaintree.model.nodes import Node
from gaintree.model.study import Finding, FindingKind, Stability
from gaintree.views.leaf_table import leaf_table
from gaintree.views.pruning_table import pruning_intro, pruning_table
from gaintree.wording import verdicts
from gaintree.wording.amounts import rows_text
from gaintree.wording.explanation_text import explanation_text
from gaintree.wording.finding_text import finding_words
from gaintree.wording.scores import printed_scores
from gaintree.wording.stability_text import stability_sentence
from gaintree.wording.words import Words

EN, ZH = Words("en"), Words("zh")
TWINS = "a,b,y / p,p,x / p,p,x / q,q,z / q,q,z"


def verdict(source, node=0, **options):
    return str(verdicts.verdict(Node(gaintree.fit(source, **options).record, node), EN))


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "Outlook has the highest gain, 0.247. Next is Humidity, with 0.152."),
        (
            {"criterion": "gini"},
            "Outlook has the lowest Gini index, 0.343. Next is Humidity, with 0.367.",
        ),
        (
            {"force": "0=Wind"},
            "Wind was dictated by --force. Its gain is 0.048; Outlook, with 0.247, "
            "would otherwise have been chosen.",
        ),
    ],
)
def test_who_won_and_by_how_much(options, sentence):
    assert verdict(table("play-tennis"), **options) == sentence


@pytest.mark.parametrize(
    ("rows", "options", "part"),
    [
        (TWINS, {}, "a ties with b at a gain of 1.000, and is chosen because its column comes first."),
        (
            TWINS,
            {"tie_order": "b"},
            "b ties with a at a gain of 1.000, and is chosen because it comes first in --tie-order.",
        ),
        (TWINS, {"force": "0=b"}, "Nothing is lost by that: it ties with a"),
        (TWINS, {"ignore": "b"}, "a is the only candidate. Its gain is 1.000."),
        ("a,b,y / p,p,x / p,q,z / q,p,z / q,q,x", {}, "The split gains nothing by itself"),
        ("a,y / 1.5,x / 2.5,z / 3.5,x", {}, "A higher threshold on a scores the same"),
        ("a,y / p,x / p,z", {}, "No attribute has two different values"),
    ],
)
def test_what_else_settles_a_split(tmp_path, rows, options, part):
    assert part in verdict(write(tmp_path, rows), **options)


def test_a_tiny_lead_gets_more_digits():
    frame = pl.DataFrame(
        {"a": list("pqpq"), "b": list("pqqp"), "w": [9000.0, 9000.0, 100.0, 99.9], "y": list("xzxz")}
    )
    frame = pl.concat(
        [frame, pl.DataFrame({"a": list("qp"), "b": list("pq"), "w": [100.0, 99.8], "y": list("xz")})]
    )
    root = Node(gaintree.fit(frame, weight="w").record, 0)
    lead = root.winner.score - root.runner_up.score
    assert 0 < lead < 0.0005
    first, second = map(float, re.findall(r"\d\.\d+", str(verdicts.verdict(root, EN))))
    assert first - second == pytest.approx(lead, rel=0.5)


def test_c45_names_the_rule_that_barred_a_higher_score():
    record = gaintree.fit(table("credit-g"), algorithm="c45").record
    splits = [node for id in range(len(record)) if not (node := Node(record, id)).is_leaf]
    beaten = [
        node for node in splits if max(each.score for each in node.candidates) > node.winner.score + 1e-9
    ]
    assert beaten
    for node in splits:
        assert ("scores better, but is ruled out" in str(verdicts.verdict(node, EN))) == (node in beaten)


@pytest.mark.parametrize("words", [EN, ZH], ids=["en", "zh"])
@pytest.mark.parametrize(
    "options",
    [{"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "pre"}, {"max_depth": 2}, {"min_gain": 0.05}, {}],
    ids=str,
)
def test_every_node_has_its_sentence(words, options):
    record = gaintree.fit(table("vote"), **options).record
    for node in (Node(record, id) for id in range(len(record))):
        sentence = str(verdicts.verdict(node, words))
        assert sentence.endswith((".", "。")) and "None" not in sentence
        assert node.is_leaf or node.column.name in sentence
        assert (verdicts.exclusions(node, words) is None) == (not node.excluded)
    if record.ledger:
        assert str(len(record.ledger.node)) in str(pruning_intro(record, words))
        rows, decision = pruning_table(record, words).rows, words.text("ledger.decision.pruned")
        pruned = {int(str(row.cells[0])[1:]) for row in rows if str(row.cells[-1]).startswith(decision)}
        assert pruned == {id for id in range(len(record)) if Node(record, id).stop.name == "PRUNED"}


def test_exclusions_and_empty_branches():
    node = Node(gaintree.fit(table("watermelon-2.0")).record, 5)
    assert "纹理 and 根蒂 were used above (#0, #2)" in str(verdicts.exclusions(node, EN))
    assert (
        str(verdicts.empty_branches(node, ZH))
        == "此处没有“色泽”取值为“浅白”的样本，空分支按本结点的类别判为“是”。"
    )


def explained(tree, row, **options):
    return explanation_text(tree.record, tree.explain(row), EN, **options)


def test_an_explanation_gives_the_path_the_weights_and_what_was_unseen():
    tree = gaintree.fit(table("play-tennis"))
    row = {"Outlook": "sunny", "Temperature": "hot", "Humidity": "high", "Wind": "weak"}
    assert explained(tree, row, one_line=True) == "Outlook = sunny → Humidity = high → no (#6: 3 of 3 rows)"
    assert "Outlook = foggy is unseen" in explained(tree, row | {"Outlook": "foggy"})
    head, *paths = explained(tree, row | {"Outlook": None}).splitlines()
    assert head == "Play = yes, with probability 64.3%. Missing values divide the row among 3 paths:"
    assert (
        paths[2]
        == "  28.6% of the row: Outlook is missing, so 28.6% goes to overcast → yes (#1: 4 of 4 rows)"
    )


def test_an_explanation_gives_each_row_s_own_number(tmp_path):
    tree = gaintree.fit(write(tmp_path, "x,y / 2,low / 4,low / 6,high / 8,high"))
    assert [explained(tree, {"x": x}, one_line=True)[:15] for x in (5, 1.5)] == [
        "x ≤ 5 (is 5) → ",
        "x ≤ 5 (is 1.5) ",
    ]


def test_an_explanation_is_capped():
    tree = gaintree.fit(table("vote"), algorithm="id3")
    lines = explained(tree, dict.fromkeys(tree.record.schema.names)).splitlines()
    assert len(lines) == 7 and lines[-1].endswith("64 other paths")


@pytest.mark.parametrize("words", [EN, ZH], ids=["en", "zh"])
@pytest.mark.parametrize("kind", get_args(FindingKind))
def test_every_finding_has_words(kind, words):
    fields = {
        "attribute": "A",
        "rival": "B",
        "label": "C",
        "share": 0.25,
        "values": 30,
        "count": 2,
        "rows": 5.0,
        "r2": -0.05,
    }
    record = gaintree.fit(table("lenses")).record
    heading, body = finding_words(Finding(kind=kind, nodes=(3,), fields=fields), words, record)
    assert heading and any(each in str(body) for each in ("25%", "#3", "5"))


@pytest.mark.parametrize(
    ("own", "p_value", "part"),
    [
        (0.1, 0.01, "unlikely to be chance"),
        (0.1, 0.2, "best of all candidates"),
        (0.3, 0.4, "could be chance"),
    ],
)
def test_stability(own, p_value, part):
    wins = {"Outlook": 0.6, "Humidity": 0.4}
    stability = Stability(
        resamples=100, wins=wins, sample_rows=None, chance_own=own, chance_best=0.3, p_value=p_value
    )
    sentence = str(stability_sentence(Node(gaintree.fit(table("play-tennis")).record, 0), stability, EN))
    assert (
        sentence.startswith("Outlook comes first in 60% of 100 resamples, compared with Humidity (40%).")
        and part in sentence
    )


def test_a_wide_lead_has_three_places_and_adds_up():
    assert printed_scores(Node(gaintree.fit(table("lenses")).record, 4)) == (
        "0.459",
        "0.252",
        "0.207",
    )


@pytest.mark.parametrize(
    ("resamples", "p", "expected"),
    [
        (
            100,
            1 / 101,
            "even the best candidate seldom matches it (p ≤ 0.01).",
        ),
        (100, 2 / 101, "(p = 0.020)."),
        (1000, 1 / 1001, "(p ≤ 0.001)."),
        (
            100,
            0.24,
            "This split could be chance: with the classes shuffled, the best of all candidates can match",
        ),
        (10, 1 / 11, "too few shuffles (10) to rule out chance (p ≤ 0.091)."),
    ],
)
def test_the_chance_test_claims_only_what_it_measured(resamples, p, expected):
    node = Node(gaintree.fit(table("play-tennis")).record, 0)
    stability = Stability(
        resamples=resamples, wins={}, sample_rows=None, chance_own=0.4, chance_best=0.5, p_value=p
    )
    sentence = str(stability_sentence(node, stability, EN))
    assert expected in sentence and "In 95% of the shuffles, Outlook itself scores 0.400 or less." in sentence


def test_an_old_chance_test_of_a_gini_tree_is_given_in_gain():
    tree = gaintree.fit(table("play-tennis"), criterion="gini")
    node, stability = Node(tree.record, 0), tree.study().splits[0].stability
    assert "its fall in Gini of 0.116" in str(stability_sentence(node, stability, EN))
    assert "its gain of 0.247" in str(
        stability_sentence(node, structs.replace(stability, criterion="gain"), EN)
    )


def test_part_of_a_row_is_a_weight_in_chinese():
    assert (rows_text(3, ZH), rows_text(0.2, ZH), rows_text(0.2, EN)) == (
        "3 个样本",
        "权重为 0.2 的样本",
        "0.2 rows",
    )


@pytest.mark.parametrize(
    ("name", "options", "part"),
    [
        ("play-tennis", {}, "fewer than 100 rows"),
        ("credit-g", {}, "--algorithm id3 gives the whole tree."),
        ("credit-g", {"max_leaves": 4}, "cut back to 4 leaves, as --max-leaves asks."),
        ("penguins", {"target": "body_mass_g"}, "--prune none gives the whole tree."),
    ],
)
def test_the_default_tree_says_what_was_done(name, options, part):
    assert part in str(verdicts.default_tree_sentence(gaintree.fit(table(name), **options).record, EN))


def test_a_tree_shaped_by_options_needs_no_such_sentence():
    assert verdicts.default_tree_sentence(gaintree.fit(table("lenses"), algorithm="id3").record, EN) is None


def test_a_forced_threshold_is_not_taken_for_the_attribute_s_best():
    assert "threshold included" in verdict(table("credit-g"), force="0=duration<=24")
    assert "would otherwise have been chosen" in verdict(table("credit-g"), force="0=duration")


@pytest.mark.parametrize(
    ("depth", "note"),
    [(1, "#1: It is at depth 1,"), (2, "#3, #4: They are at depth 2,")],
)
def test_the_note_on_why_leaves_stopped_agrees_with_their_number(depth, note):
    _, view = leaf_table(gaintree.fit(table("lenses"), max_depth=depth).record, EN, None)
    [printed] = view.notes
    assert str(printed).startswith(note)
