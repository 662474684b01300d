"""The manual as Zensical builds it, opened from disk."""

import shutil
import subprocess
import sys
import tomllib
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from docs.samples import ROOT
from support import chromium

PAGES = sorted(page.stem for page in (ROOT / "docs").glob("*.md"))
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = tmp_path_factory.mktemp("manual")
    for folder in ("docs", "data"):
        shutil.copytree(ROOT / folder, project / folder)
    shutil.copy(ROOT / "zensical.toml", project)
    command = [sys.executable, "-m", "zensical", "build", "--strict"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return project / "site"


@pytest.fixture
def tab(site):
    """A browser tab in which no script may fail, and nothing may be loaded from outside the site."""
    requests, errors = [], []
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert [url for url in requests if not url.startswith(site.as_uri())] == []
    assert errors == []


def test_every_page_is_in_the_navigation():
    navigation = str(tomllib.loads((ROOT / "zensical.toml").read_text(encoding="utf-8"))["project"]["nav"])
    assert [name for name in PAGES if f"'{name}.md'" not in navigation] == []


def test_every_page_works_from_disk_and_fits_a_phone(site, tab):
    tab.set_viewport_size(PHONE)
    links, places = set(), set()
    for name in PAGES:
        address = (site / f"{name}.html").as_uri()
        tab.goto(address)
        links |= set(tab.evaluate("[...document.links].map(link => link.href)"))
        ids = tab.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
        places |= {(site / f"{name}.html", id) for id in ["", *ids]}
        assert tab.evaluate("[...document.images].filter(image => !image.naturalWidth).length") == 0, name
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
        # GitHub needs a backslash before a bar in a cell's code, and Python-Markdown prints that backslash.
        assert [cell for cell in tab.locator("td, th").all_text_contents() if "\\|" in cell] == [], name
    local = [urlsplit(link) for link in links if link.startswith("file:")]
    targets = {(site / url2pathname(link.path), unquote(link.fragment)) for link in local}
    assert len(targets) > len(PAGES)
    assert targets - places == set()


@pytest.mark.parametrize(("words", "page"), [("Kish", "columns.html"), ("快速入门", "quick-start-zh.html")])
def test_search_works_from_disk(site, tab, words, page):
    tab.goto((site / "index.html").as_uri())
    assert tab.locator("svg.gaintree-diagram").count() == 1
    tab.locator(".md-search__button").click()
    tab.get_by_role("combobox").press_sequentially(words)
    tab.locator(f"ol a[href*='{page}']", has_text=words).first.click()
    tab.wait_for_url(f"**/{page}*")
    assert words in tab.locator("article").inner_text()
