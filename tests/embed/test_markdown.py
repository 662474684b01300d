import re
from html import unescape
from textwrap import indent

import markdown
import pytest
from support import write

import gaintree
from gaintree import GaintreeError

LENSES = "table: data/lenses.csv"
FENCES = {
    "none": {},
    "fenced_code": {"fenced_code": {}},
    "superfences": {"pymdownx.superfences": {}},
    "tabs kept": {"pymdownx.superfences": {"preserve_tabs": True}},
}
CONTAINERS = [
    "admonition",
    "def_list",
    "footnotes",
    "md_in_html",
    "pymdownx.tabbed",
    "pymdownx.blocks.details",
]


def block(*lines):
    return "\n".join(["```gaintree", *lines, "```"])


def convert(text, others=None, **settings):
    configs = {"gaintree": settings, **(others or {})}
    return markdown.markdown(text, extensions=[*CONTAINERS, *configs], extension_configs=configs)


def words(html):
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL))


def test_a_block_is_the_diagram_that_the_api_draws(project):
    html = convert(block("table: data/vote.csv", "algorithm: c45", "max-depth: 2", "theme: auto"))
    assert (
        gaintree.diagram("data/vote.csv", algorithm="c45", max_depth=2, theme="auto").svg.removesuffix(
            "</svg>\n"
        )
        in html
    )


def test_working_shows_the_arithmetic_of_the_winner_or_of_another_candidate(project):
    winner = words(convert(block(LENSES, "show: working", "node: 1")))
    assert "astigmatic" in winner and "log₂" in winner and "0.770" in winner
    other = words(convert(block(LENSES, "show: working", "attribute: age")))
    assert "presbyopic" in other and "0.039" in other


def test_a_block_takes_costs_a_positive_class_a_limit_on_leaves_and_a_style(project):
    def rules(*lines):
        return convert(block(LENSES, "show: rules", *lines))

    assert rules("max-leaves: 3").count("<tr") == 1 + 3
    stump = "max-depth: 0"
    assert ">none<" in rules(stump) and ">hard<" in rules(stump, "costs: {hard: 9}")
    assert "100% soft" in words(convert(block(LENSES, "style: rates", "positive: soft")))


@pytest.mark.parametrize("show", ["diagram", "gains", "working", "rules"])
def test_a_block_shows_a_regression_tree(project, show):
    write(project, "dose,size / a,1.5 / a,2.5 / b,7.25 / b,8.25")
    options = "numeric: size", "prune: none", "min-rows: 1", f"show: {show}"
    fall_in_variance, mean = "8.266", "7.75"
    html = convert(block("table: table.csv", *options))
    assert (fall_in_variance if show == "gains" else mean) in words(html)


def test_gains_and_rules_share_one_style_sheet(project):
    html = convert("\n\n".join(block(LENSES, f"show: {show}") for show in ("gains", "rules")))
    assert html.count("<style>") == 1
    assert html.count("<table") == 2
    assert "0.549" in html
    assert "<p><style" not in html


def test_a_model_is_shown_and_cannot_be_regrown(project):
    tree = gaintree.fit("data/lenses.csv", max_depth=1)
    tree.save("model.json")
    assert gaintree.diagram(tree).svg.removesuffix("</svg>\n") in convert(block("model: model.json"))
    with pytest.raises(GaintreeError, match="already grown"):
        convert(block("model: model.json", "max-depth: 2"))


def test_values_stay_as_typed(project):
    write(project, "a,b,c / x,p,no / x,q,no / y,p,yes / y,q,yes")
    html = convert(block("table: table.csv", "class-order: [yes, no]", "full: yes", "colors: no=#123456"))
    expected = gaintree.diagram("table.csv", class_order=["yes", "no"], full=True, colors="no=#123456")
    assert expected.svg.removesuffix("</svg>\n") in html


def test_a_block_overrides_the_defaults(project):
    defaults = {"lang": "zh", "depth": 1}
    assert gaintree.diagram("data/lenses.csv", **defaults).svg.removesuffix("</svg>\n") in convert(
        block(LENSES), defaults=defaults
    )
    assert 'lang="en"' in convert(block(LENSES, "show: rules", "lang: en"), defaults=defaults)


