"""HTML in headless Chromium, at laptop and phone sizes. A console message or a request fails a test."""

import io
import re
import shutil
from datetime import date, timedelta

import markdown
import polars as pl
import pytest
from PIL import Image
from support import chromium, table

import gaintree
from gaintree.reporting.explorer import page_data
from gaintree.reporting.index import Entry, index_html
from gaintree.views.gain_table import gain_table
from gaintree.wording.formatting import percent, weight
from gaintree.wording.verdicts import verdict
from gaintree.wording.words import Words

QUICK = {"folds": 0, "resamples": 0}
LAPTOP, PHONE = {"width": 1366, "height": 657}, {"width": 390, "height": 844}
both_sizes = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path):
    path, trouble, contexts = tmp_path / "report.html", [], []

    def open_page(html, size=LAPTOP, at="", **context):
        path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(viewport=size, **context))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri() + at)
        if '<div id="explorer"' in html and context.get("java_script_enabled", True):
            page.wait_for_selector("#panel h3")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def credit():
    """Unpruned, so most of its nodes are in no section of the report."""
    return gaintree.report(table("credit-g"), algorithm="id3", folds=2, resamples=5)


IS_SEEN = """it => {
  const box = it.getBoundingClientRect();
  return it.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
}"""


def in_view(page, selector):
    return page.locator(selector).evaluate(IS_SEEN)


def selected(page):
    return int(page.text_content("#panel h3 .id").removeprefix("#"))


def quick_page(tree, **options):
    return gaintree.report(tree, working="none", **options).html


@both_sizes
def test_the_root_and_its_children_are_in_view_and_a_click_opens_one(visit, credit, size):
    page = visit(credit.html, size, "#tree")
    root = credit.tree.node(0)
    assert page.locator("#tree h2").bounding_box()["y"] < 100
    assert all(in_view(page, f"#outline-{id}") for id in (0, *root.child_ids))
    child = root.children[0]
    page.click(f"#outline-{child.id}")
    assert selected(page) == child.id and page.url.endswith(f"#node-{child.id}")
    assert all(page.is_visible(f"#outline-{id}") for id in child.child_ids)
    page.click(".candidate >> nth=1")
    rows = page.locator(".would-be td.number").all_text_contents()
    assert rows == [weight(branch.rows) for branch in child.ranked[1].branches]


@both_sizes
def test_an_address_and_the_links_of_the_sections_reach_any_node(visit, credit, size):
    last = credit.tree.node(len(credit.tree.record) - 1)
    page = visit(credit.html, size, f"#node-{last.id}")
    assert selected(page) == last.id and in_view(page, "#panel h3")
    assert last.path[0].categories[0] in page.text_content("#panel .path")
    link = page.locator("#splits a[data-node]").first
    link.click()
    assert f"#{selected(page)}" == link.text_content() and in_view(page, "#panel h3")
    page.go_back()
    page.wait_for_selector(f"#outline-{last.id}[aria-selected=true]")
    page.click("#audit-0 .back")
    page.click("#panel .further a")
    assert in_view(page, "#audit-0 h3")


def test_keys_lead_to_every_node_and_to_its_gain_table(visit):
    tree = gaintree.fit(table("lenses"), **QUICK)
    page = visit(quick_page(tree))
    page.focus("#outline")
    for key, node in [
        *[("ArrowRight", 1), ("ArrowLeft", 1), ("ArrowDown", 2), ("ArrowUp", 1)],
        *[("ArrowRight", 1), ("ArrowRight", 3), ("ArrowLeft", 3), ("ArrowLeft", 1)],
    ]:
        page.keyboard.press(key)
        assert selected(page) == node
    assert page.get_attribute("#outline", "aria-activedescendant") == "outline-1"
    assert page.get_by_role("treeitem", name="tear rate = normal", expanded=True, selected=True).count() == 1
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "panel"
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.id") == "outline"


READ_PANELS = """ids => ids.map(id => {
  showPanel(id);
  const texts = (selector, within = byId("panel")) =>
    [...within.querySelectorAll(selector)].map(it => it.textContent);
  const rows = [...document.querySelectorAll(".candidate")].map(row => texts("td:not(.score)", row));
  return [texts(".verdict")[0], rows, texts(".children tbody tr").length];
})"""


