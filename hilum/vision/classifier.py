"""A classifier is the mean of its members, which may share a frozen stem."""

import math
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hilum.errors import InputError, reason_of
from hilum.vision.backbones import Member, Plain
from hilum.vision.frozen import GridFeatures, LinearHead
from hilum.vision.model_files import WEIGHTS, Card
from hilum.vision.pyramid import Pyramid
from hilum.vision.recipe import Recipe


def make_stem(recipe: Recipe, *, pretrained: bool) -> nn.Module:
    is_frozen = recipe.network == "frozen"
    return (GridFeatures(recipe.backbone, recipe.size, pretrained=pretrained) if is_frozen else nn.Identity()).eval()


def make_member(recipe: Recipe, stem: nn.Module, labels: int, *, pretrained: bool) -> Member:
    if isinstance(stem, GridFeatures):
        return LinearHead(math.prod(stem.shape), labels)
    if recipe.network == "pyramid":
        return Pyramid(recipe.backbone.split("+"), recipe.size, labels, pretrained=pretrained)
    return Plain(recipe.backbone, recipe.size, labels, pretrained=pretrained)


class Classifier(nn.Module):
    def __init__(self, stem: nn.Module, members: Iterable[Member]) -> None:
        super().__init__()
        self.stem, self.members = stem, nn.ModuleList(members)

    def forward(self, images: Tensor) -> Tensor:
        """From grey levels [batch, 1, row, column] to probabilities [batch, label]."""
        inputs = self.stem(images)
        return torch.stack([member(inputs).float().sigmoid() for member in self.members]).mean(0)

    def save(self, path: Path, card: Card) -> None:
        save_file({name: own.contiguous() for name, own in self.state_dict().items()}, path, {"hilum": card.as_json()})

    @classmethod
    def load(cls, folder: Path, card: Card) -> "Classifier":
        stem = make_stem(card.recipe, pretrained=False)
        members = (make_member(card.recipe, stem, len(card.labels), pretrained=False) for _ in range(card.members))
        classifier = cls(stem, members)
        try:
            classifier.load_state_dict(load_file(folder / WEIGHTS))
        except (SafetensorError, OSError, RuntimeError) as error:
            raise InputError(
                f"{folder / WEIGHTS} is missing or damaged ({reason_of(error)}). Copy the model again."
            ) from error
        return classifier.eval()
