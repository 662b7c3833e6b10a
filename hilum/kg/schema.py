"""The nodes and edges of the graph, as the Arrow tables that every store loads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, get_args

import pyarrow as pa

from hilum.extraction.advice import EXAMINATIONS
from hilum.ontology import Kind
from hilum.ontology.details import Details
from hilum.reports.parsing import Status


class Edge(NamedTuple):
    """A kind of relationship, with the labels of the nodes at its two ends."""

    source: str
    type: str
    target: str


Properties = dict[str, pa.DataType]

# A node table has a column for each property. An edge table has `source` and `target` ids, then its properties.
Tables = dict[str | Edge, pa.Table]

TIME = pa.timestamp("us")  # by the local clock, with no time zone

# The node label of each kind of concept. A feature is not a node.
CONCEPT_LABELS = {Kind.DISORDER: "Disorder", Kind.ANATOMY: "Anatomy", Kind.MODIFIER: "Modifier"}

# Each detail is a number, any text, or one of some words, unless it is not known.
_TYPE_OF_DETAIL = {name: get_args(annotation)[0] for name, annotation in Details.__annotations__.items()}
_CONCEPT_PROPERTIES = {"id": pa.string(), "name": pa.string()}
NODES: dict[str, Properties] = {
    "Subject": {"id": pa.string()},
    "Report": {"id": pa.string(), "status": pa.string()},  # and whatever else is known of the reports
    "Finding": {
        "id": pa.string(),
        "text": pa.string(),
        "sentence": pa.string(),
        "certainty": pa.string(),
        "section": pa.string(),
        "start_char": pa.int64(),
        "end_char": pa.int64(),
        **{name: pa.float64() if type_ is float else pa.string() for name, type_ in _TYPE_OF_DETAIL.items()},
    },
    "Recommendation": {"id": pa.string(), "text": pa.string(), "exam": pa.string(), "months": pa.float64()},
    "Disorder": _CONCEPT_PROPERTIES,
    "Anatomy": _CONCEPT_PROPERTIES,
    "Modifier": _CONCEPT_PROPERTIES,
    "Term": {"id": pa.string()},
}
EDGES: dict[Edge, Properties] = {
    Edge("Subject", "HAS_REPORT", "Report"): {},
    Edge("Report", "FOLLOWS", "Report"): {},
    Edge("Report", "STATES", "Finding"): {},
    Edge("Finding", "INSTANCE_OF", "Disorder"): {"plain": pa.bool_()},
    Edge("Finding", "LOCATED_AT", "Anatomy"): {},
    Edge("Finding", "MODIFIED_BY", "Modifier"): {},
    Edge("Finding", "SUGGESTS", "Finding"): {},
    Edge("Report", "RECOMMENDS", "Recommendation"): {},
    Edge("Recommendation", "FOR", "Finding"): {},
    Edge("Disorder", "IS_A", "Disorder"): {},
    Edge("Disorder", "SITED_IN", "Anatomy"): {},
    Edge("Anatomy", "PART_OF", "Anatomy"): {},
    Edge("Term", "NAMES", "Disorder"): {},
    Edge("Term", "NAMES", "Anatomy"): {},
    Edge("Term", "NAMES", "Modifier"): {},
}
EDGE_TYPES: dict[str, Properties] = {edge.type: properties for edge, properties in EDGES.items()}

# All the values that a property can take, by node label and property.
CHOICES = {
    ("Report", "status"): tuple(map(str, Status)),
    ("Finding", "certainty"): ("present", "uncertain", "absent"),
    ("Finding", "section"): ("findings", "impression", "addendum"),
    **{("Finding", name): get_args(type_) for name, type_ in _TYPE_OF_DETAIL.items() if get_args(type_)},
    ("Recommendation", "exam"): tuple(EXAMINATIONS),
}
_REQUIRED_OF_REPORTS = {"id", "status", "text"}
_OPTIONAL = {*Details._fields, "exam", "months"}


class Graph(Protocol):
    """What a query needs of a store."""

    @property
    def is_embedded(self) -> bool: ...

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        """Run Cypher that is hilum's own, or that the guard has passed. A node comes back as a map."""


def is_never_null(label: str, name: str) -> bool:
    """Whether every node with this label, or relationship of this type, has a value for the property."""
    if label == "Report":
        return name in _REQUIRED_OF_REPORTS
    if label in EDGE_TYPES:
        return name in EDGE_TYPES[label]
    return name in NODES[label] and name not in _OPTIONAL


def node_properties(reports: pa.Schema) -> dict[str, Properties]:
    """The properties of each node label, in a graph whose reports have these columns."""
    report_properties = dict(zip(reports.names, reports.types, strict=True))
    return NODES | {"Report": report_properties}


def in_loading_order(tables: Tables) -> list[str | Edge]:
    """Those of the tables that are parts of the graph, nodes first."""
    parts: list[str | Edge] = [*NODES, *EDGES]
    return [part for part in parts if part in tables]


def table_of(part: str | Edge, rows: Sequence[tuple[object, ...]]) -> pa.Table:
    """The table of a node label or an edge, from rows whose cells are in the schema's order."""
    types = _column_types(part)
    if not rows:
        return pa.table({name: pa.array([], type_) for name, type_ in types.items()})
    columns = zip(*rows, strict=True)
    arrays = [pa.array(column, type_) for column, type_ in zip(columns, types.values(), strict=True)]
    return pa.table(arrays, names=list(types))


def _column_types(part: str | Edge) -> Properties:
    if isinstance(part, Edge):
        return {"source": pa.string(), "target": pa.string()} | EDGES[part]
    return NODES[part]
