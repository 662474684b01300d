"""What the report says, read from its HTML and Markdown."""

import json
import pickle
import re
import shlex
import subprocess
import sys
from hashlib import sha256
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import markdown
import pytest
from markdown_it import MarkdownIt
from reporting.page_text import plain
from support import table, write

import gaintree
from gaintree import GaintreeError
from gaintree.export.audit_data import audit_json
from gaintree.export.terminal import audit_view, plain_text
from gaintree.reporting.fragments import fragment_css, gains_fragment, rules_fragment
from gaintree.reporting.index import Entry, index_html
from gaintree.wording.words import Words


def text_of(source, **options):
    return plain(gaintree.report(source, **options).html)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "c45"},
        {"algorithm": "c45", "criterion": "gain"},
        {"algorithm": "cart"},
        {"prune": "pre", "max_depth": 3},
        {"prune": "reduced-error", "force": "0=island"},
    ],
)
def test_every_link_leads_somewhere(options, lang, tmp_path):
    report = gaintree.report(table("penguins"), lang=lang, folds=2, resamples=5, **options)
    [path, *pictures] = report.save(tmp_path / "my report.md")
    from_markdown = markdown.markdown(path.read_text(encoding="utf-8"), extensions=["tables"])
    for html in (report.html, from_markdown):
        ids = re.findall(r' id="([^"]+)"', html)
        assert len(ids) == len(set(ids))
        assert {"node-0"} <= set(re.findall(r'<a href="#([^"]+)"', html)) <= set(ids)
    assert {f"my%20report_files/{each.name}" for each in pictures} == set(
        re.findall(r'src="([^"]+)"', from_markdown)
    )
    assert all(ElementTree.parse(each).getroot().tag.endswith("svg") for each in pictures)


def test_tables_and_method_follow_the_settings():
    id3, c45, cart = (text_of(table("lenses"), algorithm=name) for name in ("id3", "c45", "cart"))
    assert "Candidate Conditional entropy Gain" in id3
    assert not re.search("Gini|Split information|Missing values\\.|midpoint|Pruning [A-Z]", id3)
    assert (
        "Gain Split info Gain ratio" in c45
        and "Error-based pruning." in c45
        and "as leaf Errors as subtree" in c45
    )
    assert "Ruled out because its gain is below the average" in c45
    assert "Gini index Fall in Gini" in cart and "Cost-complexity pruning." in cart and "log₂" not in cart


def test_the_opening_counts_only_rows_whose_value_is_known(save_rows):
    rows = [*[["p", "k"]] * 12, *[["q", "l"]] * 6, *[["", "l"]] * 3]
    assert "All 12 rows with a = p have the class k." in text_of(save_rows([["a", "y"], *rows]))


def test_training_accuracy_is_never_alone():
    assert "on training rows" in text_of(table("lenses"))
    unmeasured = text_of(table("lenses"), folds=0)
    assert "on training rows" not in unmeasured and "was not measured" in unmeasured


def test_page_one_prices_a_dictated_split():
    forced = text_of(table("lenses"), force="0=age")
    assert (
        "One split was dictated. --force chose the attribute at #0. Without it, the tree has 9 leaves"
        in forced
    )
    assert "#0 Split on age dictated" in forced


def test_the_confusion_matrix_is_the_studys():
    report = gaintree.report(table("play-tennis"))
    counts = {(true, guess): rows for true, guess, rows in report.tree.study().evaluation.confusion}
    for true, name in enumerate(("no", "yes")):
        row = [counts.get((true, guess), 0) for guess in (0, 1)]
        assert f"{name} {row[0]:g} {row[1]:g} {sum(row):g} " in plain(report.html)


def test_the_data_section_tells_what_was_decided(tmp_path):
    path = tmp_path / "t.csv"
    rows = [f"P{at};{at * 7 % 100},5;{at * 13 % 71 + 4};{'是否'[at % 2]}" for at in range(40)]
    path.write_bytes("\n".join(["编号;密度;月;好瓜", *rows, "P99;1,5;5;"]).encode("gbk"))
    text = text_of(path)
    assert "GB18030, semicolon-separated, with a header" in text
    assert "1 row has no class" in text and "decimal comma" in text
    assert "编号 It identifies rows 40 1.000" in text
    assert f"4 to {max(at * 13 % 71 + 4 for at in range(40))} " in text


