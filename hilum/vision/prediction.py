"""Run a saved classifier on images."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import torch

from hilum.datasets import Dataset
from hilum.datasets.dataset import is_dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError
from hilum.files import FORMATS, undefused
from hilum.images import images_in
from hilum.reports.image_links import read_image_table
from hilum.vision.classifier import Classifier
from hilum.vision.hardware import accelerator_for
from hilum.vision.inputs import as_input, batch_size, decoded
from hilum.vision.model_files import Card, seen_before, with_calls


def predict(
    model: Path, paths: Sequence[Path], pictures: Path | None, on_progress: Callable[[float], None]
) -> pd.DataFrame:
    card = Card.read(model)
    if not paths or (table := pd.concat([_listed(path, model, card) for path in paths], ignore_index=True)).empty:
        raise InputError(
            "No image was found. Give PNG, JPEG or DICOM files, a folder of them, or a table that lists them."
        )
    if pictures and (pictures.is_file() or not pictures.parent.is_dir()):
        raise InputError(f"{pictures} cannot be the folder for the pictures. Name one inside a folder that exists.")
    accelerator, size = accelerator_for(mixed_precision=card.recipe.mixed_precision), card.recipe.size
    classifier = Classifier.load(model, card).to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    unreadable, read, found = dict[int, str](), [], []
    for positions, batch in decoded(list(table["path"]), size, batch_size(size, accelerator.device), unreadable):
        images = as_input(batch, accelerator.device)
        with torch.no_grad(), accelerator.autocast():
            found.append(classifier(images).cpu())
        read += positions
        if pictures:
            from hilum.vision.grad_cam import save_pictures

            for n, (position, image) in enumerate(zip(positions, images, strict=True)):
                row = len(read) - len(positions) + n + 1
                save_pictures(classifier, card, image, found[-1][n], Path(table["path"][position]), pictures, row)
        on_progress((positions[-1] + 1) / len(table))
    causes = [unreadable[position] for position in sorted(unreadable)]
    if not read:
        raise InputError(f"None of the {len(table):,} images can be read. {causes[0]}")
    predictions = with_calls(
        table.iloc[read], pd.DataFrame(torch.cat(found).numpy(), columns=card.labels), card.thresholds
    )
    predictions.attrs["unreadable"] = causes
    return predictions


def _listed(path: Path, model: Path, card: Card) -> pd.DataFrame:
    """The report_id and image to write, and the path to read. With no table, a file's name is its report's id."""
    if is_dataset(path):
        table = Dataset(path).load(TEST, views=card.recipe.views, imageless=False)
        if seen := seen_before(model, table):
            raise InputError(
                f"The model has learnt from {seen:,} reports of the test split of {path}, so its scores would be too "
                f"good. Train on this dataset. To predict all the same, give {path / 'images.csv'}."
            )
        return table[["report_id", "image"]].assign(path=table["image"])
    if path.suffix.lower() in FORMATS:
        table = read_image_table(path).apply(undefused)
        found = [
            own if (own := path.parent / name).exists() or not Path(name).exists() else name for name in table["image"]
        ]
        stems = table["image"].map(lambda name: Path(name).stem)
        return table.assign(
            report_id=table["report_id"].mask(table["report_id"] == "", stems), path=list(map(str, found))
        )
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name and the folder.")
    images = images_in(path) if path.is_dir() else [path]
    return pd.DataFrame([(own.stem, str(own), str(own)) for own in images], columns=["report_id", "image", "path"])
