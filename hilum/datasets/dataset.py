"""Read an exported dataset. docs/datasets.md describes its files."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hilum.datasets.splits import SPLITS
from hilum.errors import InputError, some
from hilum.files import explaining_read_errors, read_bytes, undefused
from hilum.files.digests import digest
from hilum.images import is_frontal

FORMAT = 1
MANIFEST, SENTENCES = "manifest.json", "sentences.parquet"
KEYS = ["report_id", "subject_id", "split", "fold"]
_UNCERTAIN = {"mask": np.nan, "positive": 1.0, "negative": 0.0, "half": 0.5, "keep": -1.0}
_UNMENTIONED = {"negative": 0.0, "mask": np.nan}


def is_dataset(path: Path) -> bool:
    return (path / MANIFEST).is_file() and (path / "labels.parquet").is_file()


class Dataset:
    """Tables are read from the CSV files, which is where a user would mend a path."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not is_dataset(self.path):
            raise InputError(f"{path} is not a dataset. Give a folder that `hilum export` wrote.")
        with explaining_read_errors(self.path / MANIFEST):
            self.manifest: dict[str, Any] = json.loads((self.path / MANIFEST).read_bytes())
            if (version := self.manifest["format"]) != FORMAT:
                raise InputError(f"{path} is a dataset of format {version}; this hilum reads {FORMAT}. Upgrade hilum.")
            self.columns: list[str] = [label["column"] for label in self.manifest["labels"]]

    @cached_property
    def digest(self) -> str:
        return digest(*(read_bytes(self.path / name) for name in (MANIFEST, "labels.csv")))

    def table(self, name: str, numbers: list[str] | None = None) -> pd.DataFrame:
        """Every column is text, but for `numbers`, which are small whole ones."""
        path = self.path / f"{name}.csv"
        with explaining_read_errors(path):
            header = pd.read_csv(path, nrows=0).columns
            names = list(undefused(header.to_series()))
            types = {own: "float32" if own in (numbers or ()) else "str" for own in names}
            empty = {own: [""] for own in numbers or ()}
            table = pd.read_csv(path, header=0, names=names, dtype=types, keep_default_na=False, na_values=empty)
            text = {own: undefused(table[own]) for own in names if own not in empty}
            return table.astype(dict.fromkeys(empty, "Int8")).assign(**text)

    @cached_property
    def labels(self) -> pd.DataFrame:
        return self.table("labels", ["fold", *self.columns])

    @cached_property
    def details(self) -> pd.DataFrame:
        return self.table("details")

    @cached_property
    def images(self) -> pd.DataFrame:
        images, folder = self.table("images"), str(self.path.resolve())
        whole = [os.path.join(folder, image) for image in images["image"].tolist()]  # noqa: PTH118 (far quicker)
        return images.assign(image=pd.Series(whole, dtype=str))

    def sentences(self) -> pd.DataFrame:
        if not (self.path / SENTENCES).exists():
            raise InputError(f"{self.path} holds no report text. Export it again, --with-text.")
        with explaining_read_errors(self.path / SENTENCES):
            return pd.read_parquet(self.path / SENTENCES)

    def load(
        self,
        split: str | None = None,
        *,
        views: str = "frontal",
        unmentioned: str = "negative",
        uncertain: str = "mask",
        flagged: bool = False,
        imageless: bool | None = None,
    ) -> pd.DataFrame:
        for given, choices in [
            (split or SPLITS[0], SPLITS),
            (views, ("frontal", "lateral", "all")),
            (unmentioned, _UNMENTIONED),
            (uncertain, _UNCERTAIN),
        ]:
            if given not in choices:
                raise InputError(f"'{given}' is not one of the choices here: {some(choices)}.")
        cells = self.labels[self.columns].astype("float32")
        cells = cells.fillna(_UNMENTIONED[unmentioned]).replace(-1.0, _UNCERTAIN[uncertain])
        details = self.details.replace("", None).astype({"age": float})
        table = self.labels[KEYS].join(cells).merge(details, how="left", on="report_id", suffixes=("", "_detail"))
        table = table[table["flag"].isna() | flagged]
        images = self.images
        if views != "all":
            images = images[images["view"].map(is_frontal).astype(bool) == (views == "frontal")]
        keeps_all = self.images.empty if imageless is None else imageless
        table = table.merge(images, how="left" if keeps_all else "inner", on="report_id")
        first = [*KEYS, "image", "view"]
        table = table[[*first, *table.columns.drop([*first, *self.columns]), *self.columns]]
        table = (table[table["split"] == split] if split else table).reset_index(drop=True)
        table.attrs["labels"] = self.columns
        return table


def load_dataset(path: str | Path, split: str | None = None, **options: Any) -> pd.DataFrame:
    """A row for each image, with its report's labels as 1, 0 or NaN (masked); `attrs["labels"]` names them.

    By default: `views="frontal"` (or "lateral", "all"); `unmentioned="negative"` (or "mask"); `uncertain="mask"`
    (or "positive", "negative", "half", "keep"); `flagged=False`; and `imageless=False`, unless no report has an image.
    """
    return Dataset(path).load(split, **options)
