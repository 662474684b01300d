import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli.running import COMMAND, gaintree, refusal, succeed

from gaintree.api import fitting

LENSES = "data/lenses.csv"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and devices")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("audit absent.csv", "absent.csv"),
        ("report absent.csv", "absent.csv"),
        ("reprot x", "reprot"),
        (f"audit {LENSES} --trget x", "--target"),
        (f"audit {LENSES} --target lense", "'lenses'"),
        (f"audit {LENSES} --algorithm c5", "id3, c45, cart"),
        (f"audit {LENSES} --max-depth deep", "--max-depth"),
        (f"audit {LENSES} --node 99", "99"),
        (f"audit {LENSES} --node 99 --json", "99"),
        (f"audit {LENSES} --node 0 --attribute aeg", "'age'"),
        (f"audit {LENSES} --rows", "--node"),
        (f"audit {LENSES} --json -o a.csv", "agree"),
        (f"rules {LENSES} --as sql -o a.py", "agree"),
        (f"report {LENSES} --format md -o a.html", "agree"),
        (f"report {LENSES} -o -", "standard output"),
        ("report data -o all.pdf", "folder"),
        (f"report {LENSES} -", "Standard input"),
        (f"predict {LENSES} {LENSES}", "model"),
        (f"predict - {LENSES}", "Only a table"),
        ("report data --notes absent.md", "absent.md"),
        ("predict m.json", "TABLE"),
        ("audit ~nobody-here.csv", "Cannot read"),
        (f"report {LENSES} out.pdf", "put -o"),
        (f"diagram {LENSES} out.svg", "follows -o"),
        (f"audit {LENSES} --target tear rate", "quotes"),
        ("build", "gaintree.toml"),
        ("build absent.toml", "absent.toml"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert cause in refusal(*arguments.split())
    assert [path.name for path in Path().iterdir()] == ["data"]


def test_no_arguments_give_help():
    status, out, err = gaintree()
    assert (status, out) == (2, "")
    assert "Examples" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report absent.csv -o a.docx", ".pdf or .html or .md"),
        ("diagram absent.csv -o a.jpg", ".svg"),
        ("fit absent.csv -o a.pkl", ".json"),
        (f"diagram absent.csv -o {LENSES}/a.svg", "not a folder"),
        (f"predict absent.json {LENSES} -o data/../{LENSES}", "is an input"),
        (f"audit absent.csv --test {LENSES} -o {LENSES}", "is an input"),
        ("report absent.csv --notes data/README.md -o data/README.md", "is an input"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_read(arguments, cause):
    assert cause in refusal(*arguments.split())


def test_a_read_only_folder(monkeypatch):
    # Permissions do not bind root, who often runs the tests.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "read-only" in refusal("diagram", "absent.csv", "-o", "data/new/a.svg")


@posix
def test_an_input_under_another_name_is_safe():
    before = Path(LENSES).read_bytes()
    Path("link.csv").symlink_to(LENSES)
    assert "is an input" in refusal("audit", LENSES, "-o", "link.csv")
    with Path(LENSES).open() as table:
        done = subprocess.run([*COMMAND, "audit", "-", "-o", LENSES], stdin=table, capture_output=True)
    assert done.returncode == 2
    assert Path(LENSES).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("report", "lenses.pdf"),
        ("report --lang zh --format md", "lenses.md"),
        ("report --format html -o data", "data/lenses.html"),
        ("report data/play-tennis.csv --format md -o data", "data/lenses.md"),
        ("diagram --theme auto", "lenses.svg"),
        ("fit", "lenses.model.json"),
    ],
)
def test_a_name_that_was_not_given_replaces_only_our_own_file(arguments, name):
    for _ in range(2):
        succeed(*arguments.split(), LENSES)
    Path(name).write_text("My notes on gaintree")
    assert "not made by gaintree" in refusal(*arguments.split(), LENSES)
    assert Path(name).read_text() == "My notes on gaintree"
    succeed(arguments.split()[0], LENSES, "-o", name)


