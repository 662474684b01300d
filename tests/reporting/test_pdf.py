import re
from itertools import product

import pytest
from reporting.pdfs import Pdf
from support import table, write

import gaintree
from gaintree.export.csv import csv_bytes
from gaintree.reporting.pdf import client
from gaintree.reporting.pdf.jobs import Job

QUICK = {"folds": 2, "resamples": 10}


def pdf_of(source, **options):
    return Pdf(gaintree.report(source, **options).pdf)


@pytest.mark.parametrize(
    ("name", "options", "most_pages"),
    [
        ("lenses", {}, 4),
        ("watermelon-2.0a", {"lang": "zh"}, 6),
        ("watermelon-3.0", {}, 4),
        ("penguins", {"algorithm": "c45", "paper": "letter"}, 11),
        ("titanic", QUICK, 20),
        ("credit-g", QUICK, 20),
        ("soybean.arff", QUICK, 20),
        ("letter", QUICK, 20),
        ("adult", QUICK, 20),
    ],
)
def test_pages_are_well_set_and_their_numbers_are_the_records(name, options, most_pages):
    report = gaintree.report(table(name), **options)
    pdf, tree = Pdf(report.pdf), report.tree
    assert 3 <= len(pdf.pages) <= most_pages
    assert round(pdf.pages[0].width) == (612 if "paper" in options else 595)
    pdf.check_typesetting()

    evaluation = tree.study().evaluation
    assert f"{100 * evaluation.accuracy.low:.1f}%" in pdf.text
    for share in (evaluation.accuracy.value, evaluation.baseline):
        assert f"{round(100 * share, 1):g}%" in pdf.texts[0]
    headings = [re.match(r"#(\d+) (?:Split on|按)", title) for title in pdf.bookmarks]
    ids = [int(heading[1]) for heading in headings if heading]
    assert len(ids) >= min(tree.record.split_count, 12)
    for node in map(tree.node, ids):
        section = re.split(rf"#{node.id} (?:Split on|按)", pdf.text)[1]
        section = re.split(r"#\d+ (?:Split on|按)|The next splits", section)[0]
        printed = set(re.findall(r"-?\d\.\d+", section))
        for candidate in node.ranked[:30]:
            assert printed & {f"{candidate.score:z.{places}f}" for places in range(3, 8)}, candidate.name


@pytest.mark.parametrize(
    ("name", "options"), [("credit-g", {"costs": "bad=5"}), ("penguins", {}), ("vote", {"algorithm": "c45"})]
)
def test_a_splits_table_and_its_arithmetic_share_a_page(name, options):
    pdf = pdf_of(table(name), **options, **QUICK)
    counts = [
        [len(re.findall(part, text)) for part in (r"#\d+ Split on", "\nCandidate ", "\nGain = ")]
        for text in pdf.texts
    ]
    assert sum(headings for headings, *_ in counts) >= 5
    assert all(len(set(page)) == 1 for page in counts), counts


def test_lenses_gives_the_published_figures_answer_first():
    pdf = pdf_of(table("lenses"))
    assert "tear rate tells most about lenses: it removes 0.549 of 1.326 bits" in pdf.text[:200]
    for row in ("tear rate 0.777 0.549", "astigmatic 0.949 0.377", "prescription 1.287 0.040"):
        assert row in pdf.text
    assert "−4/24 log₂(4/24) − 15/24 log₂(15/24) − 5/24 log₂(5/24) = 1.326" in pdf.text
    assert "#14" in pdf.texts[0], "the whole tree is on page one"


@pytest.mark.parametrize(
    ("name", "options", "page", "empty_branches"),
    [
        ("watermelon-2.0", {}, 0, 1),
        ("watermelon-2.0", {"paper": "letter"}, 0, 1),
        ("watermelon-2.0a", {}, 1, 2),
        ("watermelon-2.0a", {"lang": "zh", "paper": "letter"}, 1, 2),
    ],
)
def test_a_textbooks_tree_is_one_figure_and_no_finding_is_lost(name, options, page, empty_branches):
    report = gaintree.report(table(name), **options)
    pdf = Pdf(report.pdf)
    pdf.check_typesetting()
    figure = max(re.split("(?m)^(?:The tree|决策树)\n", pdf.texts[page])[1:], key=len)
    figure = re.split("How each split was chosen|划分选择", figure)[0]
    assert sorted(map(int, re.findall(r"#(\d+)", figure))) == list(range(len(report.tree.record)))
    assert len(re.findall("no rows|无样本", figure)) == empty_branches
    assert sum(title in ("The rules", "规则") for title in pdf.bookmarks) == 1
    assert len(re.findall("Splits on very few rows|部分划分所依据的样本很少", pdf.text)) == 1


def test_a_line_whose_last_space_overflows_is_still_filled():
    lines = (f'<p style="width:{width}pt">one two three four <b>five</b></p>' for width in range(70, 130))
    text = Pdf(client.run(Job("".join(lines), "")).pdf).texts
    assert "one two three\nfour" in text[0]
    assert "one" not in "\n".join(text).splitlines()


def test_a_handout_works_out_a_nodes_entropy_once():
    report = gaintree.report(table("lenses"), working="all")
    assert Pdf(report.pdf).text.count("Entropy of the node") == report.tree.record.split_count


def test_a_threshold_charts_axis_ends_at_the_greatest_value(save_rows):
    rows = [[value, "ab"[value > 50_000]] for value in (0, 7, 40_000, 60_000, 99_999)]
    words = pdf_of(save_rows([["x", "y"], *rows]), **QUICK).text.split("Gain 0.971")[1].split()
    assert words[:3] == ["50000", "0", "99999"]


