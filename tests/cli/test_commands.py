import csv
import io
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from cli.running import COMMAND, gaintree, imported_by, refusal, succeed
from support import ROOT, write

from gaintree import __version__, fit
from gaintree.cli import parameters
from gaintree.cli.program import COMMANDS

LENSES = "data/lenses.csv"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_version():
    assert succeed("--version").out == f"gaintree {__version__}\n"


def test_help_loads_nothing_heavy():
    loaded = imported_by("--help")
    assert "click" in loaded
    assert not loaded & {"numpy", "polars", "rich", "jinja2", "weasyprint", "numba"}


def test_help_groups_the_options():
    text = succeed("diagram", "--help").out
    parts = ["Examples:", "The diagram:", "--depth", "Reading the table:", "--target", "Growing", "--prune"]
    places = [text.rindex(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_examples_parse_and_every_flag_is_documented(command):
    assert command.examples
    for example in command.examples:
        name, *arguments = shlex.split(example)
        assert name == command.name
        command.make_context(name, arguments)
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("commands.md", "projects.md"))
    flags = [parameter.opts for parameter in command.params if parameter.param_type_name == "option"]
    assert [names for names in flags if not any(name in manual for name in names)] == []


def test_report_is_a_pdf_named_after_the_table():
    assert succeed("report", LENSES).out == ""
    assert Path("lenses.pdf").read_bytes().startswith(b"%PDF")


def test_one_report_into_a_folder():
    succeed("report", LENSES, "-o", "out", "--format", "html", "--title", "Fitting lenses")
    assert [path.name for path in Path("out").iterdir()] == ["lenses.html"]
    assert "Fitting lenses" in Path("out/lenses.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "mark"), [("t.svg", b"<svg"), ("t.dot", b"digraph"), ("t.PNG", b"PNG"), ("t.pdf", b"%PDF")]
)
def test_the_suffix_picks_the_diagrams_format(name, mark):
    succeed("diagram", LENSES, "-o", name)
    assert mark in Path(name).read_bytes()[:200]


@pytest.mark.parametrize(
    ("arguments", "printing", "name"),
    [
        (["diagram", LENSES], ["-o", "-"], "t.svg"),
        (["audit", LENSES], [], "t.txt"),
        (["audit", LENSES], ["--json"], "t.json"),
        (["audit", LENSES], ["--csv"], "t.csv"),
        (["rules", LENSES], [], "t.txt"),
        (["rules", LENSES], ["--as", "sql"], "t.sql"),
        (["rules", LENSES], ["--as", "python"], "t.py"),
    ],
)
def test_a_file_holds_what_would_be_printed(arguments, printing, name):
    printed = succeed(*arguments, *printing).out
    assert succeed(*arguments, "-o", name).out == ""
    assert "tear" in printed
    assert Path(name).read_bytes() == printed.encode()


def test_results_and_notices_go_to_different_streams():
    _, out, err = succeed("audit", "data/play-tennis.csv", "--json")
    assert json.loads(out)["nodes"][0]["split"]["attribute"] == "Outlook"
    assert "Day" in err


def test_options_reach_the_tree():
    options = ["--ignore", "Outlook", "--ignore", "Wind,Temperature", "--max-depth", "1"]
    nodes = json.loads(succeed("audit", "data/play-tennis.csv", "--json", *options).out)["nodes"]
    assert [candidate["attribute"] for candidate in nodes[0]["candidates"]] == ["Humidity"]
    assert len(nodes) == 3


def test_the_arithmetic_of_a_loser():
    text = succeed("audit", LENSES, "--node", "0", "--attribute", "age").out
    assert "log₂" in text
    assert "0.039" in text


def test_the_rows_behind_a_node():
    rows = rows_of(succeed("audit", LENSES, "--node", "1", "--rows").out)
    assert len(rows) == 12
    assert len({row["tear rate"] for row in rows}) == 1


def test_standard_input():
    piped = subprocess.run([*COMMAND, "rules", "-"], input=Path(LENSES).read_bytes(), capture_output=True)
    assert piped.stdout.decode() == succeed("rules", LENSES).out


def test_fit_then_predict(folder):
    succeed("fit", write(folder, "colour,act / red,keep / red,keep / red,keep / blue,drop / blue,drop"))
    new = write(folder, "colour / blue / green", "new.csv")
    rows = rows_of(succeed("predict", "table.model.json", new, "--explain").out)
    assert [(row["colour"], row["prediction"]) for row in rows] == [("blue", "drop"), ("green", "keep")]
    assert "green" in rows[1]["explanation"]


def test_verify_names_the_node():
    succeed("fit", LENSES, "-o", "m.json")
    succeed("verify", "m.json", LENSES)
    Path("changed.csv").write_text(Path(LENSES).read_text().replace("soft", "hard", 1))
    status, out, _ = gaintree("verify", "m.json", "changed.csv")
    assert status == 1
    assert "node 0" in out
    assert gaintree("verify", "m.json", "changed.csv", "-o", "v.json").status == 1
    assert json.loads(Path("v.json").read_text())["mismatch"]["node"] == 0


def test_verify_takes_the_validation_table():
    succeed("fit", LENSES, "--prune", "reduced-error", "--validation", LENSES, "-o", "m.json")
    assert gaintree("verify", "m.json", LENSES).status == 2
    succeed("verify", "m.json", LENSES, "--validation", LENSES)


def test_diff():
    succeed("fit", LENSES, "-o", "m.json")
    succeed("diff", "m.json", "m.json", LENSES)
    succeed("diff", "m.json", LENSES)
    status, out, _ = gaintree("diff", "m.json", LENSES, "--max-depth", "1")
    assert status == 1
    assert "astigmatic" in out
    assert gaintree("diff", "m.json", LENSES, LENSES, "--max-depth", "1", "-o", "d.json").status == 1
    assert json.loads(Path("d.json").read_text())["changed"] == 7


@pytest.mark.parametrize(
    "command", ["report --format md", "diagram", "audit", "fit", "rules", f"diff {LENSES}"]
)
def test_one_line_names_the_default_target(command):
    lines = succeed(*command.split(), LENSES).err.splitlines()
    assert ["lenses" in line for line in lines if "--target" in line] == [True]
    assert "--target" not in succeed(*command.split(), LENSES, "--target", "lenses").err


def test_a_batch_names_each_target():
    err = succeed("report", LENSES, "data/play-tennis.csv", "--format", "md", "--folds", 0).err
    named = [Path(line.partition(": ")[0]).name for line in err.splitlines() if "--target" in line]
    assert sorted(named) == ["lenses.csv", "play-tennis.csv"]


def test_a_row_whose_column_has_a_comma(folder):
    table = write(folder, '"Size, m2",y / 10,small / 20,small / 60,large / 70,large')
    by_value = succeed("diagram", table, "--row", "Size, m2=60", "-o", "-").out
    assert by_value == succeed("diagram", table, "--row", "3", "-o", "-").out


def test_wildcards_are_expanded_where_the_shell_leaves_them(monkeypatch, folder):
    monkeypatch.setattr(parameters, "SHELL_EXPANDS_WILDCARDS", False)
    Path("in [1]").mkdir()
    for name in ("a.csv", "b.csv"):
        write(folder / "in [1]", "k,y / p,u / p,u / *,v / q,v", name)
    succeed("report", "in [1]/*.csv", "--format", "md", "--missing", "*")
    assert sorted(path.name for path in Path("reports").glob("*.md")) == ["a.md", "b.md"]
    assert "tear" in succeed("rules", "data/lens?s.csv").out
    assert "8 rows" in succeed("audit", "in [1]/*.csv").out
    assert "*.tsv" in refusal("rules", "*.tsv")


@pytest.mark.skipif(os.name != "posix", reason="needs the C locale")
def test_chinese_arguments_in_the_c_locale(folder):
    table = write(folder, "天气,打球,日期 / 晴,是,一 / 晴,是,二 / 雨,否,一 / 雨,否,二", "表.csv")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [
        "report",
        table,
        "--title",
        "今日天气",
        "--target",
        "打球",
        "--ignore",
        "日期",
        "-o",
        "报告.html",
    ]
    subprocess.run([*COMMAND, *arguments], env=os.environ | locale, check=True)
    assert "今日天气" in Path("报告.html").read_text("utf-8")


def test_an_argument_that_is_not_text():
    undecodable = "天气".encode("gbk").decode(errors="surrogateescape")
    assert "--title is not valid text" in refusal("report", LENSES, "--title", undecodable)
    assert "--ignore is not valid text" in refusal("report", LENSES, "--ignore", undecodable)


def test_the_sql_options_are_the_same_everywhere():
    printed = succeed(
        "rules", LENSES, "--as", "sql", "--dialect", "postgres", "--sql-table", "eye.lenses"
    ).out
    assert "For PostgreSQL" in printed and 'FROM "eye"."lenses"' in printed
    assert fit(LENSES).rules("sql", dialect="postgresql", sql_table="eye.lenses") == printed
    Path("gaintree.toml").write_text(
        f'[datasets.lenses]\ntable = "{LENSES}"\ndialect = "postgres"\nsql-table = "eye.lenses"\n'
        'rules = ["lenses.sql", "lenses.txt"]\n'
    )
    succeed("build")
    assert Path("lenses.sql").read_text("utf-8") == printed
