"""The tree that users hold."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from gaintree.api import predicting
from gaintree.api.boundary import public
from gaintree.api.context import FitContext, SavedContext
from gaintree.api.results import RowPath, ShownNode
from gaintree.api.tables import read_second_table
from gaintree.errors import GaintreeError
from gaintree.learn.costs import class_costs
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import Curve, Study
from gaintree.options.conversion import pick
from gaintree.options.declarations import (
    SETTLED_BY_MODEL,
    DiagramOptions,
    GrowOptions,
    Language,
    LanguageOptions,
    ReadOptions,
    RulesOptions,
    StudyOptions,
)
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import write_output
from gaintree.wording.words import Words

if TYPE_CHECKING:
    import polars as pl

    from gaintree.analysis.run_study import SplitExaminer
    from gaintree.api.evaluation_result import ShownEvaluation


class Tree:
    """A decision tree with the record of how each split was chosen. `fit` and `load` make one."""

    # Pickles name the class by this, so they still open if it moves to another file.
    __module__ = "gaintree"

    def __init__(
        self,
        record: Record,
        context: FitContext | SavedContext,
        options: dict[str, Any],
        inputs: tuple[Path, ...] = (),
        lang: Language = "en",
    ) -> None:
        self.record, self.context, self.options = record, context, options
        self.inputs, self.lang = inputs, lang
        self._studies: dict[bool, Study] = {}

    @property
    def classes(self) -> tuple[Any, ...]:
        """The classes in order, with the type that predictions have."""
        return predicting.typed_classes(self.record.schema)

    @property
    def has_table(self) -> bool:
        """False for a loaded or unpickled tree, which holds no rows."""
        return isinstance(self.context, FitContext)

    @property
    def rows_digest(self) -> str:
        """A SHA-256 of the training rows, whatever their order."""
        return self.context.rows_digest

    def node(self, id: int = 0) -> ShownNode:
        """One node: its counts, entropy, candidates, winner and children. Print it for its audit."""
        return ShownNode(self.record, id, self.lang)

    def audit(self, node: int | None = None) -> "pl.DataFrame":
        """The scores of every candidate at every node, or at one node, one to a row."""
        from gaintree.export.audit_data import audit_frame

        return audit_frame(self.record, node)

    def leaves(self) -> "pl.DataFrame":
        """A row for each leaf: its rule, its rows and what it predicts."""
        from gaintree.export.leaf_data import leaf_frame

        return leaf_frame(self.record, self.classes, Words(self.lang))

    @public()
    def thresholds(self, node: int, attribute: str) -> Curve:
        """Every threshold that a numeric candidate could take at a node, with the gain of each."""
        candidate = self.node(node).candidate(attribute)
        self._fit_context("Listing every threshold")
        found = None
        if candidate.column.ordered:
            found = self._examiner.curve(candidate, self._examiner.membership.at(candidate.node), most=None)
        if found is None:
            raise GaintreeError(f"{attribute!r} has no thresholds at node {node}. Choose a number or a date.")
        return found

    def importances(self) -> dict[str, float]:
        """Each attribute's share of the impurity that the splits remove, largest first."""
        from gaintree.analysis.importance import importance

        shares = zip(self.record.schema.names, importance(self.record).tolist(), strict=True)
        return dict(sorted(shares, key=lambda pair: -pair[1]))

    @public()
    def study(self, full: bool = False) -> Study:
        """Evaluation, stability and findings, computed on first use. `full` resamples every split."""
        if isinstance(self.context, SavedContext):
            return self.context.study
        if full not in self._studies:
            self._studies[full] = self.context.study(self.record, full)
        return self._studies[full]

    @public()
    def study_of(self, node: int) -> Study:
        """A quicker study, which may hold only the stability of this node's split."""
        from gaintree.analysis.run_study import study_split

        place, splits = self.node(node), {}
        if isinstance(self.context, SavedContext):
            return self.context.study
        if not place.is_leaf:
            splits[node] = study_split(place, self.context.learner, self.context.options.resamples)
        return Study(evaluation=None, importance=(), profiles=(), splits=splits, findings=())

    def findings(self) -> list[str]:
        """What a reviewer should know, most serious first. `study().findings` has the same as data."""
        from gaintree.wording.finding_text import finding_words

        words = Words(self.lang)
        return [safe(str(finding_words(each, words, self.record)[1])) for each in self.study().findings]

    @public(ReadOptions, unlisted=SETTLED_BY_MODEL)
    def predict(self, rows: Any, **options: Any) -> list[Any]:
        """The class, or the number, of each row of any table. Columns are matched by name."""
        router = predicting.route_table(self.record, rows, options, self.lang)
        if self.record.schema.is_regression:
            return list(router.numbers().tolist())
        classes: list[Any] = np.array(self.classes, dtype=object)[router.classes()].tolist()
        return classes

    @public(ReadOptions, unlisted=SETTLED_BY_MODEL)
    def predict_proba(self, rows: Any, **options: Any) -> Floats:
        """The probabilities, with a row for each of `rows` and a column for each of `classes`."""
        if self.record.schema.is_regression:
            raise GaintreeError("A regression tree has no classes, so it has no probabilities. Use predict.")
        return predicting.route_table(self.record, rows, options, self.lang).probabilities()

    @public(ReadOptions, unlisted=SETTLED_BY_MODEL)
    def apply(self, rows: Any, **options: Any) -> Ints:
        """The id of the leaf that each row ends in. A row that missing values divide has its heaviest leaf.

        A row with a category that a split has no branch for ends at that split.
        """
        return predicting.route_table(self.record, rows, options, self.lang).leaves()

    @public(ReadOptions, unlisted=SETTLED_BY_MODEL)
    def evaluate(
        self, table: Any, by: str | None = None, *, costs: Any = None, **options: Any
    ) -> "ShownEvaluation":
        """Measure the tree, as it is, on a table that has the target. Print the result to read it.

        `by` names a column whose groups are also measured apart. `costs` prices the errors in place of the
        tree's own costs, and changes no prediction.
        """
        from gaintree.analysis.metrics import with_costs
        from gaintree.api.evaluation_result import shown_evaluation

        schema = self.record.schema
        test = read_second_table(table, "test", schema, pick(ReadOptions, options), self.lang)
        assert test is not None
        prices = class_costs(pick(GrowOptions, {"costs": costs}).costs, schema, self.record.class_counts[0])
        found = self.context.evaluation_on(self.record, test, by)
        return shown_evaluation(
            self.record, with_costs(found, prices, self.record) if prices else found, self.lang
        )

    @public(ReadOptions, unlisted=SETTLED_BY_MODEL)
    def predictions(self, rows: Any, explain: bool = False, **options: Any) -> "pl.DataFrame":
        """The input's columns, the prediction, each class's probability, the leaf and, if asked, the path."""
        router = predicting.route_table(self.record, rows, options, self.lang)
        return predicting.prediction_frame(router, Words(self.lang) if explain else None)

    @public()
    def explain(self, row: Any) -> RowPath:
        """The path of one row, such as a dict, through the tree. Print it to read it."""
        return predicting.only_path(predicting.route_table(self.record, row, {}, self.lang), self.lang)

    @public()
    def row_path(self, row: str) -> RowPath:
        """The path of a training row, given as "5", or of "COL=VALUE,…" with the other columns missing."""
        if row.strip().isdecimal():
            table = self._all_rows("Choosing a row by its number")
            router = predicting.route_numbered_row(self.record, table, int(row))
        else:
            router = predicting.route_pairs(self.record, row, self.lang)
        return predicting.only_path(router, self.lang)

    def rows(self, node: int = 0) -> "pl.DataFrame":
        """The training rows that reach a node, with the fraction of each if missing values divided any."""
        table = self._all_rows("Listing a node's rows")
        assert table.cells is not None
        rows, fractions = self._examiner.membership.at(self.node(node).id)
        added = {"fraction": fractions} if (fractions != 1).any() else {}
        return predicting.with_columns(table.cells()[rows], added)

    @public(RulesOptions)
    def rules(self, form: Literal["text", "sql", "python"] = "text", **options: Any) -> str:
        """The tree as rules in words, as an SQL query or as a Python function."""
        from gaintree.export.rules import rules

        return rules(self.record, form, Words(self.lang), pick(RulesOptions, options))

    @public()
    def in_language(self, lang: Language) -> "Tree":
        """The same tree, with its rules and explanations in another language."""
        tree = Tree(
            self.record, self.context, self.options, self.inputs, pick(LanguageOptions, {"lang": lang}).lang
        )
        tree._studies = self._studies
        return tree

    @public()
    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the model as JSON. It holds the record and the study, but none of the table's rows."""

        def content() -> Iterator[bytes]:
            # Lazy, so that a bad path is refused before the study is computed.
            yield self._model_file(self.study())

        return write_output(Path(path), content(), self.inputs)

    def _model_file(self, study: Study) -> bytes:
        from gaintree.storage.model_file import SavedModel, dump_model

        return dump_model(SavedModel(self.record, study, self.options, self.rows_digest))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle carries the model file. To stay quick, it has an evaluation only if one was made."""
        if isinstance(self.context, FitContext) and not self._studies:
            quick = replace(self.context, options=StudyOptions(folds=0, resamples=0))
            study = quick.study(self.record, full=False)
        else:
            study = self._studies.get(True) or self.study()
        return {"model": self._model_file(study), "lang": self.lang}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(tree_of_model_file(state["model"], "The pickled tree", (), state["lang"])))

    def _fit_context(self, purpose: str) -> FitContext:
        if isinstance(self.context, SavedContext):
            raise GaintreeError(
                f"{purpose} needs the table: a saved model holds no rows. Give the table instead."
            )
        return self.context

    def _all_rows(self, purpose: str) -> Dataset:
        dataset = self._fit_context(purpose).learner.training.dataset
        if dataset.counter:
            raise GaintreeError(
                f"{purpose} needs the table in memory, and it was counted in place. Raise --fetch-rows."
            )
        return dataset

    @cached_property
    def _examiner(self) -> "SplitExaminer":
        from gaintree.analysis.run_study import SplitExaminer

        assert isinstance(self.context, FitContext)
        return SplitExaminer(self.record, self.context.learner)

    def __repr__(self) -> str:
        record = self.record
        size = f"{record.split_count} splits, {record.leaf_count} leaves, depth {record.depth}"
        return f"<gaintree.Tree for {record.schema.target.name!r}: {size}>"

    def _repr_svg_(self) -> str:
        from gaintree.drawing.picture import draw

        return draw(self.record, DiagramOptions(lang=self.lang), None).svg()


def tree_of_model_file(content: bytes, name: str, inputs: tuple[Path, ...], lang: Language) -> Tree:
    """`name` is what an error calls the file."""
    from gaintree.storage.model_file import load_model

    saved = load_model(content, name)
    return Tree(saved.record, SavedContext(saved.study, saved.rows_digest), saved.options, inputs, lang)
