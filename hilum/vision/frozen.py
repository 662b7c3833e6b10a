"""The quick recipe's two parts: a frozen backbone that every fold shares, and a linear head."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from hilum.vision.backbones import Colours, Member, create_backbone

# A radiograph's parts lie in known places, and a backbone's middle layers say more of them than its last.
_DEPTHS, _GRID, _BLUR = (1 / 2, 2 / 3), 6, 0.09
_SHARING = 1.0


class GridFeatures(nn.Module):
    """From images to standardised features [batch, channel, row, column] on a coarse grid."""

    mean: Tensor
    std: Tensor

    def __init__(self, name: str, size: int, *, pretrained: bool) -> None:
        super().__init__()
        with torch.device("meta"):
            shape: Any = create_backbone(name, size, pretrained=False)
        layers = sorted({max(0, round(depth * len(shape.feature_info)) - 1) for depth in _DEPTHS})
        backbone: Any = create_backbone(name, size, pretrained=pretrained, features_only=True, out_indices=layers)
        self.backbone, self.colours = backbone, Colours(backbone)
        self.shape = (sum(backbone.feature_info.channels()), _GRID, _GRID)
        self.register_buffer("mean", torch.zeros(self.shape))
        self.register_buffer("std", torch.ones(self.shape))

    def forward(self, images: Tensor) -> Tensor:
        layers = (own.permute(0, 2, 3, 1).float() for own in self.backbone(self.colours(images)))
        with torch.autocast(images.device.type, enabled=False):
            pooled = [_on_grid(layer_norm(own, own.shape[-1:])) for own in layers]
        return (torch.cat(pooled, 1) - self.mean) / self.std


def _on_grid(maps: Tensor) -> Tensor:
    """From [batch, row, column, channel], a Gaussian mean around each point of the grid."""
    points, cells = ((torch.arange(n, device=maps.device) + 0.5) / n for n in (_GRID, maps.shape[1]))
    weights = (-((points[:, None] - cells) ** 2) / (2 * _BLUR**2)).softmax(1)
    return torch.einsum("brck,yr,xc->bkyx", maps, weights, weights)


class LinearHead(Member):
    mixing: Tensor

    def __init__(self, features: int, labels: int) -> None:
        super().__init__()
        self.output = nn.Linear(features, labels)
        nn.init.zeros_(self.output.weight)
        self.register_buffer("mixing", torch.eye(labels))

    def share(self, targets: Tensor) -> None:
        """Once trained, a label borrows from the rest, along the direction in which the labels go together."""
        together = torch.corrcoef(targets.nan_to_num().T).reshape(self.mixing.shape).nan_to_num()
        direction = torch.linalg.eigh(together).eigenvectors[:, -1].sign() / len(together) ** 0.5
        self.mixing += _SHARING * torch.outer(direction, direction)

    def maps(self, inputs: Tensor) -> Tensor:
        return inputs

    def logits(self, maps: Tensor) -> Tensor:
        with torch.autocast(maps.device.type, enabled=False):
            features = maps.flatten(1).float()
            own = features @ self.output.weight.T * (2 / features.shape[1] ** 0.5)
            return torch.add(own if self.training else own @ self.mixing, self.output.bias)

    def output_layer(self) -> nn.Module:
        return self.output
