"""The table that drafts are made from: which labels its columns are, and each report's cells."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hilum.datasets import Dataset
from hilum.errors import InputError, some
from hilum.evaluation.matrices import Matrix
from hilum.files import plain_name
from hilum.labeling import Label, LabelSet, label_set_names, load_label_set, parse_label
from hilum.workspace import Storage

# A label that the table has counts 2 towards its set, and 1 more if it is spelt just as the set spells it.
_POINTS_FOR_A_LABEL = 2
_POINTS_FOR_ITS_SPELLING = 1


def label_set_of(
    matrix: Matrix, chosen: str | Path | None, dataset: Dataset | None, storage: Storage | None
) -> LabelSet:
    """The table's labels: those of the set that is named, else of the dataset or the set that has the most of them."""
    candidates = _candidate_sets(chosen, dataset, storage)
    best = max(candidates, key=lambda labels: _points(labels, matrix))
    found = [label for label in best if plain_name(label.column) in matrix.labels]
    known = {plain_name(label.column) for label in found}
    # A finding that is left out of a draft would read as absent, so a column that is not understood is an error.
    unknown = [column for name, column in matrix.labels.items() if name not in known and matrix.holds_cells(name)]
    if unknown:
        raise InputError(
            f"{matrix.source} has the column {some(unknown)}, which is not a known label. "
            "Name its label set with --labels, or its workspace with -w."
        )
    found = [label for label in found if not label.is_numeric]  # a draft has no words for a number
    if not found:
        raise InputError(
            f"{matrix.source} has no column of labels. Give a label matrix, or a classifier's predictions."
        )
    return LabelSet(name="captions", labels=tuple(found))


def cells_of(matrix: Matrix, label_set: LabelSet) -> pd.DataFrame:
    """By report. A prediction is positive if any of the report's images is called."""
    names = [plain_name(column) for column in label_set.columns]
    if matrix.has_probabilities(names):
        calls_by_image = pd.DataFrame(matrix.called(names), index=matrix.ids, columns=label_set.columns)
        return calls_by_image.groupby(level=0, sort=False).max().astype("Int8")
    cells = matrix.cells(names)
    rows = matrix.rows_of(matrix.ids)  # which refuses a repeated id
    return pd.DataFrame(cells[rows], index=matrix.ids, columns=label_set.columns).astype("Int8")


def deniable_columns(matrix: Matrix, cells: pd.DataFrame) -> list[str]:
    """The labels whose negative cells mean that the finding is not there.

    A classifier never calls a label that it has not learnt, and in a file only a call shows that it has.
    """
    if not matrix.calls:
        return list(cells.columns)
    return [column for column in cells.columns if cells[column].any()]


def _candidate_sets(
    chosen: str | Path | None, dataset: Dataset | None, storage: Storage | None
) -> list[tuple[Label, ...]]:
    """In the order that breaks a tie: the dataset's labels, and then the smallest set first."""
    load = storage.label_set if storage else load_label_set
    if chosen:
        return [load(chosen).labels]
    names = storage.label_set_names() if storage else label_set_names()
    known_sets = sorted((load(name).labels for name in names), key=len)
    return [_dataset_labels(dataset), *known_sets] if dataset else known_sets


def _dataset_labels(dataset: Dataset) -> tuple[Label, ...]:
    """From the queries in its manifest. One that is just as shipped becomes the shipped label, which is trusted."""
    shipped = {}
    for name in label_set_names():
        for label in load_label_set(name).labels:
            shipped[label.column, label.cypher] = label
    labels = []
    for saved in dataset.label_entries:
        column = saved["column"]
        cypher = saved["cypher"]
        origin = dataset.path / "manifest.json" / f"{column}.cypher"  # for messages
        labels.append(shipped.get((column, cypher)) or parse_label(cypher, origin))
    return tuple(labels)


def _points(labels: Sequence[Label], matrix: Matrix) -> int:
    spellings = set(matrix.labels.values())
    in_table = sum(plain_name(label.column) in matrix.labels for label in labels)
    spelt_alike = sum(label.column in spellings for label in labels)
    return _POINTS_FOR_A_LABEL * in_table + _POINTS_FOR_ITS_SPELLING * spelt_alike
