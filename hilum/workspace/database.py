"""The SQLite files that reviewers share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hilum.errors import InputError
from hilum.files.permissions import make_file, make_folder
from hilum.workspace.inventory import WatchedFile

FORMAT = 1
_WAIT_SECONDS = 60


@contextmanager
def transaction(path: Path, schema: list[str], *, write: bool) -> Iterator[sqlite3.Connection]:
    """Writers take turns, and each sees all that the one before it wrote. A file that has lost anything is refused."""
    watched = WatchedFile(path)
    if not path.exists():
        watched.check(0)  # before it is made anew
    with _connection(path) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise InputError(f"{path} is of format {version}, and this hilum reads {FORMAT}. Upgrade hilum.")
        is_new = version == 0
        database.execute("BEGIN IMMEDIATE" if write or is_new else "BEGIN")
        watched.check(_revision(database))
        if is_new:
            for statement in schema:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {FORMAT}")
        yield database
        if database.total_changes:
            _count_write(database)
        revision = _revision(database)
        database.execute("COMMIT")
        watched.record(revision)


def is_written(path: Path) -> bool:
    """False until the file is first written. One that has been lost since is refused."""
    watched = WatchedFile(path)
    if path.exists():
        return True
    watched.check(0)
    return False


def tables_of(path: Path) -> set[str]:
    with _connection(path) as database:
        return _tables(database)


def revision_of_database(path: Path) -> int:
    """For the inventory. It is 0 for a file that is missing or empty."""
    if not path.exists():
        return 0
    with _connection(path) as database:
        return _revision(database)


def vacuum(path: Path) -> None:
    """Write the file anew, so that no free page keeps what was overwritten."""
    with _connection(path) as database:
        database.execute("PRAGMA temp_store = MEMORY")  # and not the machine's temporary folder
        database.execute("VACUUM")


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        make_folder(path.parent)
        make_file(path)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"{path} cannot be used: {error}. Check the free space, or restore it from a backup."
        ) from error


def _tables(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _count_write(database: sqlite3.Connection) -> None:
    database.execute("CREATE TABLE IF NOT EXISTS writes (id INTEGER PRIMARY KEY)")
    latest = database.execute("INSERT INTO writes DEFAULT VALUES").lastrowid
    database.execute("DELETE FROM writes WHERE id < ?", [latest])


def _revision(database: sqlite3.Connection) -> int:
    """A log's entries count beside the writes, since an earlier release counted no writes."""
    tables = _tables(database)
    if not tables:
        return 0
    last_ids = [database.execute(f"SELECT max(id) FROM {name}").fetchone()[0] for name in tables & {"log", "writes"}]
    return 1 + sum(last_id or 0 for last_id in last_ids)
