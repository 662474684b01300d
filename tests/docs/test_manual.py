import re

import pdfplumber
import polars as pl
import pytest
from docs.samples import PAGES, ROOT, excerpt, run_page, samples
from PIL import Image

import gaintree
from gaintree.cli.program import COMMANDS


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page)], ids=lambda page: page.name)
def test_samples_run_and_print_what_the_page_shows(page, tmp_path):
    for sample, printed in run_page(page, tmp_path):
        if sample.shown is not None:
            remedy = f"{page.name}:{sample.shown_at} is out of date. Run: python tests/docs/samples.py"
            assert sample.shown == excerpt(sample.shown, printed), remedy


@pytest.mark.parametrize(
    ("shown", "true"),
    [("abcd", True), ("a⋮d", True), ("⋮bc⋮", True), ("abc", False), ("b⋮", False), ("⋮c", False),
     ("⋮c⋮b⋮", False), ("⋮bx⋮", False), ("ac⋮", False), ("abcd⋮", False)],
)  # fmt: skip
def test_an_excerpt_must_be_true(shown, true):
    assert (excerpt(list(shown), list("abcd")) == list(shown)) == true


def test_a_failure_inside_a_pipe_fails_the_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\ngaintree rules absent.csv | head -1\ntrue\n```\n")
    with pytest.raises(AssertionError, match=r"page\.md:1: status 2"):
        list(run_page(page, tmp_path))


def test_the_picture_of_page_one_is_up_to_date():
    with pdfplumber.open(ROOT / "reports/credit-g.pdf") as report:
        words = report.pages[0].extract_text()
    with Image.open(ROOT / "docs/assets/page-one.png") as picture:
        assert picture.text["Description"] == words, "Run: python scripts/draw_page_one.py"


def test_the_readme_links_to_every_page_and_to_nothing_absent():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    links = re.findall(r'(?:\]\(|src="|href=")(?!https:)([^)"#]+)', readme)
    linked = {ROOT / link for link in links}
    assert [path for path in linked if not path.exists()] == []
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_the_reference_names_every_option():
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    flags = {flag for command in COMMANDS for option in command.params for flag in option.opts}
    assert {flag for flag in flags if flag[:2] == "--" and not re.search(rf"{flag}[` ]", reference)} == set()


def test_the_reference_names_the_whole_api():
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    members = [name for kind in (gaintree.Tree, gaintree.Diagram, gaintree.Report) for name in vars(kind)]
    public = [name for name in (*gaintree.__all__, *members) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", reference)] == []


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_grouped_rows_stand_for_the_table_as_the_manual_says(algorithm):
    columns = ["checking_status", "savings_status", "credit_history", "class"]
    rows = pl.read_csv(ROOT / "data/credit-g.csv", columns=columns)
    whole = gaintree.fit(rows, algorithm=algorithm)
    grouped = gaintree.fit(rows.group_by(columns).len("n"), target="class", weight="n", algorithm=algorithm)
    accuracy = whole.study().evaluation.accuracy
    assert accuracy.low < grouped.study().evaluation.accuracy.value < accuracy.high
    assert grouped.rules() == whole.rules()
