"""Turns the declared option groups into flags, and lays them out in --help."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from gaintree.errors import GaintreeError
from gaintree.options.fields import Field, checked, fields_of, named_files
from gaintree.project.outputs import check_destination
from gaintree.runtime.files import located


class Command(click.Command):
    """A command whose function gets the declared options that were given, checked, as `options`."""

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
            advice = "An output's name follows -o, and a value with blanks needs quotes."
            raise click.UsageError(f"{ctx.args[0]!r} is an argument too many. {advice}", ctx)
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


def write_examples(examples: Collection[str], formatter: click.HelpFormatter) -> None:
    with formatter.section("Examples"):
        for example in examples:
            formatter.write(f"  gaintree {example}\n")


def _flag(name: str, field: Field) -> click.Option:
    flag = "--" + name.replace("_", "-")
    if not field.metavar and not field.choices:
        switch = flag if field.default is False else f"{flag}/--no-{flag[2:]}"
        return click.Option([switch, name], is_flag=True, default=None, help=field.help)
    stated = "" if field.default in (None, ()) else f" Default: {field.default}."
    return click.Option(
        [flag, name],
        metavar="|".join(field.choices) or field.metavar,
        multiple=field.default == (),
        help=field.help + stated,
    )


def command(name: str, **settings: Any) -> Callable[[Callable[..., Any]], Command]:
    return click.command(name, cls=Command, no_args_is_help=name != "build", **settings)


def output_option(description: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option("-o", "--output", metavar="FILE", help=description)


def destination(output: str | None, suffixes: tuple[str, ...], *sources: str | None) -> Path | None:
    """The file that -o names, once it is known to be safe to write; None for standard output."""
    if output is None or output == "-":
        return None
    context = click.get_current_context()
    assert isinstance(context.command, Command)
    named = named_files(context.params["options"], *context.command.groups)
    inputs = [Path("/dev/stdin" if source == "-" else source) for source in sources if source]
    path = located(output)
    check_destination(path, suffixes, [*inputs, *named.values()])
    return path


def agreed_suffix(path: Path | None, asked: str | None, default: str) -> str:
    """The format, which both a flag and the name of the output may state."""
    if path and asked and path.suffix.lower() != asked:
        raise GaintreeError(f"The format asked for is {asked}, but the output is {path}. Make them agree.")
    return path.suffix.lower() if path else asked or default
