"""The guard on users' Cypher: read-only, true to the schema, and with one meaning in both stores.

`parsing` reads a query by the grammar in cypher.lark. `clauses` walks its clauses, and `patterns` those that MATCH.
`expressions` names the function that checks each kind of expression. All of them share one `Checker`.
`reach` works out which reports a query's rows depend on, and `expansion` how much work it is to plan.
"""

from hilum.kg.guard.catalogue import Catalogue
from hilum.kg.guard.clauses import CheckedQuery, check_query
from hilum.kg.guard.reach import Reach
from hilum.kg.guard.values import Type

__all__ = ["Catalogue", "CheckedQuery", "Reach", "Type", "check_query"]
