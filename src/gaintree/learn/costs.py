"""Reads --costs and --positive, which name classes."""

import re
from collections.abc import Sequence
from math import isfinite

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Floats
from gaintree.model.parsing.category_text import matcher
from gaintree.model.schema import Schema


def find_class(name: str, schema: Schema, option: str) -> str:
    if not (classes := schema.classes):
        raise GaintreeError(f"--{option} is for classes, and the target is a number. Leave it out.")
    if (found := matcher(classes)(name.strip())) is None:
        raise GaintreeError(f"--{option}: there is no class {name!r}. {suggestion(name, classes)}")
    return found


def class_costs(given: Sequence[str], schema: Schema, counts: Floats) -> tuple[float, ...]:
    """In the order of the classes. With "balanced", missing all of any one class costs the same."""
    classes = schema.classes
    if not given:
        return ()
    if list(given) == ["balanced"]:
        present = int((counts > 0).sum())
        return tuple(float(counts.sum() / (present * count)) if count else 1.0 for count in counts)
    costs: dict[str, float] = {}
    for item in given:
        # A class may have commas and equals signs of its own, as in "<=50K".
        whole = matcher(classes)(item.rpartition("=")[0].strip())
        for pair in [item] if whole else re.findall(r"[^,，].*?=\s*[\d.eE+-]+\s*(?=[,，]|$)|[^,，].*", item):
            name, cost = _read_pair(pair, schema)
            if costs.setdefault(name, cost) != cost:
                raise GaintreeError(f"--costs names the class {name!r} twice. Keep one.")
    return tuple(costs.get(name, 1.0) for name in classes)


def _read_pair(pair: str, schema: Schema) -> tuple[str, float]:
    name, _, number = pair.rpartition("=")
    try:
        cost = float(number)
    except ValueError:
        cost = 0.0
    if not name or not isfinite(cost) or not 1e-12 <= cost <= 1e12:
        raise GaintreeError(
            f"--costs cannot be {pair!r}. Give a class and a number above 0, as in bad=5, or give 'balanced'."
        )
    return find_class(name, schema, "costs"), cost