def assert_panels_equal_the_audit(page, tree, ids):
    words = Words(tree.lang)
    for id, (said, rows, branches) in zip(ids, page.evaluate(READ_PANELS, ids), strict=True):
        node = tree.node(id)
        assert said == str(verdict(node, words)) and branches == len(node.child_ids)
        parts = ["candidate", "known", "steps", "score", "bar"]
        table_rows = gain_table(node, words, parts).rows if node.candidates else []
        assert rows == [row.cells[:-1] for row in table_rows]


def test_every_split_of_a_huge_tree_has_its_whole_gain_table_in_a_small_file(visit):
    tree = gaintree.fit(table("adult"), algorithm="id3", **QUICK)
    html = gaintree.report(tree).html
    assert len(html.encode()) < 5_000_000 and 'id="left-out"' not in html
    page = visit(html)
    assert page.evaluate("nodes.attribute.filter((it, id) => it >= 0 && record.audits[id]).length") == 5461
    assert_panels_equal_the_audit(page, tree, list(range(0, len(tree.record), 97)))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vote", {"algorithm": "c45", "lang": "zh"}),
        ("penguins", {"target": "body_mass_g"}),
        ("credit-g", {"algorithm": "cart", "prune": "none", "max_depth": 3}),
    ],
)
def test_the_panel_equals_the_audit(visit, name, options):
    tree = gaintree.fit(table(name), **QUICK, **options)
    assert_panels_equal_the_audit(visit(quick_page(tree)), tree, list(range(len(tree.record))))


def test_the_scripts_round_as_python_does(visit, credit):
    values = [0, 0.0004, 0.0625, 0.1235, 0.125, 0.375, 0.9996, 1, 2.675, 1234.005]
    shown = visit(credit.html).evaluate(
        "all => all.map(it => [amount(it), percent(Math.min(it, 1))])", values
    )
    assert shown == [[weight(each), percent(min(each, 1))] for each in values]


def test_a_weight_is_not_called_rows_and_the_positive_class_has_its_rate(visit, save_rows):
    rows = [["a", "w", "y"], *[["p", 0.5, "yes"], ["p", 2, "no"], ["q", 2.5, "no"]] * 4]
    page = visit(quick_page(gaintree.fit(save_rows(rows), weight="w", **QUICK)), at="#node-1")
    facts = [page.locator(f"#panel {tag}").all_text_contents()[:3] for tag in ("dt", "dd")]
    assert dict(zip(*facts, strict=True)) == {"Rows": "8", "Weight": "10", "Weighted rate of yes": "20%"}


def test_search_covers_the_record(visit, credit):
    page, record = visit(credit.html), credit.tree.record

    def found(text):
        page.fill("#search", text)
        return page.locator("#outline [role=treeitem]").evaluate_all("all => all.map(it => +it.dataset.node)")

    assert found("#215") == [215] and selected(page) == 215
    splits = (record.nodes.attribute == record.schema.names.index("personal_status")).nonzero()[0].tolist()
    assert set(found(" PERSONAL_status")[: len(splits)]) == set(splits)
    assert "radio/tv" in credit.tree.node(found("radio/tv")[0]).condition.categories
    assert credit.tree.node(found("bad")[0]).prediction == "bad"
    assert found("nothing like it") == [] and "Nothing" in page.text_content("#found")


def test_search_finds_a_long_name_and_an_attribute_that_never_won(visit, save_rows):
    name = "How satisfied were you with the delivery of your order, all things considered"
    page = visit(
        quick_page(gaintree.fit(save_rows([[name, "loser", "y"], *["ppk", "qpl", "qql"] * 3]), **QUICK))
    )
    for text, remark in ((name, "splits on"), ("loser", "was a candidate")):
        page.fill("#search", text)
        assert remark in page.text_content("#outline [role=treeitem] >> nth=0")


