"""What a workspace remembers of the reports and patients that were removed: keyed hashes, and never the ids."""

import hmac
import secrets
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from pathlib import Path

from hilum.workspace.database import is_written, transaction

_KEY_BYTES = 32
_SCHEMA = [
    "CREATE TABLE IF NOT EXISTS hashing (key BLOB)",
    "CREATE TABLE IF NOT EXISTS removed (hash BLOB PRIMARY KEY, note TEXT)",
]


class Record(StrEnum):
    REPORT = "report"  # it must not be added again
    PATIENT = "patient"  # nor must any report of theirs; by `patient_key`
    SPLIT_OF_REPORT = "split of report"  # which it gets back if it does return
    SPLIT_OF_PATIENT = "split of patient"
    EXPORTS_OF_REPORT = "exports of report"  # which a later removal must name again


class RemovedIds:
    def __init__(self, data: Path) -> None:
        self._path = data / "removed.sqlite"

    def has_any(self) -> bool:
        return is_written(self._path)

    def find(self, record: Record, ids: Collection[str]) -> dict[str, str]:
        """Those of the ids that have such a record, each with its note."""
        if not len(ids) or not self.has_any():
            return {}
        with transaction(self._path, _SCHEMA, write=False) as database:
            notes = {}
            for given, hashed in _hashes(database, record, ids).items():
                row = database.execute("SELECT note FROM removed WHERE hash = ?", [hashed]).fetchone()
                if row:
                    notes[given] = row[0]
            return notes

    def keep(self, record: Record, notes: Mapping[str, str]) -> None:
        with transaction(self._path, _SCHEMA, write=True) as database:
            new_key = secrets.token_bytes(_KEY_BYTES)
            database.execute("INSERT INTO hashing SELECT ? WHERE NOT EXISTS (SELECT * FROM hashing)", [new_key])
            rows = [(hashed, notes[given]) for given, hashed in _hashes(database, record, notes).items()]
            database.executemany("INSERT OR REPLACE INTO removed VALUES (?, ?)", rows)

    def forget(self, record: Record, ids: Collection[str]) -> None:
        if len(ids):
            with transaction(self._path, _SCHEMA, write=True) as database:
                rows = [(hashed,) for hashed in _hashes(database, record, ids).values()]
                database.executemany("DELETE FROM removed WHERE hash = ?", rows)


def _hashes(database: sqlite3.Connection, record: Record, ids: Iterable[str]) -> dict[str, bytes]:
    """None before the first record, when there is no key yet."""
    row = database.execute("SELECT key FROM hashing").fetchone()
    if not row:
        return {}
    return {given: hmac.digest(row[0], f"{record}\0{given}".encode(errors="replace"), "sha256") for given in ids}
