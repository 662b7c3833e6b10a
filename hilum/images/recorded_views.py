"""An image's view, from its file's name or its DICOM header."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from hilum.images.headers import from_header, text_of
from hilum.images.views import NOT_VIEWS_IN_NAMES, VIEW_OF_CODE, ViewKind, kind_of, most_exact, view_in

if TYPE_CHECKING:
    from pydicom import Dataset

_NAME_SEPARATOR = re.compile(r"[-_ .]")
_VIEW_ELEMENTS = [
    "ViewPosition",
    "ViewCodeSequence",
    "PatientOrientationCodeSequence",
    "SeriesDescription",
    "PatientOrientation",
]
_LIST_OF_VIEWS = re.compile(r"[+&]|\b(?:and|with|incl\w*|views)\b|\bw/", re.IGNORECASE)


def view_of(path: Path, given: str = "") -> str:
    """The `given` view if it is of a known kind, or else the one that the file records, or else "". In capitals."""
    if kind_of(given) is not ViewKind.UNKNOWN:
        return given.upper()
    in_header = from_header(path, _VIEW_ELEMENTS, _view_in_header) or ""
    return most_exact(given.upper(), _view_in_name(path.stem), in_header)


def _view_in_name(name: str) -> str:
    """As in `7_lateral`. The first word is an id, unless it is the only one."""
    words = _NAME_SEPARATOR.split(name.upper())
    words_after_id = words[1:] or words
    return view_in(" ".join(word for word in words_after_id if word.isalpha() and word not in NOT_VIEWS_IN_NAMES))


def _view_in_header(header: "Dataset") -> str:
    """A frontal view is often only the machine's default, so the series' description can overrule it."""
    codes = list(header.get("ViewCodeSequence") or ())
    for orientation in header.get("PatientOrientationCodeSequence") or ():  # where a decubitus film is marked
        codes += orientation.get("PatientOrientationModifierCodeSequence") or ()
    view = most_exact(text_of(header, "ViewPosition").upper(), *map(_view_of_code, codes))
    description = text_of(header, "SeriesDescription")
    described = view_in(description)
    if kind_of(view) is ViewKind.UNKNOWN:
        return most_exact(view, described, _view_of_directions(header))
    if _LIST_OF_VIEWS.search(description):  # then it is the whole study's
        return view
    if kind_of(view) is ViewKind.FRONTAL and kind_of(described) is ViewKind.LATERAL:
        return described
    return most_exact(view, described)


def _view_of_directions(header: "Dataset") -> str:
    """By where the rows and columns point. Left or right alone proves nothing: machines write that for laterals too."""
    directions = set("".join(header.get("PatientOrientation") or ()).upper())
    if directions.isdisjoint("AP") or directions.isdisjoint("HF") or not directions <= set("APHFLR"):
        return ""
    return "LATERAL" if directions.isdisjoint("LR") else "OBLIQUE"


def _view_of_code(code: "Dataset") -> str:
    return VIEW_OF_CODE.get(str(code.get("CodeValue"))) or view_in(str(code.get("CodeMeaning") or ""))
