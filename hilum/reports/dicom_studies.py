"""Which report a DICOM image belongs to, by the accession number or the study UID in its header."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from hilum.images.contents import CONTENT_ELEMENTS, Content, content_of
from hilum.images.headers import from_header, text_of

if TYPE_CHECKING:
    from pydicom import Dataset

_KEY_COLUMNS = [
    "accession", "accession_number", "accession_no", "accession_num", "study_uid", "study_instance_uid",
]  # fmt: skip
_ELEMENTS = ("StudyInstanceUID", "AccessionNumber", "PatientID", *CONTENT_ELEMENTS)
# Structured reports and presentation states, which a PACS exports beside a study's images.
_NOT_IMAGES = tuple(f"1.2.840.10008.5.1.4.1.1.{number}." for number in (88, 11))


class StudyHeader(NamedTuple):
    is_image: bool = True
    content: Content = Content.CHEST_RADIOGRAPH
    study_uid: str = ""
    accession: str = ""
    patient_id: str = ""

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.study_uid, self.accession) if key]


def study_header(path: Path) -> StudyHeader:
    return from_header(path, _ELEMENTS, _study_header) or StudyHeader()


def _study_header(header: "Dataset") -> StudyHeader:
    return StudyHeader(
        is_image=not text_of(header, "SOPClassUID").startswith(_NOT_IMAGES),
        content=content_of(header),
        study_uid=text_of(header, "StudyInstanceUID"),
        accession=text_of(header, "AccessionNumber"),
        patient_id=text_of(header, "PatientID"),
    )


def study_keys_by_report(reports: pd.DataFrame) -> dict[str, set[str]]:
    """Each report's id, accession number and study UID."""
    rows = reports[["report_id", *reports.columns.intersection(_KEY_COLUMNS)]].to_numpy()
    return {row[0]: set(row) for row in rows}


def report_by_study_key(reports: pd.DataFrame) -> dict[str, str]:
    """Each report under its accession number and its study's UID, unless others share that, and under its id."""
    report_of: dict[str, str] = {}
    for column in reports.columns.intersection(_KEY_COLUMNS):
        unique = reports.drop_duplicates(column, keep=False)
        report_of.update(zip(unique[column].tolist(), unique["report_id"].tolist(), strict=True))
    return {report_id: report_id for report_id in reports["report_id"].tolist()} | report_of
