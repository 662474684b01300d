"""The commands `audit`, `verify` and `diff`."""

from typing import Any

import click

import gaintree
from gaintree.api.exports import audit_file, audit_view, csv_file
from gaintree.cli.destinations import agreed_suffix, destination
from gaintree.cli.model_commands import load_model
from gaintree.cli.output import deliver, deliver_result, show
from gaintree.cli.parameters import command, output_option
from gaintree.errors import GaintreeError
from gaintree.options.declarations import FIT_GROUPS, SETTLED_BY_MODEL, GrowOptions, LanguageOptions
from gaintree.project.outputs import GROWING, KINDS

RESULT_FILE = "A .txt or .json file. Default: standard output."


@command(
    "audit",
    groups=KINDS["audit"].groups,
    examples=[
        "audit data/lenses.csv",
        "audit data/lenses.csv --node 0 --attribute age",
        "audit data/lenses.csv --node 1 --rows",
        "audit data/credit-g.csv -o audit.csv",
        "audit data/play-tennis.csv -o gains.md",
    ],
)
@click.argument("source")
@output_option("A .csv, .json or .txt file, or .md for the gain tables. Default: standard output.")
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
        deliver(csv_file(tree.rows(options["node"])), path)
    elif suffix == ".txt":
        show(audit_view(tree, options), path)
    else:
        deliver(audit_file(tree, suffix, options), path)


@command(
    "verify",
    groups=(*FIT_GROUPS, LanguageOptions),
    without={*SETTLED_BY_MODEL, *GrowOptions.__struct_fields__, "by", "folds", "resamples"}
    - {"validation", "weight"},
    examples=["verify model.json data/vote.csv"],
)
@click.argument("model")
@click.argument("table")
@output_option(RESULT_FILE)
def verify(model: str, table: str, output: str | None, options: dict[str, Any]) -> int:
    """Check a saved record against its table.

    Every saved figure is computed again. Exits 1, naming the first that differs, if any does.
    """
    path = destination(output, (".txt", ".json"), model, table)
    verification = gaintree.verify(load_model(model, table, options), table, **options)
    deliver_result(verification, agreed_suffix(path, None, ".txt"), path)
    return 0 if verification else 1


@command(
    "diff",
    groups=(*GROWING, LanguageOptions),
    examples=["diff old.json new.json", "diff old.json new.json data/vote.csv"],
)
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.argument("table", required=False)
@output_option(RESULT_FILE)
def diff(first: str, second: str, table: str | None, output: str | None, options: dict[str, Any]) -> int:
    """Show where two trees differ.

    A and B are models or tables. With a TABLE, also counts the rows that they predict differently. Exits 1
    if the trees differ.
    """
    path = destination(output, (".txt", ".json"), first, second, table)
    difference = gaintree.diff(first, second, table, **options)
    deliver_result(difference, agreed_suffix(path, None, ".txt"), path)
    return 1 if difference.partings else 0
