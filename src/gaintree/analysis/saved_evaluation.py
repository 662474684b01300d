"""Tests a saved model, which has no training rows, on a new table."""

from msgspec import structs

from gaintree.analysis.evaluation import evaluate_on, score_of_leaves
from gaintree.analysis.findings.about_table import NO_SKILL_KINDS, no_skill
from gaintree.analysis.verification import rows_digest
from gaintree.learn.training import TrainingData
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation, EvaluationMethod, Study


def evaluate_saved(record: Record, study: Study, digest: str, test: Dataset, by: str | None) -> AnyEvaluation:
    may_be_training = len(test) == record.provenance.rows and test.labels.min() >= 0
    is_training = may_be_training and rows_digest(TrainingData(test)) == digest
    method: EvaluationMethod = "training" if is_training else "test"
    if test.provenance.sha256 and record.ledger and test.provenance.sha256 == record.ledger.validation_sha256:
        method = "validation"
    return evaluate_on(record, study.profiles, test, method, _on_training(record, study), by)


def _on_training(record: Record, study: Study) -> float:
    """The accuracy or the RMSE."""
    if saved := study.evaluation:
        return saved.training_accuracy if isinstance(saved, Evaluation) else saved.training_rmse
    return score_of_leaves(record)


def with_evaluation(study: Study, record: Record, evaluation: AnyEvaluation) -> Study:
    """Whatever rested on the earlier evaluation is replaced, or left out if it cannot be made again."""
    others = [each for each in study.findings if each.kind not in NO_SKILL_KINDS]
    return structs.replace(
        study,
        evaluation=evaluation,
        findings=(*no_skill(record, evaluation), *others),
        what_if=study.what_if and structs.replace(study.what_if, accuracy=None, rmse=None),
    )
