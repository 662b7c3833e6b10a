"""Pretrained backbones, from timm. They are typed `Any`, since timm's models share methods but no class."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from hilum.errors import InputError, reason_of


def names_encoder(name: str) -> bool:
    """Whether this is a model of Hugging Face's transformers, on the hub or in a folder, and not one of timm."""
    return "/" in name or (Path(name).is_dir() and not timm.is_model(name))


def create_classifying_backbone(name: str, size: int, label_count: int, *, pretrained: bool) -> Any:
    """A backbone with a new last layer, which gives a logit for each label."""
    return _create(name, size, {"num_classes": label_count}, pretrained=pretrained)


def create_feature_backbone(name: str, size: int, *, pretrained: bool, layers: Sequence[int] | None = None) -> Any:
    """A backbone that gives the feature maps of these layers, or else of those that timm chooses."""
    timm_options: dict[str, Any] = {"features_only": True}
    if layers is not None:
        timm_options["out_indices"] = layers
    return _create(name, size, timm_options, pretrained=pretrained)


def count_feature_layers(name: str, size: int) -> int:
    with torch.device("meta"):  # where no weights are made
        backbone = _create(name, size, {}, pretrained=False)
    return len(backbone.feature_info)


@contextmanager
def explaining_size(name: str, size: int) -> Iterator[None]:
    """Around a backbone's first run, which fails if it cannot take the images."""
    try:
        yield
    except (RuntimeError, AssertionError, ValueError) as error:
        raise InputError(
            f"{name} cannot take images of {size} pixels ({reason_of(error)}). Choose another --size."
        ) from error


def _create(name: str, size: int, timm_options: dict[str, Any], *, pretrained: bool) -> Any:
    if not timm.is_model(name):
        raise InputError(
            f"Unknown backbone '{name}'. Give the name of a model in timm, such as resnet18.a1_in1k. The quick recipe "
            "also takes a Hugging Face image encoder, such as microsoft/rad-dino, or its folder."
        )
    # A transformer is made for one size, and a convolutional network takes any.
    if getattr(timm.get_pretrained_cfg(name), "fixed_input_size", False):
        timm_options = timm_options | {"img_size": size}
    try:
        return timm.create_model(name, pretrained=pretrained, **timm_options)
    except Exception as error:  # timm, the hub's client and its HTTP library share no error class
        raise InputError(
            f"The backbone {name} could not be made ({reason_of(error)}). Check its name and the image size. "
            "Its weights come from huggingface.co, which must be within reach the first time."
        ) from error


class GreyToColour(nn.Module):
    """From grey levels [batch, 1, row, column], 0 to 1, to the normalised channels that a backbone expects."""

    mean: Tensor
    std: Tensor

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean)[:, None, None])
        self.register_buffer("std", torch.tensor(std)[:, None, None])

    @classmethod
    def for_timm(cls, backbone: nn.Module) -> "GreyToColour":
        config = timm.data.resolve_model_data_config(backbone)  # type: ignore[attr-defined,no-untyped-call]
        return cls(config["mean"], config["std"])

    def forward(self, grey: Tensor) -> Tensor:
        colours = (grey - self.mean) / self.std
        return colours.contiguous(memory_format=torch.channels_last)
