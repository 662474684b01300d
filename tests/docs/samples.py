"""Runs the `sh` and `python` blocks of a page, and reads the `output` blocks that follow them.

In an `output` block, a line with only ⋮ stands for any lines. To bring every such block up to date:

    python tests/docs/samples.py [PAGE...]
"""

import contextlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GAP = "⋮"
# Any failure in a pipe counts, except that `head` stopped reading.
SHELL = 'set -e -o pipefail; gaintree() { command gaintree "$@" || { s=$?; [ $s = 141 ] || return $s; }; }\n'


@dataclass
class Sample:
    language: str
    code: str
    line: int
    shown: list[str] | None = None
    shown_at: int = 0


def samples(page):
    found, previous = [], None
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        language = token.info.strip() if token.type == "fence" else None
        if language in ("sh", "python"):
            found.append(Sample(language, token.content, token.map[0] + 1))
        elif language == "output":
            assert previous in ("sh", "python"), (
                f"{page.name}:{token.map[0] + 1}: this output follows no sample"
            )
            found[-1].shown, found[-1].shown_at = token.content.splitlines(), token.map[0] + 1
        previous = language
    return found


def run_page(page, folder):
    """Each sample with the lines that it printed. Python samples share their variables."""
    shutil.copytree(ROOT / "data", folder / "data")
    variables = {"__name__": "__main__"}
    for sample in samples(page):
        printed = (
            _shell(sample, page, folder)
            if sample.language == "sh"
            else _python(sample, page, folder, variables)
        )
        yield sample, [line.rstrip() for line in printed.splitlines()]


def _shell(sample, page, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["bash", "-c", SHELL + sample.code],
        cwd=folder,
        env=os.environ | {"PATH": path, "NO_COLOR": "1"},  # Sphinx colours its errors wherever CI is set
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )
    assert result.returncode == 0, f"{page.name}:{sample.line}: status {result.returncode}\n{result.stdout}"
    return result.stdout


def _python(sample, page, folder, variables):
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile("\n" * sample.line + sample.code, page, "exec"), variables)
    return printed.getvalue()


def excerpt(shown, printed):
    """The parts of `printed` that `shown` quotes; equal to `shown` if and only if that is true."""
    parts = [list(lines) for is_gap, lines in groupby(shown, GAP.__eq__) if not is_gap]
    if GAP not in shown:
        return printed
    result, at = [], 0
    for number, part in enumerate(parts):
        start = 0 if number == 0 and shown[0] != GAP else _nearest(part, printed, at)
        if number == len(parts) - 1 and shown[-1] != GAP:
            end = len(printed)
        elif printed[start : start + len(part)] == part:
            end = start + len(part)
        else:
            end = _nearest(part[-1:], printed, start) + 1
        result += [GAP] * (start > at) + printed[start:end]
        at = end
    return result + [GAP] * (at < len(printed))


def _nearest(part, printed, start):
    places = range(start, len(printed))
    exact = next((at for at in places if printed[at : at + len(part)] == part), None)
    if exact is not None:
        return exact
    return max(places, key=lambda at: SequenceMatcher(None, part[0], printed[at]).ratio(), default=start)


def update(page):
    lines = page.read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        for sample, printed in reversed(list(run_page(page, Path(folder)))):
            if sample.shown is not None:
                lines[sample.shown_at : sample.shown_at + len(sample.shown)] = excerpt(sample.shown, printed)
    page.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for page in [Path(name).absolute() for name in sys.argv[1:]] or PAGES:
        if any(sample.shown is not None for sample in samples(page)):
            update(page)
