"""The marker node, which says whose graph a Neo4j database holds and how far its load got.

Its properties:
    id: The workspace's id.
    only: Always true, and under a uniqueness constraint, so that there is one marker.
    loader: The id of the connection that began the last load.
    parts: The names of the parts that are loaded in full.
    revision: The names of all the parts. It is set only once the load has finished.
    size: The numbers of nodes and of relationships when the load finished.
"""

from typing import Any

import neo4j

from hilum.errors import StoreError
from hilum.kg.neo4j_connection import Neo4jConnection
from hilum.kg.schema import NODES

Marker = dict[str, Any]

_LABEL = "HilumWorkspace"
_MATCH = f"MATCH (m:{_LABEL})"
_SIZE = "[COUNT { () }, COUNT { ()-->() }]"

LOCK_AND_READ_LOADER = f"{_MATCH} SET m.only = true RETURN m.loader"  # a write locks the node until the commit
RECORD_PARTS = f"{_MATCH} SET m.parts = $parts"
FINISH_LOAD = f"{_MATCH} SET m.revision = $revision, m.size = {_SIZE}"
DELETE_MARKER = f"{_MATCH} DELETE m"


def read_marker(connection: Neo4jConnection, workspace_id: str) -> Marker | None:
    """This workspace's marker, or None in an empty database. Any other database is refused."""
    markers, size, foreign_nodes = connection.write(_survey)  # which goes to a cluster's leader, who is never behind
    nodes, _ = size
    if nodes == 0:
        return None
    database = f"The database at {connection.url}"
    if [marker.get("id") for marker in markers] != [workspace_id]:
        content = "another hilum workspace" if markers else "data that is not hilum's"
        raise StoreError(f"{database} holds {content}, and is left as it is. Use an empty one.")
    marker = markers[0]
    if marker.get("revision"):
        has_changed = foreign_nodes != 0 or marker["size"] != size
        # A load that has begun since the marker was read changes the counts too.
        if has_changed and is_last_loader(connection, marker["loader"]):
            raise StoreError(
                f"{database} was changed by something other than hilum, and is left as it is. "
                "Undo that change or empty the database, which hilum then loads again; or run `hilum move embedded`."
            )
    elif foreign_nodes > 0:
        raise StoreError(f"{database} also holds data that is not hilum's. Use an empty one.")
    return marker


def _survey(transaction: neo4j.ManagedTransaction) -> tuple[list[Marker], list[int], int]:
    """The markers, the database's size, and the number of nodes that are not hilum's."""
    markers = [dict(node) for node in transaction.run(f"{_MATCH} RETURN m").value()]
    size = transaction.run(f"RETURN {_SIZE} AS size").single(strict=True).value()
    hilum_nodes = " + ".join(f"COUNT {{ (:{label}) }}" for label in (*NODES, _LABEL))
    foreign_nodes = transaction.run(f"RETURN COUNT {{ () }} - ({hilum_nodes})").single(strict=True).value()
    return markers, size, foreign_nodes


def is_last_loader(connection: Neo4jConnection, loader: str | None) -> bool:
    """Whether no other load has begun since this loader's."""
    return connection.read(lambda transaction: transaction.run(f"{_MATCH} RETURN m.loader").value()) == [loader]


def create_indexes(connection: Neo4jConnection) -> None:
    """Those that the database lacks. One that an earlier release loaded has fewer kinds of node."""
    unique_keys = dict.fromkeys(NODES, "id") | {_LABEL: "only"}
    for label, key in unique_keys.items():
        _write(connection, f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
    _write(connection, "CREATE INDEX IF NOT EXISTS FOR (n:Finding) ON (n.size_mm)")


def claim_database(connection: Neo4jConnection, workspace_id: str) -> None:
    """Mark an empty database as this workspace's. Of two that claim it at once, the constraint lets one through."""
    _write(connection, f"CREATE (:{_LABEL} {{only: true, id: $id}})", id=workspace_id)


def begin_load(connection: Neo4jConnection, workspace_id: str, loader: str, kept_parts: list[str]) -> None:
    """Mark the graph as unfinished, and take the load over from any other loader."""
    cypher = f"MATCH (m:{_LABEL} {{id: $id}}) SET m.loader = $loader, m.parts = $kept REMOVE m.revision"
    _write(connection, cypher, id=workspace_id, loader=loader, kept=kept_parts)


def _write(connection: Neo4jConnection, cypher: str, **parameters: Any) -> None:
    connection.write(lambda transaction: transaction.run(cypher, parameters).consume())
