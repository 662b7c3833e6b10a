"""Which reports must be in one graph for a set's labels to be right."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.errors import InputError, some
from hilum.kg import Reach
from hilum.labeling.checking import CheckedLabel
from hilum.labeling.subjects import subject_keys
from hilum.labeling.tables import patients_of

MOST_REPORTS_TOGETHER = 20_000  # in memory, for a label that looks across patients

Numbers = NDArray[np.intp]


def group_numbers(reports: pd.DataFrame, labels: Sequence[CheckedLabel]) -> Numbers:
    """Row for row with the reports, a number that is shared by those whose cells may depend on each other."""
    reach = max((label.reach for label in labels), default=Reach.REPORT)
    if reach is Reach.REPORT:
        return np.arange(len(reports))
    if reach is Reach.PATIENT:
        numbers, _ = pd.factorize(subject_keys(reports["report_id"], patients_of(reports)))
        return numbers
    return np.zeros(len(reports), np.intp)


def rows_in_batches(groups: Numbers, batch_size: int) -> list[Numbers]:
    """Row numbers, in batches that split no group. The last group of a batch may take it over its size.

    >>> [rows.tolist() for rows in rows_in_batches(np.array([0, 1, 0, 2, 0, 3]), 2)]
    [[0, 2, 4], [1], [3, 5]]
    """
    sizes = np.bincount(groups)
    reports_before = sizes.cumsum() - sizes
    batch_of_row = (reports_before // batch_size)[groups]
    rows = batch_of_row.argsort(kind="stable")
    return np.split(rows, np.flatnonzero(np.diff(batch_of_row[rows])) + 1)


def refuse_too_many_together(report_count: int, labels: Sequence[CheckedLabel], remedy: str) -> None:
    widest = [checked.label for checked in labels if checked.reach is Reach.EVERY_REPORT]
    if widest and report_count > MOST_REPORTS_TOGETHER:
        raise InputError(
            f"{widest[0].path} may look across patients, so it needs all {report_count:,} reports at once, and this "
            f"works on at most {MOST_REPORTS_TOGETHER:,}. {remedy} docs/cypher.md says how to keep to one patient."
        )


def warn_of_unplaced_reports(reports: pd.DataFrame, labels: Sequence[CheckedLabel]) -> None:
    """Or a file with no patients or no dates would quietly give empty cells."""
    logger = logging.getLogger("hilum")
    by_patient = [checked.label.column for checked in labels if checked.reach is Reach.PATIENT]
    without_patient = (patients_of(reports) == "").sum()
    if by_patient and without_patient:
        message = "Reports with no patient, which %s compares with no other: %s. Name the column with --patient-column."
        logger.warning(message, some(by_patient), f"{without_patient:,}")
    by_order = [checked.label.column for checked in labels if checked.uses_order]
    without_date = (reports["date"] == "").sum() if "date" in reports else len(reports)
    if by_order and without_date:
        message = "Reports with no date, which %s cannot put in order: %s. Name the column with --date-column."
        logger.warning(message, some(by_order), f"{without_date:,}")
