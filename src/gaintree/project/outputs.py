"""The kinds of output that a tree has. The commands and project files share them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

import gaintree
from gaintree.api.exports import audit_file
from gaintree.errors import GaintreeError
from gaintree.options import declarations as declared
from gaintree.options.fields import fields_of, only
from gaintree.runtime.files import check_output, write_output
from gaintree.runtime.locations import database_name, is_url, root_of

if TYPE_CHECKING:
    from gaintree.api.tree import Tree


class Kind(NamedTuple):
    suffixes: tuple[str, ...]
    groups: tuple[type[Struct], ...]
    """The options that affect it. The first group applies after the tree is grown."""


RULE_FORMS: dict[str, Any] = {".txt": "text", ".sql": "sql", ".py": "python"}
GROWING = (declared.ReadOptions, declared.GrowOptions)
KINDS = {
    "report": Kind((".pdf", ".html", ".md"), (declared.ReportOptions, *declared.FIT_GROUPS)),
    "diagram": Kind((".svg", ".dot", ".png", ".pdf", ".mmd"), (declared.DiagramOptions, *GROWING)),
    "audit": Kind((".txt", ".csv", ".json", ".md"), (declared.AuditOptions, *declared.FIT_GROUPS)),
    "rules": Kind(tuple(RULE_FORMS), (declared.RulesOptions, declared.LanguageOptions, *GROWING)),
    "model": Kind((".json",), (*declared.FIT_GROUPS, declared.LanguageOptions)),
}


def stem_of(source: str | Path) -> str:
    """The name that outputs take from their source: "a.csv.gz" gives "a"."""
    if source == "-":
        return "tree"
    path = (
        Path(database_name(str(source)).partition("///")[2] or "tree")
        if is_url(source)
        else root_of(source).absolute()
    )
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem or "tree"


def real_path(path: Path) -> Path:
    """The path without symbolic links. `Path.resolve` would raise an error on a loop of links."""
    return Path(os.path.realpath(path))


def check_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise GaintreeError(f"Cannot tell what to write to {path}. End its name in {' or '.join(suffixes)}.")


def check_destination(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path]) -> None:
    """Refuse an output that could not be written, before any work is spent on it."""
    check_suffix(path, suffixes)
    check_output(path, inputs)
    folder = next(folder for folder in real_path(path).parents if folder.exists())
    if not folder.is_dir():
        raise GaintreeError(f"Cannot write {path}: {folder} is not a folder. Choose another output name.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise GaintreeError(f"Cannot write {path}: {folder} is read-only. Choose another folder.")


def prepare(kind: str, path: Path) -> None:
    """Let the typesetter load in its own process while the tree grows in this one."""
    if kind == "report" and path.suffix.lower() == ".pdf":
        from gaintree.api.reports import prepare_pdf

        prepare_pdf()


def make(kind: str, tree: Tree, path: Path, options: Mapping[str, Any]) -> list[Path]:
    """Write one output, and return its files: a Markdown report has several."""
    suffix, own = path.suffix.lower(), only(options, fields_of(KINDS[kind].groups[0]))
    if kind == "report":
        return gaintree.report(tree, **own).save(path)
    if kind == "diagram":
        gaintree.diagram(tree, **own).save(path)
    elif kind == "model":
        tree.save(path)
    elif kind == "rules":
        # A dataset's `dialect` is for its .sql file, and must not stop its other rules.
        rules = tree.rules(RULE_FORMS[suffix], **(own if suffix == ".sql" else {}))
        write_output(path, rules.encode(), tree.inputs)
    else:
        write_output(path, audit_file(tree, suffix, options), tree.inputs)
    return [path]
