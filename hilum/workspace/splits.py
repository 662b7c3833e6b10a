"""The split registry: each patient's split and fold, which the first export that holds them records for good."""

import pandas as pd

from hilum.datasets.splits import TEST
from hilum.workspace.folder import Folder

_TABLE = "places"


def read_splits(folder: Folder) -> pd.DataFrame:
    """By patient: split, fold (-1 in test), and whether any export has put them in training."""
    splits = folder.read_table(_TABLE, ["subject_id", "split", "fold", "trained"])
    return splits.astype({"fold": int, "trained": bool}).set_index("subject_id")


def record_splits(folder: Folder, splits: pd.DataFrame) -> None:
    recorded = read_splits(folder)
    trained_before = recorded["trained"].reindex(splits.index, fill_value=False)
    updated = splits.assign(trained=(splits["split"] != TEST) | trained_before)
    others = recorded.drop(splits.index, errors="ignore")
    folder.write_table(_TABLE, pd.concat([others, updated]).rename_axis("subject_id").reset_index())


def trained_patients(folder: Folder) -> pd.Index:
    splits = read_splits(folder)
    return splits.index[splits["trained"]]
