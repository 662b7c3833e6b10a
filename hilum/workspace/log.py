"""An append-only log: who did what, when and why."""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hilum.errors import InputError
from hilum.workspace.database import transaction
from hilum.workspace.inventory import WatchedFile

MAX_COMMENT_CHARACTERS = 2_000
_ROWS_AFTER = "SELECT id, at, who, action, why, body FROM log WHERE id > ? ORDER BY 1"
_SCHEMA = [
    "CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, at TEXT, who TEXT, action TEXT, why TEXT, body TEXT)",
    "CREATE TRIGGER IF NOT EXISTS no_UPDATE BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'append only'); END",
    "CREATE TRIGGER IF NOT EXISTS no_DELETE BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'append only'); END",
]


class Entry(NamedTuple):
    id: int
    at: str  # UTC
    who: str
    action: str
    why: str
    body: dict[str, Any]


class LogTransaction:
    """The log inside one transaction, so that what is appended rests on exactly what was read."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path

    def entries(self, after: int = 0) -> list[Entry]:
        self._database.text_factory = bytes  # SQLite's own error for text that is not UTF-8 would quote it
        rows = self._database.execute(_ROWS_AFTER, [after]).fetchall()
        self._database.text_factory = str
        return [self._entry(entry_id, row) for entry_id, row in enumerate(rows, after + 1)]

    def _entry(self, entry_id: int, row: tuple[Any, ...]) -> Entry:
        """The ids have no gaps, since no row is ever deleted."""
        found_id, *cells = row
        try:
            at, who, action, why, text = [cell.decode() for cell in cells]
            body = json.loads(text)
        except (ValueError, AttributeError) as error:
            raise damaged_entry(self._path, entry_id) from error
        if found_id != entry_id or not isinstance(body, dict):
            raise damaged_entry(self._path, entry_id)
        return Entry(entry_id, at, who, action, why, body)

    def append(self, who: str, action: str, why: str = "", **body: object) -> int:
        """Returns the new entry's id."""
        if len(why) > MAX_COMMENT_CHARACTERS:
            raise InputError(f"The comment is longer than {MAX_COMMENT_CHARACTERS:,} characters. Shorten it.")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = (now, who, action, why, json.dumps(body))
        return self._database.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path

    def entries(self, after: int = 0) -> list[Entry]:
        watched = WatchedFile(self.path)
        if not self.path.exists():
            watched.check(0)
            return []
        with transaction(self.path, _SCHEMA, write=False) as database:
            return LogTransaction(database, self.path).entries(after)

    @contextmanager
    def writing(self) -> Iterator[LogTransaction]:
        with transaction(self.path, _SCHEMA, write=True) as database:
            yield LogTransaction(database, self.path)


def damaged_entry(log: Path, entry_id: int) -> InputError:
    return InputError(f"Entry {entry_id} of {log} is missing or damaged. Restore that file from a backup.")


class ReplayedLog(ABC):
    """What a long log adds up to, kept current by applying only its new entries."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._last_applied = 0
        self._lock = threading.RLock()
        self._reset()

    @abstractmethod
    def _reset(self) -> None:
        """Go back to what an empty log adds up to."""

    @abstractmethod
    def _apply(self, entry: Entry) -> None: ...

    def catch_up(self, source: LogTransaction | None = None) -> int:
        """Returns the id of the last entry."""
        with self._lock:
            for entry in (source or self._log).entries(self._last_applied):
                try:
                    self._apply(entry)
                except (LookupError, TypeError, ValueError, AttributeError) as error:
                    raise damaged_entry(self._log.path, entry.id) from error
                self._last_applied = entry.id
            return self._last_applied

    @contextmanager
    def _writing(self) -> Iterator[LogTransaction]:
        with self._lock:
            last_committed = self._last_applied
            try:
                with self._log.writing() as log:
                    last_committed = self.catch_up(log)
                    yield log
            except BaseException:
                if self._last_applied != last_committed:  # it has applied entries that were then rolled back
                    self._last_applied = 0
                    self._reset()
                raise
            self.catch_up()
