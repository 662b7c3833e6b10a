"""Line a classifier's predictions up with a reference and with readers' answers, and score them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.errors import InputError, some
from hilum.evaluation.classifiers import against_readers, score_cohort
from hilum.evaluation.cohorts import ALL_REPORTS, Cohort, subgroups
from hilum.evaluation.judgement import Judgement
from hilum.evaluation.matrices import DEFAULT_THRESHOLD, Matrix, shared_labels
from hilum.evaluation.metrics import UNCERTAIN, Floats

_TEST_SPLIT = "test"
_PATIENT_COLUMNS = ("subject_id", "patient_id")
_POSITIVES_FOR_AN_INTERVAL = 10
_UNCERTAIN_VALUES = {"positive": 1.0, "negative": 0.0, "ignore": np.nan}


class _Selection(NamedTuple):
    """The reports to score."""

    ids: pd.Index
    notes: list[str]


def judge(
    predicted: Matrix,
    reference: Matrix,
    readers: Matrix | None,
    *,
    uncertain: str,
    split: str | None,
    by: str | None,
    seed: int,
) -> Judgement:
    """Score probabilities on the labels that both tables have. `hilum.evaluate` describes the options."""
    labels = shared_labels(predicted, reference)
    selection = _select_reports(predicted, reference, split)
    reference_rows = reference.rows_of(selection.ids)
    cohort = Cohort(
        labels=predicted.headings(labels),
        probabilities=_highest_by_report(predicted.probabilities(labels), predicted.ids, selection.ids),
        calls=_highest_by_report(predicted.called(labels), predicted.ids, selection.ids),
        truth=_yes_or_no(reference.cells(labels)[reference_rows], uncertain),
        patients=_patient_numbers(reference, reference_rows),
    )
    notes = (*selection.notes, *_method_notes(reference, uncertain), *_label_notes(predicted, labels, cohort))
    reads = {} if readers is None else _reads(readers, predicted, labels, selection.ids, uncertain)

    cohorts = {ALL_REPORTS: cohort}
    if by is not None:
        for name, is_member in subgroups(reference, by).items():
            if is_member[reference_rows].any():
                cohorts[name] = cohort.only(is_member[reference_rows])
    scores, summary = _score_cohorts(cohorts, seed)
    compared = against_readers(cohort, reads) if reads else pd.DataFrame()
    return Judgement(scores=scores, summary=summary, readers=compared, notes=notes, cohort=cohort, reads=reads)


def _select_reports(predicted: Matrix, reference: Matrix, split: str | None) -> _Selection:
    """The reports of the split that have a prediction."""
    splits = reference.column("split")
    is_predicted = reference.ids.isin(predicted.ids)
    if split is None:
        split = _default_split(splits, is_predicted)

    is_wanted = _rows_in_split(reference, split)
    ids = reference.ids[is_wanted & is_predicted]
    if ids.empty:
        raise InputError(
            f"{predicted.source} has no prediction for any report in the reference's split '{split}'. "
            "Check the split and the report ids."
        )

    of_split = "" if split == ALL_REPORTS else f" of the {split} split"
    notes = [f"{len(ids):,} reports{of_split}."]
    if splits is not None and split != _TEST_SPLIT:
        notes.append("A model trains on all but the test split, so these scores hold only for out-of-fold predictions.")
    unpredicted = int((is_wanted & ~is_predicted).sum())
    if unpredicted:
        notes.append(f"Reports not scored, because they have no prediction: {unpredicted:,}.")
    return _Selection(ids, notes)


def _default_split(splits: pd.Series | None, is_predicted: np.ndarray) -> str:
    """The test split, if any of it is predicted, because a model has been trained on the others."""
    if splits is not None and (splits[is_predicted] == _TEST_SPLIT).any():
        return _TEST_SPLIT
    return ALL_REPORTS


def _rows_in_split(reference: Matrix, split: str) -> np.ndarray:
    """A mask of the reference's rows."""
    if split == ALL_REPORTS:
        return np.ones(len(reference.ids), bool)
    splits = reference.column("split")
    if splits is None or split not in set(splits):
        raise InputError(f"{reference.source} has no split '{split}'. Choose one of its splits, or '{ALL_REPORTS}'.")
    return (splits == split).to_numpy()


