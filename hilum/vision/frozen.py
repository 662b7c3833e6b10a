"""The quick recipe's two parts: a frozen backbone that every fold shares, and a linear head."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from hilum.vision.backbones import (
    GreyToColour,
    count_feature_layers,
    create_feature_backbone,
    explaining_size,
    names_encoder,
)
from hilum.vision.members import Member
from hilum.vision.recipe import Recipe

# A radiograph's parts lie in known places, and a backbone's middle layers say more of them than its last.
_LAYER_DEPTHS = (1 / 2, 2 / 3)  # as shares of the backbone's depth
_GRID_SIDE = 6
_BLUR_SIGMA = 0.09  # as a share of the image's side

_LOGIT_GAIN = 2
_SHARING_STRENGTH = 1.0


class GridFeatures(nn.Module):
    """From images to standardised features [batch, channel, row, column] on a coarse grid.

    Attributes:
        encoder_settings: What rebuilds a Hugging Face backbone offline. It is empty for one of timm.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, recipe: Recipe, *, pretrained: bool, encoder_settings: dict[str, Any]) -> None:
        super().__init__()
        self.encoder_settings = encoder_settings
        if encoder_settings or names_encoder(recipe.backbone):
            channels = self._take_encoder(recipe, pretrained=pretrained)
        else:
            channels = self._take_timm_backbone(recipe, pretrained=pretrained)
        self._pool = _spread_on_grid if recipe.pooling == "spread" else _mean_on_grid
        self.shape = (channels, _GRID_SIDE, _GRID_SIDE)
        self.register_buffer("mean", torch.zeros(self.shape))
        self.register_buffer("std", torch.ones(self.shape))

    def _take_timm_backbone(self, recipe: Recipe, *, pretrained: bool) -> int:
        """Returns the number of its channels."""
        layers = _chosen_layers(count_feature_layers(recipe.backbone, recipe.size))
        self.backbone = create_feature_backbone(recipe.backbone, recipe.size, pretrained=pretrained, layers=layers)
        self.colours = GreyToColour.for_timm(self.backbone)
        return sum(self.backbone.feature_info.channels())

    def _take_encoder(self, recipe: Recipe, *, pretrained: bool) -> int:
        """Returns the number of its channels."""
        from hilum.vision.encoders import Encoder  # transformers takes seconds to import

        if self.encoder_settings:
            encoder = Encoder.of_settings(self.encoder_settings)
        else:
            encoder = Encoder.named(recipe.backbone, pretrained=pretrained)
        self.backbone = encoder
        self.encoder_settings = encoder.settings
        self.colours = GreyToColour(*encoder.pixel_statistics)
        with explaining_size(recipe.backbone, recipe.size), torch.no_grad():
            maps_by_layer = encoder(self.colours(torch.zeros(1, 1, recipe.size, recipe.size)))
        encoder.layers = _chosen_layers(len(maps_by_layer))
        return sum(maps_by_layer[layer].shape[1] for layer in encoder.layers)

    def forward(self, images: Tensor) -> Tensor:
        maps_by_layer = self.backbone(self.colours(images))
        pooled = []
        with torch.autocast(images.device.type, enabled=False):
            for maps in maps_by_layer:
                channels_last = maps.permute(0, 2, 3, 1).float()
                normalised = layer_norm(channels_last, channels_last.shape[-1:])
                pooled.append(self._pool(normalised))
        return (torch.cat(pooled, 1) - self.mean) / self.std


def _chosen_layers(layer_count: int) -> list[int]:
    return sorted({max(0, round(depth * layer_count) - 1) for depth in _LAYER_DEPTHS})


def _spread_on_grid(maps: Tensor) -> Tensor:
    """Each channel's standard deviation around each grid point. It shows a small finding that the mean dilutes."""
    variance = _mean_on_grid(maps**2) - _mean_on_grid(maps) ** 2
    return variance.clamp(min=0).sqrt()


def _mean_on_grid(maps: Tensor) -> Tensor:
    """From [batch, row, column, channel] to [batch, channel, row, column]: a Gaussian mean around each grid point."""
    grid_points = _cell_centres(_GRID_SIDE, maps.device)
    map_points = _cell_centres(maps.shape[1], maps.device)
    squared_distances = (grid_points[:, None] - map_points) ** 2
    weights = (-squared_distances / (2 * _BLUR_SIGMA**2)).softmax(1)
    return torch.einsum("brck,yr,xc->bkyx", maps, weights, weights)


def _cell_centres(count: int, device: torch.device) -> Tensor:
    """Of `count` equal cells between 0 and 1."""
    return (torch.arange(count, device=device) + 0.5) / count


class LinearHead(Member):
    """Logistic regression on the grid's features."""

    mixing: Tensor  # [label, label]: how much of each label's score goes into each other's, outside training

    def __init__(self, feature_count: int, label_count: int) -> None:
        super().__init__()
        self.output = nn.Linear(feature_count, label_count)
        nn.init.zeros_(self.output.weight)
        self.register_buffer("mixing", torch.eye(label_count))

    def share_between_labels(self, targets: Tensor) -> None:
        """Once trained, a label borrows from the rest, along the direction in which the labels go together."""
        correlations = torch.corrcoef(targets.nan_to_num().T).reshape(self.mixing.shape).nan_to_num()
        main_component = torch.linalg.eigh(correlations).eigenvectors[:, -1]
        direction = main_component.sign() / len(correlations) ** 0.5
        self.mixing += _SHARING_STRENGTH * torch.outer(direction, direction)

    def feature_maps(self, inputs: Tensor) -> Tensor:
        return inputs

    def logits(self, maps: Tensor) -> Tensor:
        with torch.autocast(maps.device.type, enabled=False):
            features = maps.flatten(1).float()
            scale = _LOGIT_GAIN / features.shape[1] ** 0.5
            scores = features @ self.output.weight.T * scale
            if not self.training:
                scores = scores @ self.mixing
            return torch.add(scores, self.output.bias)

    def output_layer(self) -> nn.Module:
        return self.output
