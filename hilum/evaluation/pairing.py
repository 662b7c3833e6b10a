"""Give report ids to a table in one of CheXpert's layouts, which have none, so that its rows pair with another's.

The labeler's layout has each report's text, and the dataset's layout has each image's path, or each study's.
"""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError
from hilum.evaluation.matrices import PATH_COLUMNS, TEXT_COLUMNS, Matrix, shared_labels
from hilum.files import undefused

_CHEXPERT_STUDY = r"(patient\d+)/(study\d+)(?:/[^/]*)?$"
_MIMIC_PREFIX = r"^s(?=\d{8}$)"  # of a study in MIMIC-CXR's paths, but not in its tables
_WORD = re.compile(r"[^\W_]+")
_REWRITTEN_WORDS = ("and", "or")  # the labeler writes "or" for "and/or", and for a slash


class Paired(NamedTuple):
    predicted: Matrix
    reference: Matrix
    notes: tuple[str, ...] = ()


def pair_rows(predicted: Matrix, reference: Matrix, images: pd.DataFrame | None = None) -> Paired:
    """Both tables with ids. `images` has the report_id and image of a reference that is a dataset."""
    if predicted.has_ids and reference.has_ids:
        return Paired(_spelt_as(predicted, reference), reference)
    named, unnamed = (predicted, reference) if predicted.has_ids else (reference, predicted)
    for matrix in (predicted, reference):
        if not matrix.has_ids:
            _required(matrix, (*TEXT_COLUMNS, *PATH_COLUMNS))
    if unnamed.column(*TEXT_COLUMNS) is None:
        named, unnamed = _by_path(named, unnamed, images if named is reference else None)
        named, unnamed = _with_patients(named), _with_patients(unnamed)
        key = "the paths of their images"
    elif named.column(*TEXT_COLUMNS) is not None:
        named, unnamed = _by_text(named, unnamed)
        key = "the text of their reports"
    else:
        unnamed = _by_order(named, unnamed)
        key = "their order, which must be the same in both tables"
    note = f"Rows are paired by {key}."
    return Paired(named, unnamed, (note,)) if predicted.has_ids else Paired(unnamed, named, (note,))


def _spelt_as(matrix: Matrix, other: Matrix) -> Matrix:
    """With the other table's spelling of each study of MIMIC-CXR or CheXpert that it spells in another way."""
    is_shared = matrix.ids.isin(other.ids)
    if is_shared.all():
        return matrix
    unpaired = other.ids.difference(matrix.ids)
    spelling_of = dict(zip(_plain_ids(unpaired), unpaired, strict=True))
    rows = zip(matrix.ids, _plain_ids(matrix.ids), is_shared, strict=True)
    return matrix.with_ids(id_ if shared else spelling_of.get(plain, id_) for id_, plain, shared in rows)


def _plain_ids(ids: pd.Index) -> pd.Series:
    return _studies(_with_slashes(pd.Series(ids, dtype=str))).str.replace(_MIMIC_PREFIX, "", regex=True)


def _by_order(named: Matrix, unnamed: Matrix) -> Matrix:
    if not named.has_ids or len(named.ids) != len(unnamed.ids):
        raise InputError(
            f"{unnamed.source} has no report_id column, and {named.source} has neither the reports' text nor the same "
            "number of reports, so their rows cannot be paired. Give both a report_id column."
        )
    return unnamed.with_ids(named.ids)


def _by_text(named: Matrix, unnamed: Matrix) -> tuple[Matrix, Matrix]:
    """A text is never an id, because ids are printed. An empty report has no row in the labeler's layout."""
    named = named.only([bool(text) for text, _ in _text_keys(named)])
    id_of_key = dict(zip(_text_keys(named), named.ids, strict=True))
    unnamed = unnamed.only([bool(text) for text, _ in _text_keys(unnamed)])
    keys = zip(_text_keys(unnamed), unnamed.table.index, strict=True)
    return named, unnamed.with_ids([id_of_key.get(key, f"in row {row}") for key, row in keys])