ENTER_ROWS = """rows => rows.map(row => {
  const form = byId("row");
  for (const field of form.elements) {
    const value = row[attributes[field.name].name];
    const known = [...(field.options ?? [])].find(option => option.text === value);
    field.value = value === null ? "" : field.options ? (known?.value ?? "-2") : value;
  }
  form.dispatchEvent(new Event("input"));
  return [byId("prediction").textContent, document.querySelector("#paths .end a")?.hash];
})"""


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vote", {"algorithm": "id3"}),
        ("credit-g", {"algorithm": "cart", "prune": "none", "max_depth": 6}),
        ("credit-g", {"costs": {"bad": 5}}),
        ("penguins", {"algorithm": "c45"}),
        ("penguins", {"target": "body_mass_g"}),
    ],
)
def test_the_row_form_agrees_with_predict(visit, name, options):
    tree = gaintree.fit(table(name), **QUICK, **options)
    frame = pl.read_csv(table(name), infer_schema=False, null_values=["", "?", "NA"]).sample(100, seed=1)
    rows = frame.with_columns(
        pl.col(column).shuffle(seed) for seed, column in enumerate(frame.columns)
    ).to_dicts()
    for at, row in enumerate(rows):
        column = tree.record.schema.attributes[at % len(tree.record.schema.attributes)]
        row[column.name] = None if at % 3 or column.ordered else "never seen"
    predictions, ends = zip(*visit(quick_page(tree)).evaluate(ENTER_ROWS, rows), strict=True)
    if tree.record.schema.is_regression:
        numbers = [float(each.replace(",", "")) for each in predictions]
        assert numbers == pytest.approx(list(tree.predict(rows)), abs=0.5)
    else:
        assert list(predictions) == tree.predict(rows)
    assert list(ends) == [f"#node-{leaf}" for leaf in tree.apply(rows)]


def test_the_row_form_follows_an_imported_trees_own_routes_and_outputs(visit):
    lightgbm = pytest.importorskip("lightgbm")
    frame = pl.read_csv(table("penguins"), null_values=["", "?", "NA"]).drop_nulls("body_mass_g").to_pandas()
    X, y = frame[["species", "bill_depth_mm"]].astype({"species": "category"}), frame["body_mass_g"]
    tree = gaintree.from_lightgbm(lightgbm.LGBMRegressor(n_estimators=2, verbose=-1).fit(X, y), X, y, tree=1)
    rows = [
        {"species": species, "bill_depth_mm": depth}
        for species in ("Adelie", "Gentoo", "never seen", None)
        for depth in ("14", "17.15", "19", None)
    ][:-1]
    predictions, ends = zip(*visit(quick_page(tree)).evaluate(ENTER_ROWS, rows), strict=True)
    assert [float(each) for each in predictions] == pytest.approx(list(tree.predict(rows)), abs=0.5)
    assert list(ends) == [f"#node-{leaf}" for leaf in tree.apply(rows)]


DAYS = [str(date(2024, 1, 1) + timedelta(days=2 * at)) for at in range(4)]


@pytest.mark.parametrize(
    ("cells", "low", "high", "mistyped"),
    [
        (["1", "2", "4", "5"], "３", "3.01", ["3,5", "1e", "4 5", "1e999", "O"]),
        (["1,5 kg", "2,5 kg", "4,5 kg", "5,5 kg"], "3,5", "3,6 kg", ["3.6", "3 g"]),
        (DAYS, "2024-01-04", "2024/1/5", ["2024-02-30", "04/01/2024"]),
        ([f"{day} 06:00" for day in DAYS], "2024-01-04 06:00", "2024-01-04T06:00:01", ["2024-01-04 25:00"]),
        (["08:15", "08:50", "09:10", "23:00"], "08:59", "9:01", ["8:60", "9"]),
        (["1:00:00", "25:00:00", "27:00:00", "90:00:00"], "25:59:59", "26:00:01", ["26 h"]),
    ],
)
def test_the_row_form_reads_each_kind_and_refuses_a_mistyped_value(
    visit, save_rows, cells, low, high, mistyped
):
    rows = [[cell, "ab"[at >= 2]] for at, cell in enumerate(cells)] * 3
    tree = gaintree.fit(save_rows([["x", "y"], *rows]), **QUICK)
    page = visit(quick_page(tree), PHONE)
    page.click("#try summary")
    for text in mistyped:
        page.fill("#row input", text)
        assert page.locator("#prediction").count() == 0 and page.is_visible("#row [aria-invalid=true]")
    for text, label in ((low, "a"), (high, "b")):
        page.fill("#row input", text)
        assert [page.text_content("#prediction")] == [label] == tree.predict([{"x": text}])
    assert page.text_content("#paths .path").startswith("x > ")
    page.click("#paths .end a")
    assert selected(page) == 2 and in_view(page, "#panel h3")