@pytest.mark.parametrize("fences", FENCES)
@pytest.mark.parametrize(
    ("before", "margin", "after", "closing"),
    [
        ("- item\n\n", "    ", "\n\n    after", "</li>"),
        ("1. item\n", "    ", "\n    after\n2. next", "</li>"),
        ("!!! note\n", "    ", "\n    after", "</div>"),
        ("!!! note\n\n", "\t", "\n\n\tafter", "</div>"),
        ('=== "Tab"\n\n    - item\n\n', "        ", "\n\n        after", "</li>"),
        ("term\n:   meaning\n\n", "    ", "\n\n    after", "</dd>"),
        ("> quoted\n", "> ", "\n> after", "</blockquote>"),
        ("x[^1]\n\n[^1]: note\n\n", "    ", "\n\n    after", "</li>"),
        ("<section markdown>\n", "", "\nafter\n</section>", "</section>"),
        ("/// details | More\n", "", "\nafter\n///", "</details>"),
    ],
)
def test_a_block_stays_inside_its_container(project, fences, before, margin, after, closing):
    text = before + indent(block(LENSES, "", "depth: 1"), margin, lambda line: True) + after
    html = convert(text, FENCES[fences])
    assert html.count("<svg") == 1
    rest = html.partition("</svg>\n</div>")[2]
    assert rest.index("after") < rest.index(closing)
    assert "<p><div" not in html


@pytest.mark.parametrize(
    "text",
    [
        f"~~~~ gaintree\n{LENSES}\n~~~~",
        f"``` {{ .gaintree }}\n{LENSES}\n```",
        f"```gaintree\r\n{LENSES}\r\n```\r\n",
        f"{block(LENSES)}\n---",
        f"# Title\n{block(LENSES)}\n## Next",
        f"- ```gaintree\n  {LENSES}\n  ```",
        f"```python\nx\n```\n{block(LENSES)}\n```inline``` code",
    ],
)
def test_other_spellings_of_the_fence(project, text):
    assert convert(text).count("<svg") == 1


@pytest.mark.parametrize("fences", FENCES)
@pytest.mark.parametrize(
    "page",
    [
        "````markdown\n{}\n````".format,
        "~~~\n{}\n~~~".format,
        lambda quoted: "- item\n\n" + indent(f"````\n{quoted}\n````", "    "),
        lambda quoted: "text\n\n" + indent(quoted, "    "),
        lambda quoted: quoted.replace("gaintree", "gaintree.toml"),
    ],
)
def test_a_quoted_example_stays_as_it_is(project, fences, page):
    text, others = page(block("table: <absent>.csv")), FENCES[fences]
    without = markdown.markdown(text, extensions=[*CONTAINERS, *others], extension_configs=others)
    assert convert(text, others) == without


def test_a_block_in_a_comment_is_not_made(project):
    text = f"<!--\n{block('table: absent.csv')}\n-->"
    assert convert(text) == text


@pytest.mark.parametrize("show", ["diagram", "gains", "working", "rules"])
def test_text_stays_text(project, show):
    write(project, "<b>*a*</b>,c / <script>,R&D / <script>,R&D / [x](y)|`z`,\x02wzxhzdk:0\x03 / q,R&D")
    html = convert(block("table: table.csv", f"show: {show}", "keep: <b>*a*</b>", "caption: <i>*mine*</i>"))
    assert not re.search("<(script|b>\\*|em|a |code|i>\\*)", html)
    assert "<b>*a*</b>" in words(html)
    assert "<i>*mine*</i>" in words(html)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (block("table: data/lense.csv"), "no file data/lense.csv"),
        (block("table: data"), "no file data"),
        (block("table: '-'"), "no file -"),
        (block("depth: 1"), "one table or one saved model"),
        (block("table: [a, b]"), "one table or one saved model"),
        (block(), "lists no options"),
        (block('table = "data/lenses.csv"'), "one option to a line"),
        (block(LENSES, "caption: Lenses: a tree"), "Cannot read 'caption: Lenses: a tree'"),
        (block(LENSES, "max-dept: 1"), "Did you mean 'max-depth'"),
        (block(LENSES, "max-depth: deep"), "cannot be 'deep'"),
        (block(LENSES, "depth: 1", "depth: 2"), "given twice"),
        (block(LENSES, "show: gain"), "Did you mean 'gains'"),
        (block(LENSES, "show: rules", "depth: 1"), "no effect on rules"),
        (block(LENSES, "attribute: age"), "no effect on diagram"),
        (block(LENSES, "show: working", "node: 2"), "Node 2 is a leaf"),
        (block(LENSES, "show: working", "attribute: ag"), "Did you mean 'age'"),
        (block(LENSES, "show: gains", "node: 99"), "99"),
        (block(LENSES, "target: agee"), "Did you mean 'age'"),
        (f"```gaintree\n{LENSES}", "never closed"),
        (f"```gaintree depth=1\n{LENSES}\n```", "inside the block"),
    ],
)
def test_a_fault_names_the_block_and_the_cause(project, text, cause):
    with pytest.raises(GaintreeError, match=f"^gaintree block 2: .*{re.escape(cause)}"):
        convert(f"{block(LENSES, 'depth: 0')}\n\n{text}")


