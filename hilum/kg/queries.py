"""Run a user's query, with the same result from either store."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from hilum.errors import some
from hilum.kg.guard import Catalogue, check_query
from hilum.kg.guard.values import TYPE_OF, Type, Value
from hilum.kg.schema import EDGES, NODES, Graph

_DTYPES = {Type.TEXT: "str", Type.BOOLEAN: "boolean"}


def run_query(graph: Graph, catalogue: Catalogue, cypher: str, parameters: Mapping[str, object]) -> pd.DataFrame:
    checked = check_query(cypher, parameters, catalogue, embedded=graph.is_embedded)
    result = graph.query(checked.cypher, checked.parameters)
    columns = zip(checked.columns.items(), result.columns, strict=True)
    return pd.DataFrame({name: _series(column, value, catalogue) for (name, value), column in columns})


def _series(column: pa.ChunkedArray, value: Value, catalogue: Catalogue) -> pd.Series:
    if value.type is Type.NUMBER:
        whole = pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)  # a sum may come as a decimal
        present = column.null_count < len(column)
        series: pd.Series = column.cast(pa.int64() if whole and present else pa.float64()).to_pandas()
        return series.astype("Int64") if whole and present and column.null_count else series
    if value.type in _DTYPES:
        return pd.Series(column.to_pandas(), dtype=_DTYPES[value.type])
    return pd.Series([_public(cell, value, catalogue) for cell in column.to_pylist()], dtype=object)


def _public(cell: object, value: Value, catalogue: Catalogue) -> object:
    """A node as a dict of its properties, without what either store adds of its own."""
    if isinstance(cell, list) and value.item:
        return [_public(item, value.item, catalogue) for item in cell]
    if isinstance(cell, dict):
        names = (name for label in sorted(value.labels or catalogue.properties) for name in catalogue.properties[label])
        return {name: cell[name] for name in names if cell.get(name) is not None}
    return cell


def describe_schema(catalogue: Catalogue) -> pd.DataFrame:
    """A row for each property of each node, then for each kind of relationship."""
    patterns = {label: [f"(:{label})"] for label in NODES}
    for edge in EDGES:
        patterns.setdefault(edge.type, []).append(f"(:{edge.source})-[:{edge.type}]->(:{edge.target})")
    rows = []
    for label, own in patterns.items():
        properties = [
            (name, TYPE_OF[type_].removeprefix("a "), some(sorted(catalogue.choices.get((label, name), ()))))
            for name, type_ in catalogue.properties[label].items()
        ]
        rows += [(pattern, *described) for pattern in own for described in properties or [("", "", "")]]
    return pd.DataFrame(rows, columns=["pattern", "property", "type", "values"])
