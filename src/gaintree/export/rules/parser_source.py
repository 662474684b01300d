"""Copies the parts of gaintree's cell parser that an exported module needs, so that both read cells alike."""

import ast
import inspect
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gaintree.model.parsing import (
    category_text,
    cell_readers,
    date_text,
    missing_text,
    number_text,
    typography,
)

MODULES = (typography, missing_text, number_text, date_text, category_text, cell_readers)
"""Each uses only those before it."""


class Definition(NamedTuple):
    source: str
    uses: set[str]
    is_import: bool


def parser_source(names: Iterable[str]) -> tuple[str, str]:
    """The imports and the definitions that these functions need, themselves included."""
    definitions = _definitions()
    needed: set[str] = set()
    waiting = set(names)
    while waiting:
        needed |= waiting
        waiting = {
            used for name in waiting for used in definitions[name].uses if used in definitions
        } - needed
    chosen = [definition for name, definition in definitions.items() if name in needed]
    imports = sorted(
        {each.source for each in chosen if each.is_import}, key=lambda line: (line[0] == "f", line)
    )
    code = "\n".join(each.source for each in chosen if not each.is_import)
    return "\n".join(imports), code.replace("\n\n\n\n\n", "\n\n\n").strip()


@cache
def _definitions() -> dict[str, Definition]:
    """Every top-level name of the parser, in the order of its source."""
    found = {}
    for module in MODULES:
        source = inspect.getsource(module)
        lines, previous_end = source.split("\n"), 0
        for node in ast.parse(source).body:
            # From the end of the previous statement, to keep the comment above this one.
            text = "\n".join(lines[previous_end : node.end_lineno]).strip()
            previous_end = node.end_lineno or 0
            uses = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            match node:
                case ast.Import(names=[alias]):
                    found[alias.name] = Definition(text, set(), True)
                case ast.ImportFrom(module=str(origin)) if not origin.startswith("gaintree"):
                    for alias in node.names:
                        found[alias.name] = Definition(f"from {origin} import {alias.name}", set(), True)
                case ast.FunctionDef() | ast.ClassDef():
                    found[node.name] = Definition(f"\n\n{text}\n\n", uses, False)
                case ast.Assign(targets=[ast.Name(id=name)]):
                    found[name] = Definition(text, uses, False)
    return found
