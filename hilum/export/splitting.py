"""Split the patients of an export: by the user's own split, by the registry, or anew."""

import logging
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.datasets.splits import TEST, place_patients, user_splits
from hilum.errors import InputError, QueryError, some
from hilum.export.request import ExportRequest
from hilum.files import plain_name, read_table
from hilum.labeling import Labeling
from hilum.labeling.subjects import positive_patients
from hilum.labeling.tables import patients_of
from hilum.reports.columns import ID_COLUMNS
from hilum.review import ReviewTasks
from hilum.review.sampling import evaluation_cases, evaluation_patients
from hilum.workspace import Storage
from hilum.workspace.columns import column_named
from hilum.workspace.exported import locked_for_export
from hilum.workspace.patients import patient_key
from hilum.workspace.splits import record_splits, recorded_splits

# What a table of splits may be keyed by, and the column of the reports that each key matches.
_KEYS = {**dict.fromkeys(ID_COLUMNS, "report_id"), "subject_id": "patient_id", "patient_id": "patient_id"}
_MIMIC_PREFIX = r"^s(?=\d{8}$)"  # which its studies' paths have, and its tables lack


class Placement(NamedTuple):
    splits: pd.DataFrame  # by patient: split and fold
    moved: int  # patients whom the user's own split took from their recorded one
    withheld: list[str]  # evaluation cases whose patient turned out to be in training


def read_given_split(reports: pd.DataFrame, split: str | Path | None) -> pd.Series:
    """By patient key, from a column of the reports or from a table."""
    if split is None:
        return pd.Series(dtype=str)
    patients = patient_key(patients_of(reports))
    if isinstance(split, str) and not Path(split).suffix:
        return user_splits(patients, reports[column_named(reports, split)], f"The column {split}")
    table = read_table(Path(split), usual_names={*_KEYS, "split"}).rename(columns=plain_name)
    key = next((name for name in _KEYS if name in table), None)
    if key is None or "split" not in table:
        raise InputError(f"{split} needs a split column, and one of report_id, study_id or subject_id.")
    comparable = patient_key if _KEYS[key] == "patient_id" else _plain_report_ids
    stored = pd.DataFrame({"key": comparable(reports[_KEYS[key]]), "patient": patients})
    rows = stored.merge(table[["split"]].assign(key=comparable(table[key])))
    if rows.empty:
        raise InputError(f"{split} names none of these reports in its column {key}. Check that it is the right file.")
    return user_splits(rows["patient"], rows["split"], str(split))


def split_patients(
    review: ReviewTasks,
    reports: pd.DataFrame,
    labeling: Labeling,
    request: ExportRequest,
    given: pd.Series,
    version: Hashable,
) -> Placement:
    """Place the patients of these reports.

    They are recorded before the dataset is written, so that no patient is ever in training without a record of it.
    """
    storage = review.storage
    positives = positive_patients(labeling, reports["report_id"])
    patients = pd.Series(positives.index, dtype=str)
    keys = patient_key(patients)
    has_new_patients = (recorded_splits(storage.folder, patients)["split"].isna() & ~keys.isin(given.index)).any()
    if has_new_patients:
        positives = _with_other_label_sets(positives, storage, request.label_set.name)
    in_evaluations = pd.Series(sorted(evaluation_patients(review.log, storage.reports())), dtype=str)
    evaluated = keys.isin(patient_key(in_evaluations))
    chosen = keys.map(given)
    _refuse_training_on(patients[evaluated & chosen.notna() & (chosen != TEST)])

    with locked_for_export(storage, version):
        recorded = recorded_splits(storage.folder, patients)
        known = recorded.assign(split=chosen.astype(str).fillna(recorded["split"]))
        known.loc[evaluated & known["split"].isna(), "split"] = TEST
        by_key = place_patients(positives.groupby(keys.to_numpy()).any(), known.groupby(keys).first(), request.seed)
        splits = by_key.loc[keys].set_axis(positives.index)
        record_splits(storage.folder, splits)

    moved = recorded["split"].notna() & (recorded["split"] != known["split"])
    spoilt = patients[evaluated & (known["split"] != TEST)]
    is_withheld = reports["report_id"].isin(evaluation_cases(review.log)) & patients_of(reports).isin(spoilt)
    return Placement(splits, keys[moved].nunique(), reports.loc[is_withheld, "report_id"].tolist())


def _with_other_label_sets(positives: pd.DataFrame, storage: Storage, own_name: str) -> pd.DataFrame:
    """A place is for good, so it must also suit the labels that a later export may ask for."""
    columns = [positives]
    for name in storage.label_set_names():
        if name == own_name:
            continue
        try:
            label_set = storage.label_set(name)
            others = positive_patients(storage.machine_labeling(label_set))
            columns.append(others.reindex(positives.index, fill_value=False))
        except (InputError, QueryError) as error:
            logging.getLogger("hilum").warning("The split is not balanced for the label set %s. %s", name, error)
    every_label = pd.concat(columns, axis=1, ignore_index=True)
    is_repeat = pd.Index([column.to_numpy().tobytes() for _, column in every_label.items()]).duplicated()
    return every_label.loc[:, ~is_repeat]


def _refuse_training_on(evaluated: pd.Series) -> None:
    if len(evaluated):
        raise InputError(
            f"The split puts patient {some(evaluated)} in training, but they are in an evaluation task. "
            "Put them in test, or withdraw the task."
        )


def _plain_report_ids(ids: pd.Series) -> pd.Series:
    return ids.str.strip().str.replace(_MIMIC_PREFIX, "", regex=True)
