"""The report on a real table: its groups, its evaluation, and its test table."""

import re
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from reporting.page_text import plain
from reporting.pdfs import Pdf
from sklearn.ensemble import GradientBoostingRegressor
from support import table

import gaintree
from gaintree.views.groups import choose_groups
from gaintree.views.outcomes import Outcome, main_outcome
from gaintree.wording.import_text import import_sentences
from gaintree.wording.words import Words

QUICK = {"folds": 3, "resamples": 5}
MODELS = sorted((Path(__file__).parents[1] / "api" / "models").glob("version-1-*.json"))


def counted(groups):
    """A table from {(a, b): (rows with yes, rows with no)}."""
    rows = [
        (*key, label)
        for key, counts in groups.items()
        for label, count in zip(("yes", "no"), counts, strict=True)
        for _ in range(count)
    ]
    return pl.DataFrame(rows, ["a", "b", "y"], orient="row")


CAMPAIGN = counted(
    {
        ("p", "u"): (45, 55),
        ("p", "v"): (30, 120),
        ("p", "w"): (3, 0),
        ("q", "u"): (10, 490),
        ("q", "v"): (12, 235),
    }
)


def text_of(source, **options):
    return plain(gaintree.report(source, **options).html)


def opening(text):
    return text.split("How good the tree is")[0]


def test_page_one_gives_each_group_its_rate_interval_lift_and_share():
    text = opening(text_of(CAMPAIGN, algorithm="id3", **QUICK))
    assert "Of the 1,000 rows, 10% have y = yes." in text
    assert "They hold 25% of the rows, but 75% of those with yes." in text
    assert "a = p and b = u 100 45 45.0% 36–55% 4.5× 45.0%" in text
    assert "a = p and b = v 150 30 20.0% 14–27% 2.0× 30.0%" in text
    assert "These 2 groups together 250 75 30.0%" in text
    assert "b = w" not in text, "three rows are no group"
    assert "These rates flatter the tree" in text and "entropy" not in text


def test_a_tree_that_ranks_well_is_not_judged_by_its_accuracy():
    report = gaintree.report(CAMPAIGN, max_depth=1, **QUICK)
    evaluation, text = report.tree.study().evaluation, plain(report.html)
    assert evaluation.accuracy.value == evaluation.baseline
    assert f"(AUC {evaluation.auc:.2f})" in opening(text) and "the same as" not in opening(text)
    assert f"AUC {evaluation.auc:.3f} 0.500" in text and "Balanced accuracy 50.0% 50.0%" in text
    assert "Gains chart" in report.html and "Calibration chart" in report.html


@pytest.mark.parametrize("seed", range(8))
def test_groups_share_no_rows_and_hide_no_large_difference(seed):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 3, (3000, 3))
    rates = random.random((3, 3, 3)) ** 3
    frame = pl.DataFrame(cells.astype(str), ["a", "b", "c"]).with_columns(
        y=random.random(3000) < rates[*cells.T]
    )
    tree = gaintree.fit(frame, categorical="a,b,c")
    outcome = main_outcome(tree.record)
    groups = [tree.node(id) for id in choose_groups(outcome, 1, 5)]
    assert groups
    for group in groups:
        assert group.rows >= 10 and outcome.values[group.id] > outcome.values[0]
        assert [other.id for other in groups if other.id in group.lineage] == [group.id]
        assert all(abs(outcome.values[child] - outcome.values[group.id]) < 0.2 for child in group.child_ids)


def test_each_class_has_the_group_that_marks_it():
    text = opening(text_of(table("penguins"), **QUICK))
    assert re.search(r"Gentoo #\d+ flipper_length_mm > 206.5 and island = Biscoe 122 100%", text)
    assert re.search(r"Adelie #\d+ flipper", text) and re.search(r"Chinstrap #\d+ flipper", text)


def test_costs_are_set_beside_the_cheapest_constant():
    report = gaintree.report(table("credit-g"), costs="bad=5", **QUICK)
    text = plain(report.html)
    cost = report.tree.study().evaluation.cost
    assert f"costs {cost:.3f} per row, against 0.700 for always saying bad." in opening(text)
    assert "predicts bad wherever its rate is above 16.7%" in opening(text)
    assert "Always saying good 1 70.0%" in text and "--algorithm id3 gives the whole tree" in opening(text)


def test_rules_that_tell_most_come_first():
    rules = text_of(CAMPAIGN, algorithm="id3", **QUICK).split("Rules with a high rate")[1]
    order = re.findall(r"a = (\w) and b = (\w)", rules)[:5]
    assert ["".join(each) for each in order] == ["pu", "pw", "pv", "qu", "qv"]


