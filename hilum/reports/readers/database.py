"""A SQLite file, or a query on a database server. No message holds the password, or a value from a row."""

import logging
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import explaining_read_errors
from hilum.reports.columns import Columns, find_layout
from hilum.reports.readers.attachments import attached_text
from hilum.reports.readers.interface import NamedTable
from hilum.reports.readers.postgresql_options import pg8000_arguments

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

SQLITE_SUFFIXES = (".sqlite", ".sqlite3", ".db")
PASSWORD_VARIABLE = "HILUM_DATABASE_PASSWORD"
_ADDRESS = re.compile(r"[a-z][a-z0-9_+]+://", re.IGNORECASE)
_PASSWORD_OPTION = re.compile(r"(?:password|passwd|pwd) *=", re.IGNORECASE)
_PART_OF_AN_ADDRESS = re.compile(
    rf"://|@|^postgres\w*[:+]|\b(?:host|dbname) *=|{_PASSWORD_OPTION.pattern}", re.IGNORECASE
)
_POOL_NAME = "hilum"
_ROWS_A_FETCH = 5_000
_OMOP_TABLE = "note"
# A server's own words are passed on only for these failures, since others may quote a value.
_SAFE_SQLSTATES = ("08", "0A", "25", "28", "3D", "3F", "42", "53", "57")
_SAFE_SQLITE_REASONS = ("no such", "near ", "ambiguous", "incomplete", "attempt to write", "database ", "You can only")


@dataclass(frozen=True, slots=True)
class Database:
    """Reports in a database, to give to `hilum.label` or `Workspace.add`.

    Args:
        address: A SQLite file, or an address such as `postgresql://reader@localhost/ris`. The password may be in the
            address, or in the environment variable HILUM_DATABASE_PASSWORD.
        sql: A query that returns the reports, under the column names that a table would have. By default, all of
            OMOP's `note` table, or of the only table that has a report column.
    """

    address: str | Path = field(repr=False)
    sql: str | None = None

    @staticmethod
    def may_be_address(text: str) -> bool:
        """Whether it is a server's address, even a mistyped one. An error would show the name of a missing file."""
        return bool(_PART_OF_AN_ADDRESS.search(text)) and not os.path.exists(text)  # noqa: PTH110 (it never raises)


def is_sqlite(start: bytes) -> bool:
    return start.startswith(b"SQLite format 3\0")


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def read_database(database: Database, columns: Columns) -> NamedTable:
    address = str(database.address)
    name, engine = _server(address) if Database.may_be_address(address) else (address, _sqlite(Path(address)))
    with _connected(engine, name) as connection:
        try:
            table = _fetch(connection, database.sql or _whole_table(connection, name, columns), name)
        except _database_errors() as error:
            raise InputError(
                f"The query on {name} failed ({_reason(error)}). Try it in the database's own client; it may only read."
            ) from None
    return NamedTable(name, table)


def _database_errors() -> tuple[type[Exception], ...]:
    from sqlalchemy.exc import SQLAlchemyError

    return SQLAlchemyError, OSError


def _sqlite(path: Path) -> "Engine":
    from sqlalchemy import NullPool, create_engine

    with explaining_read_errors(path), path.open("rb") as file:
        if not is_sqlite(file.readline(100)):
            raise InputError(f"{path} is not a SQLite file. Give one, or an address such as postgresql://USER@HOST/DB.")
    read_only = f"{path.resolve().as_uri()}?mode=ro"
    return create_engine("sqlite://", creator=lambda: sqlite3.connect(read_only, uri=True), poolclass=NullPool)


