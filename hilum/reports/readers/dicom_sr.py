"""A DICOM structured report. Its tree of content becomes text, with a heading for each named container."""

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hilum.errors import InputError
from hilum.images.files import starts_as_dicom
from hilum.reports.addenda import starts_as_addendum
from hilum.reports.dates import age_in_years, iso_from_timestamp
from hilum.reports.readers.dicom_sr_kinds import is_text_document, kind_if_not_report
from hilum.reports.readers.interface import RecordFile, ReportFields
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN, Stage

if TYPE_CHECKING:
    from pydicom import Dataset

_UNDEFINED_LENGTH = 0xFFFFFFFF


def is_dicom(start: bytes) -> bool:
    return starts_as_dicom(start)


def read_dicom_sr(file: RecordFile) -> Iterator[ReportFields]:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):  # they quote values
            document = pydicom.dcmread(file.stream, stop_before_pixels=True, force=True)
            fields = _report_in(document, file)
    except MemoryError:
        raise
    except Exception as error:  # pydicom has no common error class
        raise InputError(f"{file.path} is not a whole DICOM file. Remove it, or export it again.") from error
    if fields is None:
        return
    if not fields["report_id"]:
        raise InputError(f"{file.path} has no accession number and no study UID. Export it again with one of them.")
    yield fields


def _report_in(document: "Dataset", file: RecordFile) -> ReportFields | None:
    """Any other kind of document is only counted."""
    if not is_text_document(document):
        file.not_read["DICOM files that are not text reports"] += 1
        return None
    _check_whole(document)  # first, since it needs the content before that is parsed
    other_kind = kind_if_not_report(document)
    if other_kind:
        file.not_read[other_kind] += 1
        return None
    return _report(document)


def _report(document: "Dataset") -> ReportFields:
    def value(keyword: str) -> str:
        return str(document.get(keyword) or "").strip()

    def moment(day: str, time: str) -> str:
        return iso_from_timestamp(value(day) + value(time).replace(":", "")) if value(day) else ""

    date = moment("StudyDate", "StudyTime")
    study_uid = value("StudyInstanceUID")
    is_unfinished = value("CompletionFlag") == "PARTIAL" or value("VerificationFlag") == "UNVERIFIED"
    stated_stage = value("PreliminaryFlag").lower()
    return {
        "report_id": value("AccessionNumber") or study_uid,
        "text": _text(document),
        "patient_id": value("PatientID"),
        "date": date,
        "age": value("PatientAge") or age_in_years(iso_from_timestamp(value("PatientBirthDate")), date),
        "sex": value("PatientSex"),
        "study_description": value("StudyDescription") or _meaning(document, "ProcedureCodeSequence"),
        "study_uid": study_uid,
        STAGE_COLUMN: stated_stage or (Stage.PRELIMINARY if is_unfinished else Stage.FINAL),
        ISSUED_COLUMN: moment("ContentDate", "ContentTime"),
    }


def _check_whole(document: "Dataset") -> None:
    """pydicom reads a file that is cut short as far as it goes, and the end of a report is its impression."""
    from pydicom.dataelem import RawDataElement

    content = document.get_item("ContentSequence")
    if content is None:
        raise EOFError("The report has no content.")
    if not isinstance(content, RawDataElement) or content.length == _UNDEFINED_LENGTH:
        return  # its end is marked, and pydicom has found the mark
    if len(content.value or b"") < content.length:
        raise EOFError("The report's content is cut short.")


def _text(document: "Dataset") -> str:
    """Only its title may say that a document is an addendum."""
    text = _content(document, heading="")
    is_addendum = "addendum" in _meaning(document, "ConceptNameCodeSequence").lower()
    return f"ADDENDUM: {text}" if is_addendum and text and not starts_as_addendum(text) else text


def _content(container: "Dataset", heading: str) -> str:
    """What a container contains. Who observed it, and in what language, are related to it in other ways."""
    is_one_paragraph = container.get("ContinuityOfContent") == "CONTINUOUS"
    parts = []
    for item in container.get("ContentSequence") or []:
        if item.get("RelationshipType") != "CONTAINS":
            continue
        name = _meaning(item, "ConceptNameCodeSequence")
        is_container = item.get("ValueType") == "CONTAINER"
        text = _content(item, name or heading) if is_container else _statement(item)
        repeats_heading = name.lower().rstrip("s") == heading.lower().rstrip("s")  # a "Finding" in "Findings"
        is_named = name and not repeats_heading and (is_container or not is_one_paragraph)
        if text:
            parts.append(f"{name}: {text}" if is_named else text)
    return (" " if is_one_paragraph else "\n\n").join(parts)


def _statement(item: "Dataset") -> str:
    """An item's value. A coded one is followed by what qualifies it, such as a side or "absent"."""
    match item.get("ValueType"):
        case "TEXT":
            return str(item.get("TextValue") or "").strip()
        case "CODE":
            qualifiers = [_statement(child) for child in item.get("ContentSequence") or []]
            return " ".join(filter(None, [_meaning(item, "ConceptCodeSequence"), *qualifiers]))
        case "NUM" if item.get("MeasuredValueSequence"):
            measured = item.MeasuredValueSequence[0]
            units = measured.get("MeasurementUnitsCodeSequence")
            return f"{measured.NumericValue} {units[0].CodeValue}" if units else str(measured.NumericValue)
    return ""


def _meaning(item: "Dataset", keyword: str) -> str:
    codes = item.get(keyword)
    return str(codes[0].get("CodeMeaning") or "") if codes else ""