def test_a_saved_model_is_compared_with_a_test_table(tmp_path):
    model = gaintree.fit(CAMPAIGN, algorithm="id3", **QUICK).save(tmp_path / "m.json")
    later = counted({("p", "u"): (30, 70), ("p", "v"): (10, 40), ("q", "u"): (1, 29), ("r", "u"): (5, 15)})
    psi = gaintree.load(model).evaluate(later).psi
    text = text_of(model, test=later, by="b")
    assert "a = p and b = u 100 45 45.0% 36–55% 4.5× 45.0% 100 30.0%" in opening(text)
    assert f"(PSI) is {psi:.3f}" in opening(text) and "Some rows have a value of a that" in opening(text)
    assert "a = p and b = u no 100 10.0% 50.0% 45.0% 30.0%" in text
    assert "a is anything else no 20 0.0% 10.0% – 25.0%" in text
    assert re.search(r"By b .* u 150 76.0% .* v 50 80.0% ", text)


def test_training_rows_are_not_called_unseen():
    text = text_of(CAMPAIGN, test=CAMPAIGN, resamples=0)
    assert "On the rows that it was grown on" in text and not re.search("unseen|not seen|Test rate", text)


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_a_model_of_format_1_is_reported_with_a_command_that_grows_it(model):
    html = gaintree.report(model).html
    command = shlex.split(unescape(re.search(r"<code>(gaintree report .*?)</code>", html)[1]))
    assert {"--algorithm", "--criterion", "--prune", "--max-depth", "--min-rows", "MODEL.json"} & set(command)
    assert "AUC" not in plain(html)


def test_a_regression_report_names_the_highest_and_lowest_groups(tmp_path):
    report = gaintree.report(table("penguins"), target="body_mass_g", **QUICK)
    record, evaluation, text = report.tree.record, report.tree.study().evaluation, plain(report.html)
    means = record.means[record.nodes.attribute < 0]
    assert "body_mass_g averages 4,202." in text
    assert f"highest, at {means.max():,.0f}, where species = Gentoo and sex = male" in text
    assert f"lowest, at {means.min():,.0f}, where species ∈ {{Adelie, Chinstrap}} and sex = female" in text
    assert (
        f"unseen rows {record.leaf_count} {evaluation.rmse:.0f} {evaluation.mae:.0f} {evaluation.r2:.3f}"
        in text
    )
    assert "Always predicting the mean 1 801 676" in text
    assert not re.search(
        r"\b(class|classes|entropy|accuracy)\b", text.replace("values are classes", ""), re.I
    )
    page, *pictures = report.save(tmp_path / "r.md")
    assert "prediction.svg" in {each.name for each in pictures} and "4,202" in page.read_text("utf-8")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_regression_pdf_is_well_set(lang):
    pdf = Pdf(gaintree.report(table("penguins"), target="body_mass_g", lang=lang, **QUICK).pdf)
    pdf.check_typesetting()
    assert all(each in pdf.texts[0] for each in ("4,202", "RMSE", "MAE", "R²"))


def test_close_means_of_a_large_target_are_told_apart():
    x = np.arange(200)
    frame = pl.DataFrame({"x": x % 2, "y": 1e9 + x % 2 * 0.02 + x * 1e-6})
    tree = gaintree.fit(frame, numeric="y", max_depth=1, **QUICK)
    assert len(choose_groups(Outcome(tree.record, None), 1, 3)) == 1
    text = text_of(tree)
    assert "highest, at 1,000,000,000.0201," in text and "lowest, at 1,000,000,000.0001," in text


def test_an_imported_regression_tree_says_on_page_one_where_it_came_from():
    x = pl.DataFrame({"x": np.arange(200.0), "z": np.arange(200.0) % 7}).to_pandas()
    model = GradientBoostingRegressor(n_estimators=2, random_state=0).fit(x, x["x"] ** 2)
    tree = gaintree.from_sklearn(model, x, x["x"] ** 2, tree=1)
    notes = [str(each) for each in import_sentences(tree.record, Words())]
    first_page = text_of(tree).split("How each split was chosen")[0]
    assert notes and all(note in first_page for note in notes) and "was not measured" in first_page


def test_a_small_leaf_with_a_higher_mean_is_not_passed_over_in_silence():
    frame = pl.DataFrame({"x": np.arange(300), "y": [0.5] * 150 + [10.5] * 148 + [99.5] * 2})
    text = text_of(frame, numeric="y", keep="x", prune="none", **QUICK)
    assert "Leaves with very few rows are left out here. The mean is highest, at 10.50," in text
