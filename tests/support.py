"""Where the tests find their tables."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
CASES = ROOT / "tests" / "cases"
"""Small invented files, each of a kind that is easy to misread."""
WEKA = Path("/usr/share/doc/weka/examples")
LARGE_TABLES = os.environ.get("GAINTREE_TABLES")
"""A folder that holds, at any depth, the public tables that are not part of the repository."""


def table(name):
    """The path of an example table, or of a larger public one; the test is skipped if that is absent."""
    places = [DATA / f"{name}.csv", WEKA / name]
    if LARGE_TABLES:
        places += [path for each in (f"{name}.csv", name) for path in sorted(Path(LARGE_TABLES).rglob(each))]
    return next(filter(Path.is_file, places), None) or pytest.skip(f"{name} is not in GAINTREE_TABLES")


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def write(folder, rows, name="table.csv"):
    """Save "a,b / 1,2" as a file with one row per part."""
    path = folder / name
    path.write_text("\n".join(rows.split(" / ")) + "\n", encoding="utf-8")
    return path
