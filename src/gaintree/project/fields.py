"""The declared options as a list, for building flags and for checking a project file."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, structs

from gaintree.model.options import choices_of, pick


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


def checked(given: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Any]:
    """The given options that belong to the groups, each converted to its type."""
    values = {name: value for group in groups for name, value in structs.asdict(pick(group, given)).items()}
    return {name: value for name, value in values.items() if given.get(name) not in (None, ())}


def named_files(options: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Path]:
    fields = fields_of(*groups)
    return {name: Path(value) for name, value in only(options, fields).items() if fields[name].is_path}
