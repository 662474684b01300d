"""The commands that put a tree to work."""

from typing import Any

import click

import gaintree
from gaintree.cli.output import deliver
from gaintree.cli.parameters import agreed_suffix, command, destination, output_option
from gaintree.errors import GaintreeError
from gaintree.options.declarations import LanguageOptions, ReadOptions
from gaintree.project.outputs import KINDS, RULE_FORMS

SETTLED_BY_MODEL = (
    "target",
    "ignore",
    "keep",
    "categorical",
    "numeric",
    "verbatim",
    "weight",
    "weight_type",
    "class_order",
)


def load(model: str, table: str, options: dict[str, Any]) -> "gaintree.Tree":
    """Takes the language out of `options`, which leaves those that say how to read the table."""
    if model == "-":
        raise GaintreeError("Only a table can come from standard input. Name the model's file.")
    from gaintree.api.fitting import is_model_file

    if is_model_file(table) and not is_model_file(model):
        raise GaintreeError(f"The model comes before the table. Give {table} first.")
    return gaintree.load(model, options.pop("lang", None))


@command(
    "predict",
    groups=(ReadOptions, LanguageOptions),
    without=SETTLED_BY_MODEL,
    examples=["predict model.json data/vote.csv", "predict model.json data/vote.csv --explain -o out.csv"],
)
@click.argument("model")
@click.argument("table")
@output_option("A .csv file. Default: standard output.")
@click.option("--explain", is_flag=True, help="Add each row's path through the tree.")
def predict(model: str, table: str, output: str | None, explain: bool, options: dict[str, Any]) -> None:
    """Class the rows of a table, as CSV.

    Each row comes back with its prediction and a probability for each class. Columns are matched by name.
    """
    path = destination(output, (".csv",), model, table)
    from gaintree.export.csv import csv_bytes

    tree = load(model, table, options)
    deliver(csv_bytes(tree.predictions(table, explain=explain, **options)), path)


@command(
    "rules",
    groups=KINDS["rules"].groups,
    examples=["rules data/lenses.csv", "rules model.json --as sql", "rules model.json -o classify.py"],
)
@click.argument("source")
@output_option("A .txt, .sql or .py file. Default: standard output.")
@click.option("--as", "form", type=click.Choice(list(RULE_FORMS.values())), help="Default: text.")
def rules(source: str, output: str | None, form: str | None, options: dict[str, Any]) -> None:
    """Print a tree as rules, SQL or Python."""
    path = destination(output, KINDS["rules"].suffixes, source)
    asked = next((suffix for suffix, each in RULE_FORMS.items() if each == form), None)
    suffix = agreed_suffix(path, asked, ".txt")
    from gaintree.api.fitting import tree_from

    deliver(tree_from(source, options).rules(RULE_FORMS[suffix]).encode(), path)
