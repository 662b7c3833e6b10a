"""Run transactions on a Neo4j server, and put its failures into hilum's words."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import neo4j

from hilum.errors import InputError, StoreError, reason_of

Result = TypeVar("Result")

_SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
_CONNECTION_SECONDS = 10
_RETRY_SECONDS = 30  # long enough for a cluster to choose a new leader
_ROWS_PER_FETCH = 50_000

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its failures are reported once, by hilum


class Neo4jConnection:
    """A driver for one database. The user and the password come from the environment.

    Each transaction sees what those before it saw or wrote, whichever member of a cluster answers it. After a passing
    failure the driver runs its work again, unless it may have been committed.
    """

    def __init__(self, url: str) -> None:
        _check_address(url)
        password = os.environ.get("NEO4J_PASSWORD")
        if not password:
            raise InputError(f"The graph at {url} needs a password. Set the environment variable NEO4J_PASSWORD.")
        address = urlsplit(url)
        self.url = url
        self._database = address.path.strip("/") or None
        self._driver = neo4j.GraphDatabase.driver(
            f"{address.scheme}://{address.netloc}",
            auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=_CONNECTION_SECONDS,
            max_transaction_retry_time=_RETRY_SECONDS,
        )
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._has_answered = False

    def close(self) -> None:
        self._driver.close()

    def read(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        with self._session() as session:
            return session.execute_read(work)

    def write(self, work: Callable[[neo4j.ManagedTransaction], Result]) -> Result:
        with self._session() as session:
            return session.execute_write(work)

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        """Its failures become a StoreError."""
        try:
            with self._driver.session(
                database=self._database,
                default_access_mode=neo4j.READ_ACCESS,
                bookmark_manager=self._bookmarks,
                fetch_size=_ROWS_PER_FETCH,
            ) as session:
                if not self._has_answered:  # with no retries, so that a wrong address is reported at once
                    session.run("RETURN 1").consume()
                    self._has_answered = True
                yield session
        except neo4j.exceptions.AuthError as error:
            raise StoreError(f"{self.url} refused the login. Check NEO4J_PASSWORD and NEO4J_USERNAME.") from error
        except neo4j.exceptions.Neo4jError as error:
            raise StoreError(f"Neo4j at {self.url} failed: {first_line(error)} Fix that, and try again.") from error
        except (neo4j.exceptions.DriverError, OSError, ValueError) as error:
            raise StoreError(
                f"Neo4j at {self.url} does not answer ({reason_of(error)}). Start it, or check the address."
            ) from error


def first_line(error: neo4j.exceptions.Neo4jError) -> str:
    """The server's message, without the lines that repeat the query."""
    return (error.message or "").partition("\n")[0]


def _check_address(url: str) -> None:
    if "@" in url or "?" in url:  # it may hold a password, so the message must not repeat it
        raise InputError(
            "The graph's address must not contain a user or a password. Set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if not _is_server_address(url):
        raise InputError(f"Unknown graph '{url}'. Give 'embedded', or an address such as neo4j://localhost:7687.")


def _is_server_address(url: str) -> bool:
    try:
        address = urlsplit(url)
        return address.scheme in _SCHEMES and bool(address.hostname) and address.port != 0
    except ValueError:
        return False
