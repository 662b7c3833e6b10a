"""The append-only log: who decided what, when and why."""

import json
import sqlite3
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

    def entries(self) -> list[Entry]:
        rows = self._database.execute("SELECT id, at, who, action, why, body FROM log ORDER BY id")
        return [Entry(id_, at, who, action, why, json.loads(body)) for id_, at, who, action, why, body in rows]

    def append(self, who: str, action: str, why: str = "", **body: object) -> int:
        row = (datetime.now(UTC).isoformat(timespec="seconds"), who, action, why, json.dumps(body))
        return self._database.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self._path = path

    def entries(self) -> list[Entry]:
        if not self._path.exists():
            return []
        with transaction(self._path, _SCHEMA, write=False) as database:
            return Pen(database).entries()

    @contextmanager
    def writing(self) -> Iterator[Pen]:
        with transaction(self._path, _SCHEMA, write=True) as database:
            yield Pen(database)
