"""The HTML report in headless Chromium. Any console message or request fails a test."""

import shutil
from datetime import date, timedelta

import polars as pl
import pytest
from support import table

import gaintree

QUICK = {"folds": 0, "resamples": 0}


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    path, trouble, contexts = tmp_path / "report.html", [], []

    def open_page(html, **context):
        path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(**context))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def in_view(page, selector):
    return page.locator(selector).evaluate(
        "it => { const box = it.getBoundingClientRect(); return box.top >= 0 && box.top < innerHeight }"
    )


def test_a_click_leads_to_the_audit_and_back(visit):
    page = visit(gaintree.report(table("lenses")).html)
    page.click('.node[data-node="4"]')
    assert in_view(page, "#node-4 h3") and not in_view(page, "#tools")
    assert not page.locator("#node-4 details.working table").is_visible()
    page.click("#node-4 .others > summary")
    page.click("#node-4 details.working summary")
    assert "0.252" in page.inner_text("#node-4 details.working table")
    page.click("#node-4 .back")
    assert in_view(page, "#tools") and page.get_attribute(".node.here", "data-node") == "4"
    page.click('.node[data-node="9"]')
    assert in_view(page, "tr#node-9")


def test_search_zoom_and_pan(visit):
    page = visit(gaintree.report(table("lenses")).html)
    page.fill("#search", "PRESCRIPTION")
    assert page.inner_text("#found") == "1 / 2" and page.locator(".node.match").count() == 2
    page.fill("#search", "#1")
    assert page.get_attribute(".node.match", "data-node") == "1"
    before = page.locator("#canvas svg").bounding_box()["width"]
    for _ in range(4):
        page.click("#zoom-in")
    assert page.locator("#canvas svg").bounding_box()["width"] == pytest.approx(before * 1.3**4, rel=0.01)
    page.hover("#canvas")
    frame, left = page.locator("#canvas").bounding_box(), page.evaluate("canvas.scrollLeft")
    page.mouse.down()
    page.mouse.move(frame["x"] + frame["width"] / 2 - 60, frame["y"] + frame["height"] / 2, steps=3)
    page.mouse.up()
    assert page.evaluate("canvas.scrollLeft") == pytest.approx(left + 60, abs=5) and "#" not in page.url


ENTER_ROWS = """rows => rows.map(row => {
  for (const field of document.getElementById("row").elements) {
    const value = row[field.parentNode.firstChild.textContent.trim()];
    const known = [...(field.options ?? [])].find(option => option.text === value);
    field.value = value === null ? "" : field.options ? (known?.value ?? "-2") : value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return document.getElementById("prediction").textContent;
})"""


@pytest.mark.parametrize(
    ("name", "options"),
    [("vote", {}), ("credit-g", {"algorithm": "cart", "prune": "none"}), ("penguins", {"algorithm": "c45"})],
)
def test_the_row_form_agrees_with_predict(visit, name, options):
    tree = gaintree.fit(table(name), **QUICK, **options)
    frame = pl.read_csv(table(name), infer_schema=False, null_values=["", "?", "NA"]).sample(60, seed=1)
    rows = frame.with_columns(
        pl.col(column).shuffle(seed) for seed, column in enumerate(frame.columns)
    ).to_dicts()
    for at, row in enumerate(rows):
        column = tree.record.schema.attributes[at % len(tree.record.schema.attributes)]
        row[column.name] = None if at % 3 or column.ordered else "never seen"
    page = visit(gaintree.report(tree, working="none").html)
    assert page.evaluate(ENTER_ROWS, rows) == tree.predict(rows)


def test_the_row_form_lights_the_path_and_reads_dates(visit, save_rows):
    days = [str(date(2024, 1, 1) + timedelta(days=2 * (at // 2))) for at in range(12)]
    tree = gaintree.fit(
        save_rows([["day", "y"], *([day, "ab"[at >= 6]] for at, day in enumerate(days))]), **QUICK
    )
    page = visit(gaintree.report(tree).html)
    page.click("#try summary")
    for day, leaf in (("2024-01-06", "1"), ("2024-01-07", "2")):
        page.fill("#row input", day)
        assert [page.inner_text("#prediction")] == tree.predict([{"day": day}])
        assert page.locator(".node.lit").evaluate_all("all => all.map(it => it.dataset.node)") == ["0", leaf]


@pytest.mark.parametrize(
    ("cells", "typed"),
    [
        (["08:15", "08:50", "09:10", "23:00"], ["08:59", "09:01"]),
        (["1:00:00", "25:00:00", "27:00:00", "90:00:00"], ["25:59:59", "26:00:01"]),
    ],
)
def test_the_row_form_reads_times_and_durations(visit, save_rows, cells, typed):
    rows = [[cell, "ab"[at >= 2]] for at, cell in enumerate(cells)] * 3
    page = visit(gaintree.report(save_rows([["t", "y"], *rows]), **QUICK).html)
    page.click("#try summary")
    for text, label in zip(typed, "ab", strict=True):
        page.fill("#row input", text)
        assert page.inner_text("#prediction") == label


def test_awkward_values_stay_text(visit, awkward):
    path, texts = awkward
    page = visit(gaintree.report(path).html)
    assert set(texts) <= set(page.locator("td, th").all_text_contents())
    assert page.locator("script").count() == 2 and page.is_visible("#tools")


def test_it_reads_on_a_dark_phone_without_scripts(visit):
    html = gaintree.report(table("credit-g"), folds=2, resamples=5).html
    page = visit(html, viewport={"width": 375, "height": 700}, color_scheme="dark", java_script_enabled=False)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(17, 22, 29)"
    assert page.is_visible("#canvas svg") and not page.is_visible("#tools") and not page.is_visible("#try")


def test_a_huge_tree_gives_a_small_page_where_every_box_has_an_audit(visit):
    html = gaintree.report(table("adult"), **QUICK).html
    assert len(html) < 3_000_000
    page = visit(html)
    assert page.evaluate("boxes.length") > 100
    assert (
        page.evaluate("boxes.filter(box => !document.getElementById('node-' + box.dataset.node)).length") == 0
    )


def test_it_works_inside_a_notebooks_frame(visit):
    page = visit('<link rel="icon" href="data:,">' + gaintree.report(table("lenses"))._repr_html_())
    frame = page.frames[1]
    frame.wait_for_selector("#canvas svg[style*=px]")
    assert frame.evaluate("canvas.scrollTop") == 0
    frame.click('nav a[href="#method"]')
    assert in_view(frame, "#method") and frame.title() == "Lenses"