def _text_keys(matrix: Matrix) -> list[tuple[str, int]]:
    """Each text without what the labeler's cleaning changes, and how often it has come before."""
    texts = _required(matrix, TEXT_COLUMNS).map(_plain_text)
    return list(zip(texts, texts.groupby(texts).cumcount(), strict=True))


def _plain_text(text: str) -> str:
    return " ".join(word for word in _WORD.findall(text.casefold()) if word not in _REWRITTEN_WORDS)


def _by_path(named: Matrix, unnamed: Matrix, images: pd.DataFrame | None) -> tuple[Matrix, Matrix]:
    paths = _paths(unnamed)
    if images is not None:
        ids = _ids_of_paths(paths, _with_slashes(images["image"]), images["report_id"])
    elif named.column(*PATH_COLUMNS) is not None:
        # `hilum predict` names an image with no report for its file, and CheXpert uses the same names in every study.
        if not named.has_ids or list(named.ids) == [PurePosixPath(path).stem for path in _paths(named)]:
            named = named.with_ids(_studies(_paths(named)))
        ids = _ids_of_paths(paths, _paths(named), named.ids)
    else:
        ids = list(_studies(paths))
    if not named.ids.isin(ids).any():
        raise InputError(
            f"{unnamed.source} has no report_id column, and none of its images is in {named.source}. "
            "Give a table that lists the same images, or an exported dataset's folder as the reference."
        )
    labels = shared_labels(named, unnamed)
    return _without_repeats(named, labels), _without_repeats(unnamed.with_ids(ids), labels)


def _ids_of_paths(paths: pd.Series, known_paths: pd.Series, known_ids: Iterable[str]) -> list[str]:
    """Two paths are of one image if one ends with the other. An image that is not known is named for its study."""
    id_of_path = dict(zip(known_paths, known_ids, strict=True))
    id_of_ending = {ending: id_ for path, id_ in id_of_path.items() for ending in _endings(path)}
    ids = []
    for path, study in zip(paths, _studies(paths), strict=True):
        of_shorter_paths = (id_of_path[ending] for ending in _endings(path) if ending in id_of_path)
        ids.append(id_of_ending.get(path) or next(of_shorter_paths, study))
    return ids


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


def _studies(paths: pd.Series) -> pd.Series:
    """A CheXpert image's study, such as patient00001_study1. Any other image stands alone, under its path."""
    parts = paths.str.extract(_CHEXPERT_STUDY)
    return (parts[0] + "_" + parts[1]).fillna(paths)


def _with_patients(matrix: Matrix) -> Matrix:
    """CheXpert's paths name the patient, by whom the intervals resample."""
    if matrix.column(*PATH_COLUMNS) is None or matrix.column("subject_id", "patient_id") is not None:
        return matrix
    patients = _paths(matrix).str.extract(_CHEXPERT_STUDY)[0]
    return matrix if patients.isna().any() else matrix.with_column("patient_id", patients)


def _without_repeats(matrix: Matrix, labels: list[str]) -> Matrix:
    """The dataset's layout repeats a report's cells for each of its images."""
    headings = [*matrix.headings(labels), *matrix.calls.values()]
    return matrix.only(list(~matrix.table[headings].assign(report_id=matrix.ids).duplicated()))


def _paths(matrix: Matrix) -> pd.Series:
    return _with_slashes(_required(matrix, PATH_COLUMNS))


def _with_slashes(paths: pd.Series) -> pd.Series:
    return paths.str.replace("\\", "/").str.removeprefix("./")


def _required(matrix: Matrix, names: tuple[str, ...]) -> pd.Series:
    column = matrix.column(*names)
    if column is None:
        raise InputError(f"{matrix.source} has no report_id column. Give a label matrix, or one of CheXpert's layouts.")
    return undefused(column)
