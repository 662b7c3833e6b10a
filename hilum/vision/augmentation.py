"""Random changes to training images. They are mild, so that no anatomy is cropped away."""

import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample

_MAX_TURN = 0.1  # radians
_MAX_ZOOM = 0.08
_MAX_SHIFT = 0.06  # as a share of half the image's side
_MAX_LOG_GAMMA = 0.25


def augment(images: Tensor, *, flip: bool) -> Tensor:
    """Turn, zoom and shift each image of [batch, 1, row, column], and change its gamma. `flip` mirrors about half."""
    draws = 2 * torch.rand(6, len(images), device=images.device) - 1  # six for each image, from -1 to 1
    turn, zoom, shift_across, shift_down, log_gamma, side = draws

    angle = _MAX_TURN * turn
    scale = 1 + _MAX_ZOOM * zoom
    cos = scale * angle.cos()
    sin = scale * angle.sin()
    mirror = side.sign() if flip else 1
    top_row = torch.stack([cos * mirror, -sin, _MAX_SHIFT * shift_across], 1)
    bottom_row = torch.stack([sin * mirror, cos, _MAX_SHIFT * shift_down], 1)
    matrices = torch.stack([top_row, bottom_row], 1)  # [batch, 2, 3]
    grid = affine_grid(matrices, list(images.shape), align_corners=False)
    moved = grid_sample(images, grid, align_corners=False)

    gamma = (_MAX_LOG_GAMMA * log_gamma).exp()
    return torch.pow(moved.clamp(0, 1), gamma[:, None, None, None])
