"""Which files are images, and of which format."""

from pathlib import Path

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
_DICOM_SUFFIXES = (".dcm", ".dicom")
IMAGE_SUFFIXES = (*PICTURE_SUFFIXES, *_DICOM_SUFFIXES)

_DICOM_PREAMBLE_BYTES = 128
_DICOM_MARKER = b"DICM"
_FIRST_DICOM_GROUPS = (b"\x02\x00", b"\x08\x00")
_DICOM_UID_ROOT = b"1.2.840.10008."
_START_BYTES = 512


def is_image(path: Path) -> bool:
    """By its name or, since DICOM files often have no extension, by its first bytes."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return True
    has_extension = path.suffix.removeprefix(".").isalpha()  # the last number of a DICOM UID is not one
    return not has_extension and _has_dicom_start(path)


def is_dicom(path: Path) -> bool:
    return path.suffix.lower() in _DICOM_SUFFIXES or _has_dicom_start(path)


def images_in(folder: Path) -> list[Path]:
    """Every image in a folder, at any depth, in order of path."""
    paths = (path for path in folder.rglob("*") if not path.name.startswith(".") and path.name != "DICOMDIR")
    return sorted(path for path in paths if path.is_file() and is_image(path))


def starts_as_dicom(start: bytes) -> bool:
    """An old system's file has no preamble and no marker. It starts with its elements, of which one names its class."""
    if start.startswith(_DICOM_MARKER, _DICOM_PREAMBLE_BYTES):
        return True
    return start.startswith(_FIRST_DICOM_GROUPS) and _DICOM_UID_ROOT in start[:_START_BYTES]


def _has_dicom_start(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return starts_as_dicom(file.read(_START_BYTES))
    except OSError:
        return False
