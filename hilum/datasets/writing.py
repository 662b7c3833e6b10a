"""Write a dataset's folder, whole or not at all. The same contents give the same bytes."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hilum.datasets.dataset import FORMAT, MANIFEST, NUMERIC_LABELS, SENTENCES, is_dataset
from hilum.datasets.datasheet import Audited, datasheet
from hilum.datasets.layouts import chexpert_layout, mimic_layout
from hilum.datasets.splits import SPLITS
from hilum.errors import InputError
from hilum.files import write_table
from hilum.files.atomic_writes import replacing_without_trace
from hilum.images.copying import copy_without_identifiers

_IMAGES_PER_FOLDER = 1000
_NOT_HIDDEN = "[!.]*"

_README_SPLIT = """\
  - split: {split}
    path: splits/{split}.parquet
"""
_README = """---
configs:
- config_name: default
  data_files:
{splits}---
# A chest X-ray dataset, exported by hilum

Open `datasheet.html` first. `manifest.json` says how the labels were made. In `labels.csv` a cell is 1 (present),
0 (denied), -1 (uncertain) or empty (not mentioned). Leave out the reports that have a `flag` in `details.csv`.

Load the folder with `hilum.load_dataset(FOLDER)` or `datasets.load_dataset(FOLDER)`. It is patient data.
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    """What a dataset is written from. docs/datasets.md describes the tables."""

    manifest: dict[str, Any]
    labels: pd.DataFrame
    details: pd.DataFrame  # row for row with the labels
    images: pd.DataFrame
    evidence: pd.DataFrame
    reviewed: pd.DataFrame
    answers: pd.DataFrame
    image_reference: pd.DataFrame
    audits: list[Audited]
    sentences: pa.Table | None


def check_target(path: Path, *, overwrite: bool) -> None:
    """Refuse a path unless it is new, an empty folder or, with `overwrite`, a dataset that holds nothing else."""
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it, or choose another for {path.name}.")
    if is_dataset(path):
        if not overwrite:
            raise InputError(f"{path} is already a dataset. Choose another name, or replace it with --overwrite.")
        unlisted = _unlisted_files(path)
        if unlisted:
            raise InputError(f"{path} also holds {unlisted[0]}, which hilum did not write. Move that out first.")
    elif path.exists() and (path.is_file() or any(path.iterdir())):
        raise InputError(f"{path} already exists and is not a dataset. Choose a new name.")


def write_dataset(contents: Contents, path: Path, *, copy_images: bool) -> None:
    """Write a draft beside the path, and move it into place once it is whole."""
    with replacing_without_trace(path) as draft:
        draft.mkdir()
        if copy_images:
            contents = replace(contents, images=_copy_images(contents.images, draft))
        usable_labels = contents.labels[(contents.details["flag"] == "").to_numpy()]
        _write_tables(contents, usable_labels, draft)
        splits = _write_splits(contents, usable_labels, draft / "splits")
        if contents.sentences is not None:
            pq.write_table(contents.sentences, draft / SENTENCES, compression="zstd")

        split_entries = "".join(_README_SPLIT.format(split=split) for split in splits)
        readme = _README.format(splits=split_entries)
        if _numeric_columns(contents):
            readme += f"\nThese labels hold any number instead: {', '.join(_numeric_columns(contents))}.\n"
        _write_text(readme, draft / "README.md")
        html = datasheet(
            contents.manifest, contents.labels, contents.details, contents.images, contents.reviewed, contents.audits
        )
        _write_text(html, draft / "datasheet.html")
        _write_manifest(contents.manifest, draft)


def _unlisted_files(dataset: Path) -> list[str]:
    """The names in a dataset's folder that its manifest does not list."""
    manifest = json.loads((dataset / MANIFEST).read_bytes())
    listed = {Path(name).parts[0] for name in manifest.get("files", ())}
    found = {entry.name for entry in dataset.glob(_NOT_HIDDEN)}
    return sorted(found - listed - {MANIFEST})


def _copy_images(images: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Copy the images into the dataset under numbers, and give their table with the new paths."""
    copies = []
    for number, image in enumerate(images["image"]):
        original = Path(image)
        if not original.is_file():
            raise InputError(f"The image {image} no longer exists. Link the images again with `hilum add --images`.")
        target = folder / f"images/{number // _IMAGES_PER_FOLDER:03}/{number:06}"
        target.parent.mkdir(parents=True, exist_ok=True)
        copies.append(copy_without_identifiers(original, target).relative_to(folder).as_posix())
    return images.assign(image=pd.Series(copies, index=images.index, dtype=str))


def _write_tables(contents: Contents, usable_labels: pd.DataFrame, folder: Path) -> None:
    tables = {
        "labels.csv": contents.labels,
        "details.csv": contents.details,
        "images.csv": contents.images,
        "evidence.csv": contents.evidence,
        "reviewed.csv": contents.reviewed,
        "answers.csv": contents.answers,
        "image_reference.csv": contents.image_reference,
        "labels.parquet": contents.labels,
    }
    # Code that reads these layouts would take a number for 1, 0 or -1.
    cells = usable_labels.drop(columns=_numeric_columns(contents))
    tables |= chexpert_layout(cells, contents.details, contents.images)
    tables |= mimic_layout(cells, contents.images)
    for name, table in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_table(table, folder / name)


def _numeric_columns(contents: Contents) -> list[str]:
    return [label["column"] for label in contents.manifest.get(NUMERIC_LABELS, ())]


def _write_splits(contents: Contents, usable_labels: pd.DataFrame, folder: Path) -> list[str]:
    """Write the files for Hugging Face `datasets`, and give the splits that have one.

    A split's file has a row for each image, and one for each report that has no image.
    """
    folder.mkdir()
    details = contents.details[["report_id", "age", "sex"]].replace("", None).astype({"age": float, "sex": str})
    rows = usable_labels.merge(contents.images, how="left").merge(details, how="left")
    for split, split_rows in rows.groupby("split"):
        split_rows.to_parquet(folder / f"{split}.parquet", index=False)
    return [split for split in SPLITS if (folder / f"{split}.parquet").exists()]


def _write_manifest(manifest: dict[str, Any], folder: Path) -> None:
    """Write this last, because it lists the other files."""
    files = sorted(entry.name for entry in folder.iterdir())
    whole = {"format": FORMAT, **manifest, "files": files}
    _write_text(json.dumps(whole, indent=2) + "\n", folder / MANIFEST)


def _write_text(text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
