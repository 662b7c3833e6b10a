"""`hilum.evaluate()`: labels or probabilities, against a table or an exported dataset."""

from pathlib import Path

import pandas as pd

from hilum.datasets.dataset import Dataset
from hilum.errors import InputError, some
from hilum.evaluation.comparison import Evaluation, check_reading, compare
from hilum.evaluation.judgement import Judgement, judge
from hilum.evaluation.matrices import Matrix, Table, shared_labels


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
    """Judge a label matrix, or a classifier's predictions; docs/classifiers.md gives the options for those.

    >>> ours = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, -1]})
    >>> theirs = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, None]})
    >>> evaluate(ours, theirs).scores["precision"].tolist()
    [0.5, 0.5]
    """
    check_reading(uncertain or "positive")
    ours = Matrix(predicted, "The predicted table")
    if not isinstance(reference, pd.DataFrame) and Path(reference).is_dir():
        reference, answers = _reference_in(Dataset(reference), task)
        readers, split = answers if readers is None else readers, split or (task and "all")
    elif task:
        raise InputError("A task's labels come from a dataset. Give the exported folder as the reference.")
    theirs = Matrix(reference, "The reference")
    if ours.has_probabilities(shared_labels(ours, theirs)):
        compared = None if readers is None else Matrix(readers, "The readers' table")
        return judge(ours, theirs, compared, uncertain=uncertain or "ignore", split=split, by=by, seed=seed)
    if by or readers is not None or (split and not task):
        raise InputError(
            f"{ours.source} holds labels. Splits, cohorts and readers go with a classifier's probabilities."
        )
    return compare(ours, theirs, uncertain=uncertain or "positive", seed=seed)


def _reference_in(dataset: Dataset, task: str | None) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The dataset's labels, or a task's settled ones and its compared readers' answers."""
    table = dataset.labels.merge(dataset.details, on="report_id", suffixes=("", "_detail"))
    if not task:
        return table[table["flag"] == ""], None
    answers = dataset.table("answers", ["value"])
    if task not in set(answers["task"]):
        raise InputError(
            f"{dataset.path} has no task '{task}'. Its tasks are: {some(answers['task'].unique()) or 'none'}."
        )
    wide = answers[answers["task"] == task].pivot(
        index=["role", "reader", "report_id"], columns="label", values="value"
    )
    wide = wide.reset_index()
    settled, compared = (wide[wide["role"] == role] for role in ("settled", "compared"))
    reference = table.drop(columns=dataset.columns).merge(settled.drop(columns=["role", "reader"]), on="report_id")
    if (reference["split"] != "test").any():  # a model has learnt from the others
        reference = reference[reference["split"] == "test"]
    return reference.drop(columns="split"), compared if len(compared) else None
