"""The group of all commands, and the exit status for each way that a run can end."""

import os
import re
from typing import Any

import click

from gaintree.api.boundary import keeping_flags
from gaintree.cli import audit_commands, document_commands, model_commands
from gaintree.cli.output import prepare_streams
from gaintree.cli.parameters import write_examples
from gaintree.cli.status import STATUS
from gaintree.errors import GaintreeError
from gaintree.runtime.failures import cause_of
from gaintree.version import __version__

COMMANDS = (
    document_commands.report,
    document_commands.diagram,
    audit_commands.audit,
    model_commands.fit,
    model_commands.predict,
    model_commands.evaluate,
    model_commands.rules,
    audit_commands.verify,
    audit_commands.diff,
    document_commands.build,
)
EXAMPLES = (
    "report data/lenses.csv",
    "diagram data/lenses.csv -o tree.svg",
    "audit data/lenses.csv --node 0",
    "report --help",
)


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_examples(EXAMPLES, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and self._is_like_a_table(args[0]):
            suggestion = f"gaintree report {_as_argument(args[0])}"
            raise GaintreeError(f"Put a command before the table. To write a report, run: {suggestion}")
        return super().resolve_command(ctx, args)

    def _is_like_a_table(self, word: str) -> bool:
        from difflib import get_close_matches

        if word == "-" or re.search(r"[./\\]", word):
            return True
        # `gaintree reports` is a mistyped command, even beside a folder of that name.
        return os.path.lexists(word) and not get_close_matches(word, self.commands, cutoff=0.8)

    def invoke(self, ctx: click.Context) -> Any:
        with STATUS.watching(), keeping_flags():
            return super().invoke(ctx)


def _as_argument(table: str) -> str:
    import shlex

    if "://" in table:
        return "URL --query TABLE"  # A database's URL may hold a password.
    # shlex would also quote a name for its Chinese letters.
    return table if re.fullmatch(r"[\w./-]+", table) else shlex.quote(table)


@click.group(
    cls=Program,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, message="gaintree %(version)s")
def program() -> None:
    """Turn a table into a decision tree that explains itself.

    Start with 'gaintree report TABLE'. A TABLE is a file such as CSV, Excel or Parquet, a database, or - for
    standard input. A SOURCE is a table or a saved model. The examples use the tables in the data folder of
    gaintree's repository.

    Exit status: 0 on success, 1 when a check finds a difference, 2 on bad input.
    """


def run(arguments: list[str]) -> int:
    prepare_streams()
    try:
        # click's own `main` exits 1 on Ctrl-C and on a closed pipe, but here 1 means a difference.
        with program.make_context("gaintree", arguments) as context:
            return program.invoke(context) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "gaintree"
        STATUS.say(f"gaintree: {error.format_message()} See '{command} --help'.")
    except BrokenPipeError:
        return 141
    except Exception as error:
        STATUS.say(f"gaintree: {cause_of(error)}")
    return 2
