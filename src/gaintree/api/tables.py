"""Reads the tables that the API is given, and logs what was surprising about each."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from gaintree.api.boundary import LOGGER
from gaintree.errors import GaintreeError
from gaintree.model.dataset import Dataset
from gaintree.model.schema import Schema
from gaintree.options.declarations import Language, ReadOptions
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import located
from gaintree.runtime.locations import database_name, input_files, is_url
from gaintree.wording.words import Words


def path_of(source: Any) -> Path | None:
    is_path = isinstance(source, str | os.PathLike) and source != "-" and not is_url(source)
    return located(source) if is_path else None


def absolute_paths(*sources: Any) -> tuple[Path, ...]:
    """The sources that are files. No output may overwrite them."""
    return tuple(
        file.absolute() for source in sources if (path := path_of(source)) for file in input_files(path)
    )


def recorded_name(source: Any) -> str:
    """What a model keeps of a file or a database: neither its folder, nor its server and login."""
    return database_name(source) if is_url(source) else located(source).name


def is_in_memory(value: Any) -> bool:
    """Whether an option holds a table or a column itself, rather than its name."""
    return value is not None and not isinstance(value, str | int | os.PathLike)


def read_training_table(source: Any, y: Any, weights: Any, options: ReadOptions, lang: Language) -> Dataset:
    """`y` and `weights` are None unless they are given apart from the table."""
    from gaintree.table.joining import read_training_apart
    from gaintree.table.reading import read_training

    if y is None and weights is None:
        return with_notices_logged(read_training(source, options), lang)
    return with_notices_logged(read_training_apart(source, y, weights, options), lang)


def read_rows(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    lang: Language,
    optional: Collection[str],
    routes_unseen: bool = False,
) -> Dataset:
    """Rows to classify. The attributes in `optional` may be absent."""
    from gaintree.table.reading import read_against

    dataset = read_against(source, schema, options, optional=optional)
    if routes_unseen:
        notices = tuple(
            structs.replace(each, code="unseen_routed") if each.code == "unseen" else each
            for each in dataset.provenance.notices
        )
        dataset = replace(dataset, provenance=structs.replace(dataset.provenance, notices=notices))
    return with_notices_logged(dataset, lang)


def read_second_table(
    source: Any, role: str, schema: Schema, options: ReadOptions, lang: Language
) -> Dataset | None:
    """A test or validation table. Its notices begin with its name, to tell them from the first table's."""
    from gaintree.table.reading import read_against

    if source is None:
        return None
    dataset = read_against(source, schema, options, need_target=True)
    with_notices_logged(dataset, lang, prefix=f"{dataset.provenance.name or role}: ")
    if schema.classes and dataset.labels.max() < 0:
        raise GaintreeError(
            f"--{role}: no row has a class that the table has, such as {schema.classes[0]!r}. "
            "Write the classes the same way in both."
        )
    return dataset


def with_notices_logged(dataset: Dataset, lang: Language, prefix: str = "") -> Dataset:
    for notice in dataset.provenance.notices:
        if notice.surprising:
            from gaintree.wording.notice_text import notice_text

            text = safe(prefix + notice_text(notice, Words(lang)))
            LOGGER.warning(text, extra={"users_values": list(notice.fields.values())})
    return dataset
