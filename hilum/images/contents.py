"""What an image shows, as far as its DICOM header says. contents.toml lists the modalities and the words."""

import tomllib
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from hilum.images.headers import text_of
from hilum.images.views import ViewKind, any_of, kind_of, plain_words

if TYPE_CHECKING:
    from pydicom import Dataset


class Content(StrEnum):
    """Each value is what the user is told of such images."""

    CHEST_RADIOGRAPH = "chest radiographs"  # or nothing says otherwise
    DOCUMENT = "scanned documents"
    UNSPECIFIED_CAPTURE = "secondary captures with no sign of being radiographs"
    OTHER_MODALITY = "of another modality"
    OTHER_BODY_PART = "of another body part"


CONTENT_ELEMENTS = (
    "SOPClassUID", "Modality", "ConversionType", "ViewPosition", "SeriesDescription", "BodyPartExamined",
    "AnatomicRegionSequence",
)  # fmt: skip

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_MODALITIES = _FILE["modalities"]
_WORDS = {name: any_of(patterns) for name, patterns in _FILE["words"].items()}

_STORAGE = "1.2.840.10008.5.1.4.1.1"
_RADIOGRAPH_CLASSES = (f"{_STORAGE}.1", f"{_STORAGE}.1.1", f"{_STORAGE}.1.1.1")
_CAPTURE_CLASSES = (f"{_STORAGE}.7", *(f"{_STORAGE}.7.{number}" for number in (1, 2, 3, 4)))
_PDF_CLASS = f"{_STORAGE}.104.1"
_SCANNED_DOCUMENT = "SD"  # in Conversion Type
_DIGITISED_FILM = "DF"


def content_of(header: "Dataset") -> Content:
    """A secondary capture may well be a radiograph: those of several public collections are."""
    sop_class = text_of(header, "SOPClassUID")
    modality = text_of(header, "Modality").upper()
    is_capture = sop_class in _CAPTURE_CLASSES
    if sop_class == _PDF_CLASS or modality in _MODALITIES["document"] or (is_capture and _says_document(header)):
        return Content.DOCUMENT
    if modality not in _MODALITIES["radiograph"]:
        is_of_other_class = sop_class not in ("", *_RADIOGRAPH_CLASSES, *_CAPTURE_CLASSES)
        if is_of_other_class or modality not in _MODALITIES["unspecific"]:
            return Content.OTHER_MODALITY
    if _names_another_part(header):
        return Content.OTHER_BODY_PART
    if is_capture and modality in _MODALITIES["unspecific"] and not _says_film(header):
        return Content.UNSPECIFIED_CAPTURE
    return Content.CHEST_RADIOGRAPH


def _says_document(header: "Dataset") -> bool:
    description = plain_words(text_of(header, "SeriesDescription"))
    return text_of(header, "ConversionType") == _SCANNED_DOCUMENT or bool(_WORDS["document"].search(description))


def _says_film(header: "Dataset") -> bool:
    views = (text_of(header, "ViewPosition"), text_of(header, "SeriesDescription"))
    has_view = any(kind_of(view) is not ViewKind.UNKNOWN for view in views)
    return has_view or text_of(header, "ConversionType") == _DIGITISED_FILM


def _names_another_part(header: "Dataset") -> bool:
    regions = [text_of(code, "CodeMeaning") for code in header.get("AnatomicRegionSequence") or ()]
    names = map(plain_words, [text_of(header, "BodyPartExamined"), text_of(header, "SeriesDescription"), *regions])
    return any(_WORDS["other_parts"].search(name) and not _WORDS["chest"].search(name) for name in names)
