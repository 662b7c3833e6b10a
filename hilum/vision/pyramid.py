"""The network of Wu et al. (2020). The paper names its parts; the widths and the dilations are hilum's."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_max_pool2d, interpolate, rms_norm

from hilum.vision.backbones import GreyToColour, create_feature_backbone
from hilum.vision.members import Member

_LEVELS = 4  # a backbone's last four feature maps, at strides of 4, 8, 16 and 32 pixels
_LEVEL_WIDTH = 64
_BLOCK_WIDTHS = (64, 128, 192, 256)  # a block for each level
_POOLED_WIDTH = 64
_NORM_GROUPS = 16
_DILATIONS = (1, 2, 4)
_DROPOUT = 0.1
_NORM_EPSILON = 1e-6
_ROOT_EPSILON = 1e-3  # a square root's slope is infinite at 0
_POOLED_DIVISOR = 4


def _convolution(in_channels: int, out_channels: int, *, kernel: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(in_channels, out_channels, kernel, padding="same", dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.GroupNorm(_NORM_GROUPS, out_channels), nn.ReLU())


class DilatedBlock(nn.Module):
    """Convolutions at several dilations side by side, with spatial dropout and a skip connection."""

    def __init__(self, in_channels: int, width: int) -> None:
        super().__init__()
        branch_width = width // 2
        self.entry = _convolution(in_channels, width)
        self.branches = nn.ModuleList(
            _convolution(width, branch_width, kernel=3, dilation=dilation) for dilation in _DILATIONS
        )
        self.join = nn.Sequential(_convolution(len(_DILATIONS) * branch_width, width), nn.Dropout2d(_DROPOUT))

    def forward(self, maps: Tensor) -> Tensor:
        maps = self.entry(maps)
        branch_maps = [branch(maps) for branch in self.branches]
        joined = self.join(torch.cat(branch_maps, 1))
        return torch.add(maps, joined)


class Pyramid(Member):
    """Several backbones in one feature pyramid, then dilated blocks, then second-order pooling."""

    def __init__(self, names: Sequence[str], size: int, label_count: int, *, pretrained: bool) -> None:
        super().__init__()
        backbones = [create_feature_backbone(name, size, pretrained=pretrained) for name in names]
        self.backbones = nn.ModuleList(backbones)
        self.colours = nn.ModuleList(GreyToColour.for_timm(backbone) for backbone in backbones)

        channels_by_backbone = [backbone.feature_info.channels()[-_LEVELS:] for backbone in backbones]
        channels_by_level = zip(*channels_by_backbone, strict=True)
        self.laterals = nn.ModuleList(_convolution(sum(channels), _LEVEL_WIDTH) for channels in channels_by_level)

        self.blocks = nn.ModuleList()
        previous_width = 0
        for width in _BLOCK_WIDTHS:
            self.blocks.append(DilatedBlock(previous_width + _LEVEL_WIDTH, width))
            previous_width = width

        self.reduce = nn.Conv2d(_BLOCK_WIDTHS[-1], _POOLED_WIDTH, kernel_size=1)
        self.output = nn.Linear(_POOLED_WIDTH**2, label_count)

    def feature_maps(self, inputs: Tensor) -> Tensor:
        """Each block takes one level of the pyramid, and the output of the block before it."""
        levels = self._pyramid_levels(inputs)
        maps: Tensor = self.blocks[0](levels[0])
        for block, level in zip(self.blocks[1:], levels[1:], strict=True):
            pooled = adaptive_max_pool2d(maps, level.shape[2:])
            maps = block(torch.cat([pooled, level], 1))
        return maps

    def _pyramid_levels(self, inputs: Tensor) -> list[Tensor]:
        """From the finest to the coarsest. Each level has the coarser ones added to it."""
        maps_by_backbone = []
        for backbone, colours in zip(self.backbones, self.colours, strict=True):
            maps_by_backbone.append(backbone(colours(inputs))[-_LEVELS:])
        maps_by_level = zip(*maps_by_backbone, strict=True)

        levels = []
        for lateral, maps in zip(self.laterals, maps_by_level, strict=True):
            levels.append(lateral(_concatenate_backbones(maps)))
        for finer in reversed(range(len(levels) - 1)):
            upsampled = interpolate(levels[finer + 1], levels[finer].shape[2:])
            levels[finer] = levels[finer] + upsampled
        return levels

    def logits(self, maps: Tensor) -> Tensor:
        """Second-order pooling: the mean outer product of the channels, its signed square root, normalised."""
        channels = self.reduce(maps).flatten(2)  # [batch, channel, place]
        outer_products = channels @ channels.transpose(1, 2)
        mean_products = outer_products.float().flatten(1) / channels.shape[2]
        signed_roots = mean_products * (mean_products.abs() + _ROOT_EPSILON).rsqrt()
        pooled = rms_norm(signed_roots, signed_roots.shape[1:]) / _POOLED_DIVISOR
        logits: Tensor = self.output(pooled)
        return logits

    def output_layer(self) -> nn.Module:
        return self.output


def _concatenate_backbones(maps_by_backbone: Sequence[Tensor]) -> Tensor:
    """One level's maps from every backbone, at the last one's size."""
    size = maps_by_backbone[-1].shape[2:]
    normalised = []
    for maps in maps_by_backbone:
        resized = interpolate(maps, size)
        # VGG's activations are many times ResNet's, and would outweigh them.
        normalised.append(rms_norm(resized, resized.shape[1:], eps=_NORM_EPSILON))
    return torch.cat(normalised, 1)
