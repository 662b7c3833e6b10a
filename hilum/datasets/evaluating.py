"""`hilum.evaluate()`: labels or probabilities, against a table or an exported dataset."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from hilum.datasets.dataset import Dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError, some
from hilum.evaluation import Evaluation, Judgement, Matrix, Table, check_uncertain, compare, judge
from hilum.evaluation.cohorts import ALL_REPORTS
from hilum.evaluation.matrices import shared_labels
from hilum.evaluation.pairing import pair_rows


def evaluate(
    predicted: Table,
    reference: Table,
    *,
    uncertain: str | None = None,
    split: str | None = None,
    by: str | None = None,
    task: str | None = None,
    readers: Table | None = None,
    seed: int = 0,
) -> Evaluation | Judgement:
    """Score a label matrix, or a classifier's probabilities, against a reference, with 95% bootstrap intervals.

    Only the labels that both tables have are scored. Empty cells count as negative. Numeric labels are not scored.
    Either table may be in one of CheXpert's layouts, which have no ids. docs/labeling.md says how rows are paired.

    Args:
        predicted: A label matrix or a classifier's predictions, as a file or a DataFrame with a `report_id` column.
        reference: The label matrix to take as true, or the folder of an exported dataset.
        uncertain: How an uncertain cell (-1) counts: "positive", "negative" or "ignore". The default is "positive"
            for labels, and "ignore" for probabilities.
        split: For probabilities, the reference's split to score, or "all". The default is "test" if any report of
            that split is predicted, and otherwise "all".
        by: For probabilities, a column of the reference, such as "sex" or "age". Each of its groups is scored too.
        task: A review task of the dataset. Its settled labels become the reference, on its cases in the test split,
            and a classifier is tested against its compared readers.
        readers: For probabilities, readers' answers to test the model against, as `hilum tasks audit --answers`
            writes them.
        seed: The seed of the resampling.

    Returns:
        For labels, an `Evaluation`: precision, recall, F1 and kappa in `scores`, and the cells that differ in
        `disagreements`. For probabilities, a `Judgement`: AUC and more by label in `scores`, the measures over all
        labels in `summary`, and a page with curves from `html()`. Both have `notes` on what was scored and how.

    Example:
        >>> predicted = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, -1]})
        >>> reference = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, None]})
        >>> evaluate(predicted, reference).scores[["label", "precision", "recall"]]
            label  precision  recall
        0   Edema        0.5     1.0
        1  pooled        0.5     1.0
    """
    if uncertain:
        check_uncertain(uncertain)
    if task and split and split not in (TEST, ALL_REPORTS):
        raise InputError(f"A task is scored on its cases in the test split, not in '{split}'. Leave out the split.")
    predictions = Matrix(predicted, "The predicted table", needs_ids=False)

    images = None
    task_readers = None
    notes: tuple[str, ...] = ()
    if not isinstance(reference, pd.DataFrame) and Path(reference).is_dir():
        dataset = Dataset(reference)
        reference, task_readers = _reference_in(dataset, task)
        images = None if predictions.has_ids else dataset.images
        notes = () if task else _flagged_notes(dataset)
    elif task:
        raise InputError("A task's labels come from a dataset. Give the exported folder as the reference.")
    truth = Matrix(reference, "The reference", needs_ids=False)
    predictions, truth, pairing_notes = pair_rows(predictions, truth, images)
    notes += pairing_notes

    if predictions.has_probabilities(shared_labels(predictions, truth)):
        readers = task_readers if readers is None else readers
        split = ALL_REPORTS if task else split  # a task's reference holds only test reports already
        answers = None if readers is None else Matrix(readers, "The readers' table")
        judgement = judge(predictions, truth, answers, uncertain=uncertain or "ignore", split=split, by=by, seed=seed)
        return replace(judgement, notes=judgement.notes + notes)
    if by or readers is not None or (split and not task):
        raise InputError(
            f"{predictions.source} holds labels, but splits, cohorts and readers apply only to a classifier's "
            "probabilities. Leave out those options, or give probabilities."
        )
    evaluation = compare(predictions, truth, uncertain=uncertain or "positive", seed=seed)
    return replace(evaluation, notes=evaluation.notes + notes)


def _flagged_notes(dataset: Dataset) -> tuple[str, ...]:
    flagged_ids = dataset.details.loc[dataset.details["flag"] != "", "report_id"]
    splits = dataset.labels.loc[dataset.labels["report_id"].isin(flagged_ids), "split"]
    if splits.empty:
        return ()
    by_split = ", ".join(f"{split} {count:,}" for split, count in splits.value_counts().sort_index().items())
    return (f"Reports of the dataset that are not scored, because they are flagged: {len(splits):,} ({by_split}).",)


def _reference_in(dataset: Dataset, task: str | None) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The reference, and the compared readers' answers if there are any.

    The reference is the dataset's labels or, with a task, the labels that the task settled.
    """
    labels = dataset.labels.drop(columns=dataset.numeric_columns)
    reports = labels.merge(dataset.details, on="report_id", suffixes=("", "_detail"))
    if not task:
        return reports[reports["flag"] == ""], None

    answers = _answers_to(dataset, task)
    settled = answers[answers["role"] == "settled"].drop(columns=["role", "reader"])
    reference = reports.drop(columns=dataset.columns).merge(settled, on="report_id")
    reference = reference[reference["split"] == TEST]  # a model has been trained on the others
    reference = reference.drop(columns="split")

    compared = answers[answers["role"] == "compared"]
    if compared.empty:
        return reference, None
    return reference, compared


def _answers_to(dataset: Dataset, task: str) -> pd.DataFrame:
    """A row for each role, reader and report, with a column for each label."""
    answers = dataset.table("answers", ["value"])
    tasks = list(answers["task"].unique())
    if task not in tasks:
        raise InputError(f"{dataset.path} has no task '{task}'. Its tasks are: {some(tasks) or 'none'}.")
    answers = answers[answers["task"] == task]
    return answers.pivot(index=["role", "reader", "report_id"], columns="label", values="value").reset_index()
