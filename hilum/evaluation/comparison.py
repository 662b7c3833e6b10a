"""Line up two label matrices by report and by label."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.evaluation.metrics import FALSE_ALARM, HIT, MISS, TRUE_NEGATIVE, UNSCORED, score_outcomes
from hilum.files import as_text, plain_name, read_table

POOLED = "pooled"
_IDS = ("report_id", "study_id", "id")
_NOT_LABELS = {*_IDS, "subject_id", "patient_id", "split", "fold", "text", "reports", "report_impression"}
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


def evaluate(
    predicted: str | Path | pd.DataFrame,
    reference: str | Path | pd.DataFrame,
    *,
    uncertain: str = "positive",
    seed: int = 0,
) -> Evaluation:
    """Score every report of `reference`, on the labels that both tables have.

    >>> ours = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, -1]})
    >>> theirs = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, None]})
    >>> evaluate(ours, theirs).scores["precision"].tolist()
    [0.5, 0.5]
    """
    if uncertain not in _READINGS:
        raise InputError(f"'{uncertain}' is no reading of uncertain cells. Choose {', '.join(_READINGS)}.")
    ours, theirs = _Matrix(predicted, "The predicted table"), _Matrix(reference, "The reference")
    shared = [name for name in ours.labels if name in theirs.labels]
    if not shared:
        raise InputError(f"{ours.source} and {theirs.source} share no label column. Use the same label set for both.")
    ids = theirs.ids
    if len(missing := ids.difference(ours.ids, sort=False)):
        raise InputError(f"{ours.source} lacks the reference's reports {some(missing)}. Label the same reports.")
    called, true = ours.cells(shared, ids), theirs.cells(shared, ids)
    yes, truth = (np.isin(cells, [1, -1] if uncertain == "positive" else [1]) for cells in (called, true))
    outcomes = np.select([yes & truth, yes, truth], [HIT, FALSE_ALARM, MISS], TRUE_NEGATIVE).astype(np.int8)
    if uncertain == "ignore":
        outcomes[(called == -1) | (true == -1)] = UNSCORED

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


class _Matrix:
    def __init__(self, table: str | Path | pd.DataFrame, role: str) -> None:
        is_frame = isinstance(table, pd.DataFrame)
        self.source = role if is_frame else str(table)
        self._table = as_text(table) if isinstance(table, pd.DataFrame) else read_table(Path(table), usual_names=_IDS)
        names = {plain_name(column): column for column in self._table.columns}
        if len(names) < len(self._table.columns):
            raise InputError(f"{self.source} has two columns of the same name. Rename or remove one.")
        id_column = next((names[name] for name in _IDS if name in names), None)
        if id_column is None or self._table.empty:
            raise InputError(f"{self.source} has no report_id column with rows under it. Give a label matrix.")
        self.ids = pd.Index(self._table[id_column].str.strip())
        if self.ids.has_duplicates:
            repeated = self.ids[self.ids.duplicated()].unique()
            raise InputError(f"{self.source} repeats the id {some(repeated)}. Keep one row for each report.")
        self.labels = {name: column for name, column in names.items() if name not in _NOT_LABELS}

    def cells(self, labels: list[str], ids: pd.Index) -> np.ndarray:
        columns = []
        for column in (self.labels[name] for name in labels):
            text = self._table[column].str.strip().str.replace("−", "-").str.replace(r"[.,]0+$", "", regex=True)
            if len(wrong := text.index[~text.isin(["1", "0", "-1", ""])]):
                raise InputError(
                    f"{self.source}, column {column}, row {some(wrong)}: a cell must be 1, 0, -1 or empty."
                )
            columns.append(text.map({"1": 1.0, "0": 0.0, "-1": -1.0}).to_numpy(np.float64))
        return np.column_stack(columns)[self.ids.get_indexer(ids)]
