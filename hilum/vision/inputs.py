"""Images to tensors, the same for training and for prediction, and their cache on disk."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import affine_grid, grid_sample

from hilum.errors import ImageError
from hilum.files import replacing
from hilum.images import load_image

_PIXELS_A_BATCH = 2**19  # small enough to stay in a CPU's cache
_TURN, _ZOOM, _SHIFT, _GAMMA = 0.1, 0.08, 0.06, 0.25  # mild, so that no anatomy is cropped away


def batch_size(size: int, device: torch.device) -> int:
    return max(1, _PIXELS_A_BATCH * (1 if device.type == "cpu" else 16) // size**2)


def decoded(
    paths: Sequence[str], size: int, batch: int, unreadable: dict[int, str]
) -> Iterator[tuple[list[int], Tensor]]:
    """Batches of positions and their bytes [image, 1, row, column]. The rest go into `unreadable`, with the cause."""

    def decode(position: int) -> NDArray[np.uint8] | None:
        try:
            return np.rint(255 * load_image(Path(paths[position]), size)).astype(np.uint8)
        except ImageError as error:
            unreadable[position] = str(error)
            return None

    with ThreadPoolExecutor(max(2, torch.get_num_threads())) as pool:
        parts = [range(first, min(first + batch, len(paths))) for first in range(0, len(paths), batch)]
        ahead = deque(pool.map(decode, part) for part in parts[:4])
        for number, part in enumerate(parts):
            ahead.extend(pool.map(decode, later) for later in parts[number + 4 : number + 5])
            if read := {n: own for n, own in zip(part, ahead.popleft(), strict=True) if own is not None}:
                yield list(read), torch.from_numpy(np.stack(list(read.values())))[:, None]


def as_input(stored: Tensor, device: torch.device) -> Tensor:
    stored = stored.to(device)
    return stored / 255 if stored.dtype == torch.uint8 else stored.float()


def write_cache(
    path: Path,
    images: Sequence[str],
    size: int,
    stem: nn.Module,
    device: torch.device,
    on_progress: Callable[[float], None],
) -> dict[int, str]:
    """Store each image's bytes or, behind a frozen stem, its features. Returns the causes of the unreadable ones."""
    unreadable, is_frozen = dict[int, str](), not isinstance(stem, nn.Identity)
    with replacing(path) as draft, draft.open("wb") as file:
        for positions, batch in decoded(images, size, batch_size(size, device), unreadable):
            with torch.inference_mode():
                file.write((stem(as_input(batch, device)).half() if is_frozen else batch).cpu().numpy().tobytes())
            on_progress((positions[-1] + 1) / len(images))
    return unreadable


def augmented(images: Tensor, *, flip: bool) -> Tensor:
    turn, zoom, across, down, gamma, side = 2 * torch.rand(6, len(images), device=images.device) - 1
    cos, sin = ((1 + _ZOOM * zoom) * own for own in ((_TURN * turn).cos(), (_TURN * turn).sin()))
    mirror = side.sign() if flip else 1
    matrices = torch.stack([cos * mirror, -sin, _SHIFT * across, sin * mirror, cos, _SHIFT * down], 1).view(-1, 2, 3)
    moved = grid_sample(images, affine_grid(matrices, list(images.shape), align_corners=False), align_corners=False)
    return torch.pow(moved.clamp(0, 1), (_GAMMA * gamma).exp()[:, None, None, None])
