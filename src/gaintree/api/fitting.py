"""A table or a saved model goes in; a tree comes out."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from gaintree.api.tree import Keepsake, Tree, Workshop
from gaintree.errors import GaintreeError
from gaintree.learn.forcing import with_forced_splits
from gaintree.learn.learner import Learner
from gaintree.learn.training import Training
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.schema import Schema
from gaintree.model.settings import settings_from
from gaintree.options.declarations import (
    FIT_GROUPS,
    GrowOptions,
    Language,
    LanguageOptions,
    ReadOptions,
    StudyOptions,
    pick,
    reject_unknown,
)
from gaintree.runtime.files import is_model, located
from gaintree.runtime.progress import announce
from gaintree.wording.words import Words

LOGGER = logging.getLogger("gaintree")
FILE_OPTIONS = ("labels", "validation", "test")
TABLE_OPTIONS = ("validation", "test")


def fit(source: Any, **options: Any) -> Tree:
    """Grow a tree on a file, or on a pandas, polars or Arrow table, a list of dicts or an array.

    The options are those of the command, with underscores: `target="Play", max_depth=3`.
    """
    from gaintree.table.reading import read_training

    reject_unknown(options, *FIT_GROUPS, LanguageOptions)
    # From Python, these may be tables in memory.
    named = {name: value for name, value in options.items() if name not in TABLE_OPTIONS or path_of(value)}
    reading, growing, studying = pick(ReadOptions, named), pick(GrowOptions, named), pick(StudyOptions, named)
    lang = pick(LanguageOptions, named).lang
    if studying.folds == 1:
        raise GaintreeError("--folds cannot be 1. Give 2 or more, or 0 for no cross-validation.")

    announce("Reading the table")
    dataset = read_training(source, reading)
    _log_notices(dataset, lang)
    validation, test = (read_labelled(options.get(name), dataset.schema, reading) for name in TABLE_OPTIONS)
    for name, other in zip(TABLE_OPTIONS, (validation, test), strict=True):
        if other is not None and other.labels.max() < 0:
            raise GaintreeError(
                f"--{name}: no row has a class that the table has, such as {dataset.schema.classes[0]!r}. "
                "Write the classes alike in both."
            )
    announce("Growing the tree")
    learner = with_forced_splits(Learner(Training(dataset), settings_from(growing), validation=validation))
    paths = map(path_of, (source, *map(options.get, FILE_OPTIONS)))
    inputs = tuple(path.absolute() for path in paths if path)
    return Tree(learner.fit(), Workshop(learner, studying, test), _given(named), inputs, lang)


def fit_columns(
    columns: Any, labels: Ints, classes: list[str], weights: Floats | None, options: Mapping[str, Any]
) -> Tree:
    """For callers that hold the attributes and the classes apart. No row or column is left out."""
    from gaintree.table.reading import encode_frame

    settings = settings_from(pick(GrowOptions, options))
    dataset = encode_frame(columns, labels, classes, weights, pick(ReadOptions, options))
    learner = with_forced_splits(Learner(Training(dataset), settings))
    return Tree(learner.fit(), Workshop(learner, StudyOptions()), _given(options))


def load(path: str | os.PathLike[str], lang: Language | None = None) -> Tree:
    """Open a model that `Tree.save` or `gaintree fit` wrote."""
    from gaintree.storage.model_file import load_model

    announce("Reading the model")
    try:
        content = located(path).read_bytes()
    except OSError as error:
        raise GaintreeError(f"Cannot read {path}: {error.strerror}.") from error
    saved = load_model(content, str(path))
    basis = Keepsake(saved.study, saved.rows_digest)
    return Tree(
        saved.record,
        basis,
        saved.options,
        (located(path).absolute(),),
        pick(LanguageOptions, {"lang": lang}).lang,
    )


def tree_from(source: Any, options: Mapping[str, Any]) -> Tree:
    """A tree as it is, a saved model loaded, or a table fitted. Only fit options and `lang` are read."""
    lang = options.get("lang")
    names = [name for group in FIT_GROUPS for name in group.__struct_fields__]
    fitting = {name: options[name] for name in names if name in options}
    if not isinstance(source, Tree) and not is_model_file(source):
        return fit(source, lang=lang, **fitting)
    if given := _given(fitting):
        flag = next(iter(given)).replace("_", "-")
        raise GaintreeError(f"--{flag} cannot change a tree that is already grown. Give the table instead.")
    if not isinstance(source, Tree):
        return load(source, lang)
    return source.in_language(pick(LanguageOptions, options).lang) if lang else source


def path_of(source: Any) -> Path | None:
    return located(source) if isinstance(source, str | os.PathLike) and source != "-" else None


def is_model_file(source: Any) -> bool:
    path = path_of(source)
    try:
        if path is None or not path.is_file():
            return False
        with path.open("rb") as file:
            return is_model(file.read(1024))
    except OSError:
        return False  # the reader says why


def read_labelled(source: Any, schema: Schema, options: ReadOptions) -> Dataset | None:
    from gaintree.table.reading import read_against

    return None if source is None else read_against(source, schema, options, need_target=True)


def _log_notices(dataset: Dataset, lang: Language) -> None:
    for notice in dataset.provenance.notices:
        if notice.surprising:
            from gaintree.wording.notice_text import notice_text

            LOGGER.warning(notice_text(notice, Words(lang)))


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The fit options that differ from their defaults. Files go by bare name, so no folder leaks."""
    given: dict[str, Any] = {}
    for group in FIT_GROUPS:
        defaults = structs.asdict(group())
        for name, value in structs.asdict(pick(group, options)).items():
            if value == defaults[name]:
                continue
            if name in FILE_OPTIONS:
                given[name] = Path(value).name
            else:
                given[name] = list(value) if isinstance(value, tuple) else value
    return given
