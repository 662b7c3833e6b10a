"""The embedded store: LadybugDB, in memory or in one file."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import ladybug
import pyarrow as pa

from hilum.errors import QueryError, StoreError, reason_of
from hilum.kg.limits import MAX_ROWS, QUERY_SECONDS, too_long, too_many_rows
from hilum.kg.openssl import load_store_library
from hilum.kg.schema import EDGE_TYPES, EDGES, TIME, Edge, Properties, Tables, in_loading_order, node_properties
from hilum.parallel import usable_cores

_COLUMN_TYPES = {
    pa.string(): "STRING",
    pa.float64(): "DOUBLE",
    pa.int64(): "INT64",
    pa.bool_(): "BOOL",
    pa.date32(): "DATE",
    TIME: "TIMESTAMP",
}
_BUFFER_BYTES = 3 * 2**30  # a ceiling: pages are taken as they are needed
_FILE_BYTES = 2**37  # a ceiling too, but the store reserves this much address space
_SHARE_OF_ADDRESS_SPACE = 7  # each of the two gets at most one part in this many, since several graphs may be open
_NO_TIMEOUT = 0
_SHORTEST_TIMEOUT_MS = 1
_ROWS_PER_CHUNK = 10_000


class EmbeddedGraph:
    """A graph in this process.

    Args:
        path: The graph's file, or None to keep it in memory.
        seconds: The time limit of each query.
        threads: The most threads that a query uses, or 0 for one on each usable core.
        memory_bytes: The most memory that the store takes for its pages.
    """

    is_embedded = True

    def __init__(
        self,
        path: Path | None = None,
        *,
        read_only: bool = False,
        seconds: float = QUERY_SECONDS,
        threads: int = 0,
        memory_bytes: int = _BUFFER_BYTES,
    ) -> None:
        self._seconds = seconds
        load_store_library()
        memory_bytes, file_bytes = _within_address_limit(memory_bytes, is_in_memory=path is None)
        try:
            self._database = ladybug.Database(
                path,
                buffer_pool_size=memory_bytes,
                read_only=read_only,
                max_db_size=file_bytes,
                max_num_threads=threads or usable_cores(),
            )
        except (RuntimeError, ValueError, IndexError, MemoryError) as error:
            raise _opening_error(path, error) from error
        self._connection = ladybug.Connection(self._database)

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def create(self, reports: pa.Schema) -> None:
        """Declare the schema in an empty store."""
        for label, properties in node_properties(reports).items():
            columns = ", ".join(_column_definitions(properties))
            self._write(f"CREATE NODE TABLE {label}({columns}, PRIMARY KEY(id))")
        for edge_type, properties in EDGE_TYPES.items():
            ends = [f"FROM {edge.source} TO {edge.target}" for edge in EDGES if edge.type == edge_type]
            definitions = ", ".join(ends + _column_definitions(properties))
            self._write(f"CREATE REL TABLE `{edge_type}`({definitions})")

    def load(self, tables: Tables) -> None:
        """Add the rows of these tables to the graph."""
        for part in in_loading_order(tables):
            if len(tables[part]) == 0:
                continue
            # The store takes an empty chunk for the table's end, and crashes if it is handed one object twice.
            rows = pa.Table.from_batches([chunk for chunk in tables[part].to_batches() if len(chunk)])
            self._write(_copy_statement(part), {"rows": rows})

    @contextmanager
    def transaction(self, *, keep: bool) -> Iterator[None]:
        """What is loaded inside is kept as a whole, or else is there only until the block ends."""
        self._write("BEGIN TRANSACTION")
        yield
        self._write("COMMIT" if keep else "ROLLBACK")

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        """Run Cypher that is hilum's own, or that the guard has passed."""
        timeout_ms = max(_SHORTEST_TIMEOUT_MS, round(self._seconds * 1000))
        self._connection.set_query_timeout(timeout_ms)
        try:
            result = self._connection.execute(cypher, dict(parameters or {}))
        except RuntimeError as error:
            raise _query_error(str(error), self._seconds) from error
        assert not isinstance(result, list)  # only several statements give a list
        if result.get_num_tuples() > MAX_ROWS:
            raise too_many_rows(MAX_ROWS)
        return result.get_as_arrow(chunk_size=_ROWS_PER_CHUNK)

    def _write(self, statement: str, parameters: Mapping[str, object] | None = None) -> None:
        self._connection.set_query_timeout(_NO_TIMEOUT)
        try:
            self._connection.execute(statement, dict(parameters or {}))
        except RuntimeError as error:
            raise StoreError(
                f"The graph was not built ({error}). Check the disk space, the memory and `ulimit -v`."
            ) from error


def _within_address_limit(memory_bytes: int, *, is_in_memory: bool) -> tuple[int, int]:
    """The ceilings on the store's memory and on its file, lowered to fit under `ulimit -v`."""
    if sys.platform == "win32":
        return memory_bytes, _FILE_BYTES
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return memory_bytes, _FILE_BYTES
    share = limit // _SHARE_OF_ADDRESS_SPACE
    if is_in_memory:  # it holds one batch, and a process may keep several warm
        share //= 2
    power_of_two = 1 << (share.bit_length() - 1)
    return min(memory_bytes, share), min(_FILE_BYTES, power_of_two)


def _column_definitions(properties: Properties) -> list[str]:
    return [f"`{name}` {_COLUMN_TYPES[type_]}" for name, type_ in properties.items()]


def _copy_statement(part: str | Edge) -> str:
    if isinstance(part, Edge):
        return f"COPY `{part.type}` FROM $rows (from='{part.source}', to='{part.target}')"
    return f"COPY {part} FROM $rows"


def _opening_error(path: Path | None, error: Exception) -> StoreError:
    reason = reason_of(error)
    if isinstance(error, MemoryError) or "Mmap" in reason or "max_db_size" in reason:
        return StoreError(f"There is not enough memory for the graph ({reason}). Free some, or raise `ulimit -v`.")
    if path is None:
        return StoreError(f"The embedded graph store cannot start ({reason}). Install hilum again.")
    return StoreError(f"The graph {path} cannot be opened ({reason}). Delete it, and hilum builds it again.")


def _query_error(reason: str, seconds: float) -> QueryError:
    if "Interrupted" in reason:
        return too_long(seconds)
    message = f"The embedded store cannot run the query: {reason.splitlines()[0]}"
    if "Parser" in reason:
        message += " If a name is a keyword there, such as `order`, put backticks around it."
    return QueryError(message)
