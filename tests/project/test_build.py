import os
import shutil
from pathlib import Path

import pytest
from cli.running import gaintree, imported_by, refusal, succeed
from support import DATA

from gaintree.project import lock

PROJECT = """
[defaults]
table = "data/{name}.csv"
diagram = "out/{name}.svg"
max-depth = 1

[datasets.lenses]
max_depth = 3
title = "Fitting lenses"
notes = "notes.md"
report = ["out/lenses.pdf", "out/lenses.md"]
audit = "out/lenses.csv"
model = "out/lenses.json"
rules = ["out/lenses.sql", { path = "out/stump.txt", max-depth = 1, lang = "zh" }]

[datasets.play-tennis]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    shutil.copytree(DATA, folder / "data")
    (folder / "gaintree.toml").write_text(PROJECT)
    (folder / "notes.md").write_text("Measured in the clinic.\n")
    succeed("build", folder / "gaintree.toml")
    return folder


@pytest.fixture(autouse=True)
def checkout(built, tmp_path, monkeypatch):
    """A copy of the built project, in another place and with other file times."""
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "checkout", copy_function=shutil.copy))


def edit(name, old, new):
    content = Path(name).read_bytes()
    assert old.encode() in content
    Path(name).write_bytes(content.replace(old.encode(), new.encode(), 1))


def stale():
    status, out, _ = gaintree("build", "--check")
    assert status == (1 if out else 0)
    return sorted(Path(line.split()[1]).name for line in out.splitlines())


def snapshot():
    return {path: path.stat().st_mtime_ns for path in Path().rglob("*") if path.is_file()}


def test_outputs_follow_defaults_then_dataset_then_their_own_options():
    tennis = succeed("diagram", "data/play-tennis.csv", "--max-depth", 1, "-o", "-").out
    assert Path("out/play-tennis.svg").read_bytes() == tennis.encode()
    assert "astigmatic" in Path("out/lenses.sql").read_text("utf-8")
    stump = succeed("rules", "data/lenses.csv", "--max-depth", 1, "--lang", "zh").out
    assert Path("out/stump.txt").read_bytes() == stump.encode()
    report = Path("out/lenses.md").read_text("utf-8")
    assert "Fitting lenses" in report
    assert "Measured in the clinic" in report
    succeed("verify", "out/lenses.json", "data/lenses.csv")


def test_a_second_build_writes_nothing_and_loads_nothing_heavy():
    before = snapshot()
    assert not imported_by("build") & {"numpy", "polars", "rich", "jinja2", "weasyprint"}
    assert snapshot() == before
    assert stale() == []


def test_one_changed_cell_makes_just_that_dataset_stale():
    edit("data/play-tennis.csv", "sunny", "rain")
    before = snapshot()
    status, out, _ = gaintree("build", "--check")
    assert status == 1
    assert out == "play-tennis: out/play-tennis.svg is out of date: data/play-tennis.csv changed\n"
    assert snapshot() == before
    succeed("build")
    changed = {path.name for path, time in snapshot().items() if time != before[path]}
    assert changed == {"play-tennis.svg", "gaintree.lock"}
    assert stale() == []


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("gaintree.toml", "Fitting", "Choosing", ["lenses.md", "lenses.pdf"]),
        ("gaintree.toml", "max-depth = 1", "max-depth = 2", ["play-tennis.svg"]),
        ("gaintree.toml", "[defaults]", "# A comment.\n[defaults]", []),
        ("notes.md", "clinic", "field", ["lenses.md", "lenses.pdf"]),
        ("out/lenses.svg", "tear", "wear", ["lenses.svg"]),
        ("out/lenses.pdf", "%%EOF", "", ["lenses.pdf"]),
    ],
)
def test_an_edit_touches_only_what_depends_on_it(file, old, new, expected):
    edit(file, old, new)
    assert stale() == expected


def test_a_missing_output_or_figure():
    Path("out/lenses.sql").unlink()
    figures = [
        name for name in lock.read_lock(Path("gaintree.lock"))["out/lenses.md"].files if ".svg" in name
    ]
    Path(figures[0]).unlink()
    assert stale() == ["lenses.md", "lenses.sql"]


def test_a_crlf_checkout_without_graphviz_is_current(monkeypatch):
    for path in snapshot():
        if path.suffix != ".pdf":
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    monkeypatch.setenv("PATH", os.devnull)
    assert stale() == []


def test_another_version_or_a_damaged_lock_vouches_for_nothing(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lock, "__version__", "99")
        assert len(stale()) == 8
    edit("gaintree.lock", "{", "<<<<<<< HEAD\n{")
    assert len(stale()) == 8


def test_one_bad_dataset_does_not_stop_the_rest():
    Path("data/lenses.csv").write_text("")
    Path("out/play-tennis.svg").unlink()
    earlier = Path("out/lenses.pdf").read_bytes()
    status, _, err = gaintree("build")
    assert status == 2
    assert "lenses: " in err
    assert Path("out/lenses.pdf").read_bytes() == earlier
    assert len(stale()) == 7
    assert "play-tennis.svg" not in stale()


def test_pyproject_and_all():
    Path("gaintree.toml").unlink()
    Path("pyproject.toml").write_text(
        '[tool.gaintree.datasets.a]\ntable = "data/lenses.csv"\nrules = "a.txt"'
    )
    assert stale() == ["a.txt"]
    assert "a.txt" in succeed("build").err
    assert "a.txt" not in succeed("build").err
    assert "a.txt" in succeed("build", "--all").err
    assert list(lock.read_lock(Path("gaintree.lock"))) == ["a.txt"]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("max-depth", "max-dept", "[defaults]: There is no key 'max-dept' here. Did you mean 'max-depth'?"),
        ("title", "titel", "[datasets.lenses]: There is no key 'titel' here. Did you mean 'title'?"),
        ("datasets.lenses", "dataset.lenses", "Did you mean 'datasets'?"),
        ("[defaults]", "", "belongs under [defaults]"),
        ('lang = "zh"', 'title = "x"', "rules: There is no key 'title'"),
        ("report =", "outputs =", "report, diagram"),
        ("max_depth = 3", "max_depth = 3\nmax-depth = 2", "twice"),
        ("max_depth = 3", 'max_depth = "deep"', "cannot be 'deep'"),
        ("max_depth = 3", "max_depth = ", "line 8"),
        ('table = "data/{name}.csv"', "", "table ="),
        ('"out/lenses.json"', "3", "model: A file name"),
        ("lenses.sql", "lenses.docx", ".txt or .sql or .py"),
        ("out/{name}.svg", "out/tree.svg", "of lenses and again of play-tennis"),
        ("out/lenses.csv", "out/../data/play-tennis.csv", "both an input and an output"),
        ("out/lenses.md", "notes.md", "both an input and an output"),
    ],
)
def test_a_faulty_project_file_changes_nothing(old, new, advice):
    edit("gaintree.toml", old, new)
    before = snapshot()
    assert advice in refusal("build")
    assert snapshot() == before


@pytest.mark.parametrize(
    "markup", ["![a](my%20(1).svg)", '<img src="my (1).svg">', "![a][b]\n\n[b]: my%20(1).svg"]
)
def test_a_picture_in_the_notes_is_an_input(markup):
    Path("notes.md").write_text(markup)
    Path("my (1).svg").write_text("<svg/>")
    Path("one.toml").write_text(
        '[datasets.a]\ntable = "data/lenses.csv"\nnotes = "notes.md"\nreport = "a.html"'
    )
    succeed("build", "one.toml")
    assert "data:image/svg" in Path("a.html").read_text("utf-8")
    succeed("build", "one.toml", "--check")
    Path("my (1).svg").write_text("<svg></svg>")
    assert "my (1).svg changed" in gaintree("build", "one.toml", "--check").out


def test_another_tools_lock_is_spared():
    Path("uv.toml").write_text('[datasets.a]\ntable = "data/lenses.csv"\nrules = "a.txt"')
    for _ in range(2):
        succeed("build", "uv.toml", "--all")
    Path("uv.lock").write_text("version = 1")
    assert "not made by gaintree" in refusal("build", "uv.toml")
    assert Path("uv.lock").read_text() == "version = 1"
