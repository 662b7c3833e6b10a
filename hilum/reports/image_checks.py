"""Check each link of an image to a report against the image's own header."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.images import Content
from hilum.reports.details import UNKNOWN_PATIENTS
from hilum.reports.dicom_studies import StudyHeader, study_keys_by_report

_OTHER_PATIENT = "with another patient's id"
_OTHER_STUDY = "with another study's accession number"
# De-identified headers have other ids than the reports. A few of those may agree by chance, if both are serial numbers.
_MIN_SHARE_AGREEING = 0.1

_Agreement = bool | None  # None if either side lacks the id


class Link(NamedTuple):
    report_id: str
    path: Path
    view: str  # as a table gives it
    header: StudyHeader
    is_listed: bool = False  # in a table, which may well give a report the images of two studies


def faults_of(links: Sequence[Link], reports: pd.DataFrame) -> list[str | None]:
    """For each link, why its image is left out, or None."""
    keys_of = study_keys_by_report(reports)
    studies = [_agrees_in_study(link, keys_of[link.report_id]) for link in links]
    has_reports_accessions = _are_same_ids(studies)
    # Such as a collection of PNG files that was converted to DICOM.
    are_all_converted = not any(studies) and all(link.header.content is Content.UNSPECIFIED_CAPTURE for link in links)

    faults: list[str | None] = []
    for link, study, is_other_patient in zip(links, studies, _of_other_patients(links, studies, reports), strict=True):
        if link.header.content is not Content.CHEST_RADIOGRAPH and not are_all_converted:
            faults.append(link.header.content.value)
        elif is_other_patient:
            faults.append(_OTHER_PATIENT)
        elif study is False and has_reports_accessions and not link.is_listed:
            faults.append(_OTHER_STUDY)
        else:
            faults.append(None)
    return faults


def _agrees_in_study(link: Link, keys_of_report: set[str]) -> _Agreement:
    if not keys_of_report.isdisjoint(link.header.keys):
        return True
    return False if link.header.accession else None


def _of_other_patients(links: Sequence[Link], studies: Sequence[_Agreement], reports: pd.DataFrame) -> list[bool]:
    if "patient_id" not in reports or not any(link.header.patient_id for link in links):
        return [False] * len(links)
    patient_of = dict(zip(reports["report_id"], reports["patient_id"].fillna("").map(_plain_id), strict=True))
    in_headers = [_plain_id(link.header.patient_id) for link in links]
    in_reports = [patient_of.get(link.report_id) for link in links]
    patients = [one == other if one and other else None for one, other in zip(in_headers, in_reports, strict=True)]
    if _are_same_ids(patients):
        return [agrees is False for agrees in patients]

    # A header that has kept its study's number was not de-identified, so a patient that it names is meant.
    known_patients = set(patient_of.values())
    are_others = [
        agrees is False and bool(study) and patient in known_patients
        for agrees, study, patient in zip(patients, studies, in_headers, strict=True)
    ]
    unchecked = patients.count(False) - sum(are_others)
    if unchecked:
        logging.getLogger("hilum").warning(
            "Images whose patient cannot be checked, since the headers have other patient ids than the reports, "
            "as after de-identification: %s.",
            f"{unchecked:,}",
        )
    return are_others


def _are_same_ids(agreements: Sequence[_Agreement]) -> bool:
    """Whether the headers and the reports take their ids from one system, so that a difference is a fault."""
    agreeing = agreements.count(True)
    return agreeing > 0 and agreeing >= _MIN_SHARE_AGREEING * (agreeing + agreements.count(False))


def _plain_id(patient_id: str) -> str:
    """Systems pad a number with zeros as they like."""
    plain = patient_id.strip().lower()
    return "" if plain in UNKNOWN_PATIENTS else plain.lstrip("0")