def test_a_misspelt_setting_is_refused():
    with pytest.raises(GaintreeError, match="Did you mean 'allow'"):
        convert("", alow=[".."])
    with pytest.raises(GaintreeError, match="defaults"):
        convert("", defaults="dark")


def test_a_folder_chosen_as_the_cache_keeps_its_own_files(project):
    (project / ".gitignore").write_text("site/")
    convert(block(LENSES), cache=".")
    assert (project / ".gitignore").read_text() == "site/"


@pytest.mark.parametrize("key", ["table", "model", "validation", "labels"])
@pytest.mark.parametrize("way", ["parent", "absolute", "linked file", "linked folder", "sibling"])
def test_paths_stay_inside_the_project(project, key, way):
    beyond = project.with_name("project-private")
    beyond.mkdir()
    secret = write(beyond, "a,b / x,p / y,q")
    (project / "link.csv").symlink_to(secret)
    (project / "linked").symlink_to(beyond)
    path = {
        "parent": "../absent.csv",
        "absolute": secret,
        "linked file": "link.csv",
        "linked folder": "linked/table.csv",
        "sibling": "data/../../project-private/table.csv",
    }[way]
    lines = [f"{key}: {path}"] + [LENSES] * (key in ("validation", "labels"))
    with pytest.raises(GaintreeError, match="outside the documentation project"):
        convert(block(*lines))


def test_the_configuration_may_allow_a_folder(project):
    write(project.parent, "a,b / x,p / x,p / y,q")
    assert "<svg" in convert(block("table: ../table.csv"), allow=[project.parent])


def test_only_a_changed_table_is_fitted_again(project, fits):
    page = "\n\n".join(block(LENSES, line) for line in ("depth: 1", "show: gains", "show: rules"))
    first = convert(page)
    assert fits == ["lenses.csv"]

    fits.restart()
    assert convert(page) == first
    deeper = convert(block(LENSES, "depth: 2"))
    assert fits == []
    assert deeper == convert(block(LENSES, "depth: 2"), cache=False)

    kept = len(list((project / ".cache/gaintree").iterdir()))
    table = project / "data/lenses.csv"
    table.write_text(table.read_text().replace("reduced", "reducer"))
    assert "reducer" in convert(page)
    assert fits == ["lenses.csv"]
    assert len(list((project / ".cache/gaintree").iterdir())) == kept


def test_a_changed_option_file_is_noticed(project):
    page = block(LENSES, "prune: reduced-error", "validation: held.csv")
    rows = (project / "data/lenses.csv").read_text().splitlines()
    write(project, " / ".join(rows), "held.csv")
    whole = convert(page)
    write(project, f"{rows[0]} / young,myope,no,normal,none", "held.csv")
    assert convert(page) != whole


def test_a_row_by_number_works_after_the_tree_was_kept(project, fits):
    convert(block(LENSES))
    fits.restart()
    assert gaintree.diagram(project / "data/lenses.csv", row=2).svg.removesuffix("</svg>\n") in convert(
        block(LENSES, "row: 2")
    )


def test_a_cache_that_cannot_be_written_is_done_without(project):
    (project / ".cache").write_text("")
    assert "<svg" in convert(block(LENSES))