def test_a_long_report_has_contents_links_tags_and_the_audit():
    report = gaintree.report(table("credit-g"), algorithm="id3", author="A. Reader", **QUICK)
    pdf = Pdf(report.pdf)
    for section in ("How each split was chosen", "The rules", "Method", "To make this again"):
        page = int(re.search(rf"(\d+) {section}", pdf.texts[0])[1])
        assert section in pdf.texts[page - 1].splitlines()
        assert section in pdf.bookmarks
    assert all("Credit-g" in text for text in pdf.texts)
    assert sum(len(page.annots) for page in pdf.pages) > 100
    assert pdf.attachment == csv_bytes(report.tree.audit())
    assert re.search(r"\d+ smaller splits are left out", pdf.text)
    assert pdf.document.metadata["Author"] == "A. Reader"
    assert all(re.match(r"[A-Z]{6}\+", each["fontname"]) for each in pdf.pages[0].chars)

    figures, waiting = [], list(pdf.document.structure_tree)
    while waiting:
        waiting += (element := waiting.pop()).get("children", [])
        figures += [element] * (element["type"] == "Figure")
    assert len(figures) > 20 and all(figure["alt_text"] for figure in figures)


def test_awkward_values_stay_text(awkward):
    path, texts = awkward
    text = pdf_of(path, working="all").text
    assert [each for each in texts if each not in text] == []


def test_long_names_and_twelve_classes_stay_inside_the_margins(save_rows):
    names = [f"A rather long class name, number {at} of twelve" for at in range(12)]
    rows = [[f"value {at % 6} of the long column", "pq"[at // 6 % 2], names[at % 12]] for at in range(60)]
    pdf = pdf_of(save_rows([["c" * 80, "other", "class"], *rows]))
    pdf.check_typesetting()
    assert all(name in pdf.text for name in names)


def test_six_wide_classes_do_not_push_the_confusion_matrix_off_the_page(save_rows):
    rows = [[at % 9, f"classname_number{at % 6}"] for at in range(90)]
    pdf_of(save_rows([["a", "y"], *rows]), max_depth=1, **QUICK).check_typesetting()


def test_parity_is_drawn_in_legible_parts(save_rows):
    rows = [[*("yn"[bit] for bit in bits), "eo"[sum(bits) % 2]] for bits in product((0, 1), repeat=6)]
    pdf = pdf_of(save_rows([[*"abcdef", "class"], *rows]), **QUICK)
    pdf.check_typesetting()
    subtrees = [re.fullmatch(r"#(\d+) The \d+ leaves under [a-f] = [yn]", title) for title in pdf.bookmarks]
    ids = [int(each[1]) for each in subtrees if each]
    assert len(ids) >= 2 and ids == sorted(ids)
    assert "by itself tells nothing" in pdf.text


def test_hebrew_and_arabic_run_right_to_left_in_the_figure(tmp_path):
    page = pdf_of(write(tmp_path, "a,y / שלום,p / שלום,p / حمل,q / حمل,q / 中文,r / 中文,r")).pages[0]
    top = page.search("The tree")[0]["bottom"]
    figure = page.crop((0, top, page.width, page.search("How each split was chosen")[0]["top"])).chars
    for word in ("שלום", "حمل"):
        from_the_right = sorted(
            (each for each in figure if each["text"] in word), key=lambda each: -each["x0"]
        )
        assert "".join(each["text"] for each in from_the_right) == word
    assert {"SC" in each["fontname"] for each in figure if each["text"] in ("中", "文")} == {True}


def test_a_character_with_no_font_is_named_and_does_not_stop_the_report(tmp_path, caplog):
    assert pdf_of(write(tmp_path, "a,y / \U00031348,p / b,q")).pages
    assert "No installed font has \U00031348 (U+31348)" in caplog.text


def test_one_leaf_is_a_whole_report(tmp_path):
    pdf = pdf_of(write(tmp_path, "a,y / p,k / q,k / r,k"))
    pdf.check_typesetting()
    assert "single leaf" in pdf.text and "-0.0" not in pdf.text
    assert pdf.bookmarks[1:] == [
        "The tree",
        "The rules",
        "How good the tree is",
        "Data",
        "Method",
        "To make this again",
    ]


def test_a_very_deep_tree_is_reported_and_full_is_refused(save_rows):
    rows = [[at + 0.5, "ab"[at % 2]] for at in range(3000)]
    tree = gaintree.fit(save_rows([["x", "y"], *rows]), algorithm="id3", folds=0, resamples=0)
    pdf = pdf_of(tree)
    assert "2,999" in pdf.texts[0] and len(pdf.pages) <= 15
    with pytest.raises(gaintree.GaintreeError, match=r"at most 500 splits.*2,999"):
        pdf_of(tree, full=True)


def test_full_prints_every_split():
    report = gaintree.report(table("penguins"), full=True, **QUICK)
    assert sum("Split on" in title for title in Pdf(report.pdf).bookmarks) == report.tree.record.split_count


@pytest.mark.parametrize(
    "long", ["x" * 3000, "long name " * 300, "长<" * 1500], ids=["word", "words", "chinese"]
)
def test_names_of_three_thousand_characters_are_cut(save_rows, long):
    rows = [[f"{long}{at % 3}", at % 4, f"{at % 3 // 2}{long}z"] for at in range(24)]
    pdf = pdf_of(save_rows([[f"a{long}a", f"b{long}b", f"y{long}y"], *rows]), **QUICK)
    assert len(pdf.pages) <= 5 and long[:400] not in pdf.text
