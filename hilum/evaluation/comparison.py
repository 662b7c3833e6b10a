"""Score one label matrix against another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.evaluation.confusion import FALSE_NEGATIVE, FALSE_POSITIVE
from hilum.evaluation.matrices import Matrix, shared_labels
from hilum.evaluation.metrics import outcomes_of, readable, score_outcomes

POOLED = "pooled"
_UNCERTAIN_NOTES = {
    "positive": "Uncertain cells count as positive",
    "negative": "Uncertain cells count as negative",
    "ignore": "Cells that are uncertain in either table are left out",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    """How well a label matrix agrees with its reference."""

    scores: pd.DataFrame  # a row for each label, then the pooled row
    disagreements: pd.DataFrame  # report_id, label, predicted, reference
    notes: tuple[str, ...]  # how cells were counted, and what was not scored

    def table(self) -> pd.DataFrame:
        """The scores for printing: each label's positives, and precision, recall, F1 and kappa with intervals."""
        return readable(self.scores, ["precision", "recall", "f1", "kappa"])


def check_uncertain(uncertain: str) -> None:
    """Refuse an unknown choice of how uncertain cells count."""
    if uncertain not in _UNCERTAIN_NOTES:
        choices = ", ".join(_UNCERTAIN_NOTES)
        raise InputError(f"Unknown way to count uncertain cells: '{uncertain}'. Choose one of: {choices}.")


def compare(predicted: Matrix, reference: Matrix, *, uncertain: str, seed: int) -> Evaluation:
    """Score every report of the reference, on the labels that both tables have."""
    labels = shared_labels(predicted, reference)
    ids = reference.ids
    predicted_rows = predicted.rows_of(ids)
    true = reference.cells(labels)[reference.rows_of(ids)]
    missing = ids[predicted_rows < 0]
    if len(missing):
        raise InputError(f"{predicted.source} lacks the reference's reports {some(missing)}. Label the same reports.")
    called = predicted.cells(labels)[predicted_rows]
    outcomes = outcomes_of(called, true, uncertain)

    headings = pd.Index(predicted.headings(labels))
    scores = score_outcomes(outcomes, seed=seed)
    scores.insert(0, "label", [*headings, POOLED])

    rows, columns = np.nonzero(np.isin(outcomes, [FALSE_POSITIVE, FALSE_NEGATIVE]))
    disagreements = pd.DataFrame(
        {
            "report_id": ids[rows],
            "label": headings[columns],
            "predicted": called[rows, columns],
            "reference": true[rows, columns],
        }
    )
    disagreements = disagreements.astype({"predicted": "Int8", "reference": "Int8"})
    return Evaluation(scores=scores, disagreements=disagreements, notes=_notes(predicted, reference, labels, uncertain))


def _notes(predicted: Matrix, reference: Matrix, labels: list[str], uncertain: str) -> tuple[str, ...]:
    notes = [f"{len(reference.ids):,} reports. {_UNCERTAIN_NOTES[uncertain]}, and empty ones count as negative."]

    all_labels = predicted.labels | reference.labels
    unshared = [heading for name, heading in all_labels.items() if name not in labels]
    if unshared:
        notes.append(f"Not scored, because they are in one table only: {some(unshared)}.")

    extra_reports = len(predicted.ids) - len(reference.ids)
    if extra_reports:
        notes.append(f"Not scored, because they are not in the reference: {extra_reports:,} of the predicted reports.")
    return tuple(notes)
