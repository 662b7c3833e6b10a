"""The embedded store: LadybugDB, in memory or in one file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import ladybug
import pandas as pd
import pyarrow as pa

from hilum.errors import QueryError
from hilum.kg.schema import EDGES, NODES, Edge, Tables

_TYPES = {pa.string(): "STRING", pa.float64(): "DOUBLE", pa.int64(): "INT64", pa.bool_(): "BOOL", pa.date32(): "DATE"}
_BUFFER_BYTES = 2 * 2**30  # a ceiling: pages are taken as they are needed


class EmbeddedGraph:
    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self._database = ladybug.Database(path, buffer_pool_size=_BUFFER_BYTES, read_only=read_only, max_db_size=2**37)
        self._connection = ladybug.Connection(self._database)

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def create(self, report_properties: Mapping[str, pa.DataType]) -> None:
        """Declare the schema in an empty store."""

        def columns(properties: Mapping[str, pa.DataType]) -> list[str]:
            return [f"`{name}` {_TYPES[type_]}" for name, type_ in properties.items()]

        for label, properties in (NODES | {"Report": dict(report_properties)}).items():
            self._connection.execute(f"CREATE NODE TABLE {label}({', '.join(columns(properties))}, PRIMARY KEY(id))")
        for type_, properties in {edge.type: properties for edge, properties in EDGES.items()}.items():
            ends = [f"FROM {edge.source} TO {edge.target}" for edge in EDGES if edge.type == type_]
            self._connection.execute(f"CREATE REL TABLE {type_}({', '.join(ends + columns(properties))})")

    def load(self, tables: Tables) -> None:
        for part in sorted(tables, key=lambda part: isinstance(part, Edge)):
            if len(tables[part]):
                ends = f" (from='{part.source}', to='{part.target}')" if isinstance(part, Edge) else ""
                name = part.type if isinstance(part, Edge) else part
                self._connection.execute(f"COPY {name} FROM $rows{ends}", {"rows": tables[part]})

    @contextmanager
    def transaction(self, *, keep: bool) -> Iterator[None]:
        """What is loaded inside is kept as a whole, or else is there only until the block ends."""
        self._connection.execute("BEGIN TRANSACTION")
        yield
        self._connection.execute("COMMIT" if keep else "ROLLBACK")

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pd.DataFrame:
        try:
            result = self._connection.execute(cypher, dict(parameters or {}))
        except RuntimeError as error:
            raise QueryError(f"The query failed: {error}") from None
        assert not isinstance(result, list)
        frame: pd.DataFrame = result.get_as_arrow(chunk_size=10_000).to_pandas()
        return frame
