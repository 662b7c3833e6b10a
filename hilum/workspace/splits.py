"""The split registry: each patient's split and fold, which the first export that holds them records for good.

Ids that look alike are one patient here. Where two records meet, the one nearer to training stands, since a model
cannot unlearn a patient.
"""

import logging

import pandas as pd

from hilum.datasets.splits import SPLITS, TEST
from hilum.errors import some
from hilum.labeling.tables import patients_of
from hilum.workspace.folder import Folder
from hilum.workspace.patients import patient_key

_TABLE = "places"
_COLUMNS = ["subject_id", "split", "fold", "trained"]


def recorded_splits(folder: Folder, patients: pd.Series) -> pd.DataFrame:
    """Row for row: `split`, `fold` (-1 in test), and whether any export had them in training (`trained`).

    A patient with no record has a row of missing values.
    """
    return _by_key(_read(folder)).reindex(patient_key(patients)).set_axis(patients.index)


def is_trained_on(folder: Folder, patients: pd.Series) -> pd.Series:
    return recorded_splits(folder, patients)["trained"].eq(True)


def record_splits(folder: Folder, splits: pd.DataFrame) -> None:
    """`splits` has a `split` and a `fold` by patient. They replace the records of those patients' look-alikes too."""
    patients = pd.Series(splits.index, dtype=str)
    places = splits.assign(trained=(splits["split"] != TEST) | is_trained_on(folder, patients).to_numpy())
    by_key = places.groupby(patient_key(patients).to_numpy()).first()
    recorded = _read(folder)
    is_replaced = patient_key(recorded["subject_id"]).isin(by_key.index)
    ids = pd.concat([recorded.loc[is_replaced, "subject_id"], patients]).drop_duplicates()
    rows = by_key.loc[patient_key(ids)].set_axis(pd.Index(ids, name="subject_id")).reset_index()
    folder.write_table(_TABLE, pd.concat([recorded[~is_replaced], rows]))


def keep_splits_of_corrected(folder: Folder, before: pd.DataFrame, after: pd.DataFrame) -> None:
    """A report that is given to another patient takes its split along. Both tables are of reports."""
    patients_before = pd.Series(patients_of(before).to_numpy(), before["report_id"], dtype=str)
    patients_after = pd.Series(patients_of(after).to_numpy(), after["report_id"], dtype=str)
    patients_after = patients_after.reindex(patients_before.index)
    is_corrected = patients_before != patients_after
    places = recorded_splits(folder, patients_before[is_corrected])
    inherit_splits(folder, places.assign(subject_id=patients_after[is_corrected]).dropna())


def inherit_splits(folder: Folder, places: pd.DataFrame) -> None:
    """Give patients the places that their reports had under other ids. `places` has the registry's columns."""
    if places.empty:
        return
    places = places[_COLUMNS].astype({"fold": int, "trained": bool}).drop_duplicates().reset_index(drop=True)
    was_in_test = recorded_splits(folder, places["subject_id"])["split"] == TEST
    leaving_test = places.loc[was_in_test & (places["split"] != TEST), "subject_id"].unique()
    if len(leaving_test):
        message = "Patient %s now has a report that was exported for training, and so leaves the test split."
        logging.getLogger("hilum").warning(message, some(leaving_test))
    folder.write_table(_TABLE, pd.concat([_read(folder), places]).drop_duplicates())


def _read(folder: Folder) -> pd.DataFrame:
    return folder.read_table(_TABLE, _COLUMNS).astype({"fold": int, "trained": bool})


def _by_key(records: pd.DataFrame) -> pd.DataFrame:
    records = records.assign(key=patient_key(records["subject_id"]), rank=records["split"].map(SPLITS.index))
    groups = records.sort_values("rank", kind="stable").groupby("key")
    return groups.agg({"split": "first", "fold": "first", "trained": "any"})
