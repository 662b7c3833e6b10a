"""Any Hugging Face image encoder, by its name or its folder, as a frozen backbone."""

import inspect
import json
import math
from typing import Any

import numpy as np
import torch
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, ImageProcessingMixin
from transformers.utils import logging

from hilum.errors import InputError, reason_of, some

_COLOURS = 3

Settings = dict[str, Any]  # the content of one of a model's JSON files


class Encoder(nn.Module):
    """From normalised images to the maps [batch, channel, row, column] of its layers.

    Attributes:
        layers: The positions of those to give, or none for all.
        pixel_statistics: The mean and the deviation of each channel of the images that it was trained on.
    """

    def __init__(self, model: Any, processor: Settings) -> None:
        super().__init__()
        self.model = getattr(model, "vision_model", model).eval()  # of a model that also reads text, such as CLIP
        if hasattr(self.model.config, "mask_ratio"):  # a masked autoencoder would hide most patches
            self.model.config.mask_ratio = 0.0
        self.pixel_statistics = _pixel_statistics(processor, getattr(self.model.config, "num_channels", _COLOURS))
        self.layers: list[int] = []
        self._arguments = set(inspect.signature(self.model.forward).parameters)

    @classmethod
    def named(cls, name: str, *, pretrained: bool) -> "Encoder":
        """No code that comes with the model is run."""
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            model, missing_weights = _load(name, pretrained=pretrained)
        except Exception as error:  # transformers, the hub's client and its HTTP library share no error class
            raise InputError(
                f"'{name}' could not be loaded as an image encoder ({reason_of(error)}). Give a model's name on "
                "huggingface.co, which must be within reach the first time, or a folder that holds the model."
            ) from error
        if missing_weights:
            raise InputError(f"'{name}' lacks the weights {some(missing_weights)}. Save or download it again.")
        encoder = cls(model, _processor_settings(name))
        if encoder.model.main_input_name != "pixel_values":
            raise InputError(f"'{name}' does not read images. Give an image encoder, such as facebook/dinov2-small.")
        return encoder

    @classmethod
    def of_settings(cls, settings: Settings) -> "Encoder":
        """With random weights. This needs neither the network nor the encoder's folder."""
        model = AutoModel.from_config(AutoConfig.for_model(**settings))  # type: ignore[no-untyped-call]
        return cls(model.float(), processor={})

    @property
    def settings(self) -> Settings:
        return dict(json.loads(self.model.config.to_json_string(use_diff=False)))

    def forward(self, images: Tensor) -> list[Tensor]:
        options: dict[str, Any] = {"output_hidden_states": True}
        if "interpolate_pos_encoding" in self._arguments:
            options["interpolate_pos_encoding"] = True
        if "noise" in self._arguments:  # by which a masked autoencoder would shuffle the patches
            patch_count = (images.shape[-1] // self.model.config.patch_size) ** 2
            options["noise"] = torch.arange(patch_count, device=images.device).expand(len(images), -1)
        _, *layers = self.model(images, **options).hidden_states  # the first is the embedding
        return [_as_maps(layers[position]) for position in self.layers or range(len(layers))]


def _processor_settings(name: str) -> Settings:
    try:
        settings, _ = ImageProcessingMixin.get_image_processor_dict(name)
    except OSError:  # a model may be saved without them
        return {}
    return settings


def _pixel_statistics(processor: Settings, channel_count: int) -> tuple[list[float], list[float]]:
    """ImageNet's, unless the processor says otherwise."""
    if processor.get("do_normalize") is False:
        return [0.0] * channel_count, [1.0] * channel_count
    mean = np.resize(processor.get("image_mean") or IMAGENET_DEFAULT_MEAN, channel_count)
    std = np.resize(processor.get("image_std") or IMAGENET_DEFAULT_STD, channel_count)
    return mean.tolist(), std.tolist()


def _load(name: str, *, pretrained: bool) -> tuple[Any, list[str]]:
    """The model, and the weights that it needs but that were not saved. Its pooler is never used."""
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if not pretrained:
        return AutoModel.from_config(config, trust_remote_code=False).float(), []  # type: ignore[no-untyped-call]
    model, loading = AutoModel.from_pretrained(
        name, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
    )
    return model, sorted(key for key in loading["missing_keys"] if "pooler" not in key)


def _as_maps(layer: Tensor) -> Tensor:
    """A transformer gives [batch, token, channel], with any class and register tokens before the patches."""
    if layer.ndim == 4:
        return layer
    side = math.isqrt(layer.shape[1])
    patches = layer[:, -(side**2) :]
    return patches.transpose(1, 2).reshape(len(layer), -1, side, side)
