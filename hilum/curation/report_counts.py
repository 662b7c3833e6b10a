"""How many reports and patients a labeling has."""

from typing import NamedTuple

from hilum.labeling import Labeling


class ReportCounts(NamedTuple):
    reports: int
    patients: int  # those who are known
    without_patient: int  # reports


def count_reports(labeling: Labeling) -> ReportCounts:
    patients = labeling.patients
    known = patients[patients != ""]
    return ReportCounts(reports=len(patients), patients=known.nunique(), without_patient=len(patients) - len(known))