def test_only_the_handout_prints_rows_and_never_a_set_aside_column():
    path = table("play-tennis")
    assert "D13" not in text_of(path)
    handout = text_of(path, working="all", ignore="Temperature")
    assert "overcast 3 overcast high weak yes 7 " in handout
    assert "mild" not in handout and "D13" not in handout


def test_a_saved_model_gives_the_same_report(tmp_path):
    tree = gaintree.fit(table("penguins"), algorithm="c45")
    assert gaintree.report(tree.save(tmp_path / "m.json")).html == gaintree.report(tree).html


def test_a_table_in_memory_is_known_by_its_rows():
    tree = gaintree.fit([{"a": a, "y": y} for a, y in ("pk", "pk", "ql", "ql")])
    assert f"SHA-256 of its rows {tree.rows_digest}" in text_of(tree)


def test_the_printed_command_makes_the_same_report(tmp_path):
    path = tmp_path / "my table.csv"
    path.write_bytes(table("lenses").read_bytes())
    options = {"target": "age", "ignore": "tear rate", "min_rows": 2, "header": True, "title": "It's <new>"}
    html = gaintree.report(path, **options).html
    assert sha256(path.read_bytes()).hexdigest() in html
    _, *arguments = shlex.split(unescape(re.search(r"<code>(gaintree report .*?)</code>", html)[1]))
    subprocess.run([Path(sys.executable).with_name("gaintree"), *arguments], cwd=tmp_path, check=True)
    assert (tmp_path / "my table.html").read_text(encoding="utf-8") == html


