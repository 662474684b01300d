import polars as pl
from markdown_it import MarkdownIt
from support import table

import gaintree
from gaintree.api.exports import audit_file


def markdown(tree, **options):
    return audit_file(tree, ".md", options).decode()


def test_a_table_for_each_split():
    tree = gaintree.fit(table("play-tennis"))
    text = markdown(tree)
    assert text.count("### Node") == 3 and markdown(tree, node=3).count("### Node") == 1
    assert "| ▸ | **Outlook** | **0.694** | **0.247** |\n|  | Humidity | 0.788 | 0.152 |" in text


def test_users_text_stays_text():
    names = ["a|b", "*x*", "<script>", "[l](u)", "`c`", "x\ny", "$m$", "# h", "http://e.example"]
    columns = {name: [name, "q", name, "q"] for name in names}
    tree = gaintree.fit(pl.DataFrame(columns | {"y": ["<b>", "_i_"] * 2}), verbatim=[names[0]])
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(tree) + markdown(tree, node=1))
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} <= {"text", "strong_open", "strong_close", "html_inline"}
    assert {child.content for child in inline if child.type == "html_inline"} <= {"<b>", "</b>"}
    assert {name.replace("\n", " ") for name in names} <= {child.content for child in inline}
    assert sum(token.type == "tr_open" for token in tokens) == len(names) + 1
