"""Makes a tree from a table or from a saved model."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from gaintree.api.boundary import public
from gaintree.api.context import FitContext
from gaintree.api.tables import (
    absolute_paths,
    is_in_memory,
    path_of,
    read_second_table,
    read_training_table,
    recorded_name,
)
from gaintree.api.tree import Tree, tree_of_model_file
from gaintree.errors import GaintreeError, without_passwords
from gaintree.learn.costs import find_class
from gaintree.learn.fit_tree import fit_tree
from gaintree.learn.learner import Learner
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import QUERIED_FORMATS
from gaintree.model.record import Record
from gaintree.model.settings import settings_from
from gaintree.options.conversion import checked, pick
from gaintree.options.declarations import (
    FIT_GROUPS,
    LAYOUT_OPTIONS,
    GrowOptions,
    Language,
    LanguageOptions,
    ReadOptions,
    StudyOptions,
)
from gaintree.options.fields import fields_of, flag_of, only
from gaintree.runtime.files import is_model, located
from gaintree.runtime.progress import announce


@public(*FIT_GROUPS, LanguageOptions)
def fit(source: Any, y: Any = None, **options: Any) -> Tree:
    """Grow a decision tree.

    `source` is a file's path, a postgresql:// URL, a pandas, polars, Arrow, DuckDB or Spark table, a list of
    dicts or an array. If `y` gives each row's target, `source` holds only the attributes. `weight` may also
    be a weight for each row, and `validation` and `test` may be any table.
    """
    in_memory = _in_memory(options)
    named = only(options, options.keys() - in_memory)
    reading, studying, lang = pick(ReadOptions, named), pick(StudyOptions, named), language_of(named)
    recorded = _non_default(named)
    if studying.folds == 1:
        raise GaintreeError("--folds cannot be 1. Give 2 or more, or 0 for no cross-validation.")
    _require_test_for_by(options)

    announce("Reading the table")
    dataset = read_training_table(source, y, in_memory.get("weight"), reading, lang)
    validation = read_second_table(options.get("validation"), "validation", dataset.schema, reading, lang)
    test = read_second_table(options.get("test"), "test", dataset.schema, reading, lang)
    formats = {each.provenance.format for each in (dataset, validation, test) if each}
    if reading.query is not None and formats.isdisjoint(QUERIED_FORMATS):
        raise GaintreeError(
            "--query is for a SQLite file, a DuckDB file or a postgresql:// URL. Leave it out."
        )
    announce("Growing the tree")
    learner, record = _grow(dataset, named, validation)
    if "weight" in in_memory:
        recorded["sample_weight"] = True
    inputs = absolute_paths(source, reading.labels, options.get("validation"), options.get("test"))
    return Tree(record, FitContext(learner, studying, test), recorded, inputs, lang)


def fit_dataset(dataset: Dataset, options: Mapping[str, Any]) -> Tree:
    """For the scikit-learn estimator, which encodes the classes and the weights itself."""
    (learner, record), recorded = _grow(dataset, options), _non_default(options)
    if dataset.weights is not None:
        recorded["sample_weight"] = True
    return Tree(record, FitContext(learner, StudyOptions()), recorded)


def _grow(
    dataset: Dataset, options: Mapping[str, Any], validation: Dataset | None = None
) -> tuple[Learner, Record]:
    return fit_tree(
        dataset, settings_from(pick(GrowOptions, options), dataset.schema.is_regression), validation
    )


def _require_test_for_by(options: Mapping[str, Any]) -> None:
    if options.get("by") is not None and options.get("test") is None:
        raise GaintreeError("--by divides a test table into groups. Give that table with --test.")


@public()
def load(path: str | os.PathLike[str], lang: Language | None = None) -> Tree:
    """Open a model that `Tree.save` or `gaintree fit` wrote. `lang` is the language of its outputs."""
    announce("Reading the model")
    try:
        content = located(path).read_bytes()
    except OSError as error:
        raise GaintreeError(f"Cannot read {path}: {error.strerror}.") from error
    return tree_of_model_file(content, str(path), absolute_paths(path), language_of({"lang": lang}))


def tree_from(source: Any, options: Mapping[str, Any]) -> Tree:
    """Take a tree, load a saved model or fit a table. Only `lang` and the options of `fit` are used."""
    lang, fitting = options.get("lang"), only(options, fields_of(*FIT_GROUPS))
    if not is_grown(source):
        return fit(source, lang=lang, **fitting)
    # A grown tree can still be tested on another table, and seen from the side of another class.
    test = fitting.pop("test", None)
    allowed = {"by", "positive", *(LAYOUT_OPTIONS if test is not None else ())}
    changes = only(fitting, fitting.keys() - allowed)
    if given := _in_memory(changes) or _non_default(changes):
        flag = flag_of(next(iter(given)))
        raise GaintreeError(f"{flag} cannot change a tree that is already grown. Give the table instead.")
    _require_test_for_by(options)
    tree = source if isinstance(source, Tree) else load(source, lang)
    tree = tree.in_language(lang) if lang else tree
    if (positive := pick(GrowOptions, fitting).positive) is not None:
        settings = structs.replace(
            tree.record.settings, positive=find_class(positive, tree.record.schema, "positive")
        )
        recorded = tree.options | {"positive": positive}
        tree = Tree(replace(tree.record, settings=settings), tree.context, recorded, tree.inputs, tree.lang)
    return tree if test is None else _tested_on(tree, test, fitting)


def _tested_on(tree: Tree, source: Any, options: Mapping[str, Any]) -> Tree:
    """The same tree, with its evaluation made on this table."""
    test = read_second_table(source, "test", tree.record.schema, pick(ReadOptions, options), tree.lang)
    assert test is not None
    by = pick(StudyOptions, options).by
    context = tree.context.tested_on(tree.record, test, by)
    recorded = only(tree.options, tree.options.keys() - {"test", "by", "folds"})
    recorded |= _non_default({"test": None if is_in_memory(source) or source == "-" else source, "by": by})
    return Tree(tree.record, context, recorded, (*tree.inputs, *absolute_paths(source)), tree.lang)


def is_grown(source: Any) -> bool:
    """Whether the source is a tree or a saved model, rather than a table."""
    if (path := path_of(source)) is None:
        return isinstance(source, Tree)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_model(file.read(1024))
    except OSError:
        return False  # Reading it as a table will give the reason.


def language_of(options: Mapping[str, Any]) -> Language:
    return pick(LanguageOptions, options).lang


def _in_memory(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that hold data instead of the name of a file or a column."""
    given = only(options, ("validation", "test", "weight"))
    return {name: value for name, value in given.items() if is_in_memory(value)}


def _non_default(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a saved model records. It keeps the names of files, but not their folders."""
    given, recorded = checked(options, *FIT_GROUPS), {}
    for name, field in fields_of(*FIT_GROUPS).items():
        if (value := given.get(name, field.default)) != field.default:
            value = recorded_name(value) if field.is_path else value
            value = without_passwords(value) if name == "query" else value
            recorded[name] = list(value) if field.is_list else value
    return recorded
