"""Real MkDocs, Zensical and Sphinx projects, built by their own commands."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import write

PAGE = """\
---
title: Trees
---

```gaintree
table: data/lenses.csv
```

!!! note

    ```gaintree
    table: beside.csv
    ```
"""
DOCUMENT = """\
Trees
=====

.. gaintree:: /data/lenses.csv
   :caption: The *lenses*
   :name: lenses

.. note::

   .. gaintree:: data/credit-g.csv
      :depth: 1
      :full:
      :force: 0=duration
              1=housing

.. gaintree:: data/credit-g.csv
   :show: gains
   :caption: The *rivals*
   :name: rivals

.. gaintree:: data/lenses.csv
   :show: working

.. gaintree:: data/credit-g.csv
   :show: rules
   :force: 0=duration
   :max-depth: 1

See :ref:`lenses` and :numref:`rivals`.
"""


def run(*command):
    return subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True, timeout=120)


def ok(result):
    assert result.returncode == 0, result.stdout + result.stderr


def change_lenses(project):
    table = project / "data/lenses.csv"
    table.write_text(table.read_text().replace("reduced", "diminished"))


def assert_two_diagrams(page):
    html = page.read_text(encoding="utf-8")
    assert html.count('class="gaintree-diagram') == 2
    ids = re.findall(r' id="([^"]*)"', html)
    assert len(ids) == len(set(ids))
    return html


@pytest.fixture
def site(project):
    (project / "docs/guide").mkdir(parents=True)
    (project / "docs/index.md").write_text("# Home\n")
    (project / "docs/guide/trees.md").write_text(PAGE)
    write(project / "docs/guide", "a,b / x,p / x,p / y,q", "beside.csv")
    (project / "mkdocs.yml").write_text("site_name: Test\nmarkdown_extensions: [admonition, gaintree]\n")
    return project


def test_mkdocs_builds_from_any_folder(site, monkeypatch):
    monkeypatch.chdir(site.parent)
    ok(run("mkdocs", "build", "--strict", "-f", "project/mkdocs.yml"))
    assert "reduced" in assert_two_diagrams(site / "site/guide/trees/index.html")


def test_mkdocs_fails_naming_the_page(site):
    (site / "docs/guide/beside.csv").unlink()
    result = run("mkdocs", "build")
    assert result.returncode == 1
    assert "guide/trees.md, gaintree block 2: There is no file beside.csv" in result.stderr
    assert "Traceback" not in result.stderr


def test_zensical_never_keeps_a_stale_tree(site):
    refused = run("zensical", "build")
    assert refused.returncode != 0
    assert re.search(r'guide/trees.md, gaintree block 1: .*Add "data" to the list `watch`', refused.stderr)
    with (site / "mkdocs.yml").open("a") as config:
        config.write("watch: [data, docs/guide/beside.csv]\n")
    ok(run("zensical", "build"))
    change_lenses(site)
    ok(run("zensical", "build"))
    assert "diminished" in assert_two_diagrams(site / "site/guide/trees/index.html")


@pytest.fixture
def book(project):
    (project / "conf.py").write_text(
        'project = "book"\nnumfig = True\nextensions = ["gaintree.embed.sphinx"]\n'
    )
    (project / "index.rst").write_text(DOCUMENT)
    return project


def sphinx(builder, *more):
    return run("sphinx", "-q", "-b", builder, "-d", "_build/doctrees", ".", f"_build/{builder}", *more)


def test_sphinx_html_follows_its_table(book):
    ok(sphinx("html", "-W"))
    html = assert_two_diagrams(book / "_build/html/index.html")
    assert html.count('class="gaintree-fragment"') == 3
    assert html.count(".gaintree-fragment {") == 1
    assert "The <em>lenses</em>" in html and "The <em>rivals</em>" in html
    assert html.count("Table 1") == 2
    change_lenses(book)
    ok(sphinx("html", "-W"))
    assert "diminished" in assert_two_diagrams(book / "_build/html/index.html")


def test_sphinx_latex_and_text_share_the_doctree(book):
    ok(sphinx("text", "-W"))
    assert "tear" in (book / "_build/text/index.txt").read_text(encoding="utf-8")
    ok(sphinx("latex", "-W"))
    tex = (book / "_build/latex/book.tex").read_text(encoding="utf-8")
    figures = re.findall(r"\\sphinxincludegraphics\{\{(.*?)\}\.pdf\}", tex)
    assert [(book / f"_build/latex/{name}.pdf").read_bytes()[:4] for name in figures] == [b"%PDF"] * 2
    assert r"checking\_status" in tex
    assert r"\leq" in tex
    assert not set(tex) & set("≤₂−Σ√→")
    assert re.search(r"\\begin\{longtable\}.*\n.*\n\\caption\{The .*rivals.*\\label\{.*index:rivals", tex)
    assert tex.count(r"\begin{figure}") == 1


def test_sphinx_fails_until_every_fault_is_mended(book):
    write(book.parent, "a,b / x,p / x,p / y,q")
    outside = "T\n=\n\n.. gaintree:: ../table.csv\n\n"
    (book / "index.rst").write_text(outside + ".. gaintree:: data/lenses.csv\n   :dept: 1\n")
    for _ in range(2):
        result = sphinx("html")
        assert result.returncode == 1
        assert "index.rst:4: ERROR: gaintree: ../table.csv leads outside" in result.stderr
        assert (
            "index.rst:6: ERROR: gaintree: There is no option 'dept'. Did you mean 'depth'?" in result.stderr
        )
    (book / "index.rst").write_text(outside)
    ok(sphinx("html", "-W", "-D", "gaintree_allow=.."))


def test_sphinx_epub_is_well_formed(book):
    ok(sphinx("epub"))
    page = ElementTree.parse(book / "_build/epub/index.xhtml")
    assert len(page.findall(".//{http://www.w3.org/2000/svg}svg")) == 2
    assert len(page.findall(".//{http://www.w3.org/1999/xhtml}table")) == 3


@pytest.mark.parametrize(
    "option",
    [":ignore: [tear rate, age]", "---\nignore: [tear rate, 'age']\n---", ":ignore: tear rate, age"],
)
def test_myst_takes_a_list(project, option):
    (project / "conf.py").write_text(
        'extensions = ["myst_parser", "gaintree.embed.sphinx"]\ninclude_patterns = ["*.md"]'
    )
    (project / "index.md").write_text(f"# Trees\n\n```{{gaintree}} data/lenses.csv\n{option}\n```\n")
    built = sphinx("html", "-W")
    ok(built)
    assert "--target" in built.stderr
    html = (project / "_build/html/index.html").read_text("utf-8")
    assert ("astigmatic" in html, "tear rate" in html, "young" in html) == (True, False, False)
