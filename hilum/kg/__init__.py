"""The graph's schema, and the stores that hold it."""

from hilum.kg.embedded import EmbeddedGraph
from hilum.kg.schema import EDGES, NODES, Edge, Graph, Tables, ontology_tables, table_of

__all__ = ["EDGES", "NODES", "Edge", "EmbeddedGraph", "Graph", "Tables", "ontology_tables", "table_of"]
