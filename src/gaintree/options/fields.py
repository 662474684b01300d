"""Lists the declared options, for building flags and signatures."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from msgspec import Struct, structs

from gaintree.runtime.files import located
from gaintree.runtime.locations import is_url


class Field(NamedTuple):
    heading: str
    help: str
    type: Any
    default: Any
    metavar: str | None
    python: Any

    @property
    def is_path(self) -> bool:
        return self.metavar in ("FILE", "DIR")

    @property
    def is_list(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that the option accepts, or nothing if it is not a choice."""
        literals = [each for each in _alternatives(self.type) if get_origin(each) is Literal]
        return get_args(literals[0]) if literals else ()

    @property
    def python_type(self) -> Any:
        """What a Python caller may pass."""
        if self.python is Any:
            return Any
        if self.python:
            accepted = self.python
        elif self.is_list:
            accepted = str | Iterable[str]
        elif self.is_path:
            accepted = str | os.PathLike[str]
        else:
            accepted = reduce(or_, _alternatives(self.type))
        return accepted | None if self.default is None else accepted


def _alternatives(annotation: Any) -> list[Any]:
    """The members of a union, without their metadata."""
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) is Union:
        return [each for member in get_args(annotation) for each in _alternatives(member)]
    return [annotation]


@cache
def fields_of(*groups: type[Struct]) -> dict[str, Field]:
    if len(groups) != 1:
        return {name: field for group in groups for name, field in fields_of(group).items()}
    found = {}
    for field in structs.fields(groups[0]):
        about = field.type.__metadata__[-1]
        heading = groups[0].__doc__ or ""
        found[field.name] = Field(heading, about.description, field.type, field.default, **about.extra)
    return found


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def only(options: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def named_files(options: Mapping[str, Any], *groups: type[Struct]) -> dict[str, Path]:
    fields = fields_of(*groups)
    given = only(options, fields).items()
    return {name: located(value) for name, value in given if fields[name].is_path and not is_url(value)}
