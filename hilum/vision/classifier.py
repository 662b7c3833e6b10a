"""A classifier is the mean of its members, which may share a frozen stem."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hilum.errors import InputError, reason_of
from hilum.vision.frozen import GridFeatures, LinearHead
from hilum.vision.members import Member, PlainNetwork
from hilum.vision.model_files import WEIGHTS, ModelCard
from hilum.vision.pyramid import Pyramid
from hilum.vision.recipe import Recipe


def make_stem(recipe: Recipe, *, pretrained: bool, encoder_settings: dict[str, Any] | None = None) -> nn.Module:
    """The part that all members share and that is never trained: a frozen backbone, or nothing."""
    if recipe.network == "frozen":
        return GridFeatures(recipe, pretrained=pretrained, encoder_settings=encoder_settings or {}).eval()
    return nn.Identity().eval()


def make_member(recipe: Recipe, stem: nn.Module, label_count: int, *, pretrained: bool) -> Member:
    if isinstance(stem, GridFeatures):
        return LinearHead(math.prod(stem.shape), label_count)
    if recipe.network == "pyramid":
        return Pyramid(recipe.backbone.split("+"), recipe.size, label_count, pretrained=pretrained)
    return PlainNetwork(recipe.backbone, recipe.size, label_count, pretrained=pretrained)


class Classifier(nn.Module):
    def __init__(self, stem: nn.Module, members: Iterable[Member]) -> None:
        super().__init__()
        self.stem = stem
        self.members = nn.ModuleList(members)

    @property
    def encoder_settings(self) -> dict[str, Any]:
        return self.stem.encoder_settings if isinstance(self.stem, GridFeatures) else {}

    def forward(self, images: Tensor) -> Tensor:
        """From grey levels [batch, 1, row, column] to probabilities [batch, label]."""
        inputs = self.stem(images)
        probabilities = [member(inputs).float().sigmoid() for member in self.members]
        return torch.stack(probabilities).mean(0)

    def save(self, path: Path, card: ModelCard) -> None:
        weights = {name: tensor.contiguous() for name, tensor in self.state_dict().items()}
        save_file(weights, path, metadata={"hilum": card.as_json()})

    @classmethod
    def load(cls, folder: Path, card: ModelCard) -> "Classifier":
        stem = make_stem(card.recipe, pretrained=False, encoder_settings=card.encoder)
        members = [make_member(card.recipe, stem, len(card.labels), pretrained=False) for _ in range(card.members)]
        classifier = cls(stem, members)
        try:
            classifier.load_state_dict(load_file(folder / WEIGHTS))
        except (SafetensorError, OSError, RuntimeError) as error:
            raise InputError(
                f"{folder / WEIGHTS} is missing or damaged ({reason_of(error)}). Copy the model again."
            ) from error
        return classifier.eval()
