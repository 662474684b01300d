import math

import pytest
from support import write

from gaintree.options.conversion import pick
from gaintree.options.declarations import ReadOptions
from gaintree.table.reading import read_against, read_training


class Read:
    """A Dataset with its cells decoded again: None is missing, and ... is unseen."""

    def __init__(self, dataset):
        self.dataset, self.schema, self.provenance = dataset, dataset.schema, dataset.provenance
        columns = zip(
            (*self.schema.attributes, self.schema.target), (*dataset.columns, dataset.labels), strict=True
        )
        self.values = {column.name: _decoded(column, values.tolist()) for column, values in columns}
        self.kinds = {column.name: column.kind for column in self.schema.attributes}
        self.notices = {notice.code: notice.fields for notice in self.provenance.notices}
        self.identifiers = [each.column for each in dataset.set_aside if each.reason == "identifier"]

    def __getitem__(self, name):
        return self.values[name]


def _decoded(column, values):
    if column.ordered:
        return [None if math.isnan(value) else value for value in values]
    return [(*column.categories, ..., None)[code] for code in values]


@pytest.fixture
def read(tmp_path):
    """Reads "a,b / 1,2", bytes, a path or a frame; afresh, or `against` an earlier reading."""

    def read(source, against=None, need_target=False, optional=(), **options):
        if isinstance(source, str):
            source = write(tmp_path, source)
        elif isinstance(source, bytes):
            (tmp_path / "table.csv").write_bytes(source)
            source = tmp_path / "table.csv"
        options = pick(ReadOptions, options)
        if against is None:
            return Read(read_training(source, options))
        return Read(read_against(source, against.schema, options, need_target=need_target, optional=optional))

    return read


@pytest.fixture
def column(read):
    """Reads cells as the column v of a table."""

    def column(*cells, separator=",", **options):
        rows = [f'"{cell}"{separator}{"ab"[row % 2]}' for row, cell in enumerate(cells)]
        return read(" / ".join([f"v{separator}y", *rows]), **options)

    return column
