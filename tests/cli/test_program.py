import shlex
from pathlib import Path

import pytest
from cli.running import refusal, succeed


@pytest.mark.parametrize(
    ("word", "suggested"),
    [
        ("data.xlsx", "data.xlsx"),
        ("data/lenses.csv", "data/lenses.csv"),
        ("成绩.csv", "成绩.csv"),
        ("my table.csv.gz", "'my table.csv.gz'"),
        ("parts/*.parquet", "'parts/*.parquet'"),
        ("data", "data"),
        ("-", "-"),
        ("postgresql://ann:secret@127.0.0.1/shop", "URL --query TABLE"),
    ],
)
def test_a_table_in_place_of_a_command_suggests_report(word, suggested):
    assert refusal(word, "--target", "y") == (
        f"gaintree: Put a command before the table. To write a report, run: gaintree report {suggested}\n"
    )


def test_the_suggestion_works_for_a_file_without_a_suffix():
    Path("data/lenses.csv").rename("my lenses")
    program, *arguments = shlex.split(refusal("my lenses").partition("run: ")[2])
    succeed(*arguments, "-o", "lenses.html")
    assert program == "gaintree"
    assert "tear rate" in Path("lenses.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("word", ["reports", "lenses"])
def test_any_other_word_is_an_unknown_command(word):
    Path("reports").mkdir()
    assert f"No such command '{word}'" in refusal(word)
