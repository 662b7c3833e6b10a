"""Read a few elements of a DICOM image's header."""

import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hilum.images.files import PICTURE_SUFFIXES

if TYPE_CHECKING:
    from pydicom import Dataset

_Result = TypeVar("_Result")


def from_header(path: Path, keywords: Sequence[str], interpret: Callable[["Dataset"], _Result]) -> _Result | None:
    """What `interpret` makes of these elements, or None for a picture or a header that cannot be read."""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return None
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):  # they quote values
            return interpret(pydicom.dcmread(path, stop_before_pixels=True, specific_tags=[*keywords], force=True))
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The header of %s cannot be read.", path, exc_info=True)
        return None


def text_of(header: "Dataset", keyword: str) -> str:
    return str(header.get(keyword) or "").strip()
