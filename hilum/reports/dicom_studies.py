"""Which report a DICOM image belongs to, by the accession number or the study UID in its header."""

import logging
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import pandas as pd

_KEY_COLUMNS = [
    "accession", "accession_number", "accession_no", "accession_num", "study_uid", "study_instance_uid",
]  # fmt: skip
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
# Structured reports, presentation states and PDF documents, which a PACS exports beside a study's images.
_NOT_IMAGES = tuple(f"1.2.840.10008.5.1.4.1.1.{number}." for number in (88, 11, 104))


class StudyHeader(NamedTuple):
    is_image: bool = True
    keys: tuple[str, ...] = ()  # its study's UID and accession number, as far as it has them


def study_header(path: Path) -> StudyHeader:
    if path.suffix.lower() in _PICTURE_SUFFIXES:
        return StudyHeader()
    import pydicom

    keywords = ["SOPClassUID", "StudyInstanceUID", "AccessionNumber"]
    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=[*keywords], force=True)
            sop_class, *keys = (str(header.get(keyword) or "").strip() for keyword in keywords)
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The header of %s cannot be read.", path, exc_info=True)
        return StudyHeader()
    return StudyHeader(not sop_class.startswith(_NOT_IMAGES), tuple(filter(None, keys)))


def report_by_study_key(reports: pd.DataFrame, report_ids: Collection[str]) -> dict[str, str]:
    """Each report under its accession number and its study's UID, unless others share that, and under its id."""
    report_of: dict[str, str] = {}
    for column in reports.columns.intersection(_KEY_COLUMNS):
        unique = reports.drop_duplicates(column, keep=False)
        report_of.update(zip(unique[column].tolist(), unique["report_id"].tolist(), strict=True))
    return {report_id: report_id for report_id in report_ids} | report_of
