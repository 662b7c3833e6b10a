"""Who may sign in, and in which role. Every secret is random and long, so a plain hash is enough to store it."""

import math
import secrets
import shlex
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from hilum.errors import InputError, did_you_mean
from hilum.workspace.database import transaction

SESSION_SECONDS = 12 * 3600
_LINK_SECONDS = 3600
_LONGEST_NAME = 60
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


class Reviewers:
    """`Workspace.reviewers`: the accounts of the review app."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def accounts(self) -> list[Account]:
        with self._transaction(write=False) as database:
            return _accounts(database)

    def names(self, at_least: Role = Role.READER) -> list[str]:
        return [account.name for account in self.accounts() if account.role.covers(at_least)]

    def curators(self) -> list[str]:
        """The radiologists, and those admins who also curate."""
        return [account.name for account in self.accounts() if account.curates]

    def role_of(self, name: str) -> Role:
        return self._account(name).role

    def add(self, name: str, role: Role | str | None = None, *, curates: bool = False) -> str:
        """Returns a reviewer's access key. For one who already has a key, this replaces it and signs them out.

        Args:
            name: As colleagues will see it.
            role: "reader", "radiologist" or "admin". Without it, a new reviewer is a radiologist; others keep theirs.
            curates: This admin also curates, so the quorum waits for them.
        """
        with self._transaction(write=True) as database:
            name = _enrol(database, name, role, curates=curates, login=None)
            return _issue(database, name, "key", math.inf)

    def set_role(self, name: str, role: Role | str, *, curates: bool = False) -> None:
        """It holds from their next click. The arguments are those of `add`."""
        self.check([name])
        with self._transaction(write=True) as database:
            _set_role(database, name, role, curates=curates)

    def check(self, wanted: Iterable[str]) -> None:
        """Refuse a name that is not a reviewer's."""
        for name in wanted:
            self._account(name)

    def revoke(self, name: str) -> None:
        """End a reviewer's access at once. Their settled decisions stay."""
        self.check([name])
        with self._transaction(write=True) as database:
            database.execute("DELETE FROM secrets WHERE reviewer = ?", [name])
            database.execute("DELETE FROM accounts WHERE name = ?", [name])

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

    def _account(self, name: str) -> Account:
        accounts = {account.name: account for account in self.accounts()}
        if name not in accounts:
            raise InputError(
                f"Unknown reviewer '{name}'.{did_you_mean(name, list(accounts))} "
                f"Add one with `{self.command('add', name)}`."
            )
        return accounts[name]

    def command(self, action: str, name: str, *options: str) -> str:
        """A `hilum reviewers` command for this workspace, which works as it is from any folder."""
        workspace = self._path.parent.parent
        return shlex.join(["hilum", "reviewers", action, name, *options, "-w", str(workspace)])

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        with transaction(self._path, _SCHEMA, write=write) as database:
            database.execute(_ADD_ACCOUNTS)
            yield database


def _accounts(database: sqlite3.Connection) -> list[Account]:
    rows = database.execute("SELECT name, role, curates, login FROM accounts ORDER BY name")
    return [Account(name, Role(role), bool(curates), login) for name, role, curates, login in rows]


def _enrol(database: sqlite3.Connection, name: str, role: str | None, *, curates: bool, login: str | None) -> str:
    """Make the account, or end the key and sessions of one that exists. Returns its name, as first spelt."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A reviewer's name has 1 to {_LONGEST_NAME} characters.")
    spellings = {account.name.casefold(): account.name for account in _accounts(database)}
    if name.casefold() in spellings:
        name = spellings[name.casefold()]
    else:
        database.execute("INSERT INTO accounts (name) VALUES (?)", [name])
        role = role or Role.RADIOLOGIST
    if role:
        _set_role(database, name, role, curates=curates)
    elif curates:
        raise InputError("To say that an admin curates, give the role admin too.")
    database.execute("UPDATE accounts SET login = ? WHERE name = ?", [login, name])
    database.execute("DELETE FROM secrets WHERE reviewer = ?", [name])
    return name


def _set_role(database: sqlite3.Connection, name: str, role: str, *, curates: bool) -> None:
    if role not in list(Role):
        raise InputError(f"There is no role '{role}'. Choose reader, radiologist or admin.")
    if curates and role == Role.READER:
        raise InputError("A reader does not curate. Choose the role radiologist.")
    curates = curates or role == Role.RADIOLOGIST
    database.execute("UPDATE accounts SET role = ?, curates = ? WHERE name = ?", [str(role), curates, name])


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
