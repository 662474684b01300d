import re
import subprocess
import sys

import polars as pl
import pytest
from docs.samples import PAGES, ROOT, excerpt, run_page, samples

import gaintree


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


def test_the_site_builds_with_its_own_diagrams(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert 'class="gaintree-diagram' in (tmp_path / "index.html").read_text(encoding="utf-8")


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
