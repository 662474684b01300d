"""Tells what a source's name stands for: a database's URL, the files of one table, or a single file."""

import glob
import os
import re
from contextvars import ContextVar
from pathlib import Path

from gaintree.errors import without_passwords
from gaintree.runtime.files import located

_URL = re.compile(r"[a-z][\w+]+://", re.IGNORECASE)
_QUERY = re.compile(r"(\s|--.*|/\*[\s\S]*?\*/)*(\(|(select|with|values|table|from)\b[\s\S])", re.IGNORECASE)
_PART = re.compile(r"(part|data)[-_.](\d+).*\.parquet")

OTHER_FILES_ALLOWED = ContextVar("other files allowed", default=True)
"""Whether a DuckDB file's queries and views may read other files. A documentation block forbids it."""


def is_url(source: object) -> bool:
    return isinstance(source, str) and bool(_URL.match(source))


def database_name(url: str) -> str:
    """A URL without its server and login. PostgreSQL's own programs take those from the environment."""
    database = without_passwords(url).partition("://")[2].partition("?")[0].partition("/")[2]
    return f"postgresql:///{database}"


def is_select(query: str) -> bool:
    """Otherwise --query names a table."""
    return bool(_QUERY.match(query))


def is_pattern(path: Path) -> bool:
    return not {"*", "?"}.isdisjoint(str(path)) and not os.path.exists(path)  # noqa: PTH110 (it never raises)


def is_partitioned(folder: Path) -> bool:
    """Whether a folder is one Parquet table, as Spark, DuckDB, Dask, pyarrow and polars write it."""
    names = {path.name for path in folder.iterdir() if path.stem.upper() not in ("README", "LICENSE")}
    shown = [name for name in names if not _is_hidden(name)]
    if folder.suffix == ".parquet" or not names.isdisjoint(("_SUCCESS", "_metadata", "_delta_log")):
        return bool(shown)
    # Parts are numbered from 0, which tells them from tables such as data_2024.parquet.
    numbers = [int(part[2]) if (part := _PART.fullmatch(name)) else -1 for name in shown]
    return min(numbers, default=-1) == 0 or (
        bool(shown) and all("=" in name and (folder / name).is_dir() for name in shown)
    )


def root_of(source: str | Path) -> Path:
    """A folder itself, or the last folder of a pattern that has no wildcard in it."""
    path = located(source)
    return next(each for each in (path, *path.parents) if not is_pattern(each))


def files_of(source: str | Path) -> list[Path]:
    """The files that a pattern matches, or that lie under a folder, without markers such as _SUCCESS."""
    path, root = located(source), root_of(source)
    # Only * and ? are wildcards: brackets are common in the names of folders.
    matches = map(Path, glob.glob(str(path).replace("[", "[[]"), recursive=True))  # noqa: PTH207
    found = {file for match in matches for file in (match.rglob("*") if match.is_dir() else [match])}
    return sorted(
        file for file in found if file.is_file() and not any(map(_is_hidden, file.relative_to(root).parts))
    )


def input_files(source: str | Path) -> list[Path]:
    """What no output may overwrite."""
    return files_of(source) if is_pattern(located(source)) else [located(source)]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name
