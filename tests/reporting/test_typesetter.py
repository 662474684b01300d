"""The second process: it must never outlive its owner, and never trouble a user who wants no PDF."""

import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pdfplumber
import pytest
from support import table

import gaintree
from gaintree.reporting.pdf import advice, client
from gaintree.reporting.pdf.jobs import Job

NOTES = """# Notes

Some *emphasis*, a [link](https://example.org), `code`, שלום and a line  \nbreak.

1. one
    - nested
2. two

> A quotation

```
a\tb
  c
```

| a | b |
|---|---|
| 1 | 2 |

---
"""


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, **options)


def has_ended(pid):
    for _ in range(200):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        if not state.strip() or state.strip().startswith("Z"):
            return True
        time.sleep(0.05)
    return False


def test_preparing_loads_nothing_heavy():
    script = "import sys, gaintree.api.reports as r; r.prepare_pdf(); print(*sys.modules)"
    assert not {"numpy", "polars", "jinja2", "weasyprint"} & set(python(script, check=True).stdout.split())


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and ps")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_worker_ends_with_its_owner_even_in_mid_job(ending):
    script = """if True:
        from gaintree.reporting.pdf import client, jobs
        client.run(jobs.Job("<html lang=en>", ""))
        print(client.start().process.pid, flush=True)
        client.run(jobs.Job("<p>word" * 200_000, ""))
    """
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as owner:
        worker = int(owner.stdout.readline())
        time.sleep(0.3)
        owner.send_signal(getattr(signal, ending))
    assert has_ended(worker)


def test_a_worker_that_died_is_replaced():
    worker = client.start().process
    worker.kill()
    worker.wait()
    assert client.run(Job("<html lang=en><p>again", "")).pdf.startswith(b"%PDF")


def test_bytes_are_the_same_in_a_fresh_process_with_no_main_guard(tmp_path):
    path = table("play-tennis-zh")
    script = tmp_path / "script.py"
    script.write_text(
        f"import gaintree\nfor end in 'pdf', 'html':\n    gaintree.report({str(path)!r}).save('r.' + end)"
    )
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True, env={**os.environ, "TZ": "Asia/Tokyo"})
    assert gaintree.report(table("play-tennis"), font="Noto Serif").pdf  # leaves nothing behind in the worker
    report = gaintree.report(path)
    assert (tmp_path / "r.pdf").read_bytes() == report.pdf
    assert (tmp_path / "r.html").read_bytes() == report.html.encode()


def test_without_pango_html_works_and_pdf_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("print('noise')\nraise OSError('cannot load library pango')")
    monkeypatch.syspath_prepend(tmp_path)
    client.stop()
    report, earlier = gaintree.report(table("lenses")), tmp_path / "r.pdf"
    earlier.write_text("earlier")
    assert "tear rate" in report.html
    with pytest.raises(gaintree.GaintreeError, match=r"needs the Pango library.*pango.*\.html"):
        report.save(earlier)
    assert earlier.read_text() == "earlier"


@pytest.mark.parametrize(
    ("platform", "program", "remedy"),
    [
        ("linux", "apt-get", "apt-get install libpango"),
        ("linux", "dnf", "dnf install pango"),
        ("linux", None, "your system's pango"),
        ("darwin", None, "brew install pango"),
        ("win32", None, "MSYS2"),
    ],
)
def test_the_advice_fits_the_system(monkeypatch, platform, program, remedy):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(advice.shutil, "which", lambda name: name == program)
        assert remedy in advice.missing_libraries()


def test_no_file_is_fetched(tmp_path):
    picture = Path(tmp_path, "private.svg")
    picture.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    result = client.run(Job(f'<html lang=en><img alt=x src="{picture.as_uri()}">', ""))
    assert "disallowed protocol" in " ".join(result.warnings)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_forked_process_starts_its_own_typesetter():
    script = """if True:
        import os, sys
        from gaintree.reporting.pdf import client, jobs
        first = client.start()
        if os.fork() == 0:
            sys.exit(client.start() is first or not client.run(jobs.Job("<html lang=en>", "")).pdf)
        assert os.wait()[1] == 0
        assert client.run(jobs.Job("<html lang=en>", "")).pdf and client.start() is first
    """
    assert python(script).returncode == 0


def test_svg_text_is_drawn_in_runs_so_that_hebrew_goes_from_right_to_left():
    svg = '<svg width="200" height="40"><text x="90" y="20" font-size="12">שלום</text></svg>'
    with pdfplumber.open(io.BytesIO(client.run(Job(f"<html lang=he>{svg}", "")).pdf)) as pdf:
        letters = sorted(pdf.chars, key=lambda letter: -letter["x0"])
    assert "".join(letter["text"] for letter in letters) == "שלום"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("watermelon-3.0", {"lang": "zh", "working": "all", "paper": "letter"}),
        ("credit-g", {"style": "distributions", "folds": 3, "resamples": 20}),
        ("penguins", {"target": "body_mass_g", "max_depth": 2, "folds": 3, "resamples": 20}),
    ],
)
def test_the_shortcuts_change_no_byte(name, options, tmp_path, monkeypatch):
    run, pdfs = client.run, {}

    def run_both_ways(job, attachment):
        for quick in (job.has_built_in_look, False):
            pdfs[quick] = run(job._replace(has_built_in_look=quick), attachment)
        return pdfs[False]

    monkeypatch.setattr(client, "run", run_both_ways)
    (tmp_path / "notes.md").write_text(NOTES, encoding="utf-8")
    assert gaintree.report(table(name), notes=tmp_path / "notes.md", **options).pdf == pdfs[True].pdf


def test_a_style_sheet_of_ones_own_may_use_what_the_shortcuts_leave_out(tmp_path):
    (tmp_path / "own.css").write_text("h1 { outline: 2px solid #ff0000 }")
    with pdfplumber.open(io.BytesIO(gaintree.report(table("lenses"), css=tmp_path / "own.css").pdf)) as pdf:
        shapes = pdf.pages[0].rects + pdf.pages[0].curves
        assert (1, 0, 0) in [each["non_stroking_color"] for each in shapes]
