"""The nodes and edges of the graph, as the Arrow tables that every store loads."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import pyarrow as pa

from hilum.ontology import Kind, Ontology

QUERY_SECONDS, MAX_ROWS = 60.0, 10_000_000


class Edge(NamedTuple):
    source: str
    type: str
    target: str


_TEXT, _CONCEPT = pa.string(), {"id": pa.string(), "name": pa.string()}
NODES: dict[str, dict[str, pa.DataType]] = {
    "Subject": {"id": _TEXT},
    "Report": {"id": _TEXT, "status": _TEXT},  # and whatever else is known of the reports
    "Finding": {
        **dict.fromkeys(["id", "text", "sentence", "certainty", "side", "change", "section"], _TEXT),
        "size_mm": pa.float64(),
        "start_char": pa.int64(),
        "end_char": pa.int64(),
    },
    "Disorder": _CONCEPT,
    "Anatomy": _CONCEPT,
    "Modifier": _CONCEPT,
    "Term": {"id": _TEXT},
}
EDGES: dict[Edge, dict[str, pa.DataType]] = {
    Edge("Subject", "HAS_REPORT", "Report"): {},
    Edge("Report", "STATES", "Finding"): {},
    Edge("Finding", "INSTANCE_OF", "Disorder"): {"plain": pa.bool_()},
    Edge("Finding", "LOCATED_AT", "Anatomy"): {},
    Edge("Finding", "MODIFIED_BY", "Modifier"): {},
    Edge("Finding", "SUGGESTS", "Finding"): {},
    Edge("Disorder", "IS_A", "Disorder"): {},
    Edge("Disorder", "SITED_IN", "Anatomy"): {},
    Edge("Anatomy", "PART_OF", "Anatomy"): {},
    **{Edge("Term", "NAMES", label): {} for label in ("Disorder", "Anatomy", "Modifier")},
}

CHOICES = {
    ("Report", "status"): ("read", "empty", "unrecognised"),
    ("Finding", "certainty"): ("present", "uncertain", "absent"),
    ("Finding", "side"): ("left", "right", "bilateral"),
    ("Finding", "change"): ("new", "worse", "better", "unchanged", "resolved"),
    ("Finding", "section"): ("findings", "impression", "addendum"),
}
NEVER_NULL = {
    **{label: {*properties} - {"side", "change", "size_mm"} for label, properties in NODES.items()},
    **{edge.type: {*properties} for edge, properties in EDGES.items()},
    "Report": {"id", "status", "text"},
}

# A node table has a column for each property. An edge table has `source` and `target` ids, then its properties.
Tables = dict[str | Edge, pa.Table]


class Graph(Protocol):
    @property
    def is_embedded(self) -> bool: ...

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> pa.Table:
        """Run Cypher that is hilum's own, or that the guard has passed. A node comes back as a map."""


def in_loading_order(tables: Tables) -> list[str | Edge]:
    """Those of the tables that are parts of the graph, nodes first."""
    parts: list[str | Edge] = [*NODES, *EDGES]
    return [part for part in parts if part in tables]


def table_of(part: str | Edge, rows: list[tuple[object, ...]]) -> pa.Table:
    types = {"source": _TEXT, "target": _TEXT, **EDGES[part]} if isinstance(part, Edge) else NODES[part]
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return pa.table(
        {name: pa.array(column, type_) for (name, type_), column in zip(types.items(), columns, strict=True)}
    )


def ontology_tables(ontology: Ontology) -> Tables:
    """The ontology's part of the graph. A feature is no node: its terms name what it forms at its default site."""
    disorders, anatomy = ontology.of_kind(Kind.DISORDER), ontology.of_kind(Kind.ANATOMY)
    rows: dict[str | Edge, list[tuple[object, ...]]] = {
        Edge("Disorder", "IS_A", "Disorder"): [(child.id, up.id) for child in disorders for up in child.parents],
        Edge("Anatomy", "PART_OF", "Anatomy"): [(part.id, whole.id) for part in anatomy for whole in part.parents],
        Edge("Disorder", "SITED_IN", "Anatomy"): [(d.id, site.id) for d in disorders for site in ontology.homes(d)],
    }
    terms: set[str] = set()
    for kind in (Kind.DISORDER, Kind.ANATOMY, Kind.MODIFIER):
        concepts = ontology.of_kind(kind)
        names = sorted({(term.lower(), concept.id) for concept in concepts for term in ontology.terms_of(concept)})
        rows[kind.title()] = [(concept.id, concept.name) for concept in concepts]
        rows[Edge("Term", "NAMES", kind.title())] = [*names]
        terms |= {term for term, _ in names}
    rows["Term"] = [(term,) for term in sorted(terms)]
    return {part: table_of(part, own) for part, own in rows.items()}
