"""What an add does with reports and patients that were removed. One that returns takes its old split again."""

import json
import logging
from enum import StrEnum

import pandas as pd

from hilum.errors import InputError, counted, some
from hilum.labeling.tables import patients_of
from hilum.workspace.exported import restore_exports
from hilum.workspace.folder import Folder
from hilum.workspace.patients import patient_key
from hilum.workspace.removed_ids import Record, RemovedIds
from hilum.workspace.splits import inherit_splits, recorded_splits


class IfRemoved(StrEnum):
    REFUSE = "refuse"
    SKIP = "skip"
    RESTORE = "restore"


def were_removed(folder: Folder, reports: pd.DataFrame, stored: pd.DataFrame) -> pd.Series:
    """Row for row, whether the report or its patient was. A patient who only looks like a removed one may stay."""
    removed = RemovedIds(folder.data)
    if not removed.has_any():
        return pd.Series(False, reports.index)
    patients = patients_of(reports)
    keys = patient_key(patients)
    is_of_removed_patient = keys.isin(removed.find(Record.PATIENT, set(keys))) & ~patients.isin(patients_of(stored))
    return is_of_removed_patient | reports["report_id"].isin(removed.find(Record.REPORT, set(reports["report_id"])))


def admitted(folder: Folder, reports: pd.DataFrame, stored: pd.DataFrame, if_removed: str) -> pd.DataFrame:
    """The reports that may be added."""
    if if_removed not in list(IfRemoved):
        raise InputError(f"Removed reports cannot be treated as '{if_removed}'. Choose {some(IfRemoved)}.")
    is_removed = were_removed(folder, reports, stored)
    if if_removed == IfRemoved.RESTORE or not is_removed.any():
        return reports
    found = counted(int(is_removed.sum()), "report")
    if if_removed == IfRemoved.REFUSE:
        raise InputError(
            f"The input holds {found} that `hilum remove` took out of this workspace, or whose patient has the "
            f"id of one that it took out, or an id that looks alike: {some(reports['report_id'][is_removed])}. "
            "Nothing was added. Pass --removed skip to add only the others, or --removed restore to add them all."
        )
    logging.getLogger("hilum").warning("Skipped, having been removed from this workspace: %s.", found)
    return reports[~is_removed]


def restore(folder: Folder, reports: pd.DataFrame, stored: pd.DataFrame) -> None:
    """Call it under the lock, just before these reports are stored."""
    removed = RemovedIds(folder.data)
    if not removed.has_any():
        return
    returning = reports[were_removed(folder, reports, stored)]
    if len(returning):
        logging.getLogger("hilum").warning(
            "Restored: %s. Their reviews are gone, and they have only the images that are linked from now on.",
            counted(len(returning), "report"),
        )
    restore_splits(folder, reports)
    restore_exports(folder, set(returning["report_id"]))
    removed.forget(Record.REPORT, set(returning["report_id"]))
    removed.forget(Record.PATIENT, set(patient_key(patients_of(returning))))


def remember_splits(folder: Folder, reports: pd.DataFrame, patients: list[str]) -> None:
    """Of reports that are going, and of patients whose rows are about to leave the registry."""
    leaving = pd.Series(patients, dtype=str)
    _remember(folder, Record.SPLIT_OF_REPORT, reports["report_id"], patients_of(reports))
    _remember(folder, Record.SPLIT_OF_PATIENT, patient_key(leaving), leaving)


def _remember(folder: Folder, record: Record, ids: pd.Series, patients: pd.Series) -> None:
    splits = recorded_splits(folder, patients).set_axis(pd.Index(ids)).dropna()
    notes = map(json.dumps, splits.to_dict("records"))
    RemovedIds(folder.data).keep(record, dict(zip(splits.index, notes, strict=True)))


def restore_splits(folder: Folder, reports: pd.DataFrame) -> None:
    removed = RemovedIds(folder.data)
    known = reports[patients_of(reports) != ""].reset_index(drop=True)
    patients = patients_of(known)
    for record, ids in ((Record.SPLIT_OF_REPORT, known["report_id"]), (Record.SPLIT_OF_PATIENT, patient_key(patients))):
        notes = removed.find(record, set(ids))
        found = ids[ids.isin(notes)]
        splits = pd.DataFrame([json.loads(notes[given]) for given in found], found.index)
        inherit_splits(folder, splits.assign(subject_id=patients[found.index]))
        removed.forget(record, notes)
