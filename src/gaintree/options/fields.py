"""The declared options as a list, for building flags and for checking a project file."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, structs

from gaintree.errors import GaintreeError, suggestion
from gaintree.options.declarations import choices_of, pick
from gaintree.runtime.files import located


class Field(NamedTuple):
    heading: str
    help: str
    metavar: str | None
    choices: tuple[str, ...]
    default: Any

    @property
    def is_path(self) -> bool:
        return self.metavar in ("FILE", "DIR")


@cache
def fields_of(*groups: type[Struct]) -> dict[str, Field]:
    found = {}
    for group in groups:
        for field in structs.fields(group):
            about = field.type.__metadata__[-1]
            found[field.name] = Field(
                group.__doc__ or "",
                about.description,
                about.extra["metavar"],
                choices_of(field.type),
                field.default,
            )
    return found


def only(options: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def by_name(pairs: Iterable[tuple[str, Any]], known: Collection[str], unknown: str) -> dict[str, Any]:
    """Keys may be spelt with hyphens, as on the command line, or with underscores, as in Python."""
    given = {}
    for key, value in pairs:
        name = key.replace("-", "_")
        if name not in known:
            advice = suggestion(key, [each.replace("_", "-") for each in known])
            raise GaintreeError(f"{unknown.format(key)} {advice}")
        if name in given:
            raise GaintreeError(f"{key!r} is given twice. Give it once, with a list if it takes several.")
        given[name] = value
    return given


def checked(given: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Any]:
    """The given options that belong to the groups, each converted to its type."""
    values = {name: value for group in groups for name, value in structs.asdict(pick(group, given)).items()}
    return {name: value for name, value in values.items() if given.get(name) not in (None, ())}


def named_files(options: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Path]:
    fields = fields_of(*groups)
    return {name: located(value) for name, value in only(options, fields).items() if fields[name].is_path}
