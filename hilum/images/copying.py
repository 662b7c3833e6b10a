"""Copy an image without the headers that could identify its patient. The pixels stay as they are."""

import shutil
import tomllib
import warnings
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from hilum.errors import ImageError, reason_of
from hilum.images.files import is_dicom
from hilum.images.loading import read_dicom

if TYPE_CHECKING:
    from pydicom import Dataset

# What Pillow finds in a PNG or JPEG file that says nothing of a person.
_HARMLESS_METADATA = {
    "adobe", "adobe_transform", "aspect", "chromaticity", "dpi", "gamma", "interlace", "jfif", "jfif_density",
    "jfif_unit", "jfif_version", "progression", "progressive", "srgb", "transparency",
}  # fmt: skip
_HARMLESS_SEGMENTS = {"APP0", "APP14"}  # of a JPEG file: JFIF's and Adobe's
_END_OF_PNG = b"IEND\xaeB`\x82"
_END_OF_JPEG = b"\xff\xd9"
_NEW_UIDS = ("SOPInstanceUID", "SeriesInstanceUID", "StudyInstanceUID")


def copy_without_identifiers(original: Path, target: Path) -> Path:
    """Returns the copy's path, which is `target` with the suffix of its format."""
    try:
        with warnings.catch_warnings(action="ignore"):  # pydicom's quote the values that it dislikes
            return _copy_dicom(original, target) if is_dicom(original) else _copy_picture(original, target)
    except ImageError:
        raise
    except Exception as error:  # the decoders have no common error class
        is_system_error = isinstance(error, OSError) and error.errno
        if is_system_error:
            raise
        raise ImageError(
            f"{original} cannot be copied without its headers ({reason_of(error)}). If it is damaged, export it again."
        ) from error


def _copy_picture(original: Path, target: Path) -> Path:
    with Image.open(original, formats=["PNG", "JPEG"]) as image:
        image.load()  # a PNG's text can follow its pixels
        if _holds_only_pixels(image, original.read_bytes()):
            return Path(shutil.copyfile(original, target.with_suffix(".png" if image.format == "PNG" else ".jpg")))
        upright = ImageOps.exif_transpose(image)
        upright.info = {}
        upright.save(target.with_suffix(".png"))  # since JPEG would lose detail again
    return target.with_suffix(".png")


def _holds_only_pixels(image: Image.Image, content: bytes) -> bool:
    """Notes may also be in a maker's own segment or chunk, or after the picture's end."""
    segments = {name for name, _ in getattr(image, "applist", [])}
    has_notes = set(image.info) - _HARMLESS_METADATA or segments - _HARMLESS_SEGMENTS
    _, _, after_end = content.partition(_END_OF_PNG if image.format == "PNG" else _END_OF_JPEG)
    return not (has_notes or getattr(image, "private_chunks", []) or after_end)


def _copy_dicom(original: Path, target: Path) -> Path:
    import pydicom
    from pydicom.uid import SecondaryCaptureImageStorage, generate_uid

    dataset = read_dicom(original)
    syntax = dataset.file_meta.TransferSyntaxUID
    _keep_only_listed(dataset)
    dataset.preamble = None
    dataset.file_meta = pydicom.FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.setdefault("SOPClassUID", SecondaryCaptureImageStorage)
    pixels_digest = sha256(dataset.PixelData).hexdigest()
    for keyword in _NEW_UIDS:
        setattr(dataset, keyword, generate_uid(entropy_srcs=[keyword, pixels_digest]))
    dataset.save_as(target.with_suffix(".dcm"), enforce_file_format=True)
    return target.with_suffix(".dcm")


def _keep_only_listed(dataset: "Dataset") -> None:
    from pydicom.datadict import keyword_for_tag

    for tag in list(dataset.keys()):
        keyword = keyword_for_tag(tag)
        if keyword not in _kept_headers():
            del dataset[tag]
        elif keyword.endswith("Sequence"):
            for item in dataset[tag].value:
                _keep_only_listed(item)


@cache
def _kept_headers() -> frozenset[str]:
    groups = tomllib.loads(Path(__file__).with_name("kept_headers.toml").read_text(encoding="utf-8"))
    return frozenset(keyword for group in groups.values() for keyword in group.split())
