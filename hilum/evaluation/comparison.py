"""Line up two label matrices by report and by label."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.evaluation.matrices import Matrix, shared_labels
from hilum.evaluation.metrics import FALSE_ALARM, MISS, outcomes_of, score_outcomes

POOLED = "pooled"
_READINGS = {
    "positive": "Uncertain cells count as positive",
    "negative": "Uncertain cells count as negative",
    "ignore": "Cells that are uncertain in either table are left out",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    scores: pd.DataFrame  # a row a label, then the pooled row
    disagreements: pd.DataFrame  # report_id, label, predicted, reference
    notes: tuple[str, ...]  # how cells were read, and what was not scored


def compare(ours: Matrix, theirs: Matrix, *, uncertain: str, seed: int) -> Evaluation:
    """Score every report of the reference, on the labels that both tables have."""
    shared, ids = shared_labels(ours, theirs), theirs.ids
    rows, true = ours.rows_of(ids), theirs.cells(shared)[theirs.rows_of(ids)]
    if len(missing := ids[rows < 0]):
        raise InputError(f"{ours.source} lacks the reference's reports {some(missing)}. Label the same reports.")
    called = ours.cells(shared)[rows]
    outcomes = outcomes_of(called, true, uncertain)

    names = pd.Index([ours.labels[name] for name in shared])
    scores = score_outcomes(outcomes, seed=seed)
    scores.insert(0, "label", [*names, POOLED])
    rows, columns = np.nonzero(np.isin(outcomes, [FALSE_ALARM, MISS]))
    disagreements = pd.DataFrame(
        {
            "report_id": ids[rows],
            "label": names[columns],
            "predicted": called[rows, columns],
            "reference": true[rows, columns],
        }
    ).astype({"predicted": "Int8", "reference": "Int8"})
    notes = [f"{len(ids):,} reports. {_READINGS[uncertain]}, and empty ones count as negative."]
    if alone := [own for name, own in (ours.labels | theirs.labels).items() if name not in shared]:
        notes.append(f"Not scored, being in one table only: {some(alone)}.")
    if extra := len(ours.ids) - len(ids):
        notes.append(f"Not scored, having no reference: {extra:,} of the predicted reports.")
    return Evaluation(scores=scores, disagreements=disagreements, notes=tuple(notes))


def check_reading(uncertain: str) -> None:
    if uncertain not in _READINGS:
        raise InputError(f"'{uncertain}' is no reading of uncertain cells. Choose {', '.join(_READINGS)}.")
