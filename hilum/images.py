"""The one image loader, for the pages and for training."""

import logging
import os
import threading
import warnings
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from hilum.errors import ImageError, reason_of

if TYPE_CHECKING:
    from pydicom import Dataset

MAX_PIXELS = 50_000_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
_DICOM_SUFFIXES = (".dcm", ".dicom")
IMAGE_SUFFIXES = (*_PICTURE_SUFFIXES, *_DICOM_SUFFIXES)

_VIEWS_IN_FILE_NAMES = ("PA", "AP", "FRONTAL", "LATERAL", "LAT")
_LATERAL_PREFIXES = ("LAT", "LL", "RL", "XTABLE LAT", "LEFT LAT", "RIGHT LAT", "SWIMMERS")

_DICOM_PREAMBLE_BYTES = 128
_DICOM_MARKER = b"DICM"
_PLUGIN_FOR_SYNTAX = {"JPEG Baseline": "pillow", "JPEG 2000": "pylibjpeg", "RLE": "pydicom"}  # GDCM takes the others
_GDCM_IDLE_SECONDS = 30
_STDERR_DESCRIPTOR = 2
_gdcm_lock = threading.Lock()  # or one damaged file would fail those that are decoded beside it

Pixels = NDArray[np.float32]


def is_image(path: Path) -> bool:
    """By its name or, since DICOM files often have no extension, by its first bytes."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return True
    has_extension = path.suffix.removeprefix(".").isalpha()  # the last number of a DICOM UID is not one
    return not has_extension and _has_dicom_marker(path)


def images_in(folder: Path) -> list[Path]:
    """Every image in a folder, at any depth, in order of path."""
    paths = (path for path in folder.rglob("*") if not path.name.startswith(".") and path.name != "DICOMDIR")
    return sorted(path for path in paths if path.is_file() and is_image(path))


def is_frontal(view: str) -> bool:
    """An image of unknown view counts as frontal."""
    return view != "L" and not view.startswith(_LATERAL_PREFIXES)


def view_of(path: Path) -> str:
    """The view that a name such as `7_lateral.png` gives, or that a DICOM file records, or else ""."""
    words_after_id = path.stem.upper().replace("-", "_").split("_")[1:]
    for word in words_after_id:
        if word in _VIEWS_IN_FILE_NAMES:
            return word
    if path.suffix.lower() in _PICTURE_SUFFIXES:
        return ""
    return _dicom_view(path)


def load_image(path: Path, size: int | None = None) -> Pixels:
    """Grey levels [row, column], from 0 for the darkest to 1 for the brightest, with bones white.

    With a `size`, the image is resized to a square of that many pixels a side.
    """
    pixels = _read_pixels(path, size)
    darkest = float(pixels.min())
    brightest = float(pixels.max())
    if not darkest < brightest:  # which also catches NaN
        raise ImageError(f"{path} is blank. Export it again.")
    pixels = (pixels - darkest) / (brightest - darkest)
    if size:
        resized = Image.fromarray(pixels).resize((size, size), Image.Resampling.BICUBIC, reducing_gap=3)
        pixels = np.asarray(resized)
    return pixels.clip(0, 1)


def _read_pixels(path: Path, size: int | None) -> Pixels:
    try:
        with warnings.catch_warnings(action="ignore"):
            if path.suffix.lower() in _DICOM_SUFFIXES or _has_dicom_marker(path):
                return _read_dicom(path)
            return _read_picture(path, size)
    except (ImageError, ImportError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise ImageError(f"{path} does not exist. Check that the images are where they were linked from.") from error
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except Exception as error:  # the decoders have no common error class
        raise ImageError(
            f"{path} cannot be read as a PNG, JPEG or DICOM image ({reason_of(error)}). "
            "If it is damaged, export it again."
        ) from error


def _too_large(path: Path) -> ImageError:
    return ImageError(f"{path} has more than {MAX_PIXELS:,} pixels, which no radiograph has. Make it smaller.")


def _read_picture(path: Path, size: int | None) -> Pixels:
    with Image.open(path, formats=["PNG", "JPEG"]) as image:
        if image.width * image.height > MAX_PIXELS:
            raise _too_large(path)
        if size:
            image.draft("L", (2 * size, 2 * size))  # a JPEG then decodes only as finely as is needed
        upright = ImageOps.exif_transpose(image)
        return np.asarray(upright.convert("F"), np.float32)


def _has_dicom_marker(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(_DICOM_PREAMBLE_BYTES + len(_DICOM_MARKER))
    except OSError:
        return False
    return start[_DICOM_PREAMBLE_BYTES:] == _DICOM_MARKER


def _dicom_view(path: Path) -> str:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=["ViewPosition"], force=True)
            return str(header.get("ViewPosition") or "").upper()
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The view of %s cannot be read.", path, exc_info=True)
        return ""


def _read_dicom(path: Path) -> Pixels:
    import pydicom

    header = pydicom.dcmread(path, stop_before_pixels=True, force=True)
    if int(header.get("NumberOfFrames") or 1) > 1:
        raise ImageError(f"{path} has several frames. Export the radiograph as a single image.")
    if header.Rows * header.Columns > MAX_PIXELS:
        raise _too_large(path)
    dataset = pydicom.dcmread(path, force=True)
    dataset.file_meta.setdefault("TransferSyntaxUID", pydicom.uid.ImplicitVRLittleEndian)
    return _displayed_values(_stored_values(dataset), dataset)


def _displayed_values(stored: NDArray[np.generic], dataset: "Dataset") -> Pixels:
    """Apply the file's palette, or its rescale and window, as a viewer would."""
    from pydicom.pixels.processing import apply_color_lut, apply_modality_lut, apply_voi_lut

    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        stored = apply_color_lut(stored, dataset)
    has_colour_channels = stored.ndim == 3
    if has_colour_channels:
        return np.asarray(stored.mean(-1), np.float32)
    values = apply_modality_lut(stored, dataset)
    if dataset.get("VOILUTSequence"):
        values = apply_voi_lut(values.round().astype(int), dataset)
    elif dataset.get("WindowWidth"):
        values = apply_voi_lut(values, dataset)
    pixels = np.asarray(values, np.float32)
    has_dark_bones = dataset.PhotometricInterpretation == "MONOCHROME1"
    return -pixels if has_dark_bones else pixels


def _stored_values(dataset: "Dataset") -> NDArray[np.generic]:
    from pydicom.pixels.utils import pixel_array

    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_compressed:
        return pixel_array(dataset)
    for name, plugin in _PLUGIN_FOR_SYNTAX.items():
        if name in syntax.name:
            return pixel_array(dataset, decoding_plugin=plugin)
    return _decode_with_gdcm(dataset)


def _decode_with_gdcm(dataset: "Dataset") -> NDArray[np.generic]:
    """Decode in another process, because a damaged file can make GDCM crash the process that it runs in."""
    import loky
    from pydicom.pixels.utils import pixel_array

    with _gdcm_lock:
        executor = loky.get_reusable_executor(1, timeout=_GDCM_IDLE_SECONDS, initializer=_silence_stderr)
        try:
            decoding = executor.submit(pixel_array, dataset, decoding_plugin="gdcm")
            return np.asarray(decoding.result())
        except BrokenExecutor as error:
            raise ValueError("GDCM crashed on its pixel data") from error


def _silence_stderr() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR_DESCRIPTOR)
