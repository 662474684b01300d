"""The rows of a table as the SQL of their codes, weights and targets, which every count starts from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from gaintree.model.arrays import Floats
from gaintree.table.counted.coding import Coding
from gaintree.table.counted.survey import Survey
from gaintree.table.engines.sql_engine import ROWS, Engine


class Totals(NamedTuple):
    new_rows: int
    without_target: int
    rows: int
    """Those that have a target and a weight. The rest is over them."""
    weight: float
    lightest: float


class CodedRows(NamedTuple):
    engine: Engine
    rows: str
    """What follows FROM: `ROWS`, joined with the lists that codes are looked up in."""
    codings: list[Coding]
    classes: int
    target: str
    """The code of a class, or the number that a regression tree predicts."""
    has_target: str
    usable: str
    is_new: str
    weight: str
    """These four are as in `Survey`."""

    def kept(self) -> "CodedRows":
        """The same rows, read from a copy of their codes if the engine can keep one."""
        flags = [
            f"CASE WHEN {each} THEN 1 ELSE 0 END" for each in (self.has_target, self.usable, self.is_new)
        ]
        columns = [(self.target, self.classes and self.classes + 1), *((flag, 2) for flag in flags)]
        columns += [(each.sql, each.size + 1) for each in self.codings]
        weights = [] if self.weight == "1" else [(self.weight, 0)]
        if not (engine := self.engine.keep(columns + weights, self.rows)):
            return self
        codings = [each.read_from(f"c{at}") for at, each in enumerate(self.codings, 1 + len(flags))]
        weight = f"c{len(columns)}" if weights else "1"
        return CodedRows(engine, ROWS, codings, self.classes, "c0", "c1 = 1", "c2 = 1", "c3 = 1", weight)

    def totals(self) -> Totals:
        found = self.engine.fetch(
            "SELECT COUNT(is_new), COUNT(*) - COUNT(has_target), COUNT(weight), SUM(weight), MIN(weight) "
            f"FROM (SELECT CASE WHEN {self.is_new} THEN 1 END AS is_new, "
            f"CASE WHEN {self.has_target} THEN 1 END AS has_target, "
            f"CASE WHEN {self.usable} THEN {self.weight} END AS weight FROM {ROWS}) AS checked"
        )
        new_rows, without_target, rows, weight, lightest = found.cast(pl.Float64, strict=False).row(0)
        return Totals(int(new_rows), int(without_target), int(rows), weight, lightest)


def coded_rows(found: Survey, values: Sequence[Floats]) -> CodedRows:
    """`values` are those of `Coding`, for each attribute."""
    codings, classes = list(map(Coding, found.attributes, values)), len(found.dataset.schema.classes)
    rows = ROWS + "".join(each.join for each in codings)
    if classes:
        label = Coding(found.target, np.arange(classes, dtype=float))
        rows, target = rows + label.join, label.sql
    else:
        target = found.engine.as_double(found.target.source.sql)
    return CodedRows(
        found.engine,
        rows,
        codings,
        classes,
        target,
        found.has_target,
        found.usable,
        found.is_new,
        found.weight,
    )
