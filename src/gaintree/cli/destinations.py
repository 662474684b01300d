"""Decides which file a command writes, and checks it before the work starts."""

from pathlib import Path

import click

from gaintree.cli.parameters import Command
from gaintree.errors import GaintreeError
from gaintree.options.fields import named_files
from gaintree.project.outputs import KINDS, check_destination, stem_of
from gaintree.runtime.files import located, spare_others
from gaintree.runtime.locations import input_files, is_url


def destination(output: str | None, suffixes: tuple[str, ...], *sources: str | None) -> Path | None:
    """The file that -o names, once it is known to be safe to write; None for standard output."""
    if output is None or output == "-":
        return None
    context = click.get_current_context()
    assert isinstance(context.command, Command)
    named = named_files(context.params["options"], *context.command.groups)
    inputs = [
        Path("/dev/stdin" if source == "-" else source) for source in sources if source and not is_url(source)
    ]
    path = located(output)
    check_destination(
        path, suffixes, [file for each in (*inputs, *named.values()) for file in input_files(each)]
    )
    return path


def agreed_suffix(path: Path | None, asked: str | None, default: str) -> str:
    """The output's format. A flag and the output's name may both give it, and must then agree."""
    if path and asked and path.suffix.lower() != asked:
        raise GaintreeError(f"The format asked for is {asked}, but the output is {path}. Make them agree.")
    return path.suffix.lower() if path else asked or default


def default_output(source: str, suffix: str, folder: str = ".") -> str:
    """A name taken from the source. It may replace only a file that gaintree made."""
    path = located(folder) / (stem_of(source) + suffix)
    spare_others(path, "Name the output with -o.")
    return str(path)


def required_file(output: str, kind: str, source: str) -> Path:
    if path := destination(output, KINDS[kind].suffixes, source):
        return path
    raise GaintreeError(f"A {kind} cannot go to standard output. Give -o a file name.")
