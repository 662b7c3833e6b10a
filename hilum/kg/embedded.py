"""The embedded store: LadybugDB, in memory or in one file."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import ladybug
import pyarrow as pa

from hilum.errors import QueryError, StoreError, reason_of, too_long, too_many_rows
from hilum.kg.openssl import load_store_library
from hilum.kg.schema import EDGES, MAX_ROWS, NODES, QUERY_SECONDS, Edge, Tables, in_loading_order

_TYPES = {pa.string(): "STRING", pa.float64(): "DOUBLE", pa.int64(): "INT64", pa.bool_(): "BOOL", pa.date32(): "DATE"}
_BUFFER_BYTES = 3 * 2**30  # a ceiling: pages are taken as they are needed
_FILE_BYTES = 2**37  # a ceiling too, but the store reserves this much address space
_SHARE_OF_ADDRESS_SPACE = 7  # each of the two gets at most one part in this many, since several graphs may be open


def _within_address_limit(memory_bytes: int) -> tuple[int, int]:
    """The ceilings on the store's memory and on its file, lowered to fit under `ulimit -v`."""
    if sys.platform == "win32":
        return memory_bytes, _FILE_BYTES
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return memory_bytes, _FILE_BYTES
    share = limit // _SHARE_OF_ADDRESS_SPACE
    power_of_two = 1 << (share.bit_length() - 1)
    return min(memory_bytes, share), min(_FILE_BYTES, power_of_two)


def _not_opened(path: Path | None, error: Exception) -> StoreError:
    reason = reason_of(error)
    if isinstance(error, MemoryError) or "Mmap" in reason or "max_db_size" in reason:
        return StoreError(f"There is not enough memory for the graph ({reason}). Free some, or raise `ulimit -v`.")
    if path is None:
        return StoreError(f"The embedded graph store cannot start ({reason}). Install hilum again.")
    return StoreError(f"The graph {path} cannot be opened ({reason}). Delete it, and hilum builds it again.")


class EmbeddedGraph:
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
        memory_bytes, file_bytes = _within_address_limit(memory_bytes)
        try:
            self._database = ladybug.Database(
                path,
                buffer_pool_size=memory_bytes,
                read_only=read_only,
                max_db_size=file_bytes,
                max_num_threads=threads,
            )
        except (RuntimeError, ValueError, IndexError, MemoryError) as error:
            raise _not_opened(path, error) from error
        self._connection = ladybug.Connection(self._database)

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _write(self, statement: str, **parameters: object) -> None:
        self._connection.set_query_timeout(0)
        try:
            self._connection.execute(statement, parameters)
        except RuntimeError as error:
            raise StoreError(
                f"The graph was not built ({error}). Check the disk space, the memory and `ulimit -v`."
            ) from error

    def create(self, reports: pa.Schema) -> None:
        """Declare the schema in an empty store."""

        def columns(properties: Mapping[str, pa.DataType]) -> list[str]:
            return [f"`{name}` {_TYPES[type_]}" for name, type_ in properties.items()]

        for label, properties in (NODES | {"Report": dict(zip(reports.names, reports.types, strict=True))}).items():
            self._write(f"CREATE NODE TABLE {label}({', '.join(columns(properties))}, PRIMARY KEY(id))")
        for type_, properties in {edge.type: properties for edge, properties in EDGES.items()}.items():
            ends = [f"FROM {edge.source} TO {edge.target}" for edge in EDGES if edge.type == type_]
            self._write(f"CREATE REL TABLE {type_}({', '.join(ends + columns(properties))})")

    def load(self, tables: Tables) -> None:
        for part in in_loading_order(tables):
            if len(tables[part]):
                ends = f" (from='{part.source}', to='{part.target}')" if isinstance(part, Edge) else ""
                rows = tables[part].slice(0)  # the store crashes if it is handed the very same object twice
                self._write(f"COPY {part.type if isinstance(part, Edge) else part} FROM $rows{ends}", rows=rows)

    @contextmanager
    def transaction(self, *, keep: bool) -> Iterator[None]:
        """What is loaded inside is kept as a whole, or else is there only until the block ends."""
        self._write("BEGIN TRANSACTION")
        yield
        self._write("COMMIT" if keep else "ROLLBACK")

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        self._connection.set_query_timeout(max(1, round(self._seconds * 1000)))
        try:
            result = self._connection.execute(cypher, dict(parameters or {}))
        except RuntimeError as error:
            if "Interrupted" in str(error):
                raise too_long(self._seconds) from error
            hint = " If a name is a keyword there, such as `order`, put backticks around it." * ("Parser" in str(error))
            raise QueryError(f"The embedded store cannot run the query: {str(error).splitlines()[0]}{hint}") from error
        assert not isinstance(result, list)
        if result.get_num_tuples() > MAX_ROWS:
            raise too_many_rows(MAX_ROWS)
        return result.get_as_arrow(chunk_size=10_000)
