"""What the options say about each column."""

import tomllib
from collections.abc import Iterable, Sequence

from msgspec import Struct

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.parsing.typography import tidy
from gaintree.options.declarations import ReadOptions
from gaintree.options.name_lists import resolve_names
from gaintree.table.formats.decoding import decode, read_bytes
from gaintree.table.values import markers


class Roles(Struct, frozen=True, kw_only=True):
    weight: str | None
    ignored: list[str]
    kept: set[str]
    categorical: set[str]
    """Named one by one."""
    all_categorical: bool
    numeric: set[str]
    verbatim: set[str]
    missing: tuple[str, ...]
    labels: dict[str, dict[str, str]]

    def names_as_categories(self, name: str) -> bool:
        return name in self.categorical or name in self.verbatim or name in self.labels

    def wants_categories(self, name: str) -> bool:
        return self.names_as_categories(name) or (self.all_categorical and name not in self.numeric)


def find_column(name: str, names: Sequence[str], option: str) -> str:
    if tidy(name) not in names:
        raise GaintreeError(f"--{option}: there is no column {name!r}. {suggestion(name, names)}")
    return tidy(name)


def require_group_column(name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise GaintreeError(f"--by: the test table has no column {name!r}. {suggestion(name, names)}")


def assign_roles(names: Sequence[str], options: ReadOptions) -> Roles:
    def listed(option: str, items: Iterable[str]) -> list[str]:
        return resolve_names(map(tidy, items), names, option)

    everything = "all" in options.categorical and "all" not in names
    categorical = [item for item in options.categorical if not (everything and item == "all")]
    roles = Roles(
        weight=None if options.weight is None else find_column(options.weight, names, "weight"),
        ignored=listed("ignore", options.ignore),
        kept=set(listed("keep", options.keep)),
        categorical=set(listed("categorical", categorical)),
        all_categorical=everything,
        numeric=set(listed("numeric", options.numeric)),
        verbatim=set(listed("verbatim", options.verbatim)),
        missing=markers.listed(options.missing),
        labels=_read_labels(options.labels, names) if options.labels else {},
    )
    for name in sorted(roles.numeric):
        if roles.wants_categories(name):
            raise GaintreeError(f"Column {name!r} cannot be both --numeric and categories. Choose one.")
    if both := sorted(roles.kept.intersection(roles.ignored)):
        raise GaintreeError(f"Column {both[0]!r} is in both --keep and --ignore. Choose one.")
    return roles


def _read_labels(path: str, names: Sequence[str]) -> dict[str, dict[str, str]]:
    form = 'Write a [column] heading, then lines such as 1 = "young".'
    try:
        tables = tomllib.loads(decode(read_bytes(path), None, path)[0])
    except tomllib.TOMLDecodeError as error:
        raise GaintreeError(f"--labels: {path} is not TOML: {error}. {form}") from None
    labels = {}
    for name, codes in tables.items():
        if not isinstance(codes, dict) or not all(isinstance(x, str) and tidy(x) for x in codes.values()):
            raise GaintreeError(f"--labels: {name!r} in {path} does not give each code a name. {form}")
        labels[find_column(name, names, "labels")] = {tidy(code): tidy(text) for code, text in codes.items()}
    return labels
