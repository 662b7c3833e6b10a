"""Tell a radiologist's report from the other structured documents of its study, which share its accession number."""

import re
from typing import TYPE_CHECKING

from hilum.images.headers import text_of

if TYPE_CHECKING:
    from pydicom import Dataset

# Basic Text, Enhanced, Comprehensive and Comprehensive 3D. The other classes hold doses, key images or CAD marks.
_REPORT_CLASSES = tuple(f"1.2.840.10008.5.1.4.1.1.88.{number}" for number in (11, 22, 33, 34))
_MACHINE_REPORT_TITLES = ("113701", "126000")  # the codes of a dose report and of a measurement report
_SOFTWARE_TITLE = re.compile(
    r"\b(ai|cad[ext]?|artificial intelligence|computer.(aided|assisted)|algorithm|automated|triage)\b", re.IGNORECASE
)
_NOTE_TITLE = re.compile(
    r"\b(tech|technologists?|technicians?|radiographers?|nurse|nursing|worksheet|questionnaire|requisition|consent"
    r"|key images?|quality control|dose (report|summary|record)|(study|exam|acquisition) (notes?|comments?))\b"
    r"|^(patient|clinical) history$",
    re.IGNORECASE,
)
# By code and by meaning, since a meaning may be in any language, and some systems use codes of their own.
_PERSON_SIGNS = {"121006", "121008", "person", "person observer name", "psn"}
_DEVICE_SIGNS = {"121007", "121012", "121013", "device", "device observer uid", "device observer name", "dev"}


def is_text_document(document: "Dataset") -> bool:
    sop_class = document.get("SOPClassUID") or document.file_meta.get("MediaStorageSOPClassUID")
    title = _code_and_meaning(document, "ConceptNameCodeSequence")
    return sop_class in _REPORT_CLASSES and title.isdisjoint(_MACHINE_REPORT_TITLES)


def kind_if_not_report(document: "Dataset") -> str | None:
    """What the user is told that such text documents are, or None for a report."""
    names = [*_code_and_meaning(document, "ConceptNameCodeSequence"), text_of(document, "SeriesDescription")]
    observers = _observers(document)
    is_by_person = bool(observers & _PERSON_SIGNS or document.get("VerifyingObserverSequence"))
    if not is_by_person and (observers & _DEVICE_SIGNS or any(map(_SOFTWARE_TITLE.search, names))):
        return "DICOM documents written by software"
    if any(map(_NOTE_TITLE.search, names)):
        return "DICOM notes and forms, such as a technologist's"
    return None


def _observers(document: "Dataset") -> set[str]:
    """The codes and words that say who wrote the document as a whole."""
    signs = {text_of(author, "ObserverType").lower() for author in document.get("AuthorObserverSequence") or ()}
    for item in document.get("ContentSequence") or ():
        if item.get("RelationshipType") == "HAS OBS CONTEXT":
            signs |= _code_and_meaning(item, "ConceptNameCodeSequence") | _code_and_meaning(item, "ConceptCodeSequence")
    return signs


def _code_and_meaning(item: "Dataset", keyword: str) -> set[str]:
    codes = item.get(keyword) or ()
    return {text_of(code, part).lower() for code in codes for part in ("CodeValue", "CodeMeaning")}
