"""Who may sign in. Every secret is random and long, so a plain hash is enough to store it."""

import math
import secrets
import sqlite3
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.workspace.database import transaction

SESSION_SECONDS = 12 * 3600
_LINK_SECONDS = 3600
_LONGEST_NAME = 60
_SCHEMA = ["CREATE TABLE IF NOT EXISTS secrets (hash TEXT PRIMARY KEY, reviewer TEXT, kind TEXT, expires REAL)"]


class Role(StrEnum):
    """Each may do all that those before it may."""

    READER = "reader"
    RADIOLOGIST = "radiologist"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        roles = list(Role)
        return roles.index(self) >= roles.index(needed)


class Reviewers:
    """`Workspace.reviewers`: the accounts of the review app."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        with self._transaction(write=False) as database:
            return [row[0] for row in database.execute("SELECT reviewer FROM secrets WHERE kind = 'key' ORDER BY 1")]

    def role_of(self, name: str) -> Role:
        """Accounts hold no role yet, and each may do everything."""
        self.check([name])
        return Role.ADMIN

    def add(self, name: str) -> str:
        """Returns a reviewer's access key. For one who already has a key, this replaces it and signs them out."""
        name = " ".join(name.split())
        if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
            raise InputError(f"A reviewer's name has 1 to {_LONGEST_NAME} characters.")
        spellings = {known.casefold(): known for known in self.names()}
        name = spellings.get(name.casefold(), name)
        with self._transaction(write=True) as database:
            database.execute("DELETE FROM secrets WHERE reviewer = ?", [name])
            return _issue(database, name, "key", math.inf)

    def check(self, wanted: Iterable[str]) -> None:
        """Refuse a name that is not a reviewer's."""
        names = self.names()
        for name in wanted:
            if name not in names:
                raise InputError(
                    f"Unknown reviewer '{name}'.{did_you_mean(name, names)} Add one with `hilum reviewers add NAME`."
                )

    def revoke(self, name: str) -> None:
        """End a reviewer's access at once. Their settled decisions stay."""
        self.check([name])
        with self._transaction(write=True) as database:
            database.execute("DELETE FROM secrets WHERE reviewer = ?", [name])

    def one_time_key(self, name: str) -> str:
        """For a link, which stays in a browser's history and so must work only once."""
        with self._transaction(write=True) as database:
            return _issue(database, name, "link", _LINK_SECONDS)

    def sign_in(self, key: str) -> str | None:
        """A session's token, if the key is good."""
        with self._transaction(write=True) as database:
            name = _holder(database, key, "key") or _holder(database, key, "link")
            database.execute("DELETE FROM secrets WHERE hash = ? AND kind = 'link'", [_hash(key)])
            return _issue(database, name, "session", SESSION_SECONDS) if name else None

    def signed_in(self, token: str) -> str | None:
        """Whose session this is."""
        with self._transaction(write=False) as database:
            return _holder(database, token, "session")

    def sign_out(self, token: str) -> None:
        with self._transaction(write=True) as database:
            database.execute("DELETE FROM secrets WHERE hash = ? AND kind = 'session'", [_hash(token)])

    def _transaction(self, *, write: bool) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self._path, _SCHEMA, write=write)


def _hash(secret: str) -> str:
    return sha256(secret.strip().encode(errors="replace")).hexdigest()


def _issue(database: sqlite3.Connection, reviewer: str, kind: str, seconds: float) -> str:
    secret = secrets.token_urlsafe(24)
    database.execute("DELETE FROM secrets WHERE expires < ?", [time.time()])
    database.execute("INSERT INTO secrets VALUES (?, ?, ?, ?)", (_hash(secret), reviewer, kind, time.time() + seconds))
    return secret


def _holder(database: sqlite3.Connection, secret: str, kind: str) -> str | None:
    query = "SELECT reviewer FROM secrets WHERE hash = ? AND kind = ? AND expires > ?"
    row = database.execute(query, (_hash(secret), kind, time.time())).fetchone()
    return str(row[0]) if row else None
