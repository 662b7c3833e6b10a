"""Which reports each exported dataset holds, so that a removal can name the datasets that it does not reach."""

import json
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.workspace.folder import Folder
from hilum.workspace.removed_ids import Record, RemovedIds
from hilum.workspace.storage import Storage

_TABLE = "exported"


def read_exported(folder: Folder) -> pd.DataFrame:
    """A row for each report of each dataset: `dataset`, which is its full path, and `report_id`."""
    return folder.read_table(_TABLE, ["dataset", "report_id"])


def datasets_holding(folder: Folder, report_ids: Collection[str]) -> list[Path]:
    """Where they were written. They may have been moved or deleted since."""
    exported = read_exported(folder)
    return sorted(map(Path, exported.loc[exported["report_id"].isin(report_ids), "dataset"].unique()))


def remember_exports(folder: Folder, rows: pd.DataFrame) -> None:
    """These rows of `read_exported` are about to go with their reports."""
    notes = {str(report): json.dumps(list(own)) for report, own in rows.groupby("report_id")["dataset"]}
    RemovedIds(folder.data).keep(Record.EXPORTS_OF_REPORT, notes)


def restore_exports(folder: Folder, report_ids: Collection[str]) -> None:
    removed = RemovedIds(folder.data)
    notes = removed.find(Record.EXPORTS_OF_REPORT, report_ids)
    rows = [{"dataset": path, "report_id": report} for report, note in notes.items() for path in json.loads(note)]
    if rows:
        folder.write_table(_TABLE, pd.concat([read_exported(folder), pd.DataFrame(rows)]).drop_duplicates())
    removed.forget(Record.EXPORTS_OF_REPORT, notes)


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