def test_awkward_values_stay_text(visit, awkward):
    path, texts = awkward
    page = visit(gaintree.report(path).html)
    page.click("#try summary")
    assert set(texts[:-1]) <= set(page.locator("td, th").all_text_contents())
    assert all(text in page.text_content("#explorer") + page.text_content("#try") for text in texts)
    assert page.locator("script").count() == 3


def test_a_tree_that_is_too_large_says_what_is_left_out(visit, credit, monkeypatch):
    monkeypatch.setattr(page_data, "MOST_NODES", 30)
    monkeypatch.setattr(page_data, "AUDIT_BYTES", 5_000)
    page = visit(quick_page(credit.tree))
    assert re.search("only the top .* largest nodes", page.text_content("#left-out"))
    assert page.locator("#try").count() == 0
    page.click("#outline-3")
    assert "gaintree audit --node 3" in page.text_content("#panel")


OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll(".scroll:has(> table)")]
  .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.querySelector("table").className)"""


def test_no_table_overflows_a_phone(visit, credit):
    assert visit(credit.html, PHONE).evaluate(OVERFLOWING) == []
    numbers = gaintree.report(table("penguins"), target="body_mass_g", folds=2, resamples=0)
    assert visit(numbers.html, PHONE).evaluate(OVERFLOWING) == []
    entries = [Entry(name="a", link="a.html", summary=each.summary) for each in (credit, numbers)]
    assert visit(index_html(entries), PHONE).evaluate(OVERFLOWING) == []


@both_sizes
def test_every_card_is_painted(visit, credit, size):
    """The screen shows what the same SVG gives as an image, which no style of the page can reach."""
    page = visit(credit.html, size)
    page.add_style_tag(content="body > :not(#tree) { display: none } #overview .scroll { overflow: visible }")
    picture = page.locator("#overview .gaintree-diagram")
    shots = [picture.screenshot()]
    picture.evaluate("""async it => {
      const { width, height } = it.getBoundingClientRect(), image = new Image();
      image.src = "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(it));
      image.style = `display:block;width:${width}px;height:${height}px`;
      await image.decode();
      it.replaceWith(image);
    }""")
    shots.append(page.locator("#overview img").screenshot())
    inline, alone = (Image.open(io.BytesIO(shot)).convert("L").resize((24, 24), Image.BOX) for shot in shots)
    assert min(alone.tobytes()) < 220
    assert max(abs(a - b) for a, b in zip(inline.tobytes(), alone.tobytes(), strict=True)) < 12


def test_it_reads_on_a_dark_phone_without_scripts(visit, credit):
    page = visit(credit.html, PHONE, color_scheme="dark", java_script_enabled=False)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(17, 22, 29)"
    assert page.is_visible("#overview .gaintree-diagram") and page.is_visible("#node-0 .verdict")
    assert not page.is_visible("#explorer") and not page.is_visible("#try")
    assert page.locator("#rules td .class").first.bounding_box()["x"] < PHONE["width"] - 40
    targets = set(re.findall(r'href="#([\w-]+)"', credit.html))
    assert targets <= set(re.findall(r' id="([\w-]+)"', credit.html))


def test_it_works_inside_a_notebooks_frame(visit):
    page = visit('<link rel="icon" href="data:,">' + gaintree.report(table("lenses"))._repr_html_())
    frame = page.frames[1]
    frame.click("#panel .children a >> nth=0")
    assert selected(frame) == 1
    frame.click('nav a[href="#method"]')
    assert in_view(frame, "#method h2") and frame.title() == "Lenses"


def test_an_embedded_diagram_scrolls_on_a_phone_instead_of_shrinking(visit, tmp_path):
    shutil.copy(table("credit-g"), tmp_path / "credit.csv")
    settings = {"gaintree": {"root": str(tmp_path), "cache": False}}
    block = "```gaintree\ntable: credit.csv\ndirection: top-down\ncaption: Credit\n```"
    html = markdown.markdown(block, extensions=["gaintree"], extension_configs=settings)
    page = visit(f'<meta charset="utf-8"><link rel="icon" href="data:,">{html}', PHONE)
    sizes = page.locator("text").evaluate_all(
        "all => all.map(it => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a)"
    )
    assert 7.9 < min(sizes) < 8.1 and page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