def test_a_tilde_is_the_home_folder_in_inputs_and_outputs(monkeypatch, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "data"))
    assert "is an input" in refusal("audit", "~/lenses.csv", "-o", LENSES)
    assert "is an input" in refusal("audit", LENSES, "--test=~/vote.csv", "-o", "data/vote.csv")
    succeed("fit", "~/lenses.csv", "--output=~/m.json")
    succeed("rules", "~/m.json")
    with pytest.raises(ValueError, match="is an input"):
        fitting.load("~/m.json").save("data/m.json")
    Path("gaintree.toml").write_text('[datasets.a]\ntable = "~/lenses.csv"\nrules = "~/a.txt"')
    succeed("build")
    succeed("build", "--check")
    Path(LENSES).write_text(Path(LENSES).read_text().replace("young", "youth"))
    assert gaintree("build", "--check").status == 1
    assert not Path("~").exists()


def test_a_model_where_a_table_belongs():
    succeed("fit", LENSES, "-o", "m.json")
    for arguments in ("fit m.json", "predict m.json m.json", f"audit {LENSES} --test m.json"):
        assert "m.json is a saved model" in refusal(*arguments.split())
    assert "m.json first" in refusal("verify", LENSES, "m.json")
    assert "right table" in refusal("predict", "m.json", "data/credit-g.csv")
    done = subprocess.run([*COMMAND, "audit", "-"], input=Path("m.json").read_bytes(), capture_output=True)
    assert b"Standard input is a saved model" in done.stderr


@posix
def test_an_interruption_that_python_would_drop():
    script = """if True:
        import signal, time
        from gaintree.cli import main, program
        class Finalised:
            def __del__(self):
                signal.raise_signal(signal.SIGINT)
        def run(_):
            Finalised()
            for _ in range(1000):
                time.sleep(0.01)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        program.run = run
        main()
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (130, b"gaintree: interrupted.")


def test_a_failure_leaves_the_earlier_output():
    succeed("audit", LENSES, "-o", "a.json")
    before = Path("a.json").read_bytes()
    refusal("audit", LENSES, "--node", "99", "-o", "a.json")
    assert Path("a.json").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["a.json", "data"]


def test_an_option_that_two_models_cannot_use():
    succeed("fit", LENSES, "-o", "m.json")
    assert "--max-depth" in refusal("diff", "m.json", "m.json", "--max-depth", "1")


@pytest.mark.parametrize(
    ("error", "cause"), [(MemoryError(), "memory"), (KeyError("a\nb"), "GAINTREE_DEBUG")]
)
def test_unforeseen_errors_get_one_line(monkeypatch, error, cause):
    def fail(*_):
        raise error

    monkeypatch.delenv("GAINTREE_DEBUG", raising=False)
    monkeypatch.setattr(fitting, "tree_from", fail)
    status, _, err = gaintree("rules", LENSES)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err


def test_a_file_name_cannot_steer_the_terminal():
    assert "\x1b" not in refusal("audit", "a\x1b[2J\nb.csv")


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["audit", LENSES, "--target=lenses"],
        ["audit", "data/vote.csv", "--target=Class", "--json"],
    ],
)
def test_a_closed_pipe_is_silent(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
def test_no_standard_streams():
    subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *COMMAND, "diagram", LENSES], check=True)
    assert "tear" in Path("lenses.svg").read_text("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "rules", LENSES, "--target=lenses"], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (2, b"gaintree: No space left on device.\n")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption(name):
    with subprocess.Popen(
        [*COMMAND, "diagram", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        # More than a pipe holds, so this returns only once the command is reading.
        process.stdin.write(b"a,b\n" * 100_000)
        process.send_signal(getattr(signal, name))
        _, err = process.communicate()
    assert (process.returncode, err.strip()) == (130, b"gaintree: interrupted.")
    assert [path.name for path in Path().iterdir()] == ["data"]


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        f"diagram {LENSES} -o loop.svg",
        f"diagram {LENSES} -o loop.svg/a.svg",
        f"report {LENSES} data/vote.csv -o loop.svg/",
        f"report {LENSES} --format md --notes loop.svg",
        "rules loop.svg",
        "build",
        "build loop.svg",
    ],
)
def test_a_loop_of_links(arguments):
    Path("loop.svg").symlink_to("loop.svg")
    Path("gaintree.toml").write_text(f'[datasets.a]\ntable = "{LENSES}"\ndiagram = "loop.svg"')
    assert "loop.svg" in refusal(*arguments.split())


@posix
def test_a_loop_of_links_among_several_tables():
    Path("loop.csv").symlink_to("loop.csv")
    status, _, err = gaintree("report", LENSES, "loop.csv", "--format", "md")
    assert (status, "Internal fault" in err, Path("reports/lenses.md").exists()) == (2, False, True)
