"""Python callers see options as keywords, and the command line keeps its flags."""

import pytest
from cli.running import gaintree as command
from support import table, write

import gaintree
from gaintree.options.python_spelling import in_python_spelling


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--max-depth cannot be 'x'.", "max_depth cannot be 'x'."),
        ("Set --max-depth.", "Set max_depth=…"),
        ("It was set aside. --keep uses it.", "It was set aside. keep=… uses it."),
        ("Give --date-order dmy or --prune pre.", "Give date_order='dmy' or prune='pre'."),
        ("Give --no-header, or leave --full out.", "Give header=False, or leave full=True out."),
        ("Give --missing NA, --missing=inf or --folds 0.", "Give missing='NA', missing='inf' or folds=0."),
        ("The model's id needs --keep 'a --keep b'.", "The model's id needs keep='a --keep b'."),
        ("请加上 --decimal comma。“a --keep b”", "请加上 decimal='comma'。“a --keep b”"),
        ("Try brew install --cask, or a --keep.csv", "Try brew install --cask, or a --keep.csv"),
    ],
)
def test_flags_become_keywords(flags, keywords):
    assert in_python_spelling(flags) == keywords


def test_an_error_is_spelt_for_its_reader():
    with pytest.raises(gaintree.GaintreeError, match=r"^tie_order: there is no \w+ '--max-depth'"):
        gaintree.report(table("lenses"), tie_order="--max-depth")
    assert "gaintree: --tie-order: " in command("rules", table("lenses"), "--tie-order", "x").err


def test_a_files_name_is_left_alone(tmp_path):
    path = write(tmp_path, "a,y / p,u / q,v", "my --keep notes.csv")
    with pytest.raises(gaintree.GaintreeError, match=r"^my --keep notes.csv .* sheet=…"):
        gaintree.fit(path, sheet="one")


def test_a_notice_is_spelt_for_its_reader(tmp_path, caplog):
    rows = " / ".join(f"case {number}x,{number % 2},{'uv'[number % 2]}" for number in range(30))
    path = write(tmp_path, f"the --ignore id,a,y / {rows}")
    gaintree.fit(path, target="y", missing="--")
    (notice,) = caplog.messages
    assert ("the --ignore id" in notice, "keep=…" in notice, "--keep" in notice) == (True, True, False)
    assert "--keep" in command("rules", path).err
    batch = command("report", path, table("lenses"), "--format", "md", "-o", tmp_path / "out")
    assert "--keep" in batch.err
