"""Which images to predict: those of files, folders, tables or a dataset's test split."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hilum.datasets import Dataset
from hilum.datasets.dataset import is_dataset
from hilum.datasets.splits import TEST
from hilum.errors import InputError
from hilum.files import FORMATS, undefused
from hilum.images import images_in
from hilum.reports.image_links import read_image_table
from hilum.vision.model_files import ModelCard, count_seen_reports


def list_images(paths: Sequence[Path], model: Path, card: ModelCard) -> pd.DataFrame:
    """A row an image: the `report_id` and `image` to write, and the `path` to read."""
    tables = [_images_at(path, model, card) for path in paths]
    if all(table.empty for table in tables):
        raise InputError(
            "No image was found. Give PNG, JPEG or DICOM files, a folder of them, or a table that lists them."
        )
    return pd.concat(tables, ignore_index=True)


def _images_at(path: Path, model: Path, card: ModelCard) -> pd.DataFrame:
    if is_dataset(path):
        return _images_of_test_split(path, model, card)
    if path.suffix.lower() in FORMATS:
        return _images_of_table(path)
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name and the folder.")
    images = images_in(path) if path.is_dir() else [path]
    rows = [(image.stem, str(image), str(image)) for image in images]
    return pd.DataFrame(rows, columns=["report_id", "image", "path"])


def _images_of_test_split(dataset: Path, model: Path, card: ModelCard) -> pd.DataFrame:
    table = Dataset(dataset).load(TEST, views=card.recipe.views, imageless=False)
    seen_count = count_seen_reports(model, table)
    if seen_count:
        raise InputError(
            f"The model has learnt from {seen_count:,} reports of the test split of {dataset}, so its scores would be "
            f"too good. Train on this dataset. To predict all the same, give {dataset / 'images.csv'}."
        )
    return table[["report_id", "image"]].assign(path=table["image"])


def _images_of_table(path: Path) -> pd.DataFrame:
    """Where the table gives no report id, the image's file name is the id."""
    table = read_image_table(path).apply(undefused)
    file_stems = table["image"].map(lambda name: Path(name).stem)
    report_ids = table["report_id"].mask(table["report_id"] == "", file_stems)
    image_paths = [_locate(name, path.parent) for name in table["image"]]
    return table.assign(report_id=report_ids, path=image_paths)


def _locate(name: str, table_folder: Path) -> str:
    """A path starts at the table's folder, unless the image is found only from the working directory."""
    from_table_folder = table_folder / name
    if not from_table_folder.exists() and Path(name).exists():
        return name
    return str(from_table_folder)
