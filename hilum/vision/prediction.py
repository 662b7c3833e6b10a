"""Run a saved classifier on images."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor

from hilum.errors import InputError
from hilum.progress import Progress
from hilum.vision.classifier import Classifier
from hilum.vision.hardware import accelerator_for
from hilum.vision.image_batches import ImageBatches, as_input
from hilum.vision.image_lists import list_images
from hilum.vision.model_files import ModelCard


@dataclass(slots=True)
class _Results:
    positions: list[int] = field(default_factory=list)  # of the images that were read
    probabilities: list[Tensor] = field(default_factory=list)  # [image, label] for each batch
    causes: list[str] = field(default_factory=list)  # of the images that were not read


def predict_images(
    model: Path, paths: Sequence[Path], *, grad_cam_folder: Path | None, on_progress: Progress
) -> pd.DataFrame:
    """The work of `hilum.predict`, which documents it."""
    card = ModelCard.read(model)
    table = list_images(paths, model, card)
    if grad_cam_folder and (grad_cam_folder.is_file() or not grad_cam_folder.parent.is_dir()):
        raise InputError(
            f"{grad_cam_folder} cannot be the folder for the pictures. Name one inside a folder that exists."
        )

    results = _run_classifier(model, card, list(table["path"]), grad_cam_folder, on_progress)
    if not results.positions:
        raise InputError(f"None of the {len(table):,} images can be read. {results.causes[0]}")
    probabilities = pd.DataFrame(torch.cat(results.probabilities).numpy(), columns=card.labels)
    predictions = card.predictions(table.iloc[results.positions], probabilities)
    predictions.attrs["unlearnt"] = card.unlearnt
    predictions.attrs["unreadable"] = results.causes
    return predictions


def _run_classifier(
    model: Path, card: ModelCard, image_paths: list[str], grad_cam_folder: Path | None, on_progress: Progress
) -> _Results:
    accelerator = accelerator_for(mixed_precision=card.recipe.mixed_precision)
    classifier = Classifier.load(model, card)
    classifier.to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    results = _Results()
    batches = ImageBatches(image_paths, card.recipe.size, accelerator.device)
    for positions, image_bytes in batches:
        images = as_input(image_bytes, accelerator.device)
        with torch.no_grad(), accelerator.autocast():
            probabilities = classifier(images).cpu()
        if grad_cam_folder:
            from hilum.vision.grad_cam import save_pictures  # which imports matplotlib

            for index, position in enumerate(positions):
                path = Path(image_paths[position])
                row = len(results.positions) + index + 1
                save_pictures(
                    classifier, card, images[index], probabilities[index], path=path, folder=grad_cam_folder, row=row
                )
        results.positions.extend(positions)
        results.probabilities.append(probabilities)
        on_progress((positions[-1] + 1) / len(image_paths))
    results.causes = [cause for _, cause in sorted(batches.unreadable.items())]
    return results
