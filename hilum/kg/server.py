"""The Neo4j store. One database holds one workspace, and a marker node says which, and how far its load got."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import neo4j
import pyarrow as pa

from hilum.errors import QueryError, StoreError
from hilum.kg import neo4j_marker
from hilum.kg.limits import MAX_ROWS, QUERY_SECONDS, too_long, too_many_rows
from hilum.kg.neo4j_connection import Neo4jConnection, first_line
from hilum.kg.neo4j_marker import Marker
from hilum.kg.neo4j_rows import batch_to_rows, records_to_table
from hilum.kg.neo4j_statements import ROWS_PER_WRITE, delete_statements, load_statement
from hilum.kg.schema import Tables, in_loading_order

Parts = Mapping[str, Callable[[], Tables]]  # by name, what makes the tables of each part of the graph


class Neo4jGraph:
    """A workspace's graph in a Neo4j database. Call `synchronise` before `query`.

    Args:
        url: Such as neo4j://localhost:7687, with the database's name as its path if that is not the default.
        seconds: The time limit of each query.
    """

    is_embedded = False

    def __init__(self, url: str, workspace_id: str, *, seconds: float = QUERY_SECONDS) -> None:
        self._connection = Neo4jConnection(url)
        self._workspace_id = workspace_id
        self._seconds = seconds
        self._loader = uuid.uuid4().hex  # in the marker, it stands for a load that this object began
        self._synchronised_loader: str | None = None  # of the load that queries are answered from

    def close(self) -> None:
        self._connection.close()

    def check_ownership(self) -> Marker | None:
        """This workspace's marker, or None in an empty database. Any other database is refused."""
        return neo4j_marker.read_marker(self._connection, self._workspace_id)

    def synchronise(self, parts: Parts, on_progress: Callable[[float], None]) -> None:
        """Make the database hold just these parts. Each is named for its content, so only what differs is loaded."""
        marker = self.check_ownership()
        revision = " ".join(parts)
        if marker and marker.get("revision") == revision:
            self._synchronised_loader = marker["loader"]
            return
        loaded = self._begin_load(marker, parts)
        missing = [name for name in parts if name not in loaded]
        for name in missing:
            self._load_part(name, parts[name]())
            loaded.append(name)
            self._write(neo4j_marker.RECORD_PARTS, parts=loaded)
            on_progress(len(loaded) / len(parts))
        self._write(neo4j_marker.FINISH_LOAD, revision=revision)
        self._synchronised_loader = self._loader

    def release(self) -> None:
        """Delete this workspace's graph, and so leave the database empty."""
        if not self.check_ownership():
            return
        neo4j_marker.begin_load(self._connection, self._workspace_id, self._loader, kept_parts=[])
        self._delete_parts(kept_parts=[])
        self._write(neo4j_marker.DELETE_MARKER)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        """Run Cypher that is hilum's own, or that the guard has passed."""

        @neo4j.unit_of_work(timeout=self._seconds)
        def fetch(transaction: neo4j.ManagedTransaction) -> tuple[Sequence[str], list[neo4j.Record]]:
            try:
                result = transaction.run(cypher, dict(parameters or {}))
                names = result.keys()
                records = result.fetch(MAX_ROWS + 1)
            except neo4j.exceptions.ClientError as error:
                if error.is_retryable():
                    raise
                if "TimedOut" in (error.code or ""):
                    raise too_long(self._seconds) from error
                raise QueryError(f"Neo4j cannot run the query: {first_line(error)}") from error
            if len(records) > MAX_ROWS:
                raise too_many_rows(MAX_ROWS)
            return names, records

        names, records = self._connection.read(fetch)
        if not neo4j_marker.is_last_loader(self._connection, self._synchronised_loader):
            raise StoreError(
                f"A load of {self._connection.url} began during the query, so its answer is dropped. Try again."
            )
        return records_to_table(names, records)

    def _begin_load(self, marker: Marker | None, parts: Parts) -> list[str]:
        """Take over the load, and delete what is not wanted. Returns the names of the parts that stay."""
        neo4j_marker.create_indexes(self._connection)
        if marker is None:
            neo4j_marker.claim_database(self._connection, self._workspace_id)
            neo4j_marker.begin_load(self._connection, self._workspace_id, self._loader, kept_parts=[])
            return []
        kept_parts = [name for name in marker.get("parts", []) if name in parts]
        neo4j_marker.begin_load(self._connection, self._workspace_id, self._loader, kept_parts)
        was_interrupted = not marker.get("revision")  # which may have left half of a part
        if was_interrupted or kept_parts != marker["parts"]:
            self._delete_parts(kept_parts)
        return kept_parts

    def _delete_parts(self, kept_parts: list[str]) -> None:
        for statement in delete_statements():
            while True:
                [deleted] = self._write(statement, kept=kept_parts)
                if deleted == 0:
                    break

    def _load_part(self, name: str, tables: Tables) -> None:
        for key in in_loading_order(tables):
            table = tables[key]
            statement = load_statement(key, table.column_names)
            for batch in table.to_batches(ROWS_PER_WRITE):
                self._write(statement, rows=batch_to_rows(batch), part=name)

    def _write(self, cypher: str, **parameters: Any) -> list[Any]:
        """One transaction, which is refused if a copy of the workspace has taken over the load."""

        def run(transaction: neo4j.ManagedTransaction) -> list[Any]:
            if transaction.run(neo4j_marker.LOCK_AND_READ_LOADER).value() != [self._loader]:
                raise StoreError(
                    f"A copy of this workspace is loading {self._connection.url}. Try again when it has finished."
                )
            return transaction.run(cypher, parameters).value()

        return self._connection.write(run)
