"""How many reports and patients a labeling has, in all or with one cell."""

from typing import NamedTuple

import pandas as pd

from hilum.labeling import Labeling


class ReportCounts(NamedTuple):
    reports: int
    patients: int  # those who are known
    without_patient: int  # reports


def count_reports(labeling: Labeling) -> ReportCounts:
    return _count(labeling.patients)


def count_reports_with(labeling: Labeling, column: str, cell: int) -> ReportCounts:
    """Those in which this label has this cell."""
    has_cell = labeling.labels[column].eq(cell).fillna(False).to_numpy(bool)
    return _count(labeling.patients[has_cell])


def _count(patients: pd.Series) -> ReportCounts:
    known = patients[patients != ""]
    return ReportCounts(reports=len(patients), patients=known.nunique(), without_patient=len(patients) - len(known))
