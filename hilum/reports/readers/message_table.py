"""A table that grows by a row a message, and lets go of the versions that later messages supersede."""

from collections import defaultdict

import numpy as np
import pandas as pd

from hilum.reports.histories import without_superseded
from hilum.reports.readers.interface import ReportFields
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN
from hilum.reports.versions import Version, in_order, versions_in

_ROWS_A_CHUNK = 2_000
_GROWTH_BETWEEN_SWEEPS = 1.1  # so all the sweeps together take time in proportion to the file
_OF_A_VERSION = ["text", STAGE_COLUMN, ISSUED_COLUMN]


class MessageTable:
    """It is kept in chunks, which hold text in far less memory than Python's objects do."""

    def __init__(self, id_column: str) -> None:
        self._id_column = id_column
        self._chunks: list[pd.DataFrame] = []  # indexed by the messages' numbers
        self._latest: list[ReportFields] = []
        self._next_sweep_at = 0.0  # rows
        self.count = 0  # of all that were added

    def add(self, fields: ReportFields) -> None:
        self._latest.append(fields)
        self.count += 1
        if len(self._latest) == _ROWS_A_CHUNK:
            self._close_chunk()
            if sum(map(len, self._chunks)) >= self._next_sweep_at:
                self._sweep()

    def as_frame(self) -> pd.DataFrame:
        """Without the details that no message has."""
        if self._latest:
            self._close_chunk()
        self._sweep()
        chunks, self._chunks = self._chunks, []
        names = list(dict.fromkeys(name for chunk in chunks for name in chunk.columns))
        filled = {name for chunk in chunks for name in chunk.columns if (chunk[name] != "").any()}
        used = [name for name in names if name in filled or name in ("report_id", "text")]
        return pd.concat([chunk.reindex(columns=used, fill_value="") for chunk in chunks])

    def _close_chunk(self) -> None:
        numbers = range(self.count - len(self._latest) + 1, self.count + 1)
        self._chunks.append(pd.DataFrame(self._latest, index=numbers, dtype=str).fillna(""))
        self._latest = []

    def _sweep(self) -> None:
        if all(self._id_column in chunk for chunk in self._chunks):
            ids = pd.concat([chunk[self._id_column] for chunk in self._chunks])
            repeated = ids[ids.duplicated(keep=False)]
            steps = pd.factorize(repeated)[0] // _ROWS_A_CHUNK
            for step in np.unique(steps):
                self._sweep_rows(repeated.index[steps == step])
        self._next_sweep_at = _GROWTH_BETWEEN_SWEEPS * sum(map(len, self._chunks))

    def _sweep_rows(self, numbers: pd.Index) -> None:
        """These are all the rows of some reports."""
        masks = {place: chunk.index.isin(numbers) for place, chunk in enumerate(self._chunks)}
        masks = {place: mask for place, mask in masks.items() if mask.any()}
        rows = pd.concat([self._chunks[place][mask] for place, mask in masks.items()]).fillna("")
        kept = _without_superseded_rows(rows, self._id_column)
        if len(kept) == len(rows):
            return
        for place, mask in masks.items():
            chunk = self._chunks[place]
            own = kept.loc[kept.index.isin(chunk.index), chunk.columns]
            self._chunks[place] = pd.concat([chunk[~mask], own]).sort_index()


def _without_superseded_rows(rows: pd.DataFrame, id_column: str) -> pd.DataFrame:
    """What remains of a report takes the places of its first rows.

    A report whose rows differ in any detail is left whole, for the checks on patients and examinations.
    """
    distinct = rows.drop(columns=_OF_A_VERSION).drop_duplicates()[id_column]
    ids_to_leave = set(distinct[distinct.duplicated()])
    versions_of: dict[str, list[Version]] = defaultdict(list)
    for report_id, version in zip(rows[id_column].tolist(), versions_in(rows), strict=True):
        versions_of[report_id].append(version)
    kept_rows = []
    places = []
    for report_id, versions in versions_of.items():
        kept = versions if report_id in ids_to_leave else without_superseded(in_order(versions))
        kept_rows += sorted(version.row for version in kept)
        places += [version.row for version in versions[: len(kept)]]
    return rows.loc[kept_rows].set_axis(places)
