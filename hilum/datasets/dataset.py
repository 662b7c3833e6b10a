"""Read an exported dataset. docs/datasets.md describes its files."""

import json
import logging
import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hilum.datasets.splits import SPLITS
from hilum.datasets.view_choice import VIEW_CHOICES, doubtful_frontal_warning, has_view, is_doubtful_frontal
from hilum.errors import InputError
from hilum.evaluation.metrics import UNCERTAIN
from hilum.files import explaining_read_errors, read_bytes, undefused
from hilum.files.digests import digest
from hilum.images import ViewKind

FORMAT = 1
MANIFEST = "manifest.json"
NUMERIC_LABELS = "numeric_labels"  # a key of the manifest, if the dataset has any
SENTENCES = "sentences.parquet"
KEYS = ["report_id", "subject_id", "split", "fold"]
EMPTY_CELL = 9  # stands for an empty cell where cells are compared, because a missing value equals nothing

_UNCERTAIN_VALUES = {"mask": np.nan, "positive": 1.0, "negative": 0.0, "half": 0.5, "keep": -1.0}
_UNMENTIONED_VALUES = {"negative": 0.0, "mask": np.nan}


def load_dataset(
    path: str | Path,
    split: str | None = None,
    *,
    views: str = "frontal",
    unmentioned: str = "negative",
    uncertain: str = "mask",
    flagged: bool = False,
    imageless: bool | None = None,
) -> pd.DataFrame:
    """Load an exported dataset as one table for training.

    Args:
        path: The folder that `hilum export` wrote.
        split: "train", "validation" or "test". By default, all three.
        views: Which images to keep: "frontal", "frontal_or_unknown", "lateral", "oblique", "axial", "decubitus" or
            "all". "frontal" keeps an image of unknown view only if no other of its report may be the frontal one,
            and logs the number that it leaves out.
        unmentioned: What an empty cell becomes: "negative" (0) or "mask" (NaN).
        uncertain: What an uncertain cell becomes: "mask" (NaN), "positive" (1), "negative" (0), "half" (0.5)
            or "keep" (-1).
        flagged: Keep the reports that have a `flag`, such as empty ones.
        imageless: Keep the reports that have no image of these views. By default they are left out, unless the
            dataset has no images at all.

    Returns:
        A row for each image: `report_id`, `subject_id`, `split`, `fold`, `image` (a full path), `view`, the report's
        details, and a column for each label. `attrs["labels"]` names the label columns. `attrs["numeric_labels"]`
        names those of numeric labels, which come last and hold their numbers, or NaN, whatever the options.

    Example::

        train = hilum.load_dataset("dataset", "train", uncertain="positive")
        paths = train["image"]
        targets = train[train.attrs["labels"]]
    """
    return Dataset(path).load(
        split, views=views, unmentioned=unmentioned, uncertain=uncertain, flagged=flagged, imageless=imageless
    )


def is_dataset(path: Path) -> bool:
    return (path / MANIFEST).is_file() and (path / "labels.parquet").is_file()


