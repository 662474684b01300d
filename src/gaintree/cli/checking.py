"""The commands that examine a tree."""

from typing import Any

import click
import msgspec

from gaintree.cli.output import deliver, show
from gaintree.cli.parameters import agreed_suffix, command, destination, output_option
from gaintree.cli.using import SETTLED_BY_MODEL, load
from gaintree.errors import GaintreeError
from gaintree.model.comparison import Difference, Verification
from gaintree.options.declarations import GrowOptions, LanguageOptions
from gaintree.project.outputs import GROWING, KINDS, audit_content, audit_view

VERDICT_FILE = "A .txt or .json file. Default: standard output."


@command(
    "audit",
    groups=KINDS["audit"].groups,
    examples=[
        "audit data/lenses.csv",
        "audit data/lenses.csv --node 0 --attribute age",
        "audit data/lenses.csv --node 1 --rows",
        "audit data/credit-g.csv -o audit.csv",
    ],
)
@click.argument("source")
@output_option("A .csv, .json or .txt file. Default: standard output.")
@click.option("--json", "form", flag_value=".json", help="Print the record at full precision.")
@click.option("--csv", "form", flag_value=".csv", help="Print one row per node and candidate.")
@click.option("--rows", is_flag=True, help="Print the table's rows that reach --node, as CSV.")
def audit(source: str, output: str | None, form: str | None, rows: bool, options: dict[str, Any]) -> None:
    """Show how each split was chosen."""
    path = destination(output, (".csv",) if rows else KINDS["audit"].suffixes, source)
    suffix = agreed_suffix(path, form, ".txt")
    if rows and ("node" not in options or "attribute" in options or suffix == ".json"):
        raise GaintreeError(
            "--rows prints one node's rows as CSV. Give --node, without --attribute or --json."
        )
    from gaintree.api.fitting import tree_from

    tree = tree_from(source, options)
    if rows:
        from gaintree.export.csv import csv_bytes

        deliver(csv_bytes(tree.rows(options["node"])), path)
    elif suffix == ".txt":
        show(audit_view(tree, options), path)
    else:
        deliver(audit_content(tree, suffix, options), path)


@command(
    "verify",
    groups=(*GROWING, LanguageOptions),
    without={*SETTLED_BY_MODEL, *GrowOptions.__struct_fields__} - {"validation"},
    examples=["verify model.json data/vote.csv"],
)
@click.argument("model")
@click.argument("table")
@output_option(VERDICT_FILE)
def verify(model: str, table: str, output: str | None, options: dict[str, Any]) -> int:
    """Check a saved record against its table.

    Every count and score is computed again. Exits 1, naming the first node that differs, if any does.
    """
    path = destination(output, (".txt", ".json"), model, table)
    from gaintree.api import checks
    from gaintree.export.terminal import verification_view
    from gaintree.wording.words import Words

    tree = load(model, table, options)
    verification = checks.verify(tree, table, **options)
    if agreed_suffix(path, None, ".txt") == ".json":
        deliver(_json(verification, Verification), path)
    else:
        show(verification_view(verification, Words(tree.lang)), path)
    return 0 if verification else 1


@command(
    "diff",
    groups=(*GROWING, LanguageOptions),
    examples=["diff old.json new.json", "diff old.json new.json data/vote.csv"],
)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.argument("table", required=False)
@output_option(VERDICT_FILE)
def diff(first: str, second: str, table: str | None, output: str | None, options: dict[str, Any]) -> int:
    """Show where two trees part.

    A and B are models or tables. With a TABLE, also counts the rows that they class differently. Exits 1 if
    the trees differ.
    """
    path = destination(output, (".txt", ".json"), first, second, table)
    from gaintree.api import checks
    from gaintree.export.terminal import diff_view
    from gaintree.wording.words import Words

    difference = checks.diff(first, second, table, **options)
    if agreed_suffix(path, None, ".txt") == ".json":
        deliver(_json(difference, Difference), path)
    else:
        show(diff_view(*difference.records, difference, Words(difference.lang)), path)
    return 1 if difference.partings else 0


def _json(result: msgspec.Struct, shape: type[msgspec.Struct]) -> bytes:
    """The fields of `shape`, without what the API adds to a result so that it can print itself."""
    fields = {name: getattr(result, name) for name in shape.__struct_fields__}
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
