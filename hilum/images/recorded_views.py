"""An image's view, from its file's name or its DICOM header."""

import logging
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from hilum.images.files import PICTURE_SUFFIXES
from hilum.images.views import NOT_VIEWS_IN_NAMES, VIEW_OF_CODE, ViewKind, kind_of, most_exact, view_in

if TYPE_CHECKING:
    from pydicom import Dataset

_NAME_SEPARATOR = re.compile(r"[-_ .]")
_VIEW_ELEMENTS = ["ViewPosition", "ViewCodeSequence", "PatientOrientationCodeSequence", "SeriesDescription"]


def view_of(path: Path, given: str = "") -> str:
    """The `given` view if it is of a known kind, or else the one that the file records, or else "". In capitals."""
    if kind_of(given) is not ViewKind.UNKNOWN:
        return given.upper()
    in_header = "" if path.suffix.lower() in PICTURE_SUFFIXES else _view_in_dicom(path)
    return most_exact(given.upper(), _view_in_name(path.stem), in_header)


def _view_in_name(name: str) -> str:
    """As in `7_lateral`. The first word is an id, unless it is the only one."""
    words = _NAME_SEPARATOR.split(name.upper())
    words_after_id = words[1:] or words
    return view_in(" ".join(word for word in words_after_id if word.isalpha() and word not in NOT_VIEWS_IN_NAMES))


def _view_in_dicom(path: Path) -> str:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=_VIEW_ELEMENTS, force=True)
            return _view_in_header(header)
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The view of %s cannot be read.", path, exc_info=True)
        return ""


def _view_in_header(header: "Dataset") -> str:
    """The series' description is free text, and may be the study's, so it counts only where nothing else does."""
    codes = list(header.get("ViewCodeSequence") or ())
    for orientation in header.get("PatientOrientationCodeSequence") or ():  # where a decubitus film is marked
        codes += orientation.get("PatientOrientationModifierCodeSequence") or ()
    view = most_exact(str(header.get("ViewPosition") or "").upper(), *map(_view_of_code, codes))
    if kind_of(view) is ViewKind.UNKNOWN:
        return most_exact(view, view_in(str(header.get("SeriesDescription") or "")))
    return view


def _view_of_code(code: "Dataset") -> str:
    return VIEW_OF_CODE.get(str(code.get("CodeValue"))) or view_in(str(code.get("CodeMeaning") or ""))
