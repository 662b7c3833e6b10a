"""Read a table of labels or of predictions, by report and by label."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.evaluation.metrics import ABSENT, PRESENT, UNCERTAIN, Floats
from hilum.files import as_text, plain_name, read_table, undefused

Table = str | Path | pd.DataFrame

DEFAULT_THRESHOLD = 0.5
_CALL_SUFFIX = "_call"
_ID_COLUMNS = ("report_id", "study_id", "id")
TEXT_COLUMNS = ("reports", "report_impression", "text")
PATH_COLUMNS = ("path", "image", "path_to_image", "study")  # CheXpert's test set has the path of each study
_DETAIL_COLUMNS = ("subject_id", "patient_id", "split", "fold", "view", "sex", "age", "frontal_lateral", "ap_pa")
_NOT_LABELS = {*_ID_COLUMNS, *TEXT_COLUMNS, *PATH_COLUMNS, *_DETAIL_COLUMNS}


class Matrix:
    """A label matrix, or a classifier's predictions.

    Columns are looked up by their plain name, so "Pleural Effusion" in one table is "pleural_effusion" in another.
    A heading is a column's name as the table spells it.

    Attributes:
        source: What messages call the table: its path, or its `role` if it was given as a DataFrame.
        table: Every cell, as text.
        ids: Each row's report or, without `has_ids`, its number from 1.
        has_ids: Whether the table came with ids. Unless it `needs_ids`, it may have none.
        names: Every heading, by its plain name.
        labels: The labels' headings, by their plain names.
        calls: The headings of the `_call` columns, by the plain names of their labels.
    """

    def __init__(self, table: Table, role: str, *, needs_ids: bool = True) -> None:
        if isinstance(table, pd.DataFrame):
            self.source = role
            numeric_labels = table.attrs.get("numeric_labels", [])  # as in hilum's own matrices
            self.table = as_text(table.drop(columns=numeric_labels, errors="ignore"))
        else:
            self.source = str(table)
            self.table = read_table(Path(table), usual_names=(*_ID_COLUMNS, *TEXT_COLUMNS, *PATH_COLUMNS))

        self.names = {plain_name(heading): heading for heading in self.table.columns}
        if len(self.names) < len(self.table.columns):
            raise InputError(f"{self.source} has two columns with the same name. Rename or remove one.")

        ids = self._given_ids()
        if (needs_ids and ids is None) or self.table.empty:
            raise InputError(f"{self.source} has no report_id column, or has no rows. Give a label matrix.")
        self.has_ids = ids is not None
        row_numbers = pd.RangeIndex(1, len(self.table) + 1).astype(str)
        self.ids = row_numbers if ids is None else pd.Index(undefused(ids))

        self.calls = {name: self.names[name + _CALL_SUFFIX] for name in self.names if name + _CALL_SUFFIX in self.names}
        not_labels = _NOT_LABELS | {name + _CALL_SUFFIX for name in self.calls}
        self.labels = {name: heading for name, heading in self.names.items() if name not in not_labels}

    def _given_ids(self) -> pd.Series | None:
        """A column called `study` holds ids, as MIMIC-CXR's does, unless it holds paths or repeats itself."""
        ids = self.column(*_ID_COLUMNS)
        studies = self.column("study")
        if ids is None and studies is not None and studies.is_unique and not studies.str.contains(r"[/\\]").any():
            return studies
        return ids

    def with_ids(self, ids: Iterable[str]) -> "Matrix":
        changed = copy(self)
        changed.ids = pd.Index(list(ids), dtype=str)
        return changed

    def with_column(self, name: str, values: pd.Series) -> "Matrix":
        """With one more column, which is no label."""
        changed = copy(self)
        changed.table = self.table.assign(**{name: values})
        changed.names = self.names | {name: name}
        return changed

    def only(self, is_kept: list[bool]) -> "Matrix":
        """Without the other rows."""
        changed = self.with_ids(self.ids[is_kept])
        changed.table = self.table.loc[is_kept]
        return changed

    def column(self, *names: str) -> pd.Series | None:
        """The first of these columns that the table has, as stripped text."""
        for name in names:
            heading = self.names.get(plain_name(name))
            if heading is not None:
                return self.table[heading].str.strip()
        return None

    def headings(self, labels: list[str]) -> list[str]:
        return [self.labels[name] for name in labels]

    def has_probabilities(self, labels: list[str]) -> bool:
        """Whether these are a classifier's predictions: they have calls, or fractions and no uncertain cell."""
        if self.calls:
            return True
        numbers = self._numbers(self.headings(labels))
        has_fractions = ((numbers > 0) & (numbers < 1)).any()
        has_uncertain = (numbers == UNCERTAIN).any()
        return bool(has_fractions and not has_uncertain)

    def holds_cells(self, name: str) -> bool:
        """Whether a column looks like a label's: its cells are empty or from -1 to 1, and some are not 0."""
        magnitudes = np.abs(self._numbers([self.labels[name]]))
        is_in_range = (magnitudes <= 1) | np.isnan(magnitudes)
        return bool(is_in_range.all() and (magnitudes > 0).any())

    def numbers(self, name: str) -> Floats:
        """One column. An empty cell is NaN, and one that is no number is infinite."""
        return _parse_numbers(self.table[self.names[name]])

    def rows_of(self, ids: pd.Index) -> np.ndarray:
        """Each report's row, or -1 if it has none. The table must have only one row for each report."""
        if self.ids.has_duplicates:
            repeated = self.ids[self.ids.duplicated()].unique()
            raise InputError(f"{self.source} repeats the id {some(repeated)}. Keep one row for each report.")
        return np.asarray(self.ids.get_indexer(ids))

    def cells(self, labels: list[str]) -> Floats:
        """Cells [row, label] of 1, 0, -1, or NaN for empty."""
        headings = self.headings(labels)
        numbers = self._numbers(headings)
        is_valid = np.isin(numbers, [PRESENT, ABSENT, UNCERTAIN]) | np.isnan(numbers)
        self._check(headings, is_valid, "1, 0, -1 or empty")
        return numbers

    def probabilities(self, labels: list[str]) -> Floats:
        """Probabilities [row, label]."""
        headings = self.headings(labels)
        numbers = self._numbers(headings)
        self._check(headings, (numbers >= 0) & (numbers <= 1), "a probability from 0 to 1")
        return numbers

    def called(self, labels: list[str]) -> Floats:
        """Calls [row, label] of 1 or 0: from a label's `_call` column if it has one, or else at a threshold of 0.5."""
        calls = (self.probabilities(labels) >= DEFAULT_THRESHOLD).astype(np.float64)
        for position, name in enumerate(labels):
            if name in self.calls:
                headings = [self.calls[name]]
                numbers = self._numbers(headings)
                self._check(headings, np.isin(numbers, [PRESENT, ABSENT]), "1 or 0")
                calls[:, [position]] = numbers
        return calls

    def _numbers(self, headings: list[str]) -> Floats:
        numbers = np.empty((len(self.table), len(headings)))
        for position, heading in enumerate(headings):
            numbers[:, position] = _parse_numbers(self.table[heading])
        return numbers

    def _check(self, headings: list[str], is_valid: np.ndarray, expected: str) -> None:
        for heading, is_valid_row in zip(headings, is_valid.T, strict=True):
            if not is_valid_row.all():
                rows = some(self.table.index[~is_valid_row])
                raise InputError(
                    f"{self.source}, column {heading}, row {rows}: a cell must be {expected}. "
                    "If the column is a numeric label, remove it."
                )


def shared_labels(first: Matrix, second: Matrix) -> list[str]:
    """The plain names of the labels that both tables have, in the order of the first."""
    shared = [name for name in first.labels if name in second.labels]
    if not shared:
        raise InputError(f"{first.source} and {second.source} share no label column. Use the same label set for both.")
    return shared


def _parse_numbers(column: pd.Series) -> Floats:
    """An empty cell is NaN. One that is not a number is infinite, so that it fails every check of range."""
    codes, spellings = pd.factorize(column)  # each spelling is parsed once
    text = pd.Series(spellings).str.strip().str.replace("−", "-").str.replace(",", ".")
    numbers = pd.to_numeric(text, errors="coerce").fillna(np.inf).mask(text == "")
    return np.asarray(numbers.to_numpy()[codes], np.float64)
