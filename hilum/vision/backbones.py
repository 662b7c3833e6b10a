"""Pretrained backbones, from timm."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

from hilum.errors import InputError, reason_of


def create_backbone(name: str, size: int, *, pretrained: bool, **options: Any) -> nn.Module:
    if not timm.is_model(name):
        raise InputError(f"'{name}' is no model of timm. Give a name such as resnet18.a1_in1k.")
    # A transformer is made for one size, and a convolutional network takes any.
    if getattr(timm.get_pretrained_cfg(name), "fixed_input_size", False):
        options["img_size"] = size
    try:
        return timm.create_model(name, pretrained=pretrained, **options)
    except Exception as error:  # timm, the hub's client and its HTTP library share no error class
        raise InputError(
            f"The backbone {name} could not be made ({reason_of(error)}). Check its name and the image size. "
            "Its weights come from huggingface.co, which must be within reach the first time."
        ) from error


class Colours(nn.Module):
    """Grey levels from 0 to 1 [batch, 1, row, column], as the three channels that a backbone was trained on."""

    mean: Tensor
    std: Tensor

    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        config = timm.data.resolve_model_data_config(backbone)  # type: ignore[attr-defined,no-untyped-call]
        for name in ("mean", "std"):
            self.register_buffer(name, torch.tensor(config[name])[:, None, None])

    def forward(self, grey: Tensor) -> Tensor:
        return ((grey - self.mean) / self.std).contiguous(memory_format=torch.channels_last)


class Member(nn.Module):
    """One network of an ensemble. Grad-CAM looks between its two halves."""

    def maps(self, inputs: Tensor) -> Tensor:
        raise NotImplementedError

    def logits(self, maps: Tensor) -> Tensor:
        raise NotImplementedError

    def output_layer(self) -> nn.Module:
        raise NotImplementedError

    def forward(self, inputs: Tensor) -> Tensor:
        return self.logits(self.maps(inputs))


class Plain(Member):
    """A backbone whose last layer gives our labels."""

    def __init__(self, name: str, size: int, labels: int, *, pretrained: bool) -> None:
        super().__init__()
        self.backbone: Any = create_backbone(name, size, pretrained=pretrained, num_classes=labels)
        self.colours = Colours(self.backbone)

    def maps(self, inputs: Tensor) -> Tensor:
        maps: Tensor = self.backbone.forward_features(self.colours(inputs))
        return maps

    def logits(self, maps: Tensor) -> Tensor:
        logits: Tensor = self.backbone.forward_head(maps)
        return logits

    def output_layer(self) -> nn.Module:
        layer: nn.Module = self.backbone.get_classifier()
        return layer
