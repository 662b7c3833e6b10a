"""Which stored reports and patients a removal means. Ids must match exactly, since nothing brings them back."""

from dataclasses import dataclass

import pandas as pd

from hilum.errors import InputError, some
from hilum.labeling.tables import patients_of
from hilum.workspace.folder import Folder
from hilum.workspace.patients import patient_key
from hilum.workspace.removed_ids import Record, RemovedIds


@dataclass(frozen=True, slots=True, kw_only=True)
class RemovalRequest:
    patients: list[str]
    reports: list[str]
    added: pd.DataFrame | None  # the reports of a file that was added by mistake
    who: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    going: pd.DataFrame  # stored reports
    staying: pd.DataFrame
    report_ids: list[str]  # with those that were removed before, which a restored log may name again
    patients: list[str]  # those who were named, or have no report left
    look_alikes: list[str]  # who stay
    other_texts: list[str]  # ids in the file that belong to other reports here, which stay


def select(folder: Folder, stored: pd.DataFrame, request: RemovalRequest) -> Selection:
    if not request.patients and not request.reports and request.added is None:
        raise InputError("Say what to remove, with --patient ID, --report ID or --from FILE.")
    stored = stored.assign(patient_id=patients_of(stored))
    known_patients = _known_patients(folder, stored)
    _check_reports(folder, stored, request.reports)
    _check_patients(folder, known_patients, request.patients)
    of_file, other_texts = ([], []) if request.added is None else _added_from(folder, stored, request.added)

    is_going = stored["report_id"].isin([*request.reports, *of_file]) | stored["patient_id"].isin(request.patients)
    going = stored[is_going]
    staying = stored[~is_going]
    patients = {*request.patients, *going["patient_id"]} - {"", *staying["patient_id"]}
    alike = set(_alike(known_patients, list(patients)))
    return Selection(
        going=going,
        staying=staying,
        report_ids=sorted({*request.reports, *going["report_id"]}),
        patients=sorted((patients | alike).difference(staying["patient_id"])),
        look_alikes=sorted(alike.intersection(staying["patient_id"])),
        other_texts=other_texts,
    )


def _known_patients(folder: Folder, stored: pd.DataFrame) -> pd.Series:
    """A patient whose reports were given to another is still in the split registry."""
    registered = [table["subject_id"] for table in folder.tables().values() if "subject_id" in table]
    return pd.Series(sorted(set(stored["patient_id"]).union(*registered) - {""}), dtype=str)


def _alike(known: pd.Series, patients: list[str]) -> pd.Series:
    keys = set(patient_key(pd.Series(patients, dtype=str))) - {""}
    return known[patient_key(known).isin(keys)]


def _check_reports(folder: Folder, stored: pd.DataFrame, report_ids: list[str]) -> None:
    absent = set(report_ids).difference(stored["report_id"])
    unknown = sorted(absent.difference(RemovedIds(folder.data).find(Record.REPORT, absent)))
    if unknown:
        raise InputError(f"The workspace has no report {some(unknown)}. Nothing was removed. Check the id.")


def _check_patients(folder: Folder, known: pd.Series, patients: list[str]) -> None:
    absent = pd.Series(sorted(set(patients).difference(known)), dtype=str)
    keys = patient_key(absent)
    unknown = absent[~keys.isin(RemovedIds(folder.data).find(Record.PATIENT, set(keys)))].tolist()
    if unknown:
        alike = _alike(known, unknown)
        remedy = f"Did you mean {some(alike)}?" if len(alike) else "Check the id."
        raise InputError(f"The workspace has no patient {some(map(repr, unknown))}. Nothing was removed. {remedy}")


def _added_from(folder: Folder, stored: pd.DataFrame, added: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The stored reports that came from the file, and those that only share an id with one of its reports.

    A report with the same id and patient is the same report, even if a later version has changed its text.
    """
    given = added.assign(patient_id=patients_of(added))[["report_id", "patient_id", "text"]]
    pairs = given.merge(stored[given.columns], on="report_id", suffixes=("", "_stored"))
    is_same = pairs["text"].map(_without_spacing) == pairs["text_stored"].map(_without_spacing)
    if not added.attrs.get("numbered"):
        is_same |= (pairs["patient_id"] != "") & (pairs["patient_id"] == pairs["patient_id_stored"])
    was_removed = RemovedIds(folder.data).find(Record.REPORT, set(added["report_id"]))
    if not is_same.any() and not was_removed:
        raise InputError(
            "None of the file's reports is in the workspace with the same id and text. Nothing was removed. "
            "Give the file as it was added, with the same --id-column, --text-column and --join-rows."
        )
    return pairs["report_id"][is_same].tolist(), pairs["report_id"][~is_same].tolist()


def _without_spacing(text: str) -> str:
    return "".join(text.split())
