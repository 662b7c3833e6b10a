"""What changed between two exports, and what may have caused it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hilum.datasets.dataset import Dataset
from hilum.errors import some
from hilum.evaluation.metrics import PRESENT

_EMPTY = np.inf  # stands for an empty cell, because a missing value equals nothing

# By the key of a hash in the manifest.
_CAUSES = {
    "ontology": "The ontology's files changed.",
    "decisions": "A decision on a term changed.",
    "model": "The model changed.",
    "parser": "The reports were parsed by another version of hilum.",
    "reviews": "A review changed.",
    "inputs": "The reports changed.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    """How two datasets differ."""

    cells: pd.DataFrame  # report_id, label, before, after, and whether the cell was reviewed in either
    labels: pd.DataFrame  # a row for each label that has changed cells or another query
    notes: list[str]  # what else differs


def diff(before: str | Path, after: str | Path) -> Diff:
    """Compare two exported datasets, on the reports and labels that both have.

    Args:
        before: The folder of the earlier export.
        after: The folder of the later export.

    Returns:
        A `Diff`. Its `cells` has a row for each changed cell, and its `labels` counts them by label. Its `notes` name
        what else differs, such as a query, the model, or the set of reports.

    Example::

        changes = hilum.diff("first", "second")
        print(changes.labels[["label", "became_present", "no_longer_present"]])
        print(changes.notes)
    """
    pair = _DatasetPair(Dataset(before), Dataset(after))
    cells = pair.changed_cells()
    return Diff(cells=cells, labels=pair.changed_labels(cells), notes=pair.content_notes() + pair.cause_notes())


class _DatasetPair:
    """Two datasets, lined up on the reports and labels that they share."""

    def __init__(self, old: Dataset, new: Dataset) -> None:
        self._old = old
        self._new = new
        self._old_table = old.labels.set_index("report_id")
        self._new_table = new.labels.set_index("report_id")
        self._ids = self._old_table.index.intersection(self._new_table.index)
        old_queries = _query_digests(old)
        new_queries = _query_digests(new)
        self._labels = pd.Index([label for label in old_queries if label in new_queries])
        self._is_numeric = self._labels.isin([*old.numeric_columns, *new.numeric_columns])

        self._old_cells = self._shared_cells(self._old_table)
        self._new_cells = self._shared_cells(self._new_table)
        self._is_changed = self._old_cells != self._new_cells
        self._query_changed = np.array([old_queries[label] != new_queries[label] for label in self._labels], bool)

    def _shared_cells(self, table: pd.DataFrame) -> np.ndarray:
        return table.loc[self._ids, self._labels].to_numpy(np.float64, na_value=_EMPTY)

    def changed_cells(self) -> pd.DataFrame:
        rows, columns = np.nonzero(self._is_changed)
        cells = pd.DataFrame(
            {
                "report_id": self._ids[rows],
                "label": self._labels[columns],
                "before": self._with_empty_cells(self._old_cells[rows, columns]),
                "after": self._with_empty_cells(self._new_cells[rows, columns]),
            }
        )
        reviewed = pd.concat([self._old.table("reviewed"), self._new.table("reviewed")])
        cells["reviewed"] = _cell_keys(cells).isin(_cell_keys(reviewed))
        return cells

    def _with_empty_cells(self, values: np.ndarray) -> pd.Series:
        cells = pd.Series(values).mask(values == _EMPTY)
        return cells.astype("Float64" if self._is_numeric.any() else "Int8")

    def changed_labels(self, changed_cells: pd.DataFrame) -> pd.DataFrame:
        was_present = (self._old_cells == PRESENT) & ~self._is_numeric
        is_present = (self._new_cells == PRESENT) & ~self._is_numeric
        _, column_of_change = np.nonzero(self._is_changed)
        table = pd.DataFrame(
            {
                "label": self._labels,
                "changed": self._is_changed.sum(axis=0),
                "became_present": (is_present & ~was_present).sum(axis=0),
                "no_longer_present": (was_present & ~is_present).sum(axis=0),
                "by_review": np.bincount(column_of_change[changed_cells["reviewed"]], minlength=len(self._labels)),
                "query_changed": self._query_changed,
            }
        )
        differs = (table["changed"] > 0) | table["query_changed"]
        return table[differs].reset_index(drop=True)

    def content_notes(self) -> list[str]:
        """Notes on the labels and reports that differ in more than their cells."""
        changed_split = self._old_table.loc[self._ids, "split"] != self._new_table.loc[self._ids, "split"]
        old_flags = _flags(self._old).loc[self._ids]
        differences = {
            "Labels whose query changed": list(self._labels[self._query_changed]),
            "Labels added": [label for label in _query_digests(self._new) if label not in self._labels],
            "Labels removed": [label for label in _query_digests(self._old) if label not in self._labels],
            "Reports added": list(self._new_table.index.difference(self._ids)),
            "Reports removed": list(self._old_table.index.difference(self._ids)),
            "Reports in another split": list(self._ids[changed_split]),
            "Reports with another status": list(self._ids[old_flags != _flags(self._new).loc[self._ids]]),
        }
        return [f"{difference}: {some(names)}." for difference, names in differences.items() if names]

    def cause_notes(self) -> list[str]:
        """Notes on what differs in how the two were made."""
        old = self._old.manifest
        new = self._new.manifest
        notes = [note for key, note in _CAUSES.items() if old["hashes"].get(key) != new["hashes"].get(key)]
        if old["hilum"] != new["hilum"]:
            notes.append(f"hilum changed, from {old['hilum']} to {new['hilum']}.")
        return notes


def _flags(dataset: Dataset) -> pd.Series:
    return dataset.table("details").set_index("report_id")["flag"].fillna("")


def _query_digests(dataset: Dataset) -> dict[str, str]:
    return {label["column"]: label["digest"] for label in dataset.label_entries}


def _cell_keys(table: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(table[["report_id", "label"]])
