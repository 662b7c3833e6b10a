"""Which files are images, and of which format."""

from pathlib import Path

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
_DICOM_SUFFIXES = (".dcm", ".dicom")
IMAGE_SUFFIXES = (*PICTURE_SUFFIXES, *_DICOM_SUFFIXES)

_DICOM_PREAMBLE_BYTES = 128
_DICOM_MARKER = b"DICM"


def is_image(path: Path) -> bool:
    """By its name or, since DICOM files often have no extension, by its first bytes."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return True
    has_extension = path.suffix.removeprefix(".").isalpha()  # the last number of a DICOM UID is not one
    return not has_extension and _has_dicom_marker(path)


def is_dicom(path: Path) -> bool:
    return path.suffix.lower() in _DICOM_SUFFIXES or _has_dicom_marker(path)


def images_in(folder: Path) -> list[Path]:
    """Every image in a folder, at any depth, in order of path."""
    paths = (path for path in folder.rglob("*") if not path.name.startswith(".") and path.name != "DICOMDIR")
    return sorted(path for path in paths if path.is_file() and is_image(path))


def _has_dicom_marker(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(_DICOM_PREAMBLE_BYTES + len(_DICOM_MARKER))
    except OSError:
        return False
    return start[_DICOM_PREAMBLE_BYTES:] == _DICOM_MARKER
