import io
import re
from typing import get_args

import polars as pl
import pytest
from msgspec import structs
from rich.cells import cell_len
from rich.console import Console
from support import table, write

import gaintree
from gaintree.export.terminal import audit_view, diff_view, verification_view
from gaintree.export.terminal.styles import paragraphs, styled
from gaintree.model.comparison import StudyPart, Verification
from gaintree.model.nodes import Node
from gaintree.wording.explanation_text import explanation_text
from gaintree.wording.formatting import fixed
from gaintree.wording.words import Words

EN = Words()


def shown(view, width=80):
    page = io.StringIO()
    Console(file=page, width=width).print(view)
    return page.getvalue()


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", ["watermelon-2.0a", "credit-g"])
def test_everything_fits_eighty_columns(name, algorithm, lang):
    tree = gaintree.fit(table(name), algorithm=algorithm, folds=2, resamples=10)
    record = tree.record
    text = shown(audit_view(record, Words(lang), study=tree.study()))
    alone = shown(audit_view(record, Words(lang), 0, record.schema.names[1]))
    assert max(map(cell_len, (text + alone).splitlines())) <= 80
    whole = shown(audit_view(record, Words(lang), 0))
    assert all(fixed(each.score) in whole for each in Node(record, 0).candidates)


def test_chinese_columns_line_up():
    text = shown(audit_view(gaintree.fit(table("play-tennis-zh")).record, Words("zh"), 0))
    rows = [line for line in text.splitlines() if re.search("[█-▏]", line)]
    assert len(rows) == 4
    assert len({cell_len(line[: re.search(r"\d\.\d{3}", line).end()]) for line in rows}) == 1


def test_a_big_tree_shows_the_heaviest_splits_and_how_to_see_the_rest():
    text = shown(audit_view(gaintree.fit(table("credit-g"), algorithm="id3").record, EN))
    assert text.count("Node #") == 12
    assert "12 largest of the 168 splits" in text and "--node N" in text


def test_the_ledger_is_shown():
    text = shown(audit_view(gaintree.fit(table("vote"), algorithm="c45").record, EN), 110)
    assert re.search(r"#0 +physician-fee-freeze +435 +6 .* kept", text)


def test_users_text_is_neither_markup_nor_control():
    values = ["08:15", "<30", "R&D", "a|b", "*x*", 'a"b', "a\\b", "<script>", "=1+1", "[red]x[/]", ":smile:"]
    cells = [*values, "\x1b[2Jbell\x07", "a\u202eb\x9b"] * 2
    first = gaintree.fit(pl.DataFrame({"[bold]n\x1b": cells, "[/y]": cells}))
    second = gaintree.fit(pl.DataFrame({"[bold]n\x1b": cells, "[/y]": cells}), max_depth=0)
    text = shown(audit_view(first.record, EN, 0), 120)
    assert all(value in text for value in [*values, "[bold]n"])
    text += shown(audit_view(first.record, EN, study=first.study())) + first.rules()
    text += shown(diff_view(first.record, second.record, gaintree.diff(first, second), EN))
    assert text.replace("\n", "").isprintable()


def test_long_names_lose_no_digits():
    frame = pl.DataFrame(
        {"long name " * 8 + "x": [1.5, 1.5, None, 4.5, 4.5], "y": ["k" * 70] * 3 + ["m" * 70] * 2}
    )
    text = shown(audit_view(gaintree.fit(frame).record, EN, 0))
    assert max(map(cell_len, text.splitlines())) <= 80
    assert re.search(r"0\.800 +1\.522 +0\.526 +0\.000 +80%", text)


def test_diff_shows_both_gain_tables_side_by_side():
    first, second = (
        gaintree.fit(table("play-tennis")),
        gaintree.fit(table("play-tennis"), force="0=Wind", max_depth=1),
    )
    text = shown(
        diff_view(first.record, second.record, gaintree.diff(first, second, table("play-tennis")), EN)
    )
    assert re.search(r"▸ +Outlook +0\.247.*▸ +Wind +0\.048", text)
    assert "They classify 5 of 14 rows differently (35.7%)." in text
    assert "alike" in shown(diff_view(first.record, first.record, gaintree.diff(first, first), EN))


def test_verify_names_the_node(tmp_path):
    tree = gaintree.fit(path := write(tmp_path, "x,y / p,a / p,a / q,b / q,b"))
    assert shown(verification_view(gaintree.verify(tree, path), EN)).startswith("Verified")
    changed = write(tmp_path, "x,y / p,a / p,b / q,b / q,b", "changed.csv")
    assert "at node 0, in counts" in shown(verification_view(gaintree.verify(tree, changed), EN))


def test_diff_names_what_differs_and_draws_both_sides_alike():
    first, second = (
        gaintree.fit(table("credit-g"), algorithm="id3"),
        gaintree.fit(table("credit-g"), force="0=job", min_rows=5),
    )
    text = shown(diff_view(first.record, second.record, gaintree.diff(first, second), EN))
    assert "A: credit-g.csv · ID3 · " in text
    assert "B: credit-g.csv · ID3 --min-rows 5 --force 0=job · " in text
    assert "█" not in text


def test_one_candidate_is_shown_beside_the_winner_alone():
    record = gaintree.fit(table("play-tennis")).record
    text = shown(audit_view(record, EN, 0, "Wind"))
    assert re.search(r"▸ +Outlook +0\.247.*\n +Wind +0\.048", text)
    assert "The arithmetic for Wind" in text and "Temperature" not in text


def test_verify_says_what_it_checked_and_what_it_could_not():
    whole = Verification(nodes=3, candidates=2, same_bytes=None, mismatch=None)
    text = shown(verification_view(whole, EN), 300)
    assert (
        "the same record (3 nodes, 2 candidates), and the same figures" in text and "Not checked" not in text
    )
    for lang in ("en", "zh"):
        partial = structs.replace(whole, unchecked=get_args(StudyPart))
        assert len(shown(verification_view(partial, Words(lang)), 300).splitlines()) == 2
    partial = structs.replace(whole, unchecked=("evaluation", "findings"))
    assert "Not checked: the evaluation and the findings." in shown(verification_view(partial, EN))


def test_an_explanation_has_no_control_characters():
    tree = gaintree.fit(
        pl.DataFrame({"a\x1b[1m": ["p\x1b[2J", "q\x07"] * 2, "y\x9b": ["k\x1b", "l\u202e"] * 2})
    )
    for value in ("p\x1b[2J", "new\x1b]0;title\x07", None):
        row = {"a\x1b[1m": value}
        assert str(tree.explain(row)).replace("\n", "").isprintable()
        assert explanation_text(tree.record, tree.explain(row), EN, one_line=True).isprintable()


def test_chinese_fills_its_lines_and_never_starts_one_with_a_comma():
    text = "入选频率为 50%，其他入选较多的有“湿度”（26%）和“温度”（12%）。这次划分可能出于偶然。"
    for width in range(16, 60):
        lines = [line.rstrip() for line in shown(paragraphs([styled(text)]), width).splitlines()]
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert all(width - 14 <= cell_len(line) <= width for line in lines[:-1])
        assert not any(line[0] in "，。”）" for line in lines)
