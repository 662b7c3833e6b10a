"""The SQLite files that reviewers share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hilum.errors import InputError
from hilum.files.permissions import make_file, make_folder

FORMAT = 1
_WAIT_SECONDS = 60


@contextmanager
def transaction(path: Path, schema: list[str], *, write: bool) -> Iterator[sqlite3.Connection]:
    """Writers take turns, and each sees all that the one before it wrote."""
    try:
        make_folder(path.parent)
        make_file(path)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise InputError(f"{path} is of format {version}, and this hilum reads {FORMAT}. Upgrade hilum.")
            is_new = version == 0
            database.execute("BEGIN IMMEDIATE" if write or is_new else "BEGIN")
            if is_new:
                for statement in schema:
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {FORMAT}")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"{path} cannot be used: {error}. Check the free space, or restore it from a backup."
        ) from error
