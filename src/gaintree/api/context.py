"""What a tree has besides its record: the table that it was fitted on, or what a saved model kept of that."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaintree.learn.learner import Learner
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import Study
from gaintree.options.declarations import StudyOptions

if TYPE_CHECKING:
    from gaintree.analysis.evaluation import Refit


@dataclass(frozen=True)
class FitContext:
    learner: Learner
    options: StudyOptions
    test: Dataset | None = None
    refit: "Refit | None" = None

    def study(self, record: Record, full: bool) -> Study:
        from gaintree.analysis.evaluation import EvaluationPlan
        from gaintree.analysis.run_study import study

        plan = EvaluationPlan(self.learner, self.test, self.options.folds, self.refit)
        return study(record, plan, self.options.resamples, every_split=full)

    @property
    def rows_digest(self) -> str:
        from gaintree.analysis.verification import rows_digest

        return rows_digest(self.learner.training)


@dataclass(frozen=True)
class SavedContext:
    study: Study
    rows_digest: str