@pytest.mark.parametrize("dialect", ["python-markdown", "commonmark"])
def test_awkward_values_stay_text_in_markdown(awkward, tmp_path, dialect):
    path, texts = awkward
    source = (
        gaintree.report(path, working="all", author="1. [x](y)").save(tmp_path / "r.md")[0].read_text("utf-8")
    )
    if dialect == "commonmark":
        html = MarkdownIt().enable("table").render(source)
    else:
        html = markdown.markdown(source, extensions=["tables"])
    assert not re.search(r'<(script|em|i|ol)\b|href="[by]"|<code>c<', html)
    cells = {plain(cell) for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", html)}
    assert set(texts) <= cells


def test_notes_are_sanitised_and_only_their_own_pictures_are_read(tmp_path, caplog):
    (folder := tmp_path / "notes").mkdir()
    for place in (folder / "own.svg", tmp_path / "other.svg"):
        place.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    notes = folder / "n.md"
    notes.write_text(
        "# Mine\n**Hi** <script>evil()</script> [x](javascript:evil()) ![a](own.svg) ![b](../other.svg)"
    )
    report = gaintree.report(table("play-tennis"), notes=notes)
    assert "<h3>Mine</h3>" in report.html and "<strong>Hi</strong>" in report.html
    assert "evil" not in report.html and report.html.count('src="data:image/svg') == 1
    assert "other.svg" in caplog.text and report.pdf
    with pytest.raises(GaintreeError, match="is an input"):
        report.save(notes)


def test_style_and_partials_can_be_replaced(tmp_path):
    (tmp_path / "partials").mkdir()
    partial = tmp_path / "partials" / "method.html.j2"
    partial.write_text('<section id="method">Ours: {{ opening.summary.title }}</section>')
    (css := tmp_path / "s.css").write_text("h1 { color: teal } /* </style><b> */")
    html = gaintree.report(
        table("lenses"), templates=tmp_path, css=css, colors="soft=#123456", title="<T>"
    ).html
    assert "Ours: &lt;T&gt;" in html and "color: teal" in html and "</style><b>" not in html
    assert "border-left-color:#123456" in html
    assert "Ours" not in text_of(table("lenses"))
    for broken in ("\n{{ nothing.here }}", "\n{% if %}"):
        partial.write_text(broken)
        with pytest.raises(GaintreeError, match=r"method\.html\.j2, line 2"):
            text_of(table("lenses"), templates=tmp_path)


@pytest.mark.parametrize(
    ("options", "name", "message"),
    [
        ({}, "r.docx", r"\.pdf, \.html or \.md"),
        ({"notes": "absent.md"}, "r.html", "notes: cannot read"),
        ({"css": "absent.css"}, "r.pdf", "css: cannot read"),
        ({"templates": "absent"}, "r.md", "not a folder"),
        ({"font": "No Such Face"}, "r.pdf", "not installed"),
        ({"titel": "x"}, "r.html", "Did you mean 'title'"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, options, name, message):
    with pytest.raises(GaintreeError, match=message):
        gaintree.report(table("play-tennis"), **options).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_index_compares_reports_and_lists_failures():
    summary = pickle.loads(pickle.dumps(gaintree.report(table("lenses")).summary))
    entries = [
        Entry(name="lenses", link="lenses.pdf", summary=summary),
        Entry(name="<b>", reason="It is <empty>."),
    ]
    html = index_html(entries)
    assert 'href="./lenses.pdf"' in html and '<meta name="generator" content="gaintree' in html
    assert "24 4 9 4 tear rate" in plain(html) and "No report for <b>. It is <empty>." in plain(html)


def test_fragments_have_no_ids_and_confined_styles(tmp_path):
    record = gaintree.fit(table("lenses")).record
    gains, rules = gains_fragment(record, 1).html(), rules_fragment(record, "zh").html()
    assert "astigmatic 0.784 0.770" in plain(gains) and "tear rate = reduced none 12" in plain(rules)
    assert "one class" in gains_fragment(gaintree.fit(write(tmp_path, "a,y / p,k / q,k")).record).html()
    assert not re.search(" id=| href=", gains + rules)
    assert all(line.startswith((".gaintree-fragment", "/*")) for line in fragment_css().splitlines())


@pytest.mark.parametrize(
    ("lang", "unseen", "called"), [("en", "unseen|not seen", "validation rows"), ("zh", "未见", "验证集")]
)
def test_rows_that_pruned_the_tree_are_never_called_unseen(lang, unseen, called):
    path, held = table("watermelon-2.0-train"), table("watermelon-2.0-validation")
    tree = gaintree.fit(path, prune="reduced-error", validation=held, test=held, lang=lang, resamples=0)
    terminal = plain_text(audit_view(tree.record, Words(lang), study=tree.study()))
    for text in text_of(tree), terminal:
        assert called in text[:500] and not re.search(unseen, text)


def test_a_tree_below_the_majority_class_is_called_worse():
    text = text_of(table("credit-g"), algorithm="id3", resamples=0)
    assert "right 69.3% of the time (95% interval 66.4% to 72.1%). That is worse than the 70%" in text


def test_id3_with_another_criterion_is_not_called_id3():
    text = text_of(table("lenses"), criterion="gini")
    assert "Multiway splits, Gini index" in text and "ID3" not in text
    assert "The fall in Gini of 0.212 is unlikely to be chance" in text and "information gain" not in text


def test_a_handout_numbers_equal_rows_apart_and_prints_no_names(save_rows):
    rows = [[f"Person {chr(65 + at)}x", "pq"[at % 2], "kl"[at % 2]] for at in range(24)]
    text = text_of(save_rows([["Name", "a", "y"], *rows]), working="all")
    assert "Branch Row a y p 1 p k 3 p k 5 p k " in text and "Person" not in text


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["08:15", "08:50", "09:10", "23:00"], "time of day"),
        (["1:00:00", "25:00:00", "27:00:00", "90:00:00"], "duration"),
    ],
)
def test_times_and_durations_are_printed_as_clock_text(save_rows, cells, kind):
    rows = [[cell, "ab"[at >= 2]] for at, cell in enumerate(cells)] * 3
    tree = gaintree.fit(save_rows([["t", "y"], *rows]), folds=2, resamples=5)
    root, html = tree.node(0), gaintree.report(tree).html
    threshold = tree.audit(node=0).filter("chosen")["threshold_date"].item()
    assert re.fullmatch(r"\d+:\d\d(:\d\d)?", threshold)
    assert json.loads(b"".join(audit_json(tree.record)))["nodes"][0]["split"]["threshold"] == threshold
    assert f"the cut is at {threshold}." in html
    assert re.search(rf"{re.escape(root.column.name)} {kind} \d+ \d+:\d\d(:\d\d)? to \d+:\d\d", plain(html))
    assert f"≤ {threshold} (is {threshold})" in repr(tree.explain({root.column.name: threshold}))
