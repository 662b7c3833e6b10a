"""Radiographs for the viewer, in 16 bits. No path reaches the page, since a file's name may give the diagnosis."""

import zlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hilum.errors import ImageError
from hilum.files.digests import digest
from hilum.images import ViewKind, kind_of
from hilum.images.full_depth import load_full_depth

_CACHED_FILMS = 32
_BRIGHTEST = 2**16 - 1
_ORDER_OF_VIEWS = {ViewKind.FRONTAL: 0, ViewKind.UNKNOWN: 1}  # and then the others
_DECODERS = ThreadPoolExecutor(max_workers=2, thread_name_prefix="film")


class Packed(NamedTuple):
    header: dict[str, float]  # width and height, and the levels that its own window shows as black and white
    pixels: bytes  # each level less the one before it, as little-endian 16-bit numbers, deflated


class Film(NamedTuple):
    id: str  # which changes with the file
    name: str
    path: str

    def decoding(self) -> Future[Packed]:
        """It starts at the first call, in the background, and raises `ImageError` if the file cannot be shown."""
        return _decoding(self.id, self.path)


def films_of(images: Sequence[tuple[str, str]]) -> list[Film]:
    """From paths and views, with the frontal view first."""
    frontal_first = sorted(images, key=lambda image: _ORDER_OF_VIEWS.get(kind_of(image[1]), len(_ORDER_OF_VIEWS)))
    return [Film(_id_of(path), view or f"Image {number}", path) for number, (path, view) in enumerate(frontal_first, 1)]


def _id_of(path: str) -> str:
    changed = None
    with suppress(OSError):  # decoding it will say why
        changed = Path(path).stat().st_ctime_ns
    return digest(path, str(changed))


@lru_cache(maxsize=_CACHED_FILMS)
def _decoding(_film_id: str, path: str) -> Future[Packed]:
    return _DECODERS.submit(_pack, path)


def _pack(path: str) -> Packed:
    try:
        image = load_full_depth(Path(path))
    except ImageError as error:
        raise ImageError(str(error).replace(path, "This image")) from None
    levels = np.rint(_BRIGHTEST * image.pixels).astype("<u2")
    steps = np.diff(levels.ravel(), prepend=np.uint16(0))  # which wrap around, and deflate far better
    height, width = levels.shape
    header = {"width": width, "height": height, "black": _BRIGHTEST * image.black, "white": _BRIGHTEST * image.white}
    return Packed(header, zlib.compress(steps.tobytes(), level=1))
