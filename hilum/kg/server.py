"""The Neo4j store. One database holds one workspace, and a marker node says which, and how far its load got."""

import logging
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import neo4j
import pyarrow as pa

from hilum.errors import InputError, QueryError, StoreError, reason_of, too_long, too_many_rows
from hilum.kg.schema import MAX_ROWS, NODES, QUERY_SECONDS, Edge, Tables, in_loading_order

_MARKER = "HilumWorkspace"
_PART = "_part"  # on every node but a Subject: the part of the graph that it was loaded with
_ROWS_A_WRITE = 10_000
_SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
_SIZE = "RETURN [COUNT { () }, COUNT { ()-->() }] AS size"

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its failures are reported once, by hilum


def check_address(url: str) -> None:
    if "@" in url or "?" in url:  # and the message must not repeat it
        raise InputError("The graph's address must hold no user or password. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        address = urlsplit(url)
        valid = address.scheme in _SCHEMES and address.hostname and address.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError(f"'{url}' is no graph. Give 'embedded', or an address such as neo4j://localhost:7687.")


class Neo4jGraph:
    is_embedded = False

    def __init__(self, url: str, workspace_id: str, *, seconds: float = QUERY_SECONDS) -> None:
        check_address(url)
        if not (password := os.environ.get("NEO4J_PASSWORD")):
            raise InputError(f"The graph at {url} needs a password. Set the environment variable NEO4J_PASSWORD.")
        address = urlsplit(url)
        self._url, self._workspace_id, self._seconds = url, workspace_id, seconds
        self._database = address.path.strip("/") or None
        self._driver = neo4j.GraphDatabase.driver(
            f"{address.scheme}://{address.netloc}",
            auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,
        )
        self._loader = uuid.uuid4().hex
        self._answering_from: str | None = None

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self._database, default_access_mode=mode, fetch_size=50_000) as session:
                yield session
        except neo4j.exceptions.AuthError as error:
            raise StoreError(f"{self._url} refused the login. Check NEO4J_PASSWORD and NEO4J_USERNAME.") from error
        except neo4j.exceptions.Neo4jError as error:
            raise StoreError(f"Neo4j at {self._url} failed: {_first_line(error)} Mend that, and try again.") from error
        except (neo4j.exceptions.DriverError, OSError, ValueError) as error:
            raise StoreError(
                f"Neo4j at {self._url} does not answer ({reason_of(error)}). Start it, or check the address."
            ) from error

    def own_marker(self) -> dict[str, Any] | None:
        """This workspace's marker, or None in an empty database. Any other database is refused."""
        with self._session(neo4j.READ_ACCESS) as session, session.begin_transaction() as transaction:
            markers = [dict(row[0]) for row in transaction.run(f"MATCH (m:{_MARKER}) RETURN m")]
            size = transaction.run(_SIZE).single(strict=True)[0]
            counts = " + ".join(f"COUNT {{ (:{label}) }}" for label in (*NODES, _MARKER))
            foreign = transaction.run(f"RETURN COUNT {{ () }} - ({counts})").single(strict=True)[0]
        if not size[0]:
            return None
        if [marker.get("id") for marker in markers] != [self._workspace_id]:
            whose = "another hilum workspace" if markers else "data that is not hilum's"
            raise StoreError(f"The database at {self._url} holds {whose}, and is left as it is. Use an empty one.")
        if markers[0].get("revision") and (foreign or markers[0]["size"] != size) and self._still(markers[0]):
            raise StoreError(
                f"The database at {self._url} was changed by something other than hilum, and is left as it is. "
                "Undo that change or empty the database, which hilum then loads again; or run `hilum move embedded`."
            )
        if foreign > 0 and not markers[0].get("revision"):
            raise StoreError(f"The database at {self._url} also holds data that is not hilum's. Use an empty one.")
        return markers[0]

    def _still(self, marker: Mapping[str, Any]) -> bool:
        """Whether no load has begun since the marker was read."""
        with self._session(neo4j.READ_ACCESS) as session:
            return session.run(f"MATCH (m:{_MARKER}) RETURN m.loader").value() == [marker["loader"]]

    def synchronise(self, parts: Mapping[str, Callable[[], Tables]], on_progress: Callable[[float], None]) -> None:
        """Make the database hold just these parts. Each is named for its content, so only what differs is loaded."""
        marker, revision = self.own_marker(), " ".join(parts)
        if not marker or marker.get("revision") != revision:
            with self._session() as session:
                kept = [part for part in (marker or {}).get("parts", []) if part in parts]
                self._begin_load(session, kept, is_new=marker is None)
                if marker and (not marker.get("revision") or kept != marker["parts"]):
                    self._delete_all_but(session, kept)
                for name in (name for name in parts if name not in kept):
                    self._load(session, name, parts[name]())
                    kept.append(name)
                    self._write(session, "SET m.parts = $parts", parts=kept)
                    on_progress(len(kept) / len(parts))
                self._write(
                    session, "SET m.revision = $revision, m.size = [COUNT { () }, COUNT { ()-->() }]", revision=revision
                )
            marker = {"loader": self._loader}
        self._answering_from = marker["loader"]

    def release(self) -> None:
        """Delete this workspace's graph, and so leave the database empty."""
        if self.own_marker():
            with self._session() as session:
                self._begin_load(session, [], is_new=False)
                self._delete_all_but(session, [])
                self._write(session, "DELETE m")

    def _begin_load(self, session: neo4j.Session, kept: list[str], *, is_new: bool) -> None:
        if is_new:
            unique = [*((label, "id") for label in NODES), (_MARKER, "only")]
            for label, key in unique:
                session.run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE").consume()
            session.run("CREATE INDEX IF NOT EXISTS FOR (n:Finding) ON (n.size_mm)").consume()
            # Of two workspaces that claim the database at once, the constraint lets one through.
            session.run(f"CREATE (:{_MARKER} {{only: true, id: $id}})", id=self._workspace_id).consume()
        session.run(
            f"MATCH (m:{_MARKER} {{id: $id}}) SET m.loader = $loader, m.parts = $kept REMOVE m.revision",
            {"id": self._workspace_id, "loader": self._loader, "kept": kept},
        ).consume()

    def _write(self, session: neo4j.Session, cypher: str, **parameters: Any) -> list[Any]:
        """One transaction, which is refused if a copy of the workspace has taken over the load."""
        with session.begin_transaction() as transaction:
            lock = f"MATCH (m:{_MARKER}) SET m.only = true RETURN m.loader"
            if transaction.run(lock).value() != [self._loader]:
                raise StoreError(f"A copy of this workspace is loading {self._url}. Try again when it has finished.")
            prefix = f"MATCH (m:{_MARKER}) " if cypher.startswith(("SET m", "DELETE m")) else ""
            return transaction.run(prefix + cypher, parameters).value()

    def _delete_all_but(self, session: neo4j.Session, kept: list[str]) -> None:
        stale = {label: f"NOT n.{_PART} IN $kept" for label in NODES if label != "Subject"}
        ordered = sorted(stale.items(), key=lambda item: item[0] != "Finding")
        for label, condition in [*ordered, ("Subject", "NOT (n)--()")]:
            delete = f"MATCH (n:{label}) WHERE {condition} WITH n LIMIT {_ROWS_A_WRITE} DETACH DELETE n RETURN count(*)"
            while self._write(session, delete, kept=kept) != [0]:
                pass

    def _load(self, session: neo4j.Session, name: str, tables: Tables) -> None:
        for part in in_loading_order(tables):
            cell = {column: f"row[{n}]" for n, column in enumerate(tables[part].column_names)}
            if isinstance(part, Edge):
                source, target = cell.pop("source"), cell.pop("target")
                ends = f"MATCH (a:{part.source} {{id: {source}}}), (b:{part.target} {{id: {target}}})"
                write = f"{ends} CREATE (a)-[:{part.type} {_map(cell)}]->(b)"
            elif part == "Subject":  # a patient may have reports in several parts
                write = f"MERGE (:Subject {_map(cell)})"
            else:
                write = f"CREATE (:{part} {_map(cell | {_PART: '$part'})})"
            for batch in tables[part].to_batches(_ROWS_A_WRITE):
                rows = list(zip(*(column.to_pylist() for column in batch.columns), strict=True))
                self._write(session, f"UNWIND $rows AS row {write}", rows=rows, part=name)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        with self._session(neo4j.READ_ACCESS) as session:
            try:
                result = session.run(neo4j.Query(cypher, timeout=self._seconds), dict(parameters or {}))
                names, rows = result.keys(), result.fetch(MAX_ROWS + 1)
            except neo4j.exceptions.ClientError as error:
                if "TimedOut" in (error.code or ""):
                    raise too_long(self._seconds) from error
                raise QueryError(f"Neo4j cannot run the query: {_first_line(error)}") from error
        if len(rows) > MAX_ROWS:
            raise too_many_rows(MAX_ROWS)
        if not self._still({"loader": self._answering_from}):
            raise StoreError(f"A load of {self._url} began during the query, so its answer is dropped. Try again.")
        try:
            return pa.table([pa.array([_plain(row[n]) for row in rows]) for n in range(len(names))], names=list(names))
        except pa.ArrowException as error:
            raise QueryError("A column of the result mixes types. Return plain values, one type a column.") from error


def _map(cells: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"`{name}`: {value}" for name, value in cells.items()) + "}"


def _first_line(error: neo4j.exceptions.Neo4jError) -> str:
    return (error.message or "").partition("\n")[0]


def _plain(value: Any) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, neo4j.graph.Path):
        return [node["id"] for node in value.nodes]
    if isinstance(value, neo4j.graph.Entity):
        return {name: _plain(own) for name, own in value.items()}
    return value.to_native() if isinstance(value, neo4j.time.Date) else value
