"""An image with the grey levels that its own window would clip, for a viewer in which the reader moves the window."""

from pathlib import Path
from typing import NamedTuple

from hilum.errors import ImageError
from hilum.images.dicom_decoding import stored_values
from hilum.images.dicom_display import displayed_values
from hilum.images.files import is_dicom
from hilum.images.loading import Pixels, explaining_errors, load_image, read_dicom


class FullDepth(NamedTuple):
    pixels: Pixels  # from 0 to 1, with bones white
    black: float  # the ends of the window in which they look as `load_image` gives them
    white: float


def load_full_depth(path: Path) -> FullDepth:
    """A lookup table or a sigmoid stays applied, since no straight window could stand for it."""
    with explaining_errors(path):
        if not is_dicom(path):
            return FullDepth(load_image(path), 0, 1)
        dataset = read_dicom(path)
        stored = stored_values(dataset, path)
        windowed = displayed_values(stored, dataset)
        if dataset.get("VOILUTFunction") != "SIGMOID":
            dataset.pop("WindowWidth", None)
        pixels = displayed_values(stored, dataset)
    if not windowed.min() < windowed.max():
        raise ImageError(f"{path} is blank. Export it again.")
    pixels = (pixels - pixels.min()) / (pixels.max() - pixels.min())
    black = pixels[windowed == windowed.min()].max()
    white = pixels[windowed == windowed.max()].min()
    return FullDepth(pixels, float(black), float(white))
