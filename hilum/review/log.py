"""The append-only log: who decided what, when and why."""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hilum.review.database import transaction

_SCHEMA = [
    "CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, at TEXT, who TEXT, action TEXT, why TEXT, body TEXT)",
    *(
        f"CREATE TRIGGER IF NOT EXISTS no_{verb} BEFORE {verb} ON log BEGIN SELECT RAISE(ABORT, 'append only'); END"
        for verb in ("UPDATE", "DELETE")
    ),
]


class Entry(NamedTuple):
    id: int
    at: str  # UTC
    who: str
    action: str
    why: str
    body: dict[str, Any]


class Pen:
    """The log inside one transaction, so that what is appended rests on exactly what was read."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def entries(self, after: int = 0) -> list[Entry]:
        rows = self._database.execute("SELECT id, at, who, action, why, body FROM log WHERE id > ? ORDER BY 1", [after])
        return [Entry(id_, at, who, action, why, json.loads(body)) for id_, at, who, action, why, body in rows]

    def append(self, who: str, action: str, why: str = "", **body: object) -> int:
        row = (datetime.now(UTC).isoformat(timespec="seconds"), who, action, why, json.dumps(body))
        return self._database.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self._path = path

    def entries(self, after: int = 0) -> list[Entry]:
        if not self._path.exists():
            return []
        with transaction(self._path, _SCHEMA, write=False) as database:
            return Pen(database).entries(after)

    @contextmanager
    def writing(self) -> Iterator[Pen]:
        with transaction(self._path, _SCHEMA, write=True) as database:
            yield Pen(database)


class Follower(ABC):
    """What a long log adds up to, kept current by reading only its new entries."""

    def __init__(self, log: DecisionLog) -> None:
        self._log, self._seen, self._lock = log, 0, threading.RLock()

    @abstractmethod
    def _apply(self, entry: Entry) -> None: ...

    @abstractmethod
    def _reset(self) -> None: ...

    def catch_up(self) -> int:
        """Returns the id of the last entry."""
        return self._follow(self._log)

    def _follow(self, source: DecisionLog | Pen) -> int:
        with self._lock:
            for entry in source.entries(self._seen):
                self._apply(entry)
                self._seen = entry.id
            return self._seen

    @contextmanager
    def _writing(self) -> Iterator[Pen]:
        with self._lock:
            committed = self._seen
            try:
                with self._log.writing() as pen:
                    committed = self._follow(pen)
                    yield pen
            except BaseException:
                if self._seen != committed:  # it has taken in entries that were then rolled back
                    self._seen = 0
                    self._reset()
                raise
            self.catch_up()
