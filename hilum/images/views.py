"""An image's view."""

import logging
import warnings
from pathlib import Path

from hilum.images.files import PICTURE_SUFFIXES

_VIEWS_IN_FILE_NAMES = ("PA", "AP", "FRONTAL", "LATERAL", "LAT")
_LATERAL_PREFIXES = ("LAT", "LL", "RL", "XTABLE LAT", "LEFT LAT", "RIGHT LAT", "SWIMMERS")


def is_frontal(view: str) -> bool:
    """An image of unknown view counts as frontal."""
    return view != "L" and not view.startswith(_LATERAL_PREFIXES)


def view_of(path: Path) -> str:
    """The view that a name such as `7_lateral.png` gives, or that a DICOM file records, or else ""."""
    words_after_id = path.stem.upper().replace("-", "_").split("_")[1:]
    for word in words_after_id:
        if word in _VIEWS_IN_FILE_NAMES:
            return word
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return ""
    return _dicom_view(path)


def _dicom_view(path: Path) -> str:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=["ViewPosition"], force=True)
            return str(header.get("ViewPosition") or "").upper()
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The view of %s cannot be read.", path, exc_info=True)
        return ""
