"""Grad-CAM (Selvaraju et al., 2017): where in an image the evidence for a label lies."""

from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
import torch
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from torch import Tensor
from torch.nn.functional import interpolate

from hilum.errors import InputError
from hilum.files import plain_name, replacing
from hilum.files.permissions import make_folder
from hilum.images import Pixels, load_image
from hilum.vision.classifier import Classifier
from hilum.vision.frozen import LinearHead
from hilum.vision.members import Member
from hilum.vision.model_files import ModelCard

_PICTURE_SIDE = 512  # pixels
_MIN_PEAK = 1e-12  # so that a map with no heat is not divided by zero
_MAX_OPACITY = 0.55
_CAPTION_POSITION = (8, 6)
_MAX_STEM_CHARACTERS = 80


def heat_maps(classifier: Classifier, image: Tensor, labels: list[int]) -> Tensor:
    """From grey levels [1, row, column] to [label, row, column], from 0 to 1, averaged over the members."""
    with torch.no_grad():
        inputs = classifier.stem(image[None])
    heat_by_member = [_member_heat(cast(Member, member), inputs, labels) for member in classifier.members]
    coarse_heat = torch.stack(heat_by_member).mean(0)
    heat = interpolate(coarse_heat[None], (_PICTURE_SIDE, _PICTURE_SIDE), mode="bicubic")[0].relu()
    peaks = heat.amax((1, 2), keepdim=True)
    return heat / peaks.clamp(min=_MIN_PEAK)


def _member_heat(member: Member, inputs: Tensor, labels: list[int]) -> Tensor:
    with torch.no_grad():
        maps = member.feature_maps(inputs).clone()
    is_square_grid = maps.ndim == 4 and maps.shape[2] == maps.shape[3]  # [batch, channel, row, column]
    if not is_square_grid:
        raise InputError("Grad-CAM needs a convolutional backbone, or the quick recipe. Predict without it.")
    maps.requires_grad_()
    logits = member.logits(maps)[0]
    gradients = torch.cat([torch.autograd.grad(logits[label], maps, retain_graph=True)[0] for label in labels])
    # A linear head weighs each place differently, which the usual mean over places would hide.
    weights = gradients if isinstance(member, LinearHead) else gradients.mean((2, 3), keepdim=True)
    return (weights * maps.detach()).sum(1)


def save_pictures(
    classifier: Classifier, card: ModelCard, image: Tensor, probabilities: Tensor, *, path: Path, folder: Path, row: int
) -> None:
    """Draw a picture for each label that is called or, if none is, for the one that came nearest.

    Args:
        image: The grey levels [1, row, column] that the classifier was given.
        probabilities: What it gave for them.
        path: The image's file.
        folder: Where the pictures go.
        row: The image's row among the predictions, from 1, which starts each picture's name.
    """
    labels = _labels_to_draw(probabilities, card)
    grey = load_image(path, _PICTURE_SIDE)
    make_folder(folder)
    heat_by_label = heat_maps(classifier, image, labels).cpu().numpy()
    for label, heat in zip(labels, heat_by_label, strict=True):
        label_name = card.labels[label]
        caption = f"{label_name} {probabilities[label]:.2f}, threshold {card.thresholds[label]:.2f}"
        picture = _draw(grey, heat, caption)
        file_name = f"{row:05}_{path.stem[:_MAX_STEM_CHARACTERS]}_{plain_name(label_name)}.png"
        with replacing(folder / file_name) as draft:
            picture.save(draft)


def _labels_to_draw(probabilities: Tensor, card: ModelCard) -> list[int]:
    row = pd.DataFrame(probabilities.numpy()[None], columns=card.labels)
    called: list[int] = np.flatnonzero(card.calls(row)).tolist()
    margins = row - card.thresholds
    margins[card.unlearnt] = -np.inf
    return called or [int(margins.to_numpy().argmax())]


def _draw(grey: Pixels, heat: NDArray[np.float32], caption: str) -> Image.Image:
    opacity = _MAX_OPACITY * heat[..., None]
    colours = colormaps["inferno"](heat)[..., :3]  # without alpha
    blended = (1 - opacity) * grey[..., None] + opacity * colours
    picture = Image.fromarray((255 * blended).astype(np.uint8))
    ImageDraw.Draw(picture).text(_CAPTION_POSITION, caption, "white", font_size=16, stroke_width=2, stroke_fill="black")
    return picture
