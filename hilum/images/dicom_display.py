"""From a DICOM file's stored values to the grey levels that a viewer would show."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hilum.images.dicom_decoding import StoredValues

if TYPE_CHECKING:
    from pydicom import Dataset

_OPTIONAL_VALUES = (
    "NumberOfFrames",
    "PixelPaddingRangeLimit",
    "PixelPaddingValue",
    "PlanarConfiguration",
    "PresentationLUTShape",
    "RescaleIntercept",
    "RescaleSlope",
    "VOILUTFunction",
    "WindowCenter",
    "WindowWidth",
)
_LOOKUP_TABLES = ("ModalityLUTSequence", "VOILUTSequence")


def drop_empty_elements(dataset: "Dataset") -> None:
    """An optional element with no value means the same as none, but pydicom would compute with it."""
    for keyword in _OPTIONAL_VALUES:
        if keyword in dataset and _first_value(dataset, keyword) in (None, ""):
            del dataset[keyword]
    for keyword in _LOOKUP_TABLES:
        tables = dataset.get(keyword)
        if tables and not (tables[0].get("LUTDescriptor") and tables[0].get("LUTData")):
            del dataset[keyword]


def displayed_values(stored: StoredValues, dataset: "Dataset") -> NDArray[np.float32]:
    """Apply the file's palette, or its rescale, window and polarity. Padding is as dark as the darkest other pixel."""
    from pydicom.pixels.processing import apply_color_lut

    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        stored = apply_color_lut(stored, dataset)
    has_colour_channels = stored.ndim == 3
    if has_colour_channels:
        return np.asarray(stored.mean(-1), np.float32)

    pixels = np.array(_windowed(_rescaled(stored, dataset), dataset), np.float32)
    if _has_dark_bones(dataset):
        pixels = -pixels
    if "PixelPaddingValue" in dataset:
        is_padding = _padding_mask(stored, dataset)
        pixels[is_padding] = pixels.min(where=~is_padding, initial=pixels.max())
    return pixels


def _first_value(dataset: "Dataset", keyword: str) -> object:
    element = dataset[keyword]
    return element.value[0] if element.VM > 1 else element.value


def _rescaled(stored: StoredValues, dataset: "Dataset") -> StoredValues:
    from pydicom.pixels.processing import apply_modality_lut

    if "RescaleSlope" in dataset or "RescaleIntercept" in dataset:  # pydicom applies neither without the other
        dataset.setdefault("RescaleSlope", 1)
        dataset.setdefault("RescaleIntercept", 0)
    return apply_modality_lut(stored, dataset)


def _windowed(values: StoredValues, dataset: "Dataset") -> StoredValues:
    from pydicom.pixels.processing import apply_voi_lut

    if dataset.get("VOILUTSequence"):
        return apply_voi_lut(values.round().astype(int), dataset)
    if "WindowWidth" in dataset and _first_value(dataset, "WindowWidth"):
        return apply_voi_lut(values, dataset)
    return values


def _has_dark_bones(dataset: "Dataset") -> bool:
    """The standard pairs INVERSE with MONOCHROME1, so the two together state one inversion, and do not cancel."""
    is_inverse = str(dataset.get("PresentationLUTShape", "")).strip().upper() == "INVERSE"
    return is_inverse or dataset.PhotometricInterpretation == "MONOCHROME1"


def _padding_mask(stored: StoredValues, dataset: "Dataset") -> NDArray[np.bool_]:
    """Padding is one stored value, or an inclusive range of them whose ends come in either order."""
    value = dataset.PixelPaddingValue
    ends = np.array([value, dataset.get("PixelPaddingRangeLimit", value)])
    # Some devices write a signed value as unsigned, or the reverse. Its 16 bits are right all the same.
    ends = ends.astype(np.int16 if dataset.PixelRepresentation else np.uint16)
    return np.asarray((stored >= ends.min()) & (stored <= ends.max()))
