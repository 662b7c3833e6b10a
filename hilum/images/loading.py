"""The one image loader, for the pages and for training."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from hilum.errors import ImageError, reason_of
from hilum.images.dicom_decoding import stored_values
from hilum.images.dicom_display import displayed_values, drop_empty_elements
from hilum.images.files import is_dicom

if TYPE_CHECKING:
    from pydicom import Dataset

MAX_PIXELS = 50_000_000
LOADER_VERSION = 2  # raise it when a file would give other pixels, so that cached images are decoded again

Pixels = NDArray[np.float32]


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
    with explaining_errors(path):
        if is_dicom(path):
            dataset = read_dicom(path)
            return displayed_values(stored_values(dataset, path), dataset)
        return _read_picture(path, size)


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn whatever decoding this file raises into an `ImageError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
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


def read_dicom(path: Path) -> "Dataset":
    import pydicom

    header = pydicom.dcmread(path, stop_before_pixels=True, force=True)
    if int(header.get("NumberOfFrames") or 1) > 1:
        raise ImageError(f"{path} has several frames. Export the radiograph as a single image.")
    if not header.get("Rows") or not header.get("Columns"):
        raise ImageError(f"{path} holds no image. If it should, it is damaged, so export it again.")
    if header.Rows * header.Columns > MAX_PIXELS:
        raise _too_large(path)
    dataset = pydicom.dcmread(path, force=True)
    dataset.file_meta.setdefault("TransferSyntaxUID", pydicom.uid.ImplicitVRLittleEndian)
    drop_empty_elements(dataset)
    return dataset
