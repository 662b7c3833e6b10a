"""Read a table of labels or of predictions, by report and by label."""

from pathlib import Path

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.evaluation.metrics import Floats
from hilum.files import as_text, plain_name, read_table, undefused

Table = str | Path | pd.DataFrame
_IDS = ("report_id", "study_id", "id")
_NOT_LABELS = {
    *_IDS,
    "subject_id",
    "patient_id",
    "split",
    "fold",
    "text",
    "reports",
    "report_impression",
    "image",
    "view",
}


class Matrix:
    def __init__(self, table: Table, role: str) -> None:
        self.source = role if isinstance(table, pd.DataFrame) else str(table)
        self.table = as_text(table) if isinstance(table, pd.DataFrame) else read_table(Path(table), usual_names=_IDS)
        self.names = {plain_name(column): column for column in self.table.columns}
        if len(self.names) < len(self.table.columns):
            raise InputError(f"{self.source} has two columns of the same name. Rename or remove one.")
        id_column = next((self.names[name] for name in _IDS if name in self.names), None)
        if id_column is None or self.table.empty:
            raise InputError(f"{self.source} has no report_id column with rows under it. Give a label matrix.")
        self.ids = pd.Index(undefused(self.table[id_column].str.strip()))
        self.calls = {own.removesuffix("_call"): column for own, column in self.names.items() if own.endswith("_call")}
        self.calls = {name: column for name, column in self.calls.items() if name in self.names}
        others = {*_NOT_LABELS, *(f"{name}_call" for name in self.calls)}
        self.labels = {name: column for name, column in self.names.items() if name not in others}

    def column(self, *names: str) -> pd.Series | None:
        """The first of these that the table has."""
        return next(
            (self.table[self.names[own]].str.strip() for own in map(plain_name, names) if own in self.names), None
        )

    def has_probabilities(self, labels: list[str]) -> bool:
        numbers = self._numbers([self.labels[name] for name in labels])
        return bool(self.calls) or bool(((numbers > 0) & (numbers < 1)).any() and not (numbers == -1).any())

    def holds_cells(self, name: str) -> bool:
        numbers = self._numbers([self.labels[name]])
        return bool(((np.abs(numbers) <= 1) | np.isnan(numbers)).all() and (np.abs(numbers) > 0).any())

    def rows_of(self, ids: pd.Index) -> np.ndarray:
        if self.ids.has_duplicates:
            repeated = self.ids[self.ids.duplicated()].unique()
            raise InputError(f"{self.source} repeats the id {some(repeated)}. Keep one row for each report.")
        return np.asarray(self.ids.get_indexer(ids))

    def cells(self, labels: list[str]) -> Floats:
        """NaN is empty."""
        columns = [self.labels[name] for name in labels]
        numbers = self._numbers(columns)
        return self._checked(columns, numbers, np.isin(numbers, [1, 0, -1]) | np.isnan(numbers), "1, 0, -1 or empty")

    def probabilities(self, labels: list[str]) -> Floats:
        columns = [self.labels[name] for name in labels]
        numbers = self._numbers(columns)
        return self._checked(columns, numbers, (numbers >= 0) & (numbers <= 1), "a probability from 0 to 1")

    def called(self, labels: list[str]) -> Floats:
        """The table's own calls, or else those at 0.5."""
        calls = (self.probabilities(labels) >= 0.5).astype(np.float64)
        if given := [n for n, name in enumerate(labels) if name in self.calls]:
            columns = [self.calls[labels[n]] for n in given]
            numbers = self._numbers(columns)
            calls[:, given] = self._checked(columns, numbers, np.isin(numbers, [1, 0]), "1 or 0")
        return calls

    def _numbers(self, columns: list[str]) -> Floats:
        """What is neither empty nor a number is infinite."""
        numbers = np.empty((len(self.table), len(columns)))
        for position, column in enumerate(columns):
            codes, spellings = pd.factorize(self.table[column])
            text = pd.Series(spellings).str.strip().str.replace("−", "-").str.replace(",", ".")
            numbers[:, position] = (
                pd.to_numeric(text, errors="coerce").fillna(np.inf).mask(text == "").to_numpy()[codes]
            )
        return numbers

    def _checked(self, columns: list[str], numbers: Floats, is_valid: np.ndarray, wanted: str) -> Floats:
        for column, valid in zip(columns, is_valid.T, strict=True):
            if not valid.all():
                rows = some(self.table.index[~valid])
                raise InputError(f"{self.source}, column {column}, row {rows}: a cell must be {wanted}.")
        return numbers


def shared_labels(ours: Matrix, theirs: Matrix) -> list[str]:
    if not (shared := [name for name in ours.labels if name in theirs.labels]):
        raise InputError(f"{ours.source} and {theirs.source} share no label column. Use the same label set for both.")
    return shared
