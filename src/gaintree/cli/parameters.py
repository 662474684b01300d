"""Turns the declared option groups into flags, and lays them out in --help."""

import glob
import os
from collections.abc import Callable, Collection
from typing import Any

import click
from msgspec import Struct

from gaintree.options.conversion import checked
from gaintree.options.fields import Field, fields_of, flag_of, named_files

SHELL_EXPANDS_WILDCARDS = os.name != "nt"


class Command(click.Command):
    """A command with flags for groups of declared options. Its function gets those given as `options`."""

    allow_extra_args = True

    def __init__(
        self,
        *,
        groups: tuple[type[Struct], ...] = (),
        without: Collection[str] = (),
        examples: Collection[str] = (),
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        self.groups = groups
        self.examples = examples
        self.fields = {name: field for name, field in fields_of(*groups).items() if name not in without}
        self.params += [_flag(name, field) for name, field in self.fields.items()]

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            advice = "An output's name follows -o, and a value with spaces needs quotes."
            raise click.UsageError(f"{ctx.args[0]!r} is one argument too many. {advice}", ctx)
        for argument in self.params:
            if isinstance(argument, click.Argument) and argument.name and ctx.params[argument.name]:
                ctx.params[argument.name] = _expanded(ctx.params[argument.name])
        if self.groups:
            options = checked({name: ctx.params.pop(name) for name in self.fields}, *self.groups)
            files = named_files(options, *self.groups)
            ctx.params["options"] = options | {name: str(path) for name, path in files.items()}
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(self.examples, formatter)
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (line := parameter.get_help_record(ctx)):
                field = self.fields.get(parameter.name or "")
                sections.setdefault(field.heading if field else "Options", []).append(line)
        for heading, lines in sections.items():
            with formatter.section(heading):
                formatter.write_dl(lines, col_max=28)


def _expanded(given: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """Expand * and ? on Windows, whose shells do not. An option such as `--missing ?` is left alone."""
    if SHELL_EXPANDS_WILDCARDS:
        return given
    if isinstance(given, tuple):
        return tuple(path for pattern in given for path in _matches(pattern))
    paths = _matches(given)
    return paths[0] if len(paths) == 1 else given  # Several files are read as one table.


def _matches(pattern: str) -> list[str]:
    # Brackets are ordinary characters in a name on Windows.
    return sorted(glob.glob(os.path.expanduser(pattern).replace("[", "[[]"))) or [pattern]  # noqa: PTH111, PTH207


def write_examples(examples: Collection[str], formatter: click.HelpFormatter) -> None:
    with formatter.section("Examples"):
        for example in examples:
            formatter.write(f"  gaintree {example}\n")


def _flag(name: str, field: Field) -> click.Option:
    flag = flag_of(name)
    if not field.metavar and not field.choices:
        switch = flag if field.default is False else f"{flag}/--no-{flag[2:]}"
        return click.Option([switch, name], is_flag=True, default=None, help=field.help)
    stated = "" if field.default in (None, ()) else f" Default: {field.default}."
    return click.Option(
        [flag, name],
        metavar="|".join(field.choices) or field.metavar,
        multiple=field.is_list,
        help=field.help + stated,
    )


def command(name: str, **settings: Any) -> Callable[[Callable[..., Any]], Command]:
    return click.command(name, cls=Command, no_args_is_help=name != "build", **settings)


def output_option(description: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("-o", "--output", metavar="FILE", help=description)
