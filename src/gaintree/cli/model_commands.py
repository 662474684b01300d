"""The commands `fit`, `predict`, `evaluate` and `rules`."""

from typing import Any

import click

import gaintree
from gaintree.api.exports import csv_file
from gaintree.cli.destinations import agreed_suffix, default_output, destination, required_file
from gaintree.cli.output import deliver, deliver_result
from gaintree.cli.parameters import command, output_option
from gaintree.cli.status import STATUS
from gaintree.errors import GaintreeError
from gaintree.options.declarations import (
    FIT_GROUPS,
    SETTLED_BY_MODEL,
    GrowOptions,
    LanguageOptions,
    ReadOptions,
    RulesOptions,
)
from gaintree.options.fields import fields_of, only
from gaintree.project.outputs import KINDS, RULE_FORMS


def load_model(model: str, table: str, options: dict[str, Any]) -> "gaintree.Tree":
    """Removes `lang` from `options`, so that only the options for reading the table remain."""
    if model == "-":
        raise GaintreeError("Only a table can come from standard input. Name the model's file.")
    from gaintree.api.fitting import is_grown

    if is_grown(table) and not is_grown(model):
        raise GaintreeError(f"The model comes before the table. Give {table} first.")
    return gaintree.load(model, options.pop("lang", None))


@command(
    "fit",
    groups=KINDS["model"].groups,
    examples=["fit data/vote.csv -o model.json", "fit data/credit-g.csv --algorithm cart"],
)
@click.argument("table")
@output_option("A .json file. Default: <name>.model.json.")
def fit(table: str, output: str | None, options: dict[str, Any]) -> None:
    """Grow a tree and save it with its record."""
    path = required_file(output or default_output(table, ".model.json"), "model", table)
    gaintree.fit(table, **options).save(path)
    STATUS.wrote(path)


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
    """Predict the rows of a table, as CSV.

    Each row is printed with its prediction, a probability for each class and its leaf. Columns are matched
    by name.
    """
    path = destination(output, (".csv",), model, table)
    tree = load_model(model, table, options)
    deliver(csv_file(tree.predictions(table, explain=explain, **options)), path)


@command(
    "evaluate",
    groups=(*FIT_GROUPS, LanguageOptions),
    without={*SETTLED_BY_MODEL, *GrowOptions.__struct_fields__, "test", "folds", "resamples"}
    - {"costs", "positive"},
    examples=[
        "evaluate model.json data/vote.csv",
        "evaluate model.json data/vote.csv --by immigration --json",
    ],
)
@click.argument("model")
@click.argument("table")
@output_option("A .txt or .json file. Default: standard output.")
@click.option("--json", "form", flag_value=".json", help="Print every figure at full precision.")
def evaluate(model: str, table: str, output: str | None, form: str | None, options: dict[str, Any]) -> None:
    """Measure a saved tree on new rows.

    Shows how well it does overall and in each leaf, and how the rows differ from those it was grown on.
    """
    path = destination(output, (".txt", ".json"), model, table)
    suffix = agreed_suffix(path, form, ".txt")
    from gaintree.api.fitting import tree_from

    tree = tree_from(load_model(model, table, options), {"positive": options.pop("positive", None)})
    deliver_result(tree.evaluate(table, **options), suffix, path)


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

    own = only(options, fields_of(RulesOptions))
    deliver(tree_from(source, options).rules(RULE_FORMS[suffix], **own).encode(), path)
