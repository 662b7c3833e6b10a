"""Convert between Arrow tables and the rows that Neo4j's driver takes and gives."""

from collections.abc import Sequence
from typing import Any

import neo4j
import pyarrow as pa

from hilum.errors import QueryError


def batch_to_rows(batch: pa.RecordBatch) -> list[tuple[object, ...]]:
    columns = [column.to_pylist() for column in batch.columns]
    return list(zip(*columns, strict=True))


def records_to_table(names: Sequence[str], records: list[neo4j.Record]) -> pa.Table:
    """A query's result, in which a node or a relationship is a map and a path is the ids of its nodes."""
    try:
        columns = []
        for position in range(len(names)):
            cells = [_to_python(record[position]) for record in records]
            columns.append(pa.array(cells))
        return pa.table(columns, names=list(names))
    except pa.ArrowException as error:
        raise QueryError("A column of the result mixes types. Return plain values, of one type per column.") from error


def _to_python(value: Any) -> object:
    if isinstance(value, str):  # the commonest, so it is tested first
        return value
    if isinstance(value, list):
        return [_to_python(item) for item in value]
    if isinstance(value, neo4j.graph.Path):
        return [node["id"] for node in value.nodes]
    if isinstance(value, neo4j.graph.Entity):
        return {name: _to_python(property_value) for name, property_value in value.items()}
    if isinstance(value, neo4j.time.Date | neo4j.time.DateTime):
        return value.to_native()
    return value
