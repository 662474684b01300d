"""Writes src/gaintree/__init__.pyi, which shows each function's options to editors and type checkers."""

import inspect
import re
import textwrap
from pathlib import Path

import gaintree
from gaintree.model.arrays import Floats

STUB = Path(__file__).parent.parent / "src" / "gaintree" / "__init__.pyi"
HEADER = """\
# Written by scripts/write_stub.py from options/declarations.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: disable-error-code=override
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import polars as pl

from gaintree.api import tree
from gaintree.api.diagrams import Diagram
from gaintree.api.reports import Report
from gaintree.api.results import ShownDifference, ShownVerification
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.version import __version__
"""


def spelled(annotation):
    if annotation == Floats:
        return "Floats"
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"\b(typing|collections\.abc|gaintree(\.[a-z_]+)*)\.", "", text)
    return re.sub(r"^Optional\[(.*)\]$", r"\1 | None", text)


def definition(function):
    signature = inspect.signature(function)
    parts = []
    for each in signature.parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        annotation = "" if each.annotation is each.empty else f": {spelled(each.annotation)}"
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parts.append(each.name + annotation + default)
    parameters = indented("".join(f"{part},\n" for part in parts))
    result = spelled(signature.return_annotation)
    return f"def {function.__name__}(\n{parameters}) -> {result}:\n{docstring(function)}"


def docstring(thing):
    return indented(f'"""{inspect.getdoc(thing)}\n"""\n')


def indented(text):
    return textwrap.indent(text, "    ")


def stub():
    functions = [each for name in gaintree.__all__ if inspect.isfunction(each := getattr(gaintree, name))]
    methods = [gaintree.Tree.predict, gaintree.Tree.predict_proba, gaintree.Tree.predictions]
    tree = "class Tree(tree.Tree):\n" + docstring(gaintree.Tree)
    methods = [indented(definition(method)) for method in methods]
    return "\n".join([HEADER, f"__all__ = {gaintree.__all__}\n", *map(definition, functions), tree, *methods])


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
