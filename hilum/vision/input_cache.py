"""Images are decoded once, into a file that holds their bytes or, behind a frozen stem, their features."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from numpy.typing import NDArray
from torch import Tensor, nn

from hilum.errors import InputError
from hilum.files import digest, replacing
from hilum.images import LOADER_VERSION
from hilum.progress import Progress
from hilum.vision.frozen import GridFeatures
from hilum.vision.image_batches import ImageBatches, as_input
from hilum.vision.recipe import Recipe

_MAX_UNREADABLE_SHARE = 0.5
_MAX_STANDARDISING_ROWS = 4_000
_STD_EPSILON = 1e-4

Rows = NDArray[np.int64]  # positions among the readable images


class CachedImages:
    """The bytes of the readable images."""

    def __init__(self, path: Path, size: int, device: torch.device) -> None:
        self._images = np.memmap(path, np.uint8, "r").reshape(-1, 1, size, size)
        self._device = device

    def read(self, rows: Rows) -> Tensor:
        return as_input(torch.from_numpy(self._images[rows]), self._device)


class CachedFeatures:
    """A frozen stem's features of the readable images. They are standardised as they are read."""

    def __init__(self, path: Path, shape: tuple[int, int, int], device: torch.device) -> None:
        self._features = np.memmap(path, np.float16, "r").reshape(-1, *shape)
        self._device = device
        stride = 1 + len(self._features) // _MAX_STANDARDISING_ROWS
        sample = as_input(torch.tensor(self._features[::stride]), device)
        self.mean = sample.mean(0)
        self.std = sample.std(0) + _STD_EPSILON

    def read(self, rows: Rows) -> Tensor:
        features = as_input(torch.from_numpy(self._features[rows]), self._device)
        return (features - self.mean) / self.std


CachedInputs = CachedImages | CachedFeatures


def cache_inputs(
    images: Sequence[str],
    recipe: Recipe,
    stem: nn.Module,
    accelerator: Accelerator,
    *,
    folder: Path,
    on_progress: Progress,
) -> tuple[CachedInputs, dict[int, str]]:
    """The inputs of the readable images, and why each other one cannot be read, by its position in `images`.

    A cache that is already in `folder` is used again. A frozen stem is given the mean and deviation of its features,
    so that it standardises new images in the same way.
    """
    cache_path = folder / f"{_cache_key(images, recipe)}.cache"
    causes_path = cache_path.with_suffix(".json")  # is written last, so it marks the cache as whole
    if not causes_path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        causes = _write_cache(cache_path, images, recipe.size, stem, accelerator, on_progress)
        with replacing(causes_path) as draft:
            draft.write_text(json.dumps(sorted(causes.items())), encoding="utf-8")

    unreadable: dict[int, str] = dict(json.loads(causes_path.read_bytes()))
    if len(unreadable) > _MAX_UNREADABLE_SHARE * len(images):
        first_cause = next(iter(unreadable.values()))
        raise InputError(f"{len(unreadable):,} of {len(images):,} images cannot be read. {first_cause}")

    if not isinstance(stem, GridFeatures):
        return CachedImages(cache_path, recipe.size, accelerator.device), unreadable
    features = CachedFeatures(cache_path, stem.shape, accelerator.device)
    stem.mean = features.mean
    stem.std = features.std
    return features, unreadable


def _cache_key(images: Sequence[str], recipe: Recipe) -> str:
    """Changes with anything that would change the cache's content."""
    stem_description = ""
    if recipe.network == "frozen":
        weights = True if recipe.pretrained else recipe.seed  # random weights depend on the seed
        encoder_files = sorted(Path(recipe.backbone).glob("*"))  # if it is a folder
        encoder_stamps = "".join(_file_stamp(str(path)) for path in encoder_files)
        stem_description = f"{recipe.backbone} {recipe.pooling} {weights} {recipe.mixed_precision}{encoder_stamps}"
    image_stamps = [_file_stamp(image) for image in images]
    return digest(str(LOADER_VERSION), str(recipe.size), stem_description, *image_stamps)


def _file_stamp(name: str) -> str:
    path = Path(name)
    modified = path.stat().st_mtime_ns if path.exists() else False
    return f"{name} {modified}"


def _write_cache(
    path: Path, images: Sequence[str], size: int, stem: nn.Module, accelerator: Accelerator, on_progress: Progress
) -> dict[int, str]:
    """Returns why each unreadable image cannot be read."""
    batches = ImageBatches(images, size, accelerator.device)
    with accelerator.autocast(), replacing(path) as draft, draft.open("wb") as file:
        for positions, image_bytes in batches:
            stored = image_bytes
            if isinstance(stem, GridFeatures):
                with torch.inference_mode():
                    stored = stem(as_input(image_bytes, accelerator.device)).half()
            file.write(stored.cpu().numpy().tobytes())
            on_progress((positions[-1] + 1) / len(images))
    return batches.unreadable
