"""An append-only log: who did what, when and why. Only the removal of reports changes what is in it."""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hilum.errors import InputError
from hilum.workspace.database import is_written, tables_of, transaction, vacuum
from hilum.workspace.logged_reports import reports_named
from hilum.workspace.removed_ids import Record, RemovedIds

MAX_COMMENT_CHARACTERS = 2_000
_ERASED = "erased"  # the action of a row that has been blanked, so that its id is never used again
_ERASURE = "erasure"  # of the row that follows an erasure, and tells a running program to read the log again
_REQUEST = "request"  # the key of a body that names the request which wrote it
_CURRENT_REQUEST: ContextVar[str | None] = ContextVar(_REQUEST, default=None)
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


Edits = dict[int, Entry | None]  # by id, what an entry becomes; None to erase it


class LogTransaction:
    """The log inside one transaction, so that what is appended rests on exactly what was read."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path

    def entries(self, after: int = 0) -> list[Entry]:
        return _without_erased(self.rows(after))

    def rows(self, after: int = 0) -> list[Entry]:
        """The entries, and the rows that erasures have left."""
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
        if RemovedIds(self._path.parent).find(Record.REPORT, set(reports_named(body))):
            raise InputError("A report has just been removed from the workspace, so this was not saved. Start again.")
        if request := _CURRENT_REQUEST.get():
            body[_REQUEST] = request
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = (now, who, action, why, json.dumps(body))
        return self._database.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def overwrite(self, edits: Edits) -> None:
        rows = [
            (entry.who, entry.action, entry.why, json.dumps(entry.body), entry_id)
            if entry
            else ("", _ERASED, "", "{}", entry_id)
            for entry_id, entry in edits.items()
        ]
        self._database.execute("DROP TRIGGER IF EXISTS no_UPDATE")
        self._database.executemany("UPDATE log SET who = ?, action = ?, why = ?, body = ? WHERE id = ?", rows)
        for statement in _SCHEMA:
            self._database.execute(statement)
        self.append("", _ERASURE)


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path

    def entries(self, after: int = 0) -> list[Entry]:
        return _without_erased(self.rows(after))

    def rows(self, after: int = 0) -> list[Entry]:
        if not is_written(self.path):
            return []
        with transaction(self.path, _SCHEMA, write=False) as database:
            return LogTransaction(database, self.path).rows(after)

    @contextmanager
    def writing(self) -> Iterator[LogTransaction]:
        with transaction(self.path, _SCHEMA, write=True) as database:
            yield LogTransaction(database, self.path)

    def erase(self, edits_of: Callable[[list[Entry]], Edits]) -> None:
        """Overwrite or blank some entries, and leave no byte of them in the file."""
        with self.writing() as log:
            edits = edits_of(log.entries())
            if edits:
                log.overwrite(edits)
        vacuum(self.path)


def logs_in(data: Path) -> list[Log]:
    return [Log(path) for path in sorted(data.glob("*.sqlite")) if "log" in tables_of(path)]


def _without_erased(rows: list[Entry]) -> list[Entry]:
    return [row for row in rows if row.action not in (_ERASED, _ERASURE)]


def damaged_entry(log: Path, entry_id: int) -> InputError:
    return InputError(f"Entry {entry_id} of {log} is missing or damaged. Restore that file from a backup.")


class ReplayedLog(ABC):
    """What a long log adds up to, kept current by applying only its new entries."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._lock = threading.RLock()
        self._start_again()

    def _start_again(self) -> None:
        self._last_applied = 0
        self._requests: set[str] = set()
        self._reset()

    @abstractmethod
    def _reset(self) -> None:
        """Go back to what an empty log adds up to."""

    @abstractmethod
    def _apply(self, entry: Entry) -> None: ...

    def catch_up(self, source: LogTransaction | None = None) -> int:
        """Returns the id of the last entry."""
        with self._lock:
            rows = (source or self._log).rows(self._last_applied)
            if self._last_applied and any(row.action == _ERASURE for row in rows):
                self._start_again()
                return self.catch_up(source)
            for entry in _without_erased(rows):
                try:
                    self._apply(entry)
                except (LookupError, TypeError, ValueError, AttributeError) as error:
                    raise damaged_entry(self._log.path, entry.id) from error
                if _REQUEST in entry.body:
                    self._requests.add(entry.body[_REQUEST])
                self._last_applied = entry.id
            if rows:
                self._last_applied = rows[-1].id
            return self._last_applied

    def once(self, request: str, write: Callable[[], None]) -> None:
        """Call `write`, unless it has already written for this request, which a page repeats if its reply is lost."""
        self.catch_up()
        if request in self._requests:
            return
        token = _CURRENT_REQUEST.set(request)
        try:
            write()
        finally:
            _CURRENT_REQUEST.reset(token)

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
                    self._start_again()
                raise
            self.catch_up()
