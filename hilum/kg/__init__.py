"""The graph's schema, its two stores, and the guard on users' Cypher.

The Neo4j store is `hilum.kg.server`, with the `neo4j_*` modules. It is imported only where a workspace uses it.
"""

from hilum.kg.concept_tables import ontology_tables
from hilum.kg.embedded import EmbeddedGraph
from hilum.kg.guard import Catalogue, Reach, Type, check_query
from hilum.kg.limits import QUERY_SECONDS
from hilum.kg.queries import describe_schema, run_query
from hilum.kg.schema import EDGES, NODES, TIME, Edge, Graph, Tables, table_of

__all__ = [
    "EDGES",
    "NODES",
    "QUERY_SECONDS",
    "TIME",
    "Catalogue",
    "Edge",
    "EmbeddedGraph",
    "Graph",
    "Reach",
    "Tables",
    "Type",
    "check_query",
    "describe_schema",
    "ontology_tables",
    "run_query",
    "table_of",
]
