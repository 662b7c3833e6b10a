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
_PICTURES, _DICOMS = (".png", ".jpg", ".jpeg"), (".dcm", ".dicom")
IMAGE_SUFFIXES = (*_PICTURES, *_DICOMS)
_LATERAL = ("LAT", "LL", "RL", "XTABLE LAT", "LEFT LAT", "RIGHT LAT", "SWIMMERS")
_DECODERS = {"JPEG Baseline": "pillow", "JPEG 2000": "pylibjpeg", "RLE": "pydicom"}  # GDCM takes the other formats
_IDLE_DECODER_SECONDS = 30
_one_at_a_time = threading.Lock()  # or one damaged file would fail those that are decoded beside it

Pixels = NDArray[np.float32]


def is_image(path: Path) -> bool:
    """By its name or, since DICOM files often have no extension, by its first bytes."""
    return path.suffix.lower() in IMAGE_SUFFIXES or (not path.suffix[1:].isalpha() and _is_dicom(path))


def images_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if not path.name.startswith(".") and path.name != "DICOMDIR")
    return sorted(path for path in found if path.is_file() and is_image(path))


def is_frontal(view: str) -> bool:
    """An image of unknown view counts as frontal."""
    return view != "L" and not view.startswith(_LATERAL)


def view_of(path: Path) -> str:
    """The view that a DICOM file records, or that a name such as `7_lateral.png` gives, or nothing."""
    words = path.stem.upper().replace("-", "_").split("_")[1:]
    view = next((word for word in words if word in ("PA", "AP", "FRONTAL", "LATERAL", "LAT")), "")
    if view or path.suffix.lower() in _PICTURES:
        return view
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):
            header = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=["ViewPosition"], force=True)
            return str(header.get("ViewPosition") or "").upper()
    except Exception:  # pydicom has no common error class; reading its pixels will say what is wrong
        logging.getLogger("hilum").debug("The view of %s cannot be read.", path, exc_info=True)
        return ""


def load_image(path: Path, size: int | None = None) -> Pixels:
    """Grey levels [row, column] from 0 for the darkest to 1 for the brightest, bones white; maybe as a square."""
    try:
        with warnings.catch_warnings(action="ignore"):
            pixels = _dicom(path) if path.suffix.lower() in _DICOMS or _is_dicom(path) else _picture(path, size)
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
    darkest, brightest = float(pixels.min()), float(pixels.max())
    if not darkest < brightest:
        raise ImageError(f"{path} is blank. Export it again.")
    pixels = (pixels - darkest) / (brightest - darkest)
    if size:
        pixels = np.asarray(Image.fromarray(pixels).resize((size, size), Image.Resampling.BICUBIC, reducing_gap=3))
    return pixels.clip(0, 1)


def _is_dicom(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(132)[128:] == b"DICM"
    except OSError:
        return False


def _too_large(path: Path) -> ImageError:
    return ImageError(f"{path} has more than {MAX_PIXELS:,} pixels, which no radiograph has. Make it smaller.")


def _picture(path: Path, size: int | None) -> Pixels:
    with Image.open(path, formats=["PNG", "JPEG"]) as image:
        if image.width * image.height > MAX_PIXELS:
            raise _too_large(path)
        if size:
            image.draft("L", (2 * size, 2 * size))  # a JPEG then decodes only as finely as is needed
        return np.asarray(ImageOps.exif_transpose(image).convert("F"), np.float32)


def _dicom(path: Path) -> Pixels:
    import pydicom
    from pydicom.pixels.processing import apply_color_lut, apply_modality_lut, apply_voi_lut

    header = pydicom.dcmread(path, stop_before_pixels=True, force=True)
    if int(header.get("NumberOfFrames") or 1) > 1:
        raise ImageError(f"{path} has several frames. Export the radiograph as a single image.")
    if header.Rows * header.Columns > MAX_PIXELS:
        raise _too_large(path)
    dataset = pydicom.dcmread(path, force=True)
    dataset.file_meta.setdefault("TransferSyntaxUID", pydicom.uid.ImplicitVRLittleEndian)
    stored = _stored_values(dataset)
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        stored = apply_color_lut(stored, dataset)
    if stored.ndim == 3:
        return np.asarray(stored.mean(-1), np.float32)
    values = apply_modality_lut(stored, dataset)
    if dataset.get("VOILUTSequence") or dataset.get("WindowWidth"):
        values = apply_voi_lut(values.round().astype(int) if dataset.get("VOILUTSequence") else values, dataset)
    return np.asarray(values, np.float32) * (-1 if dataset.PhotometricInterpretation == "MONOCHROME1" else 1)


def _stored_values(dataset: "Dataset") -> NDArray[np.generic]:
    from pydicom.pixels.utils import pixel_array

    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_compressed:
        return pixel_array(dataset)
    for name, plugin in _DECODERS.items():
        if name in syntax.name:
            return pixel_array(dataset, decoding_plugin=plugin)
    return _decode_with_gdcm(dataset)


def _decode_with_gdcm(dataset: "Dataset") -> NDArray[np.generic]:
    """In another process, because GDCM can end its own on a damaged file."""
    import loky
    from pydicom.pixels.utils import pixel_array

    with _one_at_a_time:
        decoder = loky.get_reusable_executor(1, timeout=_IDLE_DECODER_SECONDS, initializer=_silence_errors)
        try:
            return np.asarray(decoder.submit(pixel_array, dataset, decoding_plugin="gdcm").result())
        except BrokenExecutor as error:
            raise ValueError("GDCM crashed on its pixel data") from error


def _silence_errors() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
