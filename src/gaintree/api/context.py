"""What a tree has besides its record: the table that it was fitted on, or what a saved model kept of that."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from msgspec import structs

from gaintree.learn.learner import Learner
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Study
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

        plan = EvaluationPlan(self.learner, self.test, self.options.folds, self.refit, self.options.by)
        return study(record, plan, self.options.resamples, every_split=full)

    def tested_on(self, record: Record, test: Dataset, by: str | None) -> "FitContext":
        return replace(self, test=test, options=structs.replace(self.options, by=by))

    def evaluation_on(self, record: Record, test: Dataset, by: str | None) -> AnyEvaluation:
        from gaintree.analysis.distributions import profiles
        from gaintree.analysis.evaluation import EvaluationPlan, evaluate

        found = evaluate(
            EvaluationPlan(self.learner, test, 0, by=by), record, profiles(self.learner.training)
        )
        assert found is not None
        return found

    @property
    def rows_digest(self) -> str:
        from gaintree.analysis.verification import rows_digest

        return rows_digest(self.learner.training)


@dataclass(frozen=True)
class SavedContext:
    study: Study
    rows_digest: str

    def tested_on(self, record: Record, test: Dataset, by: str | None) -> "SavedContext":
        from gaintree.analysis.saved_evaluation import with_evaluation

        return replace(self, study=with_evaluation(self.study, record, self.evaluation_on(record, test, by)))

    def evaluation_on(self, record: Record, test: Dataset, by: str | None) -> AnyEvaluation:
        from gaintree.analysis.saved_evaluation import evaluate_saved

        return evaluate_saved(record, self.study, self.rows_digest, test, by)
