"""Run a user's query, with the same result from either store."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from hilum.errors import some
from hilum.kg.guard import Catalogue, check_query
from hilum.kg.guard.values import TYPE_OF, Type, Value
from hilum.kg.schema import EDGES, NODES, TIME, Graph

_DTYPES = {Type.TEXT: "str", Type.BOOLEAN: "boolean"}
_NO_PROPERTY = ("", "", "")


def run_query(graph: Graph, catalogue: Catalogue, cypher: str, parameters: Mapping[str, object]) -> pd.DataFrame:
    """Check a query with the guard, then run it."""
    checked = check_query(cypher, parameters, catalogue, embedded=graph.is_embedded)
    result = graph.query(checked.cypher, checked.parameters)
    series = {}
    for name, column in zip(checked.columns, result.columns, strict=True):
        series[name] = _series(column, checked.columns[name], catalogue)
    return pd.DataFrame(series)


def _series(column: pa.ChunkedArray, value: Value, catalogue: Catalogue) -> pd.Series:
    if value.type is Type.NUMBER:
        return _number_series(column)
    if value.type is Type.TIME:
        times: pd.Series = column.cast(TIME).to_pandas()
        return times
    if value.type in _DTYPES:
        return pd.Series(column.to_pandas(), dtype=_DTYPES[value.type])
    cells = [_without_store_fields(cell, value, catalogue) for cell in column.to_pylist()]
    return pd.Series(cells, dtype=object)


def _number_series(column: pa.ChunkedArray) -> pd.Series:
    is_whole = pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)  # a sum may come as a decimal
    has_values = column.null_count < len(column)
    if not (is_whole and has_values):
        floats: pd.Series = column.cast(pa.float64()).to_pandas()
        return floats
    integers: pd.Series = column.cast(pa.int64()).to_pandas()
    return integers.astype("Int64") if column.null_count else integers


def _without_store_fields(cell: object, value: Value, catalogue: Catalogue) -> object:
    """A node as a dict of its properties, without what either store adds of its own."""
    if isinstance(cell, list) and value.item:
        return [_without_store_fields(item, value.item, catalogue) for item in cell]
    if not isinstance(cell, dict):
        return cell
    properties = {}
    for label in sorted(value.labels or catalogue.properties):
        for name in catalogue.properties[label]:
            if cell.get(name) is not None:
                properties[name] = cell[name]
    return properties


def describe_schema(catalogue: Catalogue) -> pd.DataFrame:
    """A row for each property of each node, then for each kind of relationship."""
    patterns_by_label = {label: [f"(:{label})"] for label in NODES}
    for edge in EDGES:
        pattern = f"(:{edge.source})-[:{edge.type}]->(:{edge.target})"
        patterns_by_label.setdefault(edge.type, []).append(pattern)
    rows = []
    for label, patterns in patterns_by_label.items():
        descriptions = _describe_properties(catalogue, label) or [_NO_PROPERTY]
        for pattern in patterns:
            rows += [(pattern, *description) for description in descriptions]
    return pd.DataFrame(rows, columns=["pattern", "property", "type", "values"])


def _describe_properties(catalogue: Catalogue, label: str) -> list[tuple[str, str, str]]:
    """The name, the type and the first few possible values of each property."""
    descriptions = []
    for name, arrow_type in catalogue.properties[label].items():
        type_name = TYPE_OF[arrow_type].removeprefix("a ")
        choices = sorted(catalogue.choices.get((label, name), ()))
        descriptions.append((name, type_name, some(choices)))
    return descriptions
