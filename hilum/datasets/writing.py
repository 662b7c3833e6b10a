"""Write a dataset's folder, whole or not at all. The same contents give the same bytes."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hilum.datasets.dataset import FORMAT, MANIFEST, SENTENCES, is_dataset
from hilum.datasets.datasheet import Audited, datasheet
from hilum.datasets.layouts import chexpert_layout, mimic_layout
from hilum.datasets.splits import SPLITS
from hilum.errors import InputError
from hilum.files import replacing, write_table
from hilum.files.writing import sweep_drafts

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
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Make it, or choose another for {path.name}.")
    if is_dataset(path):
        if not overwrite:
            raise InputError(f"{path} is already a dataset. Choose another name, or replace it with --overwrite.")
        listed = {Path(name).parts[0] for name in json.loads((path / MANIFEST).read_bytes()).get("files", ())}
        if others := sorted({own.name for own in path.glob("[!.]*")} - {*listed, MANIFEST}):
            raise InputError(f"{path} also holds {others[0]}, which hilum did not write. Move that out first.")
    elif path.exists() and (path.is_file() or any(path.iterdir())):
        raise InputError(f"{path} is there already, and is no dataset. Choose a new name.")


def write_dataset(contents: Contents, path: Path, *, copy_images: bool) -> None:
    sweep_drafts(path)
    with replacing(path) as draft:
        draft.mkdir()
        if copy_images:
            contents = replace(contents, images=_copied(contents.images, draft))
        names = ("labels", "details", "images", "evidence", "reviewed", "answers", "image_reference")
        tables = {f"{name}.csv": getattr(contents, name) for name in names} | {"labels.parquet": contents.labels}
        usable = contents.labels[(contents.details["flag"] == "").to_numpy()]
        tables |= chexpert_layout(usable, contents.details, contents.images) | mimic_layout(usable, contents.images)
        for name, table in tables.items():
            (draft / name).parent.mkdir(exist_ok=True)
            write_table(table, draft / name)
        splits = _write_splits(usable, contents, draft / "splits")
        if contents.sentences is not None:
            pq.write_table(contents.sentences, draft / SENTENCES, compression="zstd")
        texts = {
            "README.md": _README.format(
                splits="".join(f"  - split: {s}\n    path: splits/{s}.parquet\n" for s in splits)
            ),
            "datasheet.html": datasheet(
                contents.manifest, contents.labels, contents.details, contents.reviewed, contents.audits
            ),
        }
        files = sorted({*texts, *(own.name for own in draft.iterdir())})
        texts[MANIFEST] = json.dumps({"format": FORMAT, **contents.manifest, "files": files}, indent=2) + "\n"
        for name, text in texts.items():
            (draft / name).write_text(text, encoding="utf-8", newline="\n")


def _write_splits(labels: pd.DataFrame, contents: Contents, folder: Path) -> list[str]:
    """For Hugging Face `datasets`: a file a split, with a row for each image, or for a report that has none."""
    folder.mkdir()
    details = contents.details[["report_id", "age", "sex"]].replace("", None).astype({"age": float, "sex": str})
    rows = labels.merge(contents.images, how="left").merge(details, how="left")
    for split, own in rows.groupby("split"):
        own.to_parquet(folder / f"{split}.parquet", index=False)
    return [split for split in SPLITS if (folder / f"{split}.parquet").exists()]


def _copied(images: pd.DataFrame, folder: Path) -> pd.DataFrame:
    names = [f"images/{n // 1000:03}/{n:06}{Path(image).suffix[:6]}" for n, image in enumerate(images["image"])]
    for image, name in zip(images["image"], names, strict=True):
        if not Path(image).is_file():
            raise InputError(f"The image {image} is gone. Link the images again with `hilum add --images`.")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(image, folder / name)
    return images.assign(image=pd.Series(names, images.index, str))
