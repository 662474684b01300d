"""The tree that users hold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from gaintree.api.results import RowPath, ShownNode
from gaintree.errors import GaintreeError
from gaintree.learn.learner import Learner
from gaintree.model.arrays import Floats
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import Study
from gaintree.options.declarations import Language, StudyOptions
from gaintree.runtime.files import write_output
from gaintree.wording.words import Words

if TYPE_CHECKING:
    import polars as pl

    from gaintree.analysis.evaluation import Refit
    from gaintree.analysis.members import Membership


@dataclass(frozen=True)
class Workshop:
    """What a tree was fitted with. A tree that was loaded from a file has none."""

    learner: Learner
    options: StudyOptions
    test: Dataset | None = None
    refit: "Refit | None" = None

    def study(self, record: Record, full: bool) -> Study:
        from gaintree.analysis.evaluation import Trial
        from gaintree.analysis.run_study import study

        trial = Trial(self.learner, self.test, self.options.folds, self.refit)
        return study(record, trial, self.options.resamples, every_split=full)


@dataclass(frozen=True)
class Keepsake:
    """What a saved model holds in place of its table."""

    study: Study
    rows_digest: str


class Tree:
    """A decision tree with the record of how each split was chosen. `fit` and `load` make one."""

    def __init__(
        self,
        record: Record,
        basis: Workshop | Keepsake,
        options: dict[str, Any],
        inputs: tuple[Path, ...] = (),
        lang: Language = "en",
    ) -> None:
        self.record, self.basis, self.options, self.inputs, self.lang = record, basis, options, inputs, lang
        self._studies: dict[bool, Study] = {}

    @property
    def classes(self) -> tuple[str, ...]:
        return self.record.schema.classes

    @property
    def has_table(self) -> bool:
        return isinstance(self.basis, Workshop)

    def node(self, id: int = 0) -> ShownNode:
        """One node: its counts, entropy, candidates, winner and children. Print it for its audit."""
        return ShownNode(self.record, id, self.lang)

    def audit(self, node: int | None = None) -> "pl.DataFrame":
        """One row per node and candidate."""
        from gaintree.export.audit_data import audit_frame

        return audit_frame(self.record, node)

    def study(self, full: bool = False) -> Study:
        """Evaluation, stability and findings, worked out on first use. `full` resamples every split."""
        if isinstance(self.basis, Keepsake):
            return self.basis.study
        if full not in self._studies:
            self._studies[full] = self.basis.study(self.record, full)
        return self._studies[full]

    def study_of(self, node: int) -> Study:
        """A study that covers this node's split, and may hold nothing else."""
        place = self.node(node)
        if isinstance(self.basis, Keepsake):
            return self.basis.study
        from gaintree.analysis.run_study import study_split

        splits = (
            {}
            if place.is_leaf
            else {node: study_split(place, self.basis.learner, self.basis.options.resamples)}
        )
        return Study(evaluation=None, importance=(), profiles=(), splits=splits, findings=())

    def findings(self) -> list[str]:
        """What a reviewer should know, most serious first. `study().findings` has the same as data."""
        from gaintree.wording.finding_text import finding_words

        return [str(finding_words(each, Words(self.lang))[1]) for each in self.study().findings]

    def predict(self, rows: Any, **read_options: Any) -> list[str]:
        """The class of each row of a file, a frame or a list of dicts. Columns are matched by name."""
        from gaintree.api.predicting import router_for

        labels = router_for(self.record, rows, read_options).classes()
        classes: list[str] = np.array(self.classes, dtype=object)[labels].tolist()
        return classes

    def predict_proba(self, rows: Any, **read_options: Any) -> Floats:
        """[row, class], in the order of `classes`."""
        from gaintree.api.predicting import router_for

        return router_for(self.record, rows, read_options).probabilities()

    def predictions(self, rows: Any, explain: bool = False, **read_options: Any) -> "pl.DataFrame":
        """The input's columns, then the prediction, a probability per class and, if asked, the reason."""
        from gaintree.api.predicting import prediction_frame, router_for

        return prediction_frame(
            router_for(self.record, rows, read_options), Words(self.lang) if explain else None
        )

    def explain(self, row: Any) -> RowPath:
        """How one row, such as a dict, goes through the tree. Print it to read it."""
        from gaintree.api.predicting import only_path, router_for

        return only_path(router_for(self.record, row, {}), self.lang)

    def row_path(self, row: str) -> RowPath:
        """The same for "5", the table's fifth row, or for "COL=VALUE,…", where other columns are missing."""
        from gaintree.api.predicting import only_path, router_for_text

        table = self._table("--row with a number") if row.strip().isdecimal() else None
        return only_path(router_for_text(self.record, row, table), self.lang)

    def rows(self, node: int = 0) -> "pl.DataFrame":
        """The table's rows that reach a node, with the fraction of each if missing values divided any."""
        from gaintree.api.predicting import with_columns

        table = self._table("Listing a node's rows")
        assert table.cells is not None
        rows, fractions = self._membership.at(self.node(node).id)
        return with_columns(table.cells()[rows], {"fraction": fractions} if (fractions != 1).any() else {})

    def rules(self, form: Literal["text", "sql", "python"] = "text") -> str:
        from gaintree.export.rules import rules

        return rules(self.record, form, Words(self.lang))

    @property
    def rows_digest(self) -> str:
        """A SHA-256 of the rows that were learnt from, whatever their order."""
        from gaintree.analysis.verification import rows_digest

        return (
            self.basis.rows_digest
            if isinstance(self.basis, Keepsake)
            else rows_digest(self.basis.learner.training)
        )

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the model as JSON: the record and the study, and none of the table's rows."""
        from gaintree.storage.model_file import SavedModel, dump_model

        def content() -> Iterator[bytes]:
            yield dump_model(
                SavedModel(
                    record=self.record, study=self.study(), options=self.options, rows_digest=self.rows_digest
                )
            )

        return write_output(Path(path), content(), self.inputs)

    def _table(self, purpose: str) -> Dataset:
        if isinstance(self.basis, Keepsake):
            raise GaintreeError(
                f"{purpose} needs the table: a saved model holds no rows. Give the table instead."
            )
        return self.basis.learner.training.dataset

    @cached_property
    def _membership(self) -> "Membership":
        from gaintree.analysis.members import Membership

        assert isinstance(self.basis, Workshop)
        learner = self.basis.learner
        return Membership(self.record, learner.training.dataset, np.flatnonzero(learner.grown_on()))

    def in_language(self, lang: Language) -> "Tree":
        """The same tree, with rules and explanations in another language."""
        tree = Tree(self.record, self.basis, self.options, self.inputs, lang)
        tree._studies = self._studies
        return tree

    def __reduce__(self) -> tuple[Any, ...]:
        """Like a saved model, a pickle holds no rows. It holds an evaluation only if one was made."""
        basis = self.basis
        if isinstance(basis, Workshop):
            quick = replace(basis, options=StudyOptions(folds=0, resamples=0))
            basis = Keepsake(self._studies.get(False) or quick.study(self.record, False), self.rows_digest)
        return Tree, (self.record, basis, self.options, (), self.lang)

    def __repr__(self) -> str:
        record = self.record
        size = f"{record.split_count} splits, {record.leaf_count} leaves, depth {record.depth}"
        return f"<gaintree.Tree for {record.schema.target.name!r}: {size}>"

    def _repr_svg_(self) -> str:
        from gaintree.api.diagrams import diagram

        return diagram(self).svg