class Dataset:
    """The folder of an exported dataset. Tables are read from the CSV files, where a user would correct a path.

    Attributes:
        manifest: The contents of manifest.json.
        columns: The names of the label columns whose cells are 1, 0 or -1.
        numeric_columns: The names of the others.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not is_dataset(self.path):
            raise InputError(f"{path} is not a dataset. Give a folder that `hilum export` wrote.")
        with explaining_read_errors(self.path / MANIFEST):
            self.manifest: dict[str, Any] = json.loads((self.path / MANIFEST).read_bytes())
            version = self.manifest["format"]
            if version != FORMAT:
                raise InputError(
                    f"{path} is a dataset of format {version}, but this version of hilum reads format {FORMAT}. "
                    "Upgrade hilum."
                )
            self.columns: list[str] = [label["column"] for label in self.manifest["labels"]]
            self.numeric_columns: list[str] = [label["column"] for label in self.manifest.get(NUMERIC_LABELS, ())]

    @property
    def label_entries(self) -> list[dict[str, str]]:
        """What the manifest says of each label, of either kind."""
        return [*self.manifest["labels"], *self.manifest.get(NUMERIC_LABELS, ())]

    @cached_property
    def digest(self) -> str:
        """A hash of the manifest and the labels."""
        return digest(read_bytes(self.path / MANIFEST), read_bytes(self.path / "labels.csv"))

    def table(self, name: str, numbers: Collection[str] = (), decimals: Collection[str] = ()) -> pd.DataFrame:
        """Read NAME.csv. The columns in `numbers` hold small whole numbers, `decimals` any, and all others text."""
        number_types = dict.fromkeys(numbers, "Int8") | dict.fromkeys(decimals, "Float64")
        path = self.path / f"{name}.csv"
        with explaining_read_errors(path):
            header = pd.read_csv(path, nrows=0).columns
            columns = list(undefused(header.to_series()))
            table = pd.read_csv(
                path,
                header=0,
                names=columns,
                dtype={column: "float64" if column in number_types else "str" for column in columns},
                keep_default_na=False,
                na_values={column: [""] for column in number_types},
            )
            text = {column: undefused(table[column]) for column in columns if column not in number_types}
            return table.astype(number_types).assign(**text)

    @cached_property
    def labels(self) -> pd.DataFrame:
        return self.table("labels", ["fold", *self.columns], self.numeric_columns)

    @cached_property
    def details(self) -> pd.DataFrame:
        return self.table("details")

    @cached_property
    def images(self) -> pd.DataFrame:
        """The table of images, with full paths."""
        images = self.table("images")
        folder = str(self.path.resolve())
        paths = [os.path.join(folder, image) for image in images["image"].tolist()]  # noqa: PTH118 (far quicker)
        return images.assign(image=pd.Series(paths, dtype=str))

    def sentences(self) -> pd.DataFrame:
        """The reports' sentences, which only an export with text has."""
        path = self.path / SENTENCES
        if not path.exists():
            raise InputError(f"{self.path} holds no report text. Export it again with --with-text.")
        with explaining_read_errors(path):
            return pd.read_parquet(path)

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
        """`load_dataset`, for a dataset that is already open."""
        if split:
            _check_choice("split", split, SPLITS)
        _check_choice("views", views, VIEW_CHOICES)
        _check_choice("unmentioned", unmentioned, _UNMENTIONED_VALUES)
        _check_choice("uncertain", uncertain, _UNCERTAIN_VALUES)

        table = self._reports(unmentioned, uncertain)
        if not flagged:
            table = table[table["flag"].isna()]
        if imageless is None:
            imageless = self.images.empty
        if split:
            table = table[table["split"] == split]
        if views == ViewKind.FRONTAL:
            _warn_of_doubtful_frontals(self.images[self.images["report_id"].isin(table["report_id"])])
        images = self.images[has_view(self.images, views)]
        table = table.merge(images, how="left" if imageless else "inner", on="report_id")

        first_columns = [*KEYS, "image", "view"]
        label_columns = [*self.columns, *self.numeric_columns]
        detail_columns = table.columns.drop([*first_columns, *label_columns])
        table = table[[*first_columns, *detail_columns, *label_columns]].reset_index(drop=True)
        table.attrs["labels"] = self.columns
        table.attrs["numeric_labels"] = self.numeric_columns
        return table

    def _reports(self, unmentioned: str, uncertain: str) -> pd.DataFrame:
        """A row for each report, with its cells as training targets, and its details."""
        cells = self.labels[self.columns].astype("float32")
        cells = cells.fillna(_UNMENTIONED_VALUES[unmentioned])
        cells = cells.replace(UNCERTAIN, _UNCERTAIN_VALUES[uncertain])
        details = self.details.replace("", None).astype({"age": float})
        reports = self.labels[KEYS].join(cells).join(self.labels[self.numeric_columns].astype(float))
        return reports.merge(details, how="left", on="report_id", suffixes=("", "_detail"))


def _warn_of_doubtful_frontals(images: pd.DataFrame) -> None:
    count = int(is_doubtful_frontal(images).sum())
    if count:
        logging.getLogger("hilum").warning(doubtful_frontal_warning(count))


def _check_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown value '{value}' for {option}. Choose one of: {', '.join(choices)}.")
