"""Which reports each exported dataset holds, so that a removal can name the datasets that it does not reach."""

from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.workspace.folder import Folder
from hilum.workspace.storage import Storage

_TABLE = "exported"


def read_exported(folder: Folder) -> pd.DataFrame:
    """A row for each report of each dataset: `dataset`, which is its full path, and `report_id`."""
    return folder.read_table(_TABLE, ["dataset", "report_id"])


def datasets_holding(folder: Folder, report_ids: Collection[str]) -> list[Path]:
    """Where they were written. They may have been moved or deleted since."""
    exported = read_exported(folder)
    return sorted(map(Path, exported.loc[exported["report_id"].isin(report_ids), "dataset"].unique()))


@contextmanager
def locked_for_export(storage: Storage, version: Hashable) -> Iterator[None]:
    """Hold the lock, unless the reports have changed: an export must not record one that was removed meanwhile."""
    with storage.folder.locked():
        if storage.version() != version:
            raise InputError("The workspace changed while it was being exported. Export it again.")
        yield


@contextmanager
def recording_export(storage: Storage, version: Hashable, dataset: Path, report_ids: pd.Series) -> Iterator[None]:
    """While the block writes the dataset, either it or the one that it replaces may be the one that stays."""
    folder = storage.folder
    rows = pd.DataFrame({"dataset": str(dataset), "report_id": report_ids})
    with locked_for_export(storage, version):
        folder.write_table(_TABLE, pd.concat([read_exported(folder), rows]).drop_duplicates())
    yield
    with folder.locked():
        exported = read_exported(folder)
        was_replaced = (exported["dataset"] == str(dataset)) & ~exported["report_id"].isin(report_ids)
        if was_replaced.any():
            folder.write_table(_TABLE, exported[~was_replaced])
