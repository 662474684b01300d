"""The kinds of file that a tree gives, as the commands and project files both name them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from gaintree.errors import GaintreeError
from gaintree.options import declarations as declared
from gaintree.options.declarations import about, pick
from gaintree.options.fields import fields_of, only
from gaintree.runtime.files import check_output, write_output

if TYPE_CHECKING:
    from gaintree.api.tree import Tree


class AuditOptions(declared.LanguageOptions, frozen=True, kw_only=True):
    """The audit"""

    node: Annotated[Annotated[int, Meta(ge=0)] | None, about("Only this node, in detail.", "N")] = None
    attribute: Annotated[str | None, about("Only this candidate, with its arithmetic.", "COL")] = None


class Kind(NamedTuple):
    suffixes: tuple[str, ...]
    groups: tuple[type[Struct], ...]
    """The options that bear on it."""


RULE_FORMS: dict[str, Any] = {".txt": "text", ".sql": "sql", ".py": "python"}
GROWING = (declared.ReadOptions, declared.GrowOptions)
KINDS = {
    "report": Kind((".pdf", ".html", ".md"), (declared.ReportOptions, *declared.FIT_GROUPS)),
    "diagram": Kind((".svg", ".dot", ".png", ".pdf"), (declared.DiagramOptions, *GROWING)),
    "audit": Kind((".txt", ".csv", ".json"), (AuditOptions, *declared.FIT_GROUPS)),
    "rules": Kind(tuple(RULE_FORMS), (declared.LanguageOptions, *GROWING)),
    "model": Kind((".json",), (*declared.FIT_GROUPS, declared.LanguageOptions)),
}


def stem_of(source: str | Path) -> str:
    """The name that outputs take from their source: "a.csv.gz" gives "a"."""
    path = Path(source)
    return "tree" if source == "-" else Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem


def check_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise GaintreeError(f"Cannot tell what to write to {path}. End its name in {' or '.join(suffixes)}.")


def check_destination(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path]) -> None:
    """Refuse before the work starts what would fail after it."""
    check_suffix(path, suffixes)
    check_output(path, inputs)
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if not folder.is_dir():
        raise GaintreeError(f"Cannot write {path}: {folder} is not a folder. Choose another output name.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise GaintreeError(f"Cannot write {path}: {folder} is read-only. Choose another folder.")


def own_options(kind: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are left to apply once the tree is grown."""
    return only(options, fields_of(KINDS[kind].groups[0]))


def prepare(kind: str, path: Path) -> None:
    """Let the typesetter load in its own process while the tree grows in this one."""
    if kind == "report" and path.suffix.lower() == ".pdf":
        from gaintree.api.reports import prepare_pdf

        prepare_pdf()


def make(kind: str, tree: Tree, path: Path, options: Mapping[str, Any]) -> list[Path]:
    """Write one output, and return its files: a Markdown report has several."""
    import gaintree

    suffix = path.suffix.lower()
    if kind == "report":
        return gaintree.report(tree, **own_options(kind, options)).save(path)
    if kind == "diagram":
        gaintree.diagram(tree, **own_options(kind, options)).save(path)
    elif kind == "model":
        tree.save(path)
    elif kind == "rules":
        write_output(path, tree.rules(RULE_FORMS[suffix]).encode(), tree.inputs)
    else:
        write_output(path, audit_content(tree, suffix, options), tree.inputs)
    return [path]


def audit_content(tree: Tree, suffix: str, options: Mapping[str, Any]) -> bytes | Iterable[bytes]:
    if suffix == ".txt":
        from gaintree.export.terminal import plain_text

        return plain_text(audit_view(tree, options)).encode()
    from gaintree.export.audit_data import audit_frame, audit_json
    from gaintree.export.csv import csv_bytes

    chosen = pick(AuditOptions, options)
    if suffix == ".json":
        return audit_json(tree.record, chosen.node, chosen.attribute)
    return csv_bytes(audit_frame(tree.record, chosen.node, chosen.attribute))


def audit_view(tree: Tree, options: Mapping[str, Any]) -> Any:
    from gaintree.export.terminal import audit_view as view
    from gaintree.wording.words import Words

    chosen = pick(AuditOptions, options)
    study = tree.study() if chosen.node is None else tree.study_of(chosen.node)
    return view(tree.record, Words(tree.lang), chosen.node, chosen.attribute, study)
