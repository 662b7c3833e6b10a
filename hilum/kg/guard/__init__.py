"""The guard on users' Cypher: read-only, true to the schema, and with one meaning in both stores."""

from hilum.kg.guard.clauses import Checked, check_query
from hilum.kg.guard.values import Catalogue, Type

__all__ = ["Catalogue", "Checked", "Type", "check_query"]
