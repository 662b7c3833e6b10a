"""The rows of reviewers.sqlite. Every secret is random and long, so a plain hash is enough to store it."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from hilum.workspace.database import transaction

SecretKind = Literal["key", "link", "session", "spent"]

_SCHEMA = ["CREATE TABLE IF NOT EXISTS secrets (hash TEXT PRIMARY KEY, reviewer TEXT, kind TEXT, expires REAL)"]
# The first release had only keys, whose holders could do everything and all counted towards the quorum.
_ADD_ACCOUNTS = """CREATE TABLE IF NOT EXISTS accounts AS
    SELECT reviewer AS name, 'admin' AS role, TRUE AS curates, NULL AS login FROM secrets WHERE kind = 'key'"""


class Role(StrEnum):
    """Each may do all that those before it may."""

    READER = "reader"
    RADIOLOGIST = "radiologist"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        roles = list(Role)
        return roles.index(self) >= roles.index(needed)


class Account(NamedTuple):
    name: str
    role: Role
    curates: bool  # whether the quorum waits for this person
    login: str | None  # who this is to the hospital's sign-in, for one who has no access key

    def describe_role(self) -> str:
        return "admin, who curates" if self.role is Role.ADMIN and self.curates else str(self.role)


class AccountTables:
    """Both tables, inside one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def accounts(self) -> list[Account]:
        rows = self._database.execute("SELECT name, role, curates, login FROM accounts ORDER BY name")
        return [Account(name, Role(role), bool(curates), login) for name, role, curates, login in rows]

    def name_of_login(self, login: str) -> str | None:
        """An address is the same in either case. Other ids are not, and nor are letters outside ASCII."""
        collation = "NOCASE" if "@" in login else "BINARY"
        query = f"SELECT name FROM accounts WHERE login = ? COLLATE {collation}"
        row = self._database.execute(query, [login]).fetchone()
        return str(row[0]) if row else None

    def save_account(self, account: Account) -> None:
        self.delete_account(account.name)
        self._database.execute("INSERT INTO accounts VALUES (?, ?, ?, ?)", account)

    def delete_account(self, name: str) -> None:
        self._database.execute("DELETE FROM accounts WHERE name = ?", [name])

    def issue(self, name: str, kind: SecretKind, seconds: float) -> str:
        secret = secrets.token_urlsafe(24)
        self.save_secret(secret, name, kind, seconds)
        return secret

    def save_secret(self, secret: str, name: str, kind: SecretKind, seconds: float) -> None:
        now = time.time()
        self._database.execute("DELETE FROM secrets WHERE expires < ?", [now])
        self._database.execute("INSERT INTO secrets VALUES (?, ?, ?, ?)", (_hash(secret), name, kind, now + seconds))

    def holder(self, secret: str, kind: SecretKind) -> str | None:
        query = "SELECT reviewer FROM secrets WHERE hash = ? AND kind = ? AND expires > ?"
        row = self._database.execute(query, (_hash(secret), kind, time.time())).fetchone()
        return str(row[0]) if row else None

    def delete_secret(self, secret: str, kind: SecretKind) -> None:
        self._database.execute("DELETE FROM secrets WHERE hash = ? AND kind = ?", [_hash(secret), kind])

    def delete_secrets_of(self, name: str) -> None:
        """Their key, links and sessions. What is spent stays spent."""
        self._database.execute("DELETE FROM secrets WHERE reviewer = ? AND kind != 'spent'", [name])


@contextmanager
def account_tables(path: Path, *, write: bool) -> Iterator[AccountTables]:
    with transaction(path, _SCHEMA, write=write) as database:
        database.execute(_ADD_ACCOUNTS)
        yield AccountTables(database)


def _hash(secret: str) -> str:
    return sha256(secret.strip().encode(errors="replace")).hexdigest()
