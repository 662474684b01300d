"""Checks the options that a user gave, and converts each to its declared type."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from gaintree.errors import GaintreeError, suggestion
from gaintree.options.fields import Field, fields_of, flag_of, only

Group = TypeVar("Group", bound=Struct)

SYNONYMS = {"entropy": "gain", "postgres": "postgresql"}
SCIKIT_LEARN_NAMES = {
    "min_samples_leaf": ("min_rows", ""),
    "min_samples_split": ("min_rows", ""),
    "min_weight_fraction_leaf": ("min_rows", ", which is a number of rows"),
    "min_impurity_decrease": ("min_gain", ", which is not scaled by the node's share of the rows"),
    "random_state": ("seed", ""),
    "sample_weight": ("weight", ""),
    "class_weight": ("weight", ": give each row the weight of its class"),
    "ccp_alpha": ("prune", ": 'cost-complexity' chooses alpha by cross-validation"),
    "max_leaf_nodes": ("max_depth", ""),
    "categorical_features": ("categorical", ""),
    "feature_names": ("names", ""),
    "cv": ("folds", ""),
}
"""Our nearest option for each, with a remark."""


def pick(group: type[Group], given: Mapping[str, Any]) -> Group:
    """Check and convert the options in `given` that belong to `group`. None stands for the default."""
    return group(**checked(given, group))


def checked(given: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Any]:
    """The given options that belong to the groups, each converted to its type."""
    fields = fields_of(*groups)
    return {
        name: _convert(name, value, fields[name])
        for name, value in only(given, fields).items()
        if not _is_unset(value)
    }


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, tuple) and not value)


def _convert(name: str, value: Any, field: Field) -> Any:
    plain = _as_list(value) if field.is_list else _as_single(value)
    if field.metavar == "CLASS":  # In Python a class may be a number or a boolean.
        plain = str(plain)
    if field.choices and isinstance(plain, str):
        plain = _as_choice(plain, field.choices)
    # Python turns each undecodable byte of a command line into a surrogate. Only a path may have them.
    if not field.is_path and re.search("[\ud800-\udfff]", "".join(plain) if field.is_list else str(plain)):
        raise GaintreeError(f"{flag_of(name)} is not valid text. Set the terminal's encoding to UTF-8.")
    try:
        return msgspec.convert(plain, field.type, strict=False)
    except msgspec.ValidationError as error:
        expected = str(error).replace("`", "").replace(" | null", "")
        if field.choices:
            expected = f"Choose from {', '.join(field.choices)}"
        raise GaintreeError(f"{flag_of(name)} cannot be {value!r}. {expected}.") from None


def _as_choice(text: str, choices: tuple[str, ...]) -> str:
    """Reports say "C4.5" and "gain ratio", so those spellings are accepted too."""
    letters = "".join(filter(str.isalnum, text)).lower()
    by_letters = {choice.replace("-", ""): choice for choice in choices}
    return by_letters.get(SYNONYMS.get(letters, letters), text)


def _as_single(value: Any) -> Any:
    """Python callers may pass a path or a NumPy number."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _as_list(value: Any) -> list[str]:
    """Python callers may pass a mapping, or one item instead of a list."""
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [str(value)]


def reject_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise GaintreeError(f"There is no option {name!r}. {_advice(name, known)}")


def by_name(pairs: Iterable[tuple[str, Any]], known: Collection[str], unknown: str) -> dict[str, Any]:
    """Keys may be spelt with hyphens or underscores. `unknown` is the message for a key that is not known."""
    given = {}
    for key, value in pairs:
        name = key.replace("-", "_")
        if name not in known:
            raise GaintreeError(f"{unknown.format(key)} {_advice(key, known, joiner='-')}")
        if name in given:
            raise GaintreeError(f"{key!r} is given twice. Give it once, with a list if it takes several.")
        given[name] = value
    return given


def _advice(name: str, known: Collection[str], joiner: str = "_") -> str:
    ours, remark = SCIKIT_LEARN_NAMES.get(name.replace("-", "_"), ("", ""))
    if ours in known:
        return f"That is scikit-learn's name. The nearest here is {ours.replace('_', joiner)!r}{remark}."
    return suggestion(name, [each.replace("_", joiner) for each in known])
