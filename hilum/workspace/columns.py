"""What a user calls the columns of the stored reports."""

import pandas as pd

from hilum.errors import NAME_THE_PATIENTS, InputError, did_you_mean, some
from hilum.files import plain_name
from hilum.labeling.tables import patients_of
from hilum.workspace.patients import patient_key


def column_named(reports: pd.DataFrame, given: str) -> str:
    for name in (f"source_{plain_name(given)}", plain_name(given)):
        if name in reports:
            return name
    others = reports.columns.drop(["report_id", "text"])
    raise InputError(f"The reports have no column '{given}', only {some(others, 12)}.{did_you_mean(given, others)}")


def count_without_patient(reports: pd.DataFrame) -> int:
    return int((patient_key(patients_of(reports)) == "").sum())


def require_patients(reports: pd.DataFrame, consequence: str) -> None:
    unknown = reports["report_id"][patient_key(patients_of(reports)) == ""]
    if len(unknown) == len(reports) > 0:
        raise InputError(f"{len(unknown):,} reports have no patient, so {consequence}. {NAME_THE_PATIENTS}")
    if len(unknown):
        raise InputError(
            f"{len(unknown):,} of the reports have no patient ({some(unknown)}), so {consequence}. "
            "Add them again with their patients and --replace, or take them out with `hilum remove`."
        )


def further_columns(reports: pd.DataFrame) -> list[str]:
    """What else is known of the reports, by which an export can be described or split."""
    return list(reports.columns.drop(["report_id", "text", "patient_id", "age", "sex"], errors="ignore"))