def _highest_by_report(values: Floats, report_of_row: pd.Index, ids: pd.Index) -> Floats:
    """From a row for each image, a row for each of the `ids`."""
    return pd.DataFrame(values).groupby(report_of_row).max().loc[ids].to_numpy()


def _yes_or_no(cells: Floats, uncertain: str) -> Floats:
    """Cells as 1, 0, or NaN for what is not scored. An empty cell is 0."""
    return np.where(cells == UNCERTAIN, _UNCERTAIN_VALUES[uncertain], np.nan_to_num(cells))


def _patient_numbers(reference: Matrix, rows: np.ndarray) -> NDArray[np.int64]:
    """The patient of each of the rows, numbered from 0. A report with no patient counts as a patient."""
    patients = reference.column(*_PATIENT_COLUMNS)
    if patients is None:
        return np.arange(len(rows))
    patients = patients.mask(patients == "", reference.ids)
    numbers, _ = pd.factorize(patients.iloc[rows])
    return numbers


def _method_notes(reference: Matrix, uncertain: str) -> list[str]:
    treatment = "are left out" if uncertain == "ignore" else f"count as {uncertain}"
    has_patients = reference.column(*_PATIENT_COLUMNS) is not None
    resampled = "patients" if has_patients else "reports, as no patients are given"
    return [
        f"A report takes its images' highest probability. Uncertain cells {treatment}, and empty ones are negative.",
        f"Intervals resample {resampled}.",
    ]


def _label_notes(predicted: Matrix, labels: list[str], cohort: Cohort) -> list[str]:
    notes = []
    positives = zip(cohort.labels, (cohort.truth == 1).sum(axis=0), strict=True)
    rare = [label for label, count in positives if 0 < count < _POSITIVES_FOR_AN_INTERVAL]
    if rare:
        notes.append(
            f"These labels have fewer than {_POSITIVES_FOR_AN_INTERVAL} positives, "
            f"so their intervals are too narrow: {some(rare)}."
        )
    without_calls = predicted.headings([name for name in labels if name not in predicted.calls])
    if without_calls:
        notes.append(
            f"These labels have no _call column, so their threshold is {DEFAULT_THRESHOLD}: {some(without_calls)}."
        )
    return notes


def _reads(readers: Matrix, predicted: Matrix, labels: list[str], ids: pd.Index, uncertain: str) -> dict[str, Floats]:
    """Each compared reader's last answers [report, label], in which NaN is no answer."""
    asked = shared_labels(predicted, readers)
    cells = _yes_or_no(readers.cells(asked), uncertain)
    answers = pd.DataFrame(cells, index=readers.ids, columns=asked).reindex(columns=labels)
    reads = {}
    for name, is_theirs in _compared_readers(readers).items():
        last_answers = answers[is_theirs].groupby(level=0).last()
        reads[name] = last_answers.reindex(ids).to_numpy()
    return reads


def _compared_readers(readers: Matrix) -> dict[str, np.ndarray]:
    """For each compared reader, a mask of their rows. Without a `role` column, every named reader is compared."""
    names = readers.column("reader")
    roles = readers.column("role")
    if names is not None:
        is_compared = (names != "") if roles is None else (roles == "compared")
        if is_compared.any():
            return {name: (is_compared & (names == name)).to_numpy() for name in names[is_compared].unique()}
    raise InputError(f"{readers.source} has no answers from compared readers. Create the task with --compare NAME.")


def _score_cohorts(cohorts: dict[str, Cohort], seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two tables of `score_cohort` for all the cohorts, with the cohort's name as their first column."""
    all_scores = []
    all_summaries = []
    for name, cohort in cohorts.items():
        scores, summary = score_cohort(cohort, seed)
        scores.insert(0, "cohort", name)
        summary.insert(0, "cohort", name)
        all_scores.append(scores)
        all_summaries.append(summary)
    return pd.concat(all_scores, ignore_index=True), pd.concat(all_summaries, ignore_index=True)
