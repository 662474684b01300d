"""Where the tests find their tables."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
EXTERNAL = ROOT.parent / "shared" / "data"
WEKA = Path("/usr/share/doc/weka/examples")


def table(name):
    """The path of an example table, or of a larger public one; the test is skipped if that is absent."""
    for path in (
        DATA / f"{name}.csv",
        EXTERNAL / "clean" / f"{name}.csv",
        EXTERNAL / "raw" / name,
        WEKA / name,
    ):
        if path.is_file():
            return path
    return pytest.skip(f"the public table {name} is not part of the repository")


def write(folder, rows, name="table.csv"):
    """Save "a,b / 1,2" as a file with one row per part."""
    path = folder / name
    path.write_text("\n".join(rows.split(" / ")) + "\n", encoding="utf-8")
    return path
