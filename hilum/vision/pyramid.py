"""The network of Wu et al. (2020). The paper names its parts; the widths and the dilations are hilum's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_max_pool2d, interpolate, rms_norm

from hilum.vision.backbones import Colours, Member, create_backbone

_STRIDES, _WIDTHS = (4, 8, 16, 32), (64, 128, 192, 256)
_PYRAMID_WIDTH, _POOLED_WIDTH, _GROUPS, _DILATIONS, _DROPOUT = 64, 64, 16, (1, 2, 4), 0.1


def _convolution(inputs: int, outputs: int, kernel: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding="same", dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.GroupNorm(_GROUPS, outputs), nn.ReLU())


class DilatedBlock(nn.Module):
    """Convolutions at several dilations side by side, with spatial dropout and a skip connection."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.entry = _convolution(inputs, width)
        self.branches = nn.ModuleList(_convolution(width, width // 2, 3, dilation) for dilation in _DILATIONS)
        self.join = nn.Sequential(_convolution(len(_DILATIONS) * width // 2, width), nn.Dropout2d(_DROPOUT))

    def forward(self, maps: Tensor) -> Tensor:
        maps = self.entry(maps)
        joined: Tensor = self.join(torch.cat([branch(maps) for branch in self.branches], 1))
        return torch.add(maps, joined)


class Pyramid(Member):
    def __init__(self, names: Sequence[str], size: int, labels: int, *, pretrained: bool) -> None:
        super().__init__()
        backbones: list[Any] = [create_backbone(own, size, pretrained=pretrained, features_only=True) for own in names]
        self.backbones, self.colours = nn.ModuleList(backbones), nn.ModuleList(map(Colours, backbones))
        # A backbone's last four maps are those at the pyramid's strides.
        channels = zip(*(own.feature_info.channels()[-len(_STRIDES) :] for own in backbones), strict=True)
        self.laterals = nn.ModuleList(_convolution(sum(own), _PYRAMID_WIDTH) for own in channels)
        self.blocks = nn.ModuleList(DilatedBlock(a + _PYRAMID_WIDTH, b) for a, b in pairwise((0, *_WIDTHS)))
        self.reduce = nn.Conv2d(_WIDTHS[-1], _POOLED_WIDTH, 1)
        self.output = nn.Linear(_POOLED_WIDTH**2, labels)

    def maps(self, inputs: Tensor) -> Tensor:
        found = (
            own(colours(inputs))[-len(_STRIDES) :] for own, colours in zip(self.backbones, self.colours, strict=True)
        )
        levels = [
            lateral(torch.cat([_scaled(interpolate(own, same[-1].shape[2:])) for own in same], 1))
            for lateral, *same in zip(self.laterals, *found, strict=True)
        ]
        for finer in reversed(range(len(levels) - 1)):
            levels[finer] = levels[finer] + interpolate(levels[finer + 1], levels[finer].shape[2:])
        maps: Tensor = self.blocks[0](levels[0])
        for block, level in zip(self.blocks[1:], levels[1:], strict=True):
            maps = block(torch.cat([adaptive_max_pool2d(maps, level.shape[2:]), level], 1))
        return maps

    def logits(self, maps: Tensor) -> Tensor:
        """Second-order pooling: the mean outer product of the channels, its signed square root, normalised."""
        channels = self.reduce(maps).flatten(2)
        products = (channels @ channels.transpose(1, 2)).float().flatten(1) / channels.shape[2]
        roots = products * (products.abs() + 1e-3).rsqrt()
        logits: Tensor = self.output(rms_norm(roots, roots.shape[1:]) / 4)
        return logits

    def output_layer(self) -> nn.Module:
        return self.output


def _scaled(maps: Tensor) -> Tensor:
    """VGG's activations are many times ResNet's, and would drown them."""
    return rms_norm(maps, maps.shape[1:], eps=1e-6)
