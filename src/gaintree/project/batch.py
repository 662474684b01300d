"""Writes a report for each of several tables, and an index."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gaintree.api.boundary import keeping_flags
from gaintree.api.exports import index_page
from gaintree.api.folder_reports import report_in_folder
from gaintree.errors import GaintreeError
from gaintree.options.fields import named_files
from gaintree.project.outputs import KINDS, check_destination, prepare, real_path, stem_of
from gaintree.project.pool import Job, Listener, Outcome, run_jobs
from gaintree.runtime.files import spare_others, write_output
from gaintree.runtime.locations import is_partitioned, is_url

TABLE_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".data", ".arff", ".parquet", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
}
INDEX = "index.html"


def report_all(
    sources: Sequence[str],
    folder: Path,
    suffix: str,
    options: Mapping[str, Any],
    workers: int | None,
    listener: Listener,
) -> bool:
    """Returns whether every table gave a report."""
    named = list(named_files(options, *KINDS["report"].groups).values())
    if absent := [path for path in named if not path.exists()]:
        raise GaintreeError(f"There is no {absent[0]}. Check the path.")
    tables = find_tables(sources, named)
    paths = {table: folder / f"{name}{suffix}" for table, name in report_names(tables).items()}
    for path in (*paths.values(), folder / INDEX):
        check_destination(path, (suffix, ".html"), [*tables, *named] if path.exists() else [])
        spare_others(path, "Move it, or choose another folder.")

    outcomes: dict[str, Outcome] = {}
    # Start the largest tables first, so that the run does not end waiting for one of them.
    jobs: dict[str, Job] = {
        str(table): partial(_report, table, paths[table], options)
        for table in sorted(tables, key=lambda table: -table.stat().st_size if table.exists() else 0)
    }
    run_jobs(jobs, workers, listener, outcomes.__setitem__)
    _write_index(paths, outcomes, named, folder / INDEX, options)
    listener.wrote(folder / INDEX)
    return not any(outcome.failure for outcome in outcomes.values())


def find_tables(sources: Iterable[str], skipped: Iterable[Path]) -> list[Path]:
    """The files named, and the tables directly inside the folders named; each once."""
    others = {real_path(path) for path in skipped}
    tables: list[Path] = []
    for source in sources:
        if source == "-":
            raise GaintreeError("Standard input cannot be one of several tables. Save it as a file.")
        if is_url(source):
            raise GaintreeError(
                "A database's URL cannot be one of several tables. List it in a project file."
            )
        if not Path(source).is_dir() or is_partitioned(Path(source)):
            tables.append(Path(source))
            continue
        inside = [
            path for path in Path(source).iterdir() if _is_table(path) and real_path(path) not in others
        ]
        if not inside:
            raise GaintreeError(
                f"There is no table in {source}. Name the files; subfolders are not searched."
            )
        tables += sorted(inside)
    return list({real_path(table.parent) / table.name: table for table in tables}.values())


def _is_table(path: Path) -> bool:
    # Excel keeps a "~$" file beside an open workbook.
    if path.name.startswith((".", "~$")) or not path.is_file():
        return False
    if stem_of(path).upper() in ("README", "LICENSE"):
        return False
    return Path(path.name.lower().removesuffix(".gz")).suffix in TABLE_SUFFIXES


def report_names(tables: Sequence[Path]) -> dict[Path, str]:
    """Each table's stem, made longer where two would be the same. Some disks ignore letter case."""

    def choices(table: Path) -> list[str]:
        stem = stem_of(table)
        return [
            stem,
            stem + table.name[len(stem) :].replace(".", "-"),
            f"{real_path(table).parent.name}-{stem}",
        ]

    uses = Counter(name.casefold() for table in tables for name in choices(table))
    taken = {Path(INDEX).stem}
    names = {}
    for table in tables:
        unique = (name for name in choices(table) if uses[name.casefold()] == 1)
        numbered = (f"{stem_of(table)}-{number}" for number in count(1))
        candidates = chain(unique, (name for name in numbered if name.casefold() not in uses))
        names[table] = next(name for name in candidates if name.casefold() not in taken)
        taken.add(names[table].casefold())
    return names


@keeping_flags()
def _report(table: Path, path: Path, options: Mapping[str, Any]) -> Any:
    prepare("report", path)
    report = report_in_folder(table, options, INDEX)
    report.save(path)
    return report.summary


def _without_folders(reason: str, files: Iterable[Path]) -> str:
    """An index may be published, so it must not show this machine's folders."""
    for file in sorted(files, key=lambda file: -len(str(file))):
        if file.name:
            reason = reason.replace(str(file.absolute()), file.name).replace(str(file), file.name)
    return reason


def _write_index(
    paths: Mapping[Path, Path],
    outcomes: Mapping[str, Outcome],
    named: Sequence[Path],
    index: Path,
    options: Mapping[str, Any],
) -> None:
    entries: list[dict[str, Any]] = []
    for table, path in paths.items():
        outcome = outcomes[str(table)]
        if outcome.failure:
            entries.append(
                {"name": path.stem, "reason": _without_folders(outcome.failure, [table, path, *named])}
            )
        else:
            entries.append(
                {"name": path.stem, "link": quote(os.fsencode(path.name)), "summary": outcome.value}
            )
    # A file's name need not be valid text, as when a Chinese archive is unpacked on Linux.
    write_output(index, index_page(entries, options.get("lang", "en")).encode(errors="replace"))
