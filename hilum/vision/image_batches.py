"""Image files to batches of tensors, in the same way for training and for prediction."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hilum.errors import ImageError
from hilum.images import load_image

_CPU_PIXELS_PER_BATCH = 2**19  # small enough to stay in a CPU's cache
_GPU_PIXELS_PER_BATCH = 2**23
_BATCHES_AHEAD = 4  # are decoded while the caller works on the current one
_MIN_THREADS = 2
_WHITE = 255


def inference_batch_size(size: int, device: torch.device) -> int:
    """How many images of this side to take at once, when no gradients are needed."""
    pixels = _CPU_PIXELS_PER_BATCH if device.type == "cpu" else _GPU_PIXELS_PER_BATCH
    return max(1, pixels // size**2)


def as_input(stored: Tensor, device: torch.device) -> Tensor:
    """Images' bytes as grey levels from 0 to 1, or cached features as 32-bit numbers."""
    stored = stored.to(device)
    if stored.dtype == torch.uint8:
        return stored / _WHITE
    return stored.float()


class ImageBatches:
    """Decodes images in threads, and yields their positions in `paths` with their bytes [image, 1, row, column].

    An image that cannot be read is left out of its batch, and `unreadable` then has the cause under its position.
    """

    def __init__(self, paths: Sequence[str], size: int, device: torch.device) -> None:
        self._paths = paths
        self._size = size
        self._batch_size = inference_batch_size(size, device)
        self.unreadable: dict[int, str] = {}

    def __iter__(self) -> Iterator[tuple[list[int], Tensor]]:
        all_positions = range(len(self._paths))
        batches = [all_positions[first : first + self._batch_size] for first in all_positions[:: self._batch_size]]
        with ThreadPoolExecutor(max(_MIN_THREADS, torch.get_num_threads())) as pool:
            in_progress = deque(pool.map(self._decode, positions) for positions in batches[:_BATCHES_AHEAD])
            for number, positions in enumerate(batches):
                if number + _BATCHES_AHEAD < len(batches):
                    in_progress.append(pool.map(self._decode, batches[number + _BATCHES_AHEAD]))
                decoded = zip(positions, in_progress.popleft(), strict=True)
                readable = {position: pixels for position, pixels in decoded if pixels is not None}
                if readable:
                    images = torch.from_numpy(np.stack(list(readable.values())))
                    yield list(readable), images[:, None]

    def _decode(self, position: int) -> NDArray[np.uint8] | None:
        try:
            grey = load_image(Path(self._paths[position]), self._size)
        except ImageError as error:
            self.unreadable[position] = str(error)
            return None
        return np.rint(_WHITE * grey).astype(np.uint8)
