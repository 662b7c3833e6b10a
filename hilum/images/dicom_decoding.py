"""Decode a DICOM file's pixel data, with the library that suits its compression."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hilum.errors import ImageError

if TYPE_CHECKING:
    from pydicom import Dataset

StoredValues = NDArray[Any]  # [row, column] or [row, column, channel], in the file's own type

_PLUGIN_FOR_SYNTAX = {"JPEG Baseline": "pillow", "JPEG 2000": "pylibjpeg", "RLE": "pydicom"}  # GDCM takes the others
_GDCM_IDLE_SECONDS = 30
_STDERR_DESCRIPTOR = 2
_gdcm_lock = threading.Lock()  # or one damaged file would fail those that are decoded beside it


def stored_values(dataset: "Dataset", path: Path) -> StoredValues:
    """The values as the file stores them. `dataset` was read from `path`."""
    from pydicom.pixels.utils import pixel_array
    from pydicom.uid import JPEGExtended12Bit

    syntax = dataset.file_meta.TransferSyntaxUID
    if not _has_decoder(syntax):
        raise ImageError(
            f"{path} has the transfer syntax '{syntax.name}', which hilum cannot decode. "
            "Export it uncompressed, or as JPEG, JPEG-LS or JPEG 2000."
        )
    if not syntax.is_compressed:
        return pixel_array(dataset)
    for name, plugin in _PLUGIN_FOR_SYNTAX.items():
        if name in syntax.name:
            return pixel_array(dataset, decoding_plugin=plugin)
    if syntax == JPEGExtended12Bit and dataset.BitsStored > 8:
        return _in_gdcm_process(partial(_decode_12_bit_jpeg, path.absolute()))
    return _in_gdcm_process(partial(pixel_array, dataset, decoding_plugin="gdcm"))


def _has_decoder(syntax: str) -> bool:
    from pydicom.pixels.decoders.base import get_decoder

    try:
        get_decoder(syntax)
    except NotImplementedError:
        return False
    return True


def _decode_12_bit_jpeg(path: Path) -> StoredValues:
    """GDCM's own reader decodes these. pydicom's GDCM plugin refuses them, and its other choice is under the GPL."""
    import gdcm  # type: ignore[import-untyped]

    reader = gdcm.ImageReader()
    reader.SetFileName(str(path))
    buffer = reader.GetImage().GetBuffer() if reader.Read() else None
    if buffer is None:
        raise ValueError("GDCM could not decode its 12-bit JPEG data")
    image = reader.GetImage()
    is_signed = image.GetPixelFormat().GetPixelRepresentation() == 1
    content = buffer.encode("utf-8", "surrogateescape")  # GDCM hands bytes over as text
    values = np.frombuffer(content, np.int16 if is_signed else np.uint16)
    return values.reshape(image.GetRows(), image.GetColumns())


def _in_gdcm_process(decode: Callable[[], StoredValues]) -> StoredValues:
    """Decode in another process, because a damaged file can make GDCM crash the process that it runs in."""
    import loky

    with _gdcm_lock:
        executor = loky.get_reusable_executor(1, timeout=_GDCM_IDLE_SECONDS, initializer=_silence_stderr)
        try:
            return np.asarray(executor.submit(decode).result())
        except BrokenExecutor as error:
            raise ValueError("GDCM crashed on its pixel data") from error


def _silence_stderr() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR_DESCRIPTOR)