def _server(address: str) -> tuple[str, "Engine"]:
    """What to call it, which leaves out the user and the options, and its engine."""
    from sqlalchemy import NullPool, create_engine, make_url
    from sqlalchemy.exc import ArgumentError

    unreadable = InputError(
        "No file has that name, and the database's address cannot be read. "
        f"Write it as postgresql://USER@HOST:PORT/DATABASE, and put the password in {PASSWORD_VARIABLE}."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise unreadable from None
    if any(_PASSWORD_OPTION.search(part or "") for part in (url.username, url.host, url.database)):
        raise unreadable
    if url.get_backend_name() == "sqlite":
        return url.database or "", _sqlite(Path(url.database or ""))
    has_stray_at_sign = address.count("@") > (url.username is not None) or "password=" in (url.password or "")
    if has_stray_at_sign:  # then part of the password would be taken for the host
        raise unreadable
    name = f"{url.get_backend_name()}://{url.host or ''}/{url.database or ''}"
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+pg8000")
    if url.password is None and PASSWORD_VARIABLE in os.environ:
        url = url.set(password=os.environ[PASSWORD_VARIABLE])
    arguments = {}
    if url.drivername == "postgresql+pg8000":
        arguments = pg8000_arguments({option: values[-1] for option, values in url.normalized_query.items()})
        url = url.difference_update_query(url.query.keys() - {"password"})  # which an error must still hide
    # After a failed query the cursor cannot be closed, which the pool logs with the server's words about a row.
    logging.getLogger(f"{NullPool.__module__}.{NullPool.__name__}.{_POOL_NAME}").disabled = True
    try:
        return name, create_engine(url, poolclass=NullPool, pool_logging_name=_POOL_NAME, connect_args=arguments)
    except ImportError as error:
        raise InputError(f"{name} needs the driver '{error.name}'. Install it with pip.") from None
    except ArgumentError:
        raise InputError(
            f"'{url.drivername}' is no kind of database that SQLAlchemy knows. Start the address with one that it "
            "does, such as postgresql://. hilum does not download files."
        ) from None


@contextmanager
def _connected(engine: "Engine", name: str) -> Iterator["Connection"]:
    """Nothing is ever committed, and PostgreSQL is told to refuse a write."""
    try:
        connection = engine.connect()
    except Exception as error:  # drivers raise what they like for an option or a password that is missing
        cause = getattr(error, "orig", error)
        reason = _server_fields(cause).get("M") or str(cause)
        for secret in (engine.url.password, *engine.url.normalized_query.get("password", ())):
            reason = reason.replace(secret, "***") if secret else reason
        if "SSL" in reason:
            remedy = "Check the address's sslmode and sslrootcert against the server's TLS settings."
        else:
            remedy = f"Check the address, and the password in it or in {PASSWORD_VARIABLE}."
        raise InputError(f"{name} cannot be opened ({' '.join(reason.split())}). {remedy}") from None
    with connection:
        if engine.name == "postgresql":
            connection.execution_options(postgresql_readonly=True)
        yield connection


def _whole_table(connection: "Connection", name: str, columns: Columns) -> str:
    """The query for all of the one table that holds reports."""
    from sqlalchemy import inspect

    inspector = inspect(connection)
    tables = [*inspector.get_table_names(), *inspector.get_view_names()]
    candidates = [table for table in tables if table.lower() == _OMOP_TABLE]
    if not candidates:
        names_in = {table: [column["name"] for column in inspector.get_columns(table)] for table in tables}
        candidates = [table for table in tables if _has_reports(names_in[table], columns)]
    if len(candidates) != 1:
        problem = "several tables that may hold reports" if candidates else "no table with a report column"
        raise InputError(
            f"{name} has {problem} ({some(candidates or tables) or 'it has no tables'}). "
            'Choose the reports with --sql "SELECT ...".'
        )
    return f"SELECT * FROM {connection.dialect.identifier_preparer.quote(candidates[0])}"


def _has_reports(names: list[str], columns: Columns) -> bool:
    try:
        find_layout(names, columns, "")
    except InputError:
        return False
    return True


def _fetch(connection: "Connection", sql: str, name: str) -> pd.DataFrame:
    """Through a cursor on the server, so that only one fetch is ever held as Python's objects."""
    options = {"stream_results": True, "no_parameters": True}  # so a % or a : in the query is only itself
    result = connection.exec_driver_sql(sql.strip().rstrip(";"), execution_options=options)
    names = list(result.keys())
    place = PurePath(name)
    chunks = [
        pd.DataFrame([[_as_text(value, place) for value in row] for row in rows], columns=names, dtype=str)
        for rows in result.partitions(_ROWS_A_FETCH)
    ]
    table = pd.concat(chunks) if chunks else pd.DataFrame(columns=names, dtype=str)
    return table.set_axis(range(1, len(table) + 1))


def _as_text(value: object, place: PurePath) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes() | memoryview():
            return attached_text(place, bytes(value))
        case float() | Decimal() if float(value).is_integer():
            return str(int(value))
    return str(value)


def _server_fields(error: object) -> dict[str, str]:
    """pg8000 gives PostgreSQL's error as its fields: C is the SQLSTATE, and M the message."""
    arguments = getattr(error, "args", ())
    return arguments[0] if arguments and isinstance(arguments[0], dict) else {}


def _reason(error: Exception) -> str:
    cause = getattr(error, "orig", error)
    fields = _server_fields(cause)
    if fields:
        return fields["M"] if fields["C"].startswith(_SAFE_SQLSTATES) else f"SQLSTATE {fields['C']}"
    if isinstance(cause, sqlite3.Error) and str(cause).startswith(_SAFE_SQLITE_REASONS):
        return str(cause)
    return type(cause).__name__
