"""Each patient's place in the splits, which the first export that holds them records for good."""

import pandas as pd

from hilum.datasets.splits import TEST
from hilum.workspace.folder import Folder

_TABLE = "places"


def read_places(folder: Folder) -> pd.DataFrame:
    """By patient: split, fold (-1 in test), and whether any export has put them in training."""
    places = folder.read_table(_TABLE, ["subject_id", "split", "fold", "trained"])
    return places.astype({"fold": int, "trained": bool}).set_index("subject_id")


def record_places(folder: Folder, places: pd.DataFrame) -> None:
    old = read_places(folder)
    trained = (places["split"] != TEST) | old["trained"].reindex(places.index, fill_value=False)
    both = pd.concat([old.drop(places.index, errors="ignore"), places.assign(trained=trained)])
    folder.write_table(_TABLE, both.rename_axis("subject_id").reset_index())


def trained_patients(folder: Folder) -> pd.Index:
    places = read_places(folder)
    return places.index[places["trained"]]
