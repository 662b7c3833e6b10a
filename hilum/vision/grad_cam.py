"""Grad-CAM (Selvaraju et al., 2017): where in an image the evidence for a label lies."""

from pathlib import Path
from typing import cast

import numpy as np
import torch
from matplotlib import colormaps
from PIL import Image, ImageDraw
from torch import Tensor
from torch.nn.functional import interpolate

from hilum.errors import InputError
from hilum.files import plain_name, replacing
from hilum.images import load_image
from hilum.vision.backbones import Member
from hilum.vision.classifier import Classifier
from hilum.vision.frozen import LinearHead
from hilum.vision.model_files import Card

_SIDE = 512


def heat_maps(classifier: Classifier, image: Tensor, labels: list[int]) -> Tensor:
    """From grey levels [1, row, column] to [label, row, column], from 0 to 1, averaged over the members."""
    with torch.no_grad():
        inputs = classifier.stem(image[None])
    heat = torch.stack([_of_member(cast(Member, member), inputs, labels) for member in classifier.members]).mean(0)
    heat = interpolate(heat[None], (_SIDE, _SIDE), mode="bicubic")[0].relu()
    return heat / heat.amax((1, 2), keepdim=True).clamp(min=1e-12)


def _of_member(member: Member, inputs: Tensor, labels: list[int]) -> Tensor:
    with torch.no_grad():
        maps = member.maps(inputs).clone()
    if maps.ndim != 4 or maps.shape[2] != maps.shape[3]:
        raise InputError("Grad-CAM needs a convolutional backbone, or the quick recipe. Predict without it.")
    logits = member.logits(maps.requires_grad_())[0]
    gradients = torch.cat([torch.autograd.grad(logits[label], maps, retain_graph=True)[0] for label in labels])
    # A linear head weighs each place in its own way, which the usual mean over places would hide.
    weights = gradients if isinstance(member, LinearHead) else gradients.mean((2, 3), keepdim=True)
    return (weights * maps.detach()).sum(1)


def save_pictures(
    classifier: Classifier, card: Card, image: Tensor, probabilities: Tensor, path: Path, folder: Path, row: int
) -> None:
    """A picture for each label that is called or, if none is, for the one that came nearest."""
    margins = probabilities - torch.tensor(card.thresholds)
    labels = (margins >= 0).nonzero().flatten().tolist() or [int(margins.argmax())]
    grey = load_image(path, _SIDE)[..., None]
    folder.mkdir(exist_ok=True)
    for label, heat in zip(labels, heat_maps(classifier, image, labels).cpu().numpy(), strict=True):
        cover = 0.55 * heat[..., None]
        picture = Image.fromarray(np.uint8(255 * ((1 - cover) * grey + cover * colormaps["inferno"](heat)[..., :3])))
        caption = f"{card.labels[label]} {probabilities[label]:.2f}, threshold {card.thresholds[label]:.2f}"
        ImageDraw.Draw(picture).text((8, 6), caption, "white", font_size=16, stroke_width=2, stroke_fill="black")
        with replacing(folder / f"{row:05}_{path.stem[:80]}_{plain_name(card.labels[label])}.png") as draft:
            picture.save(draft)
