"""Makes a tree from a table or from a saved model."""

import os
from collections.abc import Mapping
from typing import Any

from gaintree.api.boundary import public
from gaintree.api.context import FitContext
from gaintree.api.tables import absolute_paths, is_in_memory, path_of, read_second_table, read_training_table
from gaintree.api.tree import Tree, tree_of_model_file
from gaintree.errors import GaintreeError
from gaintree.learn.forcing import with_forced_splits
from gaintree.learn.learner import Learner
from gaintree.learn.training import TrainingData
from gaintree.model.dataset import Dataset
from gaintree.model.settings import settings_from
from gaintree.options.conversion import checked, pick
from gaintree.options.declarations import (
    FIT_GROUPS,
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

    `source` is a file's path, a pandas, polars or Arrow table, a list of dicts or an array. If `y` gives each
    row's class, `source` holds only the attributes. `weight` may also be a weight for each row, and
    `validation` and `test` may be any table.
    """
    in_memory = _in_memory(options)
    named = only(options, options.keys() - in_memory)
    reading, studying, lang = pick(ReadOptions, named), pick(StudyOptions, named), language_of(named)
    recorded = _non_default(named)
    if studying.folds == 1:
        raise GaintreeError("--folds cannot be 1. Give 2 or more, or 0 for no cross-validation.")

    announce("Reading the table")
    dataset = read_training_table(source, y, in_memory.get("weight"), reading, lang)
    validation = read_second_table(options.get("validation"), "validation", dataset.schema, reading, lang)
    test = read_second_table(options.get("test"), "test", dataset.schema, reading, lang)
    announce("Growing the tree")
    learner = _learner(dataset, named, validation)
    if "weight" in in_memory:
        recorded["sample_weight"] = True
    inputs = absolute_paths(source, reading.labels, options.get("validation"), options.get("test"))
    return Tree(learner.fit(), FitContext(learner, studying, test), recorded, inputs, lang)


def fit_dataset(dataset: Dataset, options: Mapping[str, Any]) -> Tree:
    """For the scikit-learn estimator, which encodes the classes and the weights itself."""
    learner, recorded = _learner(dataset, options), _non_default(options)
    if dataset.weights is not None:
        recorded["sample_weight"] = True
    return Tree(learner.fit(), FitContext(learner, StudyOptions()), recorded)


def _learner(dataset: Dataset, options: Mapping[str, Any], validation: Dataset | None = None) -> Learner:
    settings = settings_from(pick(GrowOptions, options))
    return with_forced_splits(Learner(TrainingData(dataset), settings, validation=validation))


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
    if given := _in_memory(fitting) or _non_default(fitting):
        flag = flag_of(next(iter(given)))
        raise GaintreeError(f"{flag} cannot change a tree that is already grown. Give the table instead.")
    if not isinstance(source, Tree):
        return load(source, lang)
    return source.in_language(lang) if lang else source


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
            value = located(value).name if field.is_path else value
            recorded[name] = list(value) if field.is_list else value
    return recorded
